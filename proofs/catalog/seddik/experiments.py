"""The simulated settings: each keeps p/n and the entries of μ that are not 0, and grows n and p together."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
import sympy as sp
from flint import arb

from proofs.alpha import reference_simulator as oracle
from proofs.alpha.definitions import Definitions
from proofs.alpha.named_values import in_balls
from proofs.alpha.setting import Array, Setting
from proofs.evaluate.precision import flint_precision
from proofs.parallel import run_tasks, task_seeds

COMPLEX_POINTS = (-2 - 0.1j, -0.5 - 0.1j, -1.5 + 0.5j, 1 + 1j)

THRESHOLDS = (0.5, 1.0)
"""Where the distribution function of a test score is measured."""

_BITS = 256
_RESULT = sp.Symbol("result")


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """A setting at its smallest size. ``entries`` are those of μ that are not 0."""

    name: str
    entries: tuple[int, ...]
    p: int
    n: tuple[int, int]
    keep: Fraction
    ridge: Fraction
    alpha: Fraction

    def setting(self, scale: int) -> Setting:
        mu = [*self.entries, *[0] * (self.p * scale - len(self.entries))]
        return Setting(mu, [size * scale for size in self.n], keep=self.keep, ridge=self.ridge)

    def __str__(self) -> str:
        mu = ", ".join(map(str, [*self.entries, 0, "…"])).replace("-", "−")
        shares = Fraction(*self.n)
        classes = "equal classes" if shares == 1 else f"classes as {shares.numerator} to {shares.denominator}"
        return (
            f"The setting “{self.name}” has μ = ({mu}), p/n = {Fraction(self.p, sum(self.n))}, {classes}, "
            f"ε = {self.keep}, γ = {self.ridge} and α = {self.alpha}"
        )


FIGURE = Experiment(
    name="Figure",
    entries=(2, 2, -2, -2),
    p=25,
    n=(200, 200),
    keep=Fraction(1, 4),
    ridge=Fraction(1, 100),
    alpha=Fraction(2),
)
FIGURE_SCALE = 5
"""At this scale ``FIGURE`` is the paper's Figure 2: p = 125 and n = 2000."""

PLAIN = replace(FIGURE, name="Plain", keep=Fraction(1, 2), alpha=Fraction(0))
UNEQUAL = replace(FIGURE, name="Unequal", entries=(2, 2, 2, 2), n=(80, 320))
WIDE = replace(FIGURE, name="Wide", p=120, n=(30, 30), ridge=Fraction(1))
WIDE_UNEQUAL = replace(WIDE, name="Wide unequal", entries=(2, 2, 1), p=80, n=(10, 30), keep=Fraction(1, 2))
WEAK = replace(FIGURE, name="Weak", entries=(1, -1), p=50, n=(100, 100), alpha=Fraction(1))
NOISE = replace(WEAK, name="Noise", entries=(), keep=Fraction(1), alpha=Fraction(0))
WIDE_NOISE = replace(NOISE, name="Wide noise", p=40, n=(10, 10))

Measure = Callable[[Experiment, Setting, np.random.Generator], Mapping[str, float]]
Prediction = Callable[[Setting, Fraction], float]


def _features(experiment: Experiment, setting: Setting, rng: np.random.Generator) -> tuple[Array, Array]:
    clean, kept, labels = oracle.draw(setting.mu, setting.class_sizes, float(setting.keep), rng)
    return oracle.features(clean, kept, float(setting.keep), float(experiment.alpha)), labels


def _of_scores(trial: oracle.Trial) -> dict[str, float]:
    deviation = math.sqrt(2 * trial.variance)
    below = {f"below {t}": math.erfc((trial.mean - t) / deviation) / 2 for t in THRESHOLDS}
    # Centred scores sum to 0, so two equal classes have opposite means.
    return trial._asdict() | below | {"train_mean_of_class_1": -trial.train_mean}


def scores(experiment: Experiment, setting: Setting, rng: np.random.Generator) -> Mapping[str, float]:
    return _of_scores(oracle.fit(*_features(experiment, setting, rng), setting.mu, float(setting.ridge)))


def resolvent(experiment: Experiment, setting: Setting, rng: np.random.Generator) -> Mapping[str, float]:
    """The scores, and traces and forms of Q. A second sample stands for C_ε, so that no formula enters."""
    from scipy.linalg import lapack  # slow to import, but inverts in a third of NumPy's time

    from proofs.evaluate.blas import scipy_on_one_thread

    (x, labels), (fresh, _) = (_features(experiment, setting, rng) for _ in range(2))
    with scipy_on_one_thread():
        upper = lapack.dpotri(lapack.dpotrf(oracle.regularized_gram(x, float(setting.ridge)).T)[0])[0]
    q, mu, n = upper + np.triu(upper, 1).T, setting.mu, len(labels)
    on_mu, on_fresh = q @ mu, q @ fresh
    return _of_scores(oracle.outcome(q @ (x @ labels) / n, x, labels, mu)) | {
        "trace": np.trace(q) / len(q),
        "signal_diagonal": mu**2 @ np.diag(q),
        "form": mu @ on_mu,
        "delta": np.sum(fresh * on_fresh) / n**2,
        "squared_form": on_mu @ on_mu + (mu @ on_mu) ** 2,
        "squared_trace": (np.sum(on_fresh**2) + np.sum((mu @ on_fresh) ** 2)) / n**2,
    }


def spectrum(experiment: Experiment, setting: Setting, rng: np.random.Generator) -> Mapping[str, float]:
    eigenvalues = np.linalg.eigvalsh(oracle.regularized_gram(_features(experiment, setting, rng)[0], 0))
    means = {z: np.mean(1 / (eigenvalues + z)) for z in COMPLEX_POINTS}
    return {f"{part} {z}": getattr(mean, part) for z, mean in means.items() for part in ("real", "imag")}


def usual_measure(experiment: Experiment) -> Measure:
    """Where the resolvent is wanted too, one inverse serves both."""
    return resolvent if experiment in (WEAK, WIDE) else scores


def _one_trial(
    measure: Measure, experiment: Experiment, setting: Setting, seed: np.random.SeedSequence
) -> Mapping[str, float]:
    return measure(experiment, setting, np.random.default_rng(seed))


@lru_cache(maxsize=64)
def samples(measure: Measure, experiment: Experiment, scale: int, trials: int, seed: int) -> dict[str, Array]:
    """Each measured quantity on ``trials`` training sets. Different scales have independent draws."""
    seeds = task_seeds(seed, scale)[-1].spawn(trials)
    results = run_tasks(partial(_one_trial, measure, experiment, experiment.setting(scale)), seeds)
    return {name: np.array([result[name] for result in results]) for name in results[0]}


@lru_cache(maxsize=64)
def _defining(named: Definitions, formula: sp.Expr) -> Definitions:
    return (named | {_RESULT: formula}).needed_for(_RESULT)


def by_formula(named: Callable[[], Definitions], formula: sp.Expr) -> Prediction:
    """The value of an expression in the names of ``named()``."""

    def predict(setting: Setting, alpha: Fraction) -> float:
        with flint_precision(_BITS):
            return float(arb(in_balls(_defining(named(), formula), setting, alpha)[_RESULT]))

    return predict
