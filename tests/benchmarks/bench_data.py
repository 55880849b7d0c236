"""α on a table of examples."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline

from proofs import AlphaModel, plots
from proofs.cli.tables import read_table
from proofs.sklearn import AlphaDropout, AlphaDropoutClassifier
from tests.benchmarks.harness import Comparison
from tests.data.oracles import (
    balanced_error,
    bundled_tasks,
    cross_validated_alpha,
    held_out_error,
    midpoint,
    plain_weights,
    split,
)

SETTING = {"keep": 0.5, "ridge": 0.01}
SPLITS = 20
CV = "10 × 5-fold CV of 21 α, NumPy"


def images(rows, features, seed=0):
    """Correlated whole numbers from 0 to 255, as pixels are. Every seed draws from the same two classes."""
    law, rng = np.random.default_rng(features), np.random.default_rng(seed)
    y = np.arange(rows) % 2
    shared = rng.normal(size=(rows, 20)) @ law.normal(0, 10, size=(20, features))
    means = law.uniform(0, 120, features) + law.normal(0, 130 / np.sqrt(features), size=(2, features))
    return np.clip(means[y] + shared + rng.normal(0, 40, size=shared.shape), 0, 255).round(), y


def optimum(X, y):
    return AlphaModel.from_data(X, y, **SETTING).optimal_alpha().alpha


def choices(choose, splits):
    return [choose(*train) for train, _ in splits]


def no_worse(splits, ours, theirs):
    """In the mean held-out error, to a tenth of a point."""

    def error(alphas):
        pairs = enumerate(zip(splits, alphas, strict=True))
        return np.mean(
            [held_out_error(*rows, alpha=a, seed=i, draws=16, **SETTING) for i, (rows, a) in pairs]
        )

    return error(ours) <= error(theirs) + 0.001


def grid_search(X, y):
    pipeline = make_pipeline(AlphaDropout(random_state=0), RidgeClassifier())
    grid = {"alphadropout__alpha": np.linspace(0, X.mean(axis=0).max(), 21)}
    return GridSearchCV(pipeline, grid, cv=RepeatedStratifiedKFold(n_repeats=1, random_state=0)).fit(X, y)


def error_by_refits(X, y, *, alpha, draws):
    rng, errors = np.random.default_rng(0), []
    for _ in range(draws):
        kept = rng.random(X.shape) < SETTING["keep"]
        scores = [
            (row - midpoint(X[rest], y[rest]))
            @ plain_weights(X[rest], y[rest], kept[rest], alpha=alpha, **SETTING)
            for row, rest in zip(X, ~np.eye(len(y), dtype=bool), strict=True)
        ]
        errors.append(balanced_error(np.array(scores), y))
    return np.mean(errors)


def command(*arguments):
    start = [sys.executable, "-c", "from proofs.cli.main import main; main()", "alpha", "--keep", "0.25"]
    return partial(subprocess.run, [*start, *arguments], check=True, capture_output=True)


def comparisons():
    tasks = bundled_tasks()
    digits = split(*tasks["digits 3 and 8"], seed=0)
    samples = {
        f"{name}, {SPLITS} splits": [split(*tasks[name], seed) for seed in range(SPLITS)]
        for name in ("digits 3 and 8", "breast cancer", "wine 1 and 2")
    }
    for name, splits in (
        samples | {"2,000 × 200": [(images(2000, 200), images(20_000, 200, seed=1))]}
    ).items():
        yield Comparison(
            feature=f"`from_data`, {name}",
            ours=partial(choices, optimum, splits),
            baseline=partial(choices, partial(cross_validated_alpha, **SETTING), splits),
            baseline_name=CV,
            agree=partial(no_worse, splits),
            target=2,
        )
    for rows, features, seconds in [(200, 10_000, 10), (10_000, 784, 10), (100_000, 784, 100)]:
        yield Comparison(
            feature=f"`from_data`, {rows:,} × {features:,}",
            ours=partial(optimum, *images(rows, features)),
            seconds=seconds,
        )
    yield Comparison(
        feature='`AlphaDropoutClassifier(alpha="auto").fit`, digits',
        ours=partial(AlphaDropoutClassifier(random_state=0).fit, *digits[0]),
        baseline=partial(grid_search, *digits[0]),
        baseline_name="`GridSearchCV`, 5 folds of 21 α",
        target=2,
    )
    model = AlphaModel.from_data(*digits[0], **SETTING)
    yield Comparison(
        feature="`simulate` on digits, 4 masks",
        ours=lambda: model.simulate(5, trials=4).test_error.value,
        baseline=partial(error_by_refits, *digits[0], alpha=5, draws=4),
        baseline_name="a NumPy refit for each row left out",
        agree=partial(np.isclose, atol=0.02),
        target=2,
    )
    yield Comparison(
        feature="`plots.alpha_on_data`, digits",
        ours=lambda: plots.alpha_on_data(model, ax=Figure().subplots()),
    )
    X, y = images(10_000, 784)
    yield Comparison(
        feature="`AlphaDropout.fit_transform`, 10,000 × 784", ours=partial(AlphaDropout().fit_transform, X)
    )
    yield Comparison(feature="`alpha --mu`, Figure 2", ours=command("--mu", "2x2,-2x2,0x121", "--n", "2000"))
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for path, (features, labels) in [(small, digits[0]), (large, (X, y))]:
            pd.DataFrame(features.astype(int)).assign(label=labels).to_csv(path, index=False)
        floats = Path(folder, "floats.csv")
        pd.DataFrame(X[:1000] / 255).assign(label=y[:1000]).to_csv(floats, index=False)
        for name, path in [
            ("200 × 64", small),
            ("10,000 × 784", large),
            ("1,000 × 784 of 17 digits", floats),
        ]:
            yield Comparison(
                feature=f"Reading a CSV file, {name}",
                ours=lambda path=path: read_table(path, "label").features.sum(),
                baseline=lambda path=path: pd.read_csv(path).drop(columns="label").to_numpy(float).sum(),
                baseline_name="`pandas.read_csv`",
                agree=np.isclose,
                target=2,
            )
        yield Comparison(feature="`alpha DATA`, 200 × 64", ours=command(small, "--label", "label"))
        yield Comparison(
            feature="`alpha DATA`, 10,000 × 784", ours=command(large, "--label", "label"), seconds=15
        )
