"""What choosing α on data returns."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from proofs.alpha.points import Kind

CLEAR_GAIN = 2
"""A gain is called clear when it is this many standard errors."""


@dataclass(frozen=True)
class Dip:
    """A local minimum that the search found, with the formula's own, optimistic error."""

    alpha: float
    error: float
    kind: Kind = Kind.MINIMUM


@dataclass(frozen=True, kw_only=True)
class Method:
    """One way to train, with its leave-one-out error and its ``gain`` over α = 0 at the given ridge."""

    name: str
    alpha: float | Literal["mean"]
    ridge: float
    error: float
    stderr: float
    gain: float
    gain_stderr: float

    def __str__(self) -> str:
        alpha = self.alpha if isinstance(self.alpha, str) else f"{self.alpha:.3g}"
        gain = f"{self.gain:+.4f} ± {self.gain_stderr:.4f}" if self.gain_stderr else ""
        error = f"{self.error:.4f} ± {self.stderr:.4f}"
        return _row(self.name, alpha, f"{self.ridge:.3g}", error, gain)


def _row(*cells: str) -> str:
    return "{:<15}{:<11}{:<10}{:<18}{}".format(*cells).rstrip()


@dataclass(frozen=True, kw_only=True, repr=False)
class DataOptimum:
    """The α that the formula chooses, beside three other ways to train. Each error is the mean of the two
    classes' leave-one-out errors, except ``predicted_error``, which is the formula's own and is optimistic.
    """

    alpha: float
    chosen: Method
    at_zero: Method
    feature_means: Method
    tuned_ridge: Method
    predicted_error: float | None
    """``None`` at keep = 1, where there is no α to choose."""
    stationary_points: tuple[Dip, ...]
    draws: int

    certified: ClassVar[bool] = False
    enclosure: ClassVar[None] = None
    reason: ClassVar[str] = "the errors are estimates from data"

    @property
    def methods(self) -> tuple[Method, ...]:
        return self.chosen, self.at_zero, self.feature_means, self.tuned_ridge

    @property
    def error(self) -> float:
        return self.chosen.error

    @property
    def stderr(self) -> float:
        return self.chosen.stderr

    @property
    def error_at_zero(self) -> float:
        return self.at_zero.error

    @property
    def recommended(self) -> float:
        """``alpha``, or 0 if leave-one-out finds it worse than 0."""
        return self.alpha if self.chosen.gain >= 0 else 0.0

    @property
    def helps(self) -> bool:
        """Whether ``alpha`` beats 0 by more than two standard errors."""
        return self.chosen.gain > CLEAR_GAIN * self.chosen.gain_stderr

    @property
    def advice(self) -> str:
        if self.predicted_error is None:
            return "Nothing is dropped, so α has no effect."
        if not self.recommended:
            return "Use α = 0: leave-one-out finds no gain from the formula's choice."
        if self.helps:
            return f"Use α = {self.alpha:.3g}: its gain over α = 0 is clear."
        return f"α = {self.alpha:.3g} does no worse than α = 0, but any gain is within the noise."

    def __repr__(self) -> str:
        notes = [self.advice]
        rival = min(self.feature_means, self.tuned_ridge, key=lambda method: method.error)
        if rival.error < min(self.error, self.error_at_zero):
            notes.append(f'The lowest error is that of "{rival.name}".')
        masks = f"{self.draws} mask draw{'s' * (self.draws > 1)}"
        return "\n".join(
            [
                _row("method", "α", "ridge", "error", "gain over α = 0"),
                *map(str, self.methods),
                "",
                *notes,
                f"Not certified: leave-one-out over {masks}, ± one standard error.",
            ]
        )
