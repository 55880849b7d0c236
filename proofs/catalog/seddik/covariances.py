"""The formula behind ``AlphaModel.from_data``, on Gaussian classes with unequal, correlated covariances."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import sympy as sp

from proofs.alpha import reference_simulator as oracle
from proofs.alpha.setting import Array, Setting
from proofs.catalog.entry import Entry
from proofs.catalog.relations import equal
from proofs.catalog.seddik.experiments import WIDE_UNEQUAL, Experiment
from proofs.catalog.seddik.judge import Comparison, Simulated
from proofs.catalog.sources import OURS

CORRELATED = replace(
    WIDE_UNEQUAL, name="Correlated", entries=(2, 2, -1), p=30, n=(15, 45), ridge=Fraction(1, 10)
)


def _classes(setting: Setting) -> tuple[Array, list[Array]]:
    """Each class's mean, and an F with FᵀF for its covariance."""
    p = setting.p
    return 1 + np.stack([-setting.mu, setting.mu]), [
        np.eye(p) + np.roll(np.eye(p), 1, axis=1) / 2,
        np.eye(p) * 3 / 4,
    ]


def _margins(experiment: Experiment, setting: Setting, rng: np.random.Generator) -> Mapping[str, float]:
    (means, factors), sizes, keep = _classes(setting), setting.class_sizes, float(setting.keep)
    rows = [means[k] + rng.standard_normal((sizes[k], setting.p)) @ factors[k] for k in (0, 1)]
    clean, labels = np.concatenate(rows).T, np.repeat([-1.0, 1.0], sizes)
    x = oracle.features(clean, rng.random(clean.shape) < keep, keep, float(experiment.alpha))
    weights = np.linalg.solve(oracle.regularized_gram(x, float(setting.ridge)), x @ labels)
    centres = (means - (rows[0].mean(axis=0) + rows[1].mean(axis=0)) / 2) @ weights * [-1, 1]
    return {f"class {k}": centres[k] / np.linalg.norm(factors[k] @ weights) for k in (0, 1)}


def _predicted(k: int, setting: Setting, alpha: Fraction) -> float:
    from proofs.alpha.data.resolvent import DenseCovariances  # these load SciPy
    from proofs.alpha.data.theory import Theory

    means, factors = _classes(setting)
    theory = Theory(np.array(setting.class_sizes, float), means, DenseCovariances(factors))
    return float(
        theory.predict(float(alpha), keep=float(setting.keep), ridge=float(setting.ridge)).margins[k]
    )


def _formulas() -> list[sp.Basic]:
    from proofs.alpha.data import formula

    return [
        equal(formula.scale**2, formula.SQUARED_SCALE),
        equal(sp.IndexedBase("D")[formula.entry_mean.indices], formula.NOISE),
        *(equal(name, value) for name, value in formula.MASKED.items()),
        equal(formula.R**-1, formula.INVERSE_OF_R),
        *formula.SCORE.equations(),
    ]


ENTRIES = (
    Entry(
        id="seddik/any-covariances",
        title="The limit for any two class means and covariances",
        source=OURS,
        statement="Class k has the share cₖ, the mean Mₖ and the covariance Cₖ, and x is scored by wᵀ(x − the "
        "midpoint of the sample's class means). Masking adds a diagonal Dₖ, whose entry j depends on the mean "
        "and the variance v of feature j in that class. Let r = εR(M₂ − M₁), g = rᵀ(M₂ − M₁) and f(A) = rᵀAr. "
        "At the fixed point δₖ = tₖ, class k has the margin mₖ/√νₖ. The check takes the means 1 ∓ μ; class 1 "
        "has the variance 5/4 and the covariance 1/2 between neighbours, and class 2 has 9/16 and 0.",
        formulas=_formulas,
        check=Simulated(
            [
                Comparison(f"margin {k + 1}", CORRELATED, f"class {k}", partial(_predicted, k), _margins)
                for k in (0, 1)
            ]
        ),
        expected="supported",
    ),
)
