"""A verdict on a large-n formula from simulations at growing sizes.

A right formula differs from a simulation by sampling error and by a finite-size error, which is taken to fall
at least as fast as 1/√n. The largest size is over four times the smallest, so that error at least halves. A
formula is contradicted only if the last gap exceeds half the first, far beyond chance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from proofs.catalog.seddik.experiments import Experiment, Measure, Prediction, samples, usual_measure
from proofs.claims.verdict import Evidence, Status, Step, Verdict
from proofs.evaluate.estimate import Estimate

SCALES, TRIALS = (1, 2, 5), 64
DEEP_SCALES, DEEP_TRIALS = (1, 2, 5, 10), 320

ALARM_ERRORS = 6
"""By this many standard errors a gap must persist."""
AGREEMENT_ERRORS = 5
FINITE_SIZE = 0.03
"""The share of the simulated value that is allowed for finite-size error at the largest size."""
WIDEST_TOLERANCE = 0.25
"""Agreement within a larger share of the value than this supports nothing."""


@dataclass(frozen=True)
class Comparison:
    """A formula's ``predict``ion of the quantity ``key`` of ``measure``."""

    label: str
    experiment: Experiment
    key: str
    predict: Prediction
    measure: Measure | None = None


@dataclass(frozen=True)
class Gap:
    simulated: float
    stderr: float
    predicted: float

    @property
    def size(self) -> float:
        return self.predicted - self.simulated

    @property
    def places(self) -> int:
        """The decimal places that show two digits of the standard error."""
        return max(0, 1 - int(f"{self.stderr:.1e}".partition("e")[2] or 0))

    @property
    def tolerance(self) -> float:
        return AGREEMENT_ERRORS * self.stderr + FINITE_SIZE * abs(self.simulated)


def status_of(gaps: Sequence[Gap]) -> Status:
    """What the gaps at growing sizes show."""
    first, last = gaps[0], gaps[-1]
    if abs(last.size) <= last.tolerance:
        return (
            Status.SUPPORTED if last.tolerance <= WIDEST_TOLERANCE * abs(last.simulated) else Status.UNDECIDED
        )
    excess = abs(last.size) - abs(first.size) / 2
    persists = excess > ALARM_ERRORS * math.hypot(last.stderr, first.stderr / 2)
    one_sided = all(gap.size * last.size > 0 for gap in gaps)
    return Status.CONTRADICTED if persists and one_sided else Status.UNDECIDED


def false_alarm_rate(trials: int) -> float:
    """A bound on the chance that one comparison contradicts a right formula, if means are normal."""
    from scipy.special import stdtr  # slow to import

    return 2 * float(stdtr(trials - 1, -ALARM_ERRORS))


def gaps_of(comparison: Comparison, scales: Sequence[int], trials: int, seed: int) -> list[Gap]:
    experiment, gaps = comparison.experiment, []
    measure = comparison.measure or usual_measure(experiment)
    for scale in scales:
        mean = Estimate.of(samples(measure, experiment, scale, trials, seed)[comparison.key])
        predicted = comparison.predict(experiment.setting(scale), experiment.alpha)
        gaps.append(Gap(float(mean.value), float(mean.stderr), predicted))
    return gaps


@dataclass(frozen=True)
class Simulated:
    """The check of an entry that stands or falls with its comparisons."""

    comparisons: Sequence[Comparison]

    def __call__(self, deep: bool, *, seed: int = 0) -> Verdict:
        scales, trials = (DEEP_SCALES, DEEP_TRIALS) if deep else (SCALES, TRIALS)
        found = [(item, gaps_of(item, scales, trials, seed)) for item in self.comparisons]
        statuses = [status_of(gaps) for _, gaps in found]
        status = next(s for s in (Status.CONTRADICTED, Status.UNDECIDED, Status.SUPPORTED) if s in statuses)
        rows = tuple(
            (
                item.label,
                item.experiment.name,
                str(sum(item.experiment.n) * scale),
                f"{gap.predicted:.{gap.places}f}",
                f"{gap.simulated:.{gap.places}f} ± {gap.stderr:.{gap.places}f}",
            )
            for item, gaps in found
            for scale, gap in zip(scales, gaps, strict=True)
        )
        tolerance = f"{AGREEMENT_ERRORS} standard errors plus {FINITE_SIZE:.0%}, at the largest size"
        false_alarms = Step(
            f"A right formula is contradicted with probability below {len(found) * false_alarm_rate(trials):.1e}, "
            "if the simulated means are normal and the finite-size error falls at least as 1/√n."
        )
        settings = [Step(f"{setting}.") for setting in dict.fromkeys(item.experiment for item, _ in found)]
        decisive = " and for ".join(
            dict.fromkeys(item.label for (item, _), own in zip(found, statuses, strict=True) if own == status)
        )
        reasons = {
            Status.CONTRADICTED: f"The gap persists as n and p grow together, for {decisive}.",
            Status.UNDECIDED: f"For {decisive} the simulations neither agree closely nor show a lasting gap; "
            "a deep run has more trials and larger sizes.",
        }
        return Verdict(
            status,
            f"{trials} simulated training sets at each of {len(scales)} sizes",
            steps=(*settings, false_alarms),
            evidence=Evidence(
                len(rows), tolerance, seed, ("quantity", "setting", "n", "formula", "simulated"), rows
            ),
            reason=reasons.get(status, ""),
        )
