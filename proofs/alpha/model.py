"""A ridge classifier trained with α-dropout on two Gaussian classes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from proofs.alpha import limit
from proofs.alpha.curves import curve, float_alphas, unwrapped
from proofs.alpha.setting import Setting

if TYPE_CHECKING:
    from proofs.alpha.data.model import DataModel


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
        errors = [
            training_error(
                *self.entries.distinct, n=self.class_sizes, keep=self.keep, ridge=self.ridge, alpha=float(x)
            )
            for x in alphas.flat
        ]
        return unwrapped(np.reshape(errors, alphas.shape))
