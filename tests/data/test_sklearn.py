import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from proofs import AlphaModel, InputError
from proofs.sklearn import EXPECTED_FAILED_CHECKS, AlphaDropout, AlphaDropoutClassifier
from tests.data.oracles import bundled_tasks, midpoint, plain_weights, split

(X, y), (X_test, y_test) = split(*bundled_tasks()["digits 1 and 8"], seed=0)


@pytest.mark.parametrize(
    ("estimator", "expected"),
    [(AlphaDropout(), set(EXPECTED_FAILED_CHECKS)), (AlphaDropoutClassifier(), set())],
)
def test_only_the_listed_estimator_checks_fail(estimator, expected):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {result["check_name"] for result in results if result["status"] == "failed"} == expected


def test_the_listed_checks_pass_when_nothing_is_dropped():
    results = check_estimator(AlphaDropout(keep=1), on_fail=None, on_skip=None)
    assert {r["status"] for r in results if r["check_name"] in EXPECTED_FAILED_CHECKS} == {"passed"}


@pytest.mark.parametrize("rate", [{"keep": 0.8}, {"drop": "1/5"}])
def test_entries_are_dropped_in_training_only(rate):
    layer = AlphaDropout(alpha=-1, inverted=False, random_state=0, **rate)
    masked = layer.fit_transform(X)
    assert ((masked == X) | (masked == -1)).all()
    assert np.mean(masked == -1) == pytest.approx(0.2, abs=0.01)
    assert (layer.transform(X) == X).all()
    assert (clone(layer).fit_transform(X) == masked).all()


def test_by_default_a_later_step_sees_no_shift_between_training_and_use():
    x = np.random.default_rng(0).normal(10, 1, size=(20_000, 1))
    pipeline = make_pipeline(AlphaDropout(alpha=9, random_state=0), LinearRegression()).fit(x, x[:, 0])
    assert pipeline.predict([[10]]) == pytest.approx(10, abs=0.03)


def test_each_feature_can_have_its_own_alpha_and_its_name():
    frame = pd.DataFrame({"low": [0.0, 2] * 50, "high": [10.0, 30] * 50})
    layer = AlphaDropout(alpha="mean", inverted=False, random_state=0).set_output(transform="pandas")
    masked = layer.fit_transform(frame)
    assert (set(masked["low"]), set(masked["high"])) == ({0, 1, 2}, {10, 20, 30})


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 5)])
def test_the_classifier_is_plain_ridge_on_the_masked_rows(rows):
    features, labels = X[rows], y[rows]
    kept = AlphaDropout(alpha=-1, keep=0.3, inverted=False, random_state=1).fit_transform(features) != -1
    w = plain_weights(features, labels, kept, keep=0.3, ridge=0.2, alpha=3)
    classifier = AlphaDropoutClassifier(alpha=3, keep=0.3, ridge=0.2, random_state=1).fit(features, labels)
    assert classifier.decision_function(X_test) == pytest.approx((X_test - midpoint(features, labels)) @ w)


def test_auto_is_the_alpha_of_from_data():
    words = np.array(["one", "eight"])
    classifier = AlphaDropoutClassifier(alpha="auto", keep=0.5, random_state=0).fit(X, words[y])
    assert classifier.alpha_ == pytest.approx(AlphaModel.from_data(X, y, keep=0.5).optimal_alpha().alpha)
    assert classifier.score(X_test, words[y_test]) > 0.9


def test_both_work_in_a_grid_search():
    pipeline = make_pipeline(AlphaDropout(keep=0.25, random_state=0), RidgeClassifier())
    search = GridSearchCV(pipeline, {"alphadropout__alpha": [-100, 7]}, error_score="raise").fit(X, y)
    assert search.best_params_ == {"alphadropout__alpha": 7}
    classifier = AlphaDropoutClassifier(keep=0.25, random_state=0)
    search = GridSearchCV(classifier, {"alpha": [-100, "auto"], "ridge": [0.01, 1]}, error_score="raise")
    assert search.fit(X, y).best_params_["alpha"] == "auto"


@pytest.mark.parametrize("kind", [AlphaDropout, AlphaDropoutClassifier])
@pytest.mark.parametrize(
    "options", [{"alpha": "best"}, {"alpha": [1, 2]}, {"keep": 2}, {"keep": 0.5, "drop": 0.5}]
)
def test_bad_parameters_are_named(kind, options):
    with pytest.raises(InputError, match=next(iter(options))):
        kind(**options).fit(X, y)
