"""The results of α-dropout as LaTeX: an optimum, and the formulas in their own notation."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp

from proofs.claims.verdict import Step
from proofs.masks.notation import latex_text
from proofs.report import macros
from proofs.report.passages import Passages
from proofs.report.values import decimal

if TYPE_CHECKING:
    from proofs.alpha.data.result import DataOptimum
    from proofs.alpha.optimum import Optimum

SHORT_DIGITS = 4

_FORMULAS = ("q", "m", "nu", "dm_dalpha", "dsqrt_nu_dalpha", "stationarity")
_TIES = {"none": "", "sign": "The opposite sign of α is equally good.", "all": "Every α is equally good."}


def is_optimum(value: object, kind: str = "Optimum") -> bool:
    """Known by its class's name, since the solvers are slow to import."""
    return type(value).__name__ == kind and type(value).__module__.startswith("proofs.alpha.")


def in_named_parts(formula: sp.Basic) -> list[sp.Eq]:
    """The short equations behind one of ``formulas()``, ending with its own; for other formulas, none."""
    module = sys.modules.get("proofs.alpha.formulas")  # not loaded, it has handed out no formula
    if module is None or not isinstance(formula, sp.Expr) or not formula.has(module.Formulas.ridge):
        return []
    for version in map(module.formulas, module.VERSIONS):
        for name in _FORMULAS:
            if getattr(version, name) == formula:
                return list(version.displayed(name))
    return []


def of_limit(best: "Optimum", passages: Passages) -> str:
    model = best.model
    sizes = dict(zip(("n_{-}", "n_{+}"), model.class_sizes, strict=True))
    setting = {"p": model.p, **sizes, "epsilon": model.keep, "gamma": model.ridge}
    point = [sp.Eq(sp.Symbol(name), sp.Rational(value), evaluate=False) for name, value in setting.items()]
    standing = "certified as the global minimum" if best.certified else "not certified"
    found = sp.Eq(sp.Symbol("alpha^*"), decimal(best.alpha), evaluate=False)
    steps = [
        Step("The model has", sp.Tuple(*point)),
        Step(f"In the large-n limit its test error is least, {standing}, at", found),
        Step("The error there is", decimal(best.error)),
        Step("The error at α = 0 is", decimal(best.error_at_zero)),
        Step(f"{best.reason} {_TIES[best.tie]} At this n the recommended α is {best.recommended:.6g}."),
        Step(best.advice.reason),
    ]
    return passages.steps(steps)


def of_sweep(optima: Sequence["Optimum"], passages: Passages) -> str:
    rows = [
        (
            str(sum(best.model.class_sizes)),
            *(f"{float(number):.4g}" for number in (best.model.keep, best.model.ridge)),
            *(f"{number:.4g}" for number in (best.alpha, best.error, best.error_at_zero)),
            "yes" if best.certified else "no",
        )
        for best in optima
    ]
    table = passages.figures(["n", "Keep", "Ridge", "α", "Error", "Error at α = 0", "Certified"], rows)
    return f"{table}\n\\noindent {latex_text('The best α and the errors are those of the large-n limit.')}"


def of_data(best: "DataOptimum", passages: Passages) -> str:
    rows = [
        (
            method.name,
            method.alpha if isinstance(method.alpha, str) else f"{method.alpha:.3g}",
            f"{method.ridge:.3g}",
            f"{method.error:.4f} ± {method.stderr:.4f}",
            f"{method.gain:+.4f} ± {method.gain_stderr:.4f}" if method.gain_stderr else "",
        )
        for method in best.methods
    ]
    note = f"{best.advice} The errors are leave-one-out estimates ± one standard error, and not certified."
    table = passages.figures(["Method", "α", "Ridge", "Error", "Gain over α = 0"], rows)
    return f"{table}\n\\noindent {latex_text(note)}"


def values(prefix: str, best: "Optimum | DataOptimum", *, advised: bool = True) -> dict[str, str]:
    """``advised`` adds the recommended α, which can take a simulation."""
    found: dict[str, str] = {}
    for name in ["alpha", "error", "error_at_zero"] + ["recommended"] * advised:
        key, number = f"{prefix}/{name.replace('_', '-')}", decimal(getattr(best, name))
        found |= {key: macros.math(number), f"{key}-short": macros.math(number.evalf(SHORT_DIGITS))}
    return found
