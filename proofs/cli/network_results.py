"""What ``dropout-proofs moments`` computes, and how it prints that."""

from dataclasses import asdict, dataclass, field
from textwrap import fill
from typing import Any

import sympy as sp
import typer

from proofs.cli.options import print_json, print_labelled, print_table
from proofs.evaluate.estimate import Estimate
from proofs.networks.arguments import keep_rates
from proofs.networks.ball import Ball
from proofs.networks.masked import checked_order
from proofs.networks.network import Network
from proofs.parallel import Progress
from proofs.report.terminal import WIDTH

_LABEL_WIDTH = 9
_SHORT_FRACTION = 10**12
_COLUMN_GAP = 2


@dataclass(frozen=True)
class Question:
    """``order`` is ``None`` for the mean and the variance."""

    network: Network
    x: Any
    rates: dict[str, Any]
    order: int | None

    def exact(self, digits: int, distribution: bool, progress: Progress | None) -> "Answer":
        net, given = self.network, self.rates | {"digits": digits}
        law = net.distribution(self.x, **given) if distribution else None  # first, as it refuses soonest
        if self._highest() == 1:
            columns = {"mean": net.mean(self.x, **given), "weight_scaled": net.weight_scaled(self.x, **given)}
            columns["gap"] = net.gap(self.x, **given)
        else:
            summary = net.summary(self.x, order=self._highest(), progress=progress, **given)
            columns = {name: getattr(summary, name) for name in ("mean", "variance", "weight_scaled", "gap")}
            columns |= {f"moment_{n}": summary.moments[n - 1] for n in self._higher()}
        listed = {name: list(value) if value.is_Matrix else [value] for name, value in columns.items()}
        return Answer(self, listed, digits, law)

    def sampled(self, trials: int, seed: int, jobs: int | None, progress: Progress | None) -> "Answer":
        highest = self._highest()
        run = self.network.monte_carlo(
            self.x, **self.rates, trials=trials, seed=seed, n_jobs=jobs, progress=progress
        )
        columns = {"mean": run.mean} | ({"variance": run.variance} if highest > 1 else {})
        columns |= {f"moment_{n}": run.moment(n) for n in self._higher()}
        listed = {
            name: [estimate]
            if run.samples.ndim == 1
            else list(map(Estimate, estimate.value.tolist(), estimate.stderr.tolist()))
            for name, estimate in columns.items()
        }
        return Answer(self, listed, sampling={"trials": trials, "seed": seed})

    def keeps(self) -> list[sp.Expr]:
        return keep_rates(len(self.network.names), **self.rates)

    def _highest(self) -> int:
        return 2 if self.order is None else checked_order(self.order, minimum=1)

    def _higher(self) -> range:
        return range(2, (self.order or 0) + 1)


@dataclass(frozen=True)
class Answer:
    """``columns`` holds each quantity for every output."""

    question: Question
    columns: dict[str, list[Any]]
    digits: int = 0
    law: dict[Any, sp.Expr] | None = None
    sampling: dict[str, int] = field(default_factory=dict)

    def print_json(self) -> None:
        net = self.question.network
        record = {
            "layers": net.names,
            "widths": net.widths,
            "activations": net.activations,
            "dropout": net.dropout,
            "keep": self.question.keeps(),
            "inverted": net.inverted,
            "method": "monte carlo" if self.sampling else "balls" if self._has_balls() else "exact",
            **self.sampling,
            "outputs": [
                dict(zip(self.columns, map(self._record, row), strict=True))
                for row in zip(*self.columns.values(), strict=True)
            ],
        }
        if self.law is not None:
            record["distribution"] = [
                {"output": list(map(self._record, _as_tuple(outcome))), "probability": self._record(chance)}
                for outcome, chance in self.law.items()
            ]
        print_json(record)

    def print_text(self) -> None:
        print_labelled(self._heading(), _LABEL_WIDTH)
        typer.echo()
        names = [_title(name) for name in self.columns]
        rows = [list(map(self._text, row)) for row in zip(*self.columns.values(), strict=True)]
        wide = [["output", *names], *([str(place), *row] for place, row in enumerate(rows))]
        if len(rows) == 1:
            print_table(["quantity", "value"], zip(names, rows[0], strict=True))
        elif sum(max(map(len, column)) + _COLUMN_GAP for column in zip(*wide, strict=True)) <= WIDTH:
            print_table(wide[0], wide[1:])
        else:
            cells = ((place, *pair) for place, *row in wide[1:] for pair in zip(names, row, strict=True))
            print_table(["output", "quantity", "value"], cells)
        if self.law is not None:
            # A line each, since a table of many thousand rows is slow to lay out.
            lines = (
                f"P({', '.join(map(self._text, _as_tuple(outcome)))}) = {self._text(chance)}"
                for outcome, chance in self.law.items()
            )
            typer.echo("\n".join(["", *(fill(line, WIDTH, subsequent_indent="    ") for line in lines)]))

    def _heading(self) -> list[tuple[str, str]]:
        net, keeps = self.question.network, self.question.keeps()
        shape = ", ".join(["-".join(map(str, net.widths)), *dict.fromkeys(net.activations)])
        inputs = "inputs not masked" if keeps[0] == 1 else "inputs masked too"
        scaling = "rescaled" if net.inverted else "not rescaled (see --inverted)"
        if self.sampling:
            method = "estimates from {trials:,} trials with seed {seed}, ± one standard error"
        elif self._has_balls():
            method = "proved enclosures"
        else:
            method = f"exact; decimals are rounded to {self.digits} digits, and --json has them in full"
        return [
            ("network", f"{shape}; layers {', '.join(net.names)}"),
            ("dropout", f"{net.dropout}, keep {', '.join(map(str, keeps))}; {inputs}; {scaling}"),
            ("method", method.format(**self.sampling)),
        ]

    def _has_balls(self) -> bool:
        return any(value.has(Ball) for column in self.columns.values() for value in column)

    def _text(self, value: Any) -> str:
        if isinstance(value, Estimate):
            return f"{value.value:.6g} ± {value.stderr:.3g}"
        numbers = value.atoms(sp.Rational)
        long = {n: n.evalf(self.digits) for n in numbers if max(abs(n.p), n.q) >= _SHORT_FRACTION}
        if value.is_Rational and not value.is_Integer and not long:
            return f"{value} ≈ {value.evalf(self.digits)}"
        return str(value.xreplace(long))

    def _record(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Estimate):
            return asdict(value)
        if isinstance(value, Ball):
            record = {"low": value.low, "high": value.high}
        else:
            record = {"enclosure" if value.has(Ball) else "exact": value}
        return record | ({"decimal": str(value.evalf(self.digits))} if value.is_number else {})


def _as_tuple(outcome: Any) -> tuple[sp.Expr, ...]:
    return outcome if isinstance(outcome, tuple) else (outcome,)


def _title(name: str) -> str:
    return f"E[f^{name.removeprefix('moment_')}]" if name.startswith("moment_") else name.replace("_", "-")
