"""α-dropout for scikit-learn.

Here ``alpha`` is always the value that replaces a dropped entry. The penalty, which scikit-learn's ``Ridge``
calls ``alpha``, is ``ridge``.
"""

from typing import Any, Self

import numpy as np

from proofs.alpha.data import training
from proofs.alpha.data.arguments import checked_fill, checked_keep
from proofs.alpha.data.examples import Array, listing
from proofs.alpha.data.model import DataModel
from proofs.errors import InputError, MissingExtraError

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    raise MissingExtraError.needed_for("proofs.sklearn", "data") from None

DEFAULT_KEEP = 0.5

_DIFFERS = "It expects fit_transform(X) to equal transform(X), but only the first drops entries."
EXPECTED_FAILED_CHECKS = {
    "check_transformer_general": _DIFFERS,
    "check_transformer_data_not_an_array": _DIFFERS,
}
"""The checks of scikit-learn that ``AlphaDropout`` cannot meet, each with its reason."""

_FLOATS = [np.float64, np.float32]


def _keep(estimator: Any) -> float:
    unset = estimator.keep is None and estimator.drop is None
    return DEFAULT_KEEP if unset else checked_keep(estimator.keep, estimator.drop)


def _generator(random_state: Any) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


class AlphaDropout(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replaces entries by ``alpha`` in ``fit_transform``, which a pipeline calls in training only.

    ``transform`` changes nothing. ``alpha`` is a number, one number a feature, or ``"mean"`` for each
    feature's mean. Give ``keep`` or ``drop``; with neither, half of the entries are kept.

    With ``inverted``, a kept x becomes α + (x − α)/keep, so that a training entry is x on average. Without it
    x stays as it is, and a later step that learns an intercept learns it on shifted features.

    >>> layer = AlphaDropout(alpha=1, keep=0.5, inverted=False, random_state=0)
    >>> X = np.full((20, 3), 5.0)
    >>> np.unique(layer.fit_transform(X)), np.unique(layer.transform(X))
    (array([1., 5.]), array([5.]))
    """

    def __init__(
        self,
        *,
        alpha: Any = 0.0,
        keep: Any = None,
        drop: Any = None,
        inverted: bool = True,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.keep = keep
        self.drop = drop
        self.inverted = inverted
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X)
        return self

    def _fit(self, X: Any) -> Array:
        features: Array = validate_data(self, X, dtype=_FLOATS)
        self.keep_ = _keep(self)
        self.alpha_ = checked_fill(self.alpha, features.mean(axis=0, dtype=float))
        return features

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        features = self._fit(X)
        kept = training.draw_mask(features.shape, self.keep_, _generator(self.random_state))
        fill = np.asarray(self.alpha_, dtype=features.dtype)
        if self.inverted and self.keep_ < 1:
            features = fill + (features - fill) / self.keep_
        return np.where(kept, features, fill)

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, dtype=_FLOATS, reset=False, copy=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class AlphaDropoutClassifier(ClassifierMixin, BaseEstimator):
    """The two-class ridge classifier of ``AlphaModel.from_data``, trained on one draw of the mask.

    ``alpha="auto"`` takes the α that the formula chooses; the other values are those of ``AlphaDropout``.
    ``ridge`` is the penalty on the mean squared loss. The boundary passes through the midpoint of the class
    means, so both classes count equally, whatever their sizes.

    After ``fit``: ``alpha_``, ``classes_``, ``coef_`` and ``intercept_``.
    """

    def __init__(
        self,
        *,
        alpha: Any = "auto",
        keep: Any = None,
        drop: Any = None,
        ridge: Any = 0.01,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.keep = keep
        self.drop = drop
        self.ridge = ridge
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        labels = np.unique(y)
        if len(labels) != 2:
            # scikit-learn's checks look for these words.
            raise InputError(
                f"Only binary classification is supported, and y has {len(labels)} class(es): "
                f"{listing(labels.tolist())}."
            )
        model = DataModel(X, y, keep=_keep(self), ridge=self.ridge)
        if isinstance(self.alpha, str) and self.alpha == "auto":
            self.alpha_: training.Fill = model.formula_alpha
        else:
            self.alpha_ = checked_fill(self.alpha, model.examples.feature_means)
        weights = training.fit(
            model.examples,
            keep=model.keep,
            ridge=model.ridge,
            fill=self.alpha_,
            rng=_generator(self.random_state),
        )
        self.classes_ = labels
        self.coef_ = weights[None, :]
        self.intercept_ = -self.coef_ @ model.examples.midpoint
        return self

    def decision_function(self, X: Any) -> Any:
        """Positive for ``classes_[1]``."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_[0] + self.intercept_[0]

    def predict(self, X: Any) -> Any:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
