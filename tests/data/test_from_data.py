import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from proofs import AlphaModel, InputError, LimitError
from proofs.parallel import task_seeds
from tests.data.oracles import balanced_error, bundled_tasks, held_out_error, midpoint, plain_weights, split

TASKS = bundled_tasks()
y = np.arange(60) % 2
X = 5 + np.random.default_rng(0).normal(size=(60, 6)) + y[:, None]


def best_of(features=X, labels=y, **options):
    return AlphaModel.from_data(features, labels, **({"keep": 0.5} | options)).optimal_alpha()


def changed(row, column, value):
    table = X.astype(object)
    table[row, column] = value
    return table


def test_the_result_answers_like_that_of_a_mean_vector():
    model = AlphaModel.from_data(X, y, keep=0.5, ridge=0.01)
    best = model.optimal_alpha()
    assert best.certified is False
    assert best.recommended == best.alpha == pytest.approx(5.5, abs=1.5)
    assert model.test_error([best.alpha, 0]).tolist() == pytest.approx([best.error, best.error_at_zero])
    assert model.test_error("0") == pytest.approx(best.error_at_zero)
    assert best.chosen.gain == pytest.approx(best.error_at_zero - best.error)
    assert max(map(len, repr(best).splitlines())) <= 80


def test_digits_rounds_alpha_and_a_certificate_is_refused():
    model = AlphaModel.from_data(X, y, keep=0.5)
    best, rounded = model.optimal_alpha(), model.optimal_alpha(digits=1, certify=False)
    assert rounded.alpha == round(best.alpha) != best.alpha == model.formula_alpha
    assert rounded.error == pytest.approx(model.test_error(rounded.alpha))
    with pytest.raises(InputError, match="certify"):
        model.optimal_alpha(certify=True)
    with pytest.raises(LimitError, match="digits"):
        model.optimal_alpha(digits=40)


def test_the_stationary_points_are_minima_of_the_formula():
    model = AlphaModel.from_data(X + np.array([0, 0, 0, 20, 20, 20]), y, keep=0.5)
    best = model.optimal_alpha(draws=1)
    assert best.alpha in [point.alpha for point in best.stationary_points]
    for point in best.stationary_points:
        before, here, after = model.predicted_error(point.alpha + np.array([-0.5, 0, 0.5]))
        assert (point.kind, point.error) == ("minimum", pytest.approx(here, rel=1e-3))
        assert before > here < after


@pytest.mark.parametrize("rows", [6, 45])
def test_a_simulation_is_the_average_of_plain_refits(rows):
    features, labels, setting = X[:rows], (np.arange(rows) % 3 == 0).astype(int), {"keep": 0.6, "ridge": 0.2}
    figures = []
    for seed in task_seeds(4, 3):
        kept, clean = np.random.default_rng(seed).random(features.shape) < 0.6, np.empty(rows)
        for row, others in enumerate(~np.eye(rows, dtype=bool)):
            w = plain_weights(features[others], labels[others], kept[others], alpha=3, **setting)
            clean[row] = (features[row] - midpoint(features[others], labels[others])) @ w
        masked = np.where(kept, features, 3)
        fitted = (masked - midpoint(masked, labels)) @ plain_weights(
            features, labels, kept, alpha=3, **setting
        )
        low, high = clean[labels == 0], clean[labels == 1]
        errors = [balanced_error(scores, labels) for scores in (clean, fitted)]
        figures.append([(high.mean() - low.mean()) / 2, (low.var() + high.var()) / 2, *errors])
    found = AlphaModel.from_data(features, labels, **setting).simulate(3, trials=3, seed=4)
    estimates = (found.mean, found.variance, found.test_error, found.train_error)
    assert [estimate.value for estimate in estimates] == pytest.approx(np.mean(figures, axis=0))
    assert found.margin.value == pytest.approx(found.mean.value / np.sqrt(found.variance.value))


def test_the_curves_take_arrays_and_agree_with_the_simulation():
    model, alphas, ticks = AlphaModel.from_data(X, y, keep=0.5, seed=2), [[0, 5], [6, 9]], []
    found = model.simulate(alphas, progress=lambda done, total: ticks.append(done / total))
    for name in ("mean", "variance", "test_error", "train_error"):
        assert getattr(model, name)(alphas) == pytest.approx(getattr(found, name).value)
        assert getattr(model, name)(6) == pytest.approx(getattr(found, name).value[1, 0])
    assert ticks == [step / 64 for step in range(1, 65)]
    assert model.simulate(0).test_error.stderr == pytest.approx(model.optimal_alpha().at_zero.stderr)


@pytest.mark.parametrize("name", ["digits 1 and 8", "breast cancer", "wine 1 and 2"])
def test_the_choice_and_its_reported_error_hold_on_new_rows(name):
    figures = []
    for seed in range(8):
        train, test = split(*TASKS[name], seed)
        best = best_of(*train, seed=seed)
        grid = [best.alpha, 0, *np.quantile(train[0].mean(axis=0), np.linspace(0, 1, 8))]
        errors = [
            held_out_error(train, test, keep=0.5, ridge=0.01, alpha=a, seed=seed, draws=8) for a in grid
        ]
        figures.append([best.error, *errors])
    reported, held_out, *others = np.mean(figures, axis=0)
    assert held_out <= min(others) + 0.005
    assert reported == pytest.approx(held_out, abs=0.015)


@pytest.mark.parametrize("p", [20, 150])
def test_pure_noise_is_reported_as_chance(p):
    noise = np.random.default_rng(p).normal(size=(20, 100, p))
    results = [
        AlphaModel.from_data(one, np.arange(100) % 2, keep=0.5).optimal_alpha(draws=4) for one in noise
    ]
    assert np.mean([best.error for best in results]) == pytest.approx(0.5, abs=0.03)
    assert np.mean([best.predicted_error for best in results]) < 0.5 - 0.03
    assert sum(best.helps for best in results) <= 1
    assert all(best.recommended == 0 for best in results if best.error > best.error_at_zero)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_the_narrow_dips_of_features_on_different_scales(seed):
    rng = np.random.default_rng(seed)
    features = (X + 10 * rng.normal(size=6)) * np.exp(2 * rng.normal(size=6))
    model = AlphaModel.from_data(features, y, keep=0.25)
    dense = features.mean(axis=0) + np.linspace(-3, 3, 41)[:, None] * features.std(axis=0)
    least = model.predicted_error(dense).min()
    assert model.predicted_error(model.formula_alpha) <= least + 0.25 * np.sqrt(least * (1 - least) / len(y))


def test_every_form_of_the_same_examples_gives_the_same_result():
    expected = best_of()
    words = np.array(["cat", "dog"])[y]
    assert best_of(X.tolist(), words.tolist()) == expected
    assert best_of(pd.DataFrame(X).convert_dtypes(), pd.Series(words, dtype="category")) == expected
    assert best_of(sparse.csr_array(X), y[:, None].astype(bool)) == expected
    assert best_of(keep=None, drop="1/2") == expected


def test_drop_is_not_keep_and_the_order_of_the_labels_does_not_matter():
    assert best_of(keep=None, drop=0.2) == best_of(keep=0.8) != best_of(keep=0.2)
    assert best_of(labels=1 - y).error == pytest.approx(best_of().error)


def test_workers_threads_and_pickling_change_nothing():
    model, expected = AlphaModel.from_data(X, y, keep=0.5), best_of()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: model.optimal_alpha(), range(3))) == [expected] * 3
    assert pickle.loads(pickle.dumps(model)).optimal_alpha(n_jobs=2) == pickle.loads(pickle.dumps(expected))


@pytest.mark.parametrize("keep", [1e-6, 0.5, 1 - 1e-6, 1])
@pytest.mark.parametrize("ridge", [1e-12, 1e12])
@pytest.mark.parametrize("scale", [1e-25, 1, 1e25])
@pytest.mark.parametrize("rows", [4, 30])
def test_extreme_settings_with_constant_and_duplicate_columns_give_finite_answers(keep, ridge, scale, rows):
    features = scale * np.column_stack([X, X[:, 0], np.zeros(60), np.full(60, 3)])[:rows]
    with np.errstate(all="raise", under="ignore"):
        best = AlphaModel.from_data(features, y[:rows], keep=keep, ridge=ridge).optimal_alpha(draws=2)
    assert np.isfinite([best.alpha, best.stderr, best.predicted_error or 0]).all()
    assert all(0 <= method.error <= 1 for method in best.methods)


def test_without_dropout_alpha_has_no_effect():
    best = best_of(keep=1)
    assert (best.alpha, best.error, best.helps) == (0, best.error_at_zero, False)
    assert "no effect" in best.advice


def test_no_mistakes_do_not_mean_no_uncertainty():
    best = best_of(X + 100 * y[:, None], keep=0.9)
    assert best.error == 0 < best.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": np.arange(60) % 3}, "two classes, not 3"),
        ({"labels": np.zeros(60)}, "two classes, not 1"),
        ({"labels": np.arange(60) == 0}, "class True has one row"),
        ({"labels": y[1:]}, "one label for each of the 60 rows"),
        ({"labels": ["a"] * 59 + [np.nan]}, "label in row 59 is missing"),
        ({"labels": pd.Series([None, *y[1:]], dtype="Int64")}, "label in row 0 is missing"),
        ({"labels": pd.Series(list(np.eye(2)[y]))}, "numbers or strings"),
        ({"features": pd.DataFrame({"vector": list(X)})}, "'vector' of X holds"),
        ({"features": X[:, 0]}, "examples by features"),
        ({"features": [[1, 2], [3]]}, "different lengths"),
        ({"features": np.ones((60, 2))}, "constant"),
        ({"features": X * 1j}, "not a real number"),
        ({"features": np.ma.masked_greater(X, 7)}, "masked"),
        ({"features": changed(3, 2, None)}, "row 3, column 2"),
        ({"features": pd.DataFrame(changed(3, 2, pd.NA), columns=list("abcdef"))}, "row 3, column 'c'"),
        ({"features": pd.DataFrame(changed(3, 2, "tall"), columns=list("abcdef"))}, "'c' of X holds 'tall'"),
        ({"features": y[:, None].astype("datetime64[ns]")}, "not a real number"),
        ({"keep": 0}, "keep"),
        ({"keep": 1.5}, "keep"),
        ({"drop": 0.5}, "exactly one"),
        ({"ridge": 0}, "ridge"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        best_of(**arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda: best_of(np.broadcast_to(1.0, (6000, 6000))),
        lambda: best_of(sparse.csr_array((100, 10**9))),
        lambda: best_of(X * 1e150),
        lambda: best_of(X * 1e-150),
        lambda: best_of(ridge="1e400"),
        lambda: AlphaModel.from_data(X, y, keep=0.5).test_error(1e200),
        lambda: AlphaModel.from_data(X, y, keep=0.5).test_error(1, draws=10**9),
    ],
)
def test_limits_refuse(call):
    with pytest.raises(LimitError, match="limit"):
        call()


def test_arrays_and_files_need_no_extra_and_the_estimators_say_which_one_they_need(tmp_path):
    np.savetxt(tmp_path / "rows.csv", np.column_stack([X, y]), delimiter=",")
    script = (
        "import sys; sys.modules.update(pandas=None, sklearn=None)\n"
        "from proofs.cli.main import app\n"
        "app('alpha rows.csv --no-header --label -1 --keep 0.5'.split(), standalone_mode=False)\n"
        "import proofs.sklearn"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert repr(best_of()) in done.stdout
    assert 'pip install ".[data]"' in done.stderr
