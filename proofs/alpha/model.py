"""A ridge classifier trained with α-dropout on two Gaussian classes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from proofs.alpha import limit
from proofs.alpha.curves import curve, float_alphas, unwrapped
from proofs.alpha.optimum import Optimum, optimal_alpha
from proofs.alpha.setting import Setting
from proofs.alpha.sweep import sweep
from proofs.alpha.tuning import JointOptimum, joint_optimum
from proofs.parallel import Progress

if TYPE_CHECKING:
    from proofs.alpha.data.model import DataModel
    from proofs.alpha.simulation import Simulation

DEFAULT_DIGITS = 30


class AlphaModel(Setting):
    """An example of class y = ±1 is yμ plus white noise. In training, each dropped entry is replaced by α.

    ``mu`` lists the entries of μ; with ``counts``, ``mu[i]`` occurs ``counts[i]`` times. ``n`` is the number
    of training examples, in equal classes, or the pair ``(n_minus, n_plus)``. Give ``keep`` or ``drop``.

    ``mean``, ``variance`` and ``test_error`` are limits for large n and p. They take one α or an array, and
    give floats; with ``digits``, or for a single value that no float can hold, they give mpmath numbers.

    >>> model = AlphaModel(mu=[2, 2, -2, -2] + [0] * 121, n=2000, keep=0.25, ridge=0.01)
    >>> model.mean(2, digits=15), round(model.test_error(2), 6)
    (1.44892931388851, 0.000245)
    """

    @staticmethod
    def from_data(
        X: Any, y: Any, *, keep: Any = None, drop: Any = None, ridge: Any = 0.01, seed: Any = 0
    ) -> "DataModel":
        """A model with the class means and covariances of ``X`` (examples × features), labelled by ``y``."""
        from proofs.alpha.data.model import DataModel

        return DataModel(X, y, keep=keep, drop=drop, ridge=ridge, seed=seed)

    def mean(self, alpha: Any, *, digits: int | None = None) -> Any:
        """m: the mean score of a clean example of class +1."""
        return curve(self, limit.m, alpha, digits)

    def variance(self, alpha: Any, *, digits: int | None = None) -> Any:
        """ν: the variance of a clean example's score."""
        return curve(self, limit.nu, alpha, digits)

    def margin(self, alpha: Any, *, digits: int | None = None) -> Any:
        """m/√ν."""
        return curve(self, limit.MARGIN, alpha, digits)

    def test_error(self, alpha: Any, *, digits: int | None = None) -> Any:
        """Φ(−m/√ν)."""
        return curve(self, limit.TEST_ERROR, alpha, digits)

    def train_error(self, alpha: Any) -> Any:
        """The share of the masked training examples that the classifier gets wrong, as floats."""
        from proofs.alpha.training import training_error

        alphas = float_alphas(alpha)
        errors = [training_error(self, float(x)) for x in alphas.flat]
        return unwrapped(np.reshape(errors, alphas.shape))

    def optimal_alpha(self, digits: int = DEFAULT_DIGITS, *, certify: bool = True) -> Optimum:
        """The α with the least limiting test error over the whole real line, proved so, to ``digits`` digits.

        ``certify=False`` searches in floats, for up to 8 digits; where floats cannot do that, it certifies.

        >>> model = AlphaModel(mu=[2, 2, -2, -2] + [0] * 121, n=2000, keep=0.25, ridge=0.01)
        >>> best = model.optimal_alpha(digits=21)
        >>> best.alpha, best.certified
        (2.17078922786425850216, True)
        """
        return optimal_alpha(self, digits, certify=certify)

    def optimal_alpha_and_ridge(self) -> JointOptimum:
        """The best α and ridge together, in the limit. The model's own ridge plays no part."""
        return joint_optimum(self)

    def sweep(
        self,
        *,
        keep: Any = None,
        drop: Any = None,
        ridge: Any = None,
        n: Any = None,
        digits: int = DEFAULT_DIGITS,
        certify: bool = True,
        advise: bool = False,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> list[Optimum]:
        """``optimal_alpha`` at every combination of the values listed; keep varies slowest and n fastest.

        Each result has its ``model``. A pair of class sizes goes inside the list: ``n=[(400, 1600)]``. With
        ``advise``, the workers also compute each result's ``recommended``.
        """
        axes = {"keep": keep, "drop": drop, "ridge": ridge, "n": n}
        return sweep(
            self, axes, digits=digits, certify=certify, advise=advise, n_jobs=n_jobs, progress=progress
        )

    def simulate(
        self,
        alpha: Any,
        trials: int = 100,
        seed: int = 0,
        *,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> "Simulation":
        """Train on ``trials`` random training sets, the same ones for every α and any number of workers."""
        from proofs.alpha.simulation import simulate  # SciPy is slow to import

        return simulate(self, alpha, trials=trials, seed=seed, n_jobs=n_jobs, progress=progress)
