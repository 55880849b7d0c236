"""The best α of a model."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from flint import arb

from proofs.alpha import balls, limit
from proofs.alpha.certificate import solve as certificate
from proofs.alpha.digits import Number, checked_digits, midpoint
from proofs.alpha.points import Kind, Solution, StationaryPoint
from proofs.alpha.setting import Setting

if TYPE_CHECKING:
    from proofs.alpha.advice import Advice
    from proofs.alpha.tuning import TunedRidge

Tie = Literal["none", "sign", "all"]

_TIES = {"none": "", "sign": " (−α is equally good)", "all": " (every α is equally good)"}


@dataclass(frozen=True, repr=False)
class Optimum:
    """The α with the least test error in the large-n limit, over the whole real line.

    If ``certified``, that is proved, α lies in ``enclosure`` and ``stationary_points`` is complete; if not,
    ``reason`` says why. ``tie`` is "sign" where ±α are equally good, and then only α ≥ 0 is listed; it is
    "all" where the error does not depend on α. ``digits`` is the number of digits of α.
    """

    model: Setting
    alpha: Number
    error: Number
    error_at_zero: Number
    digits: int
    certified: bool
    enclosure: tuple[Number, Number] | None
    stationary_points: tuple[StationaryPoint, ...]
    tie: Tie
    reason: str

    @cached_property
    def advice(self) -> "Advice":
        """What α does at the model's own n. The first use may run a short, seeded simulation."""
        from proofs.alpha.advice import advise

        minima = [point.alpha for point in self.stationary_points if point.kind is Kind.MINIMUM]
        return advise(self.model, self.alpha, minima)

    @property
    def recommended(self) -> Number:
        """The α to use at this n: ``alpha``, unless the limit misleads here."""
        return self.advice.alpha

    @cached_property
    def tuned_ridge(self) -> "TunedRidge":
        """What α = 0 gives if the ridge is tuned instead."""
        from proofs.alpha.tuning import tuned_ridge

        return tuned_ridge(self.model, self.digits)

    def summary(self) -> list[tuple[str, str]]:
        """Rows of a label and its text."""
        tie = _TIES[self.tie] if self.alpha or self.tie == "all" else ""
        tuned = self.tuned_ridge
        return [
            ("α", f"{self.alpha}{tie}"),
            ("error", str(self.error)),
            ("error at α = 0", str(self.error_at_zero)),
            ("certified", "yes, the global minimum of the limit" if self.certified else f"no. {self.reason}"),
            ("recommended α", str(self.recommended)),
            ("at this n", self.advice.reason),
            ("tuned ridge", f"error {tuned.error:.4g} at α = 0, and within 1% at ridge {tuned.ridge:g}"),
        ]

    def __repr__(self) -> str:
        return "\n".join(f"{label:<16}{text}" for label, text in self.summary())


def optimal_alpha(setting: Setting, digits: int, *, certify: bool) -> Optimum:
    digits = checked_digits(digits)
    tie, solution = _solve(setting, digits, certify)
    return Optimum(
        model=setting,
        alpha=solution.best.alpha,
        error=solution.best.error,
        error_at_zero=solution.error_at_zero,
        digits=solution.best.alpha.digits,
        certified=not solution.doubt,
        enclosure=None if solution.doubt else solution.best.enclosure,
        stationary_points=solution.points,
        tie=tie,
        reason=solution.doubt,
    )


def _solve(setting: Setting, digits: int, certify: bool) -> tuple[Tie, Solution]:
    if not setting.alpha_matters:
        zero, error = midpoint(arb(0), digits), balls.value_at(setting, limit.TEST_ERROR, Fraction(0), digits)
        return "all", Solution(StationaryPoint(zero, error, Kind.MINIMUM, (zero, zero)), (), error, "")
    even = not setting.imbalance or setting.entries.is_symmetric
    tie: Tie = "sign" if even else "none"
    if not certify:
        from proofs.alpha import quick  # SciPy is slow to import

        with suppress(FloatingPointError):  # balls do what floats cannot
            return tie, quick.solve(setting, digits, even=even)
    return tie, certificate.solve(setting, digits, even=even)
