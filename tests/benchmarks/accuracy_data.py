"""``python -m tests.benchmarks.accuracy_data`` prints how well α is chosen on real data, as Markdown.

The exit status is 1 if a target is missed.
"""

import numpy as np

from proofs import AlphaModel
from tests.data.oracles import bundled_tasks, cross_validated_alpha, held_out_error, split

SPLITS = 20
DRAWS = 16
KEEPS = (0.25, 0.5)
RIDGE = 0.01


def tasks():
    bundled = bundled_tasks()
    X, y = bundled["breast cancer"]
    return bundled | {"breast cancer, standardized": ((X - X.mean(axis=0)) / X.std(axis=0), y)}


def hindsight_grid(X):
    means = X.mean(axis=0)
    reach = np.median(X.std(axis=0))
    even = np.linspace(min(means.min(), 0) - reach, means.max() + reach, 15)
    return np.unique([0, *even, *np.quantile(means, np.linspace(0, 1, 25))])


def one_split(X, y, keep, seed):
    train, test = split(X, y, seed)
    best = AlphaModel.from_data(*train, keep=keep, ridge=RIDGE, seed=seed).optimal_alpha()

    def error(alpha, ridge=RIDGE):
        fill = train[0].mean(axis=0) if isinstance(alpha, str) else alpha
        return held_out_error(train, test, keep=keep, ridge=ridge, alpha=fill, seed=seed, draws=DRAWS)

    held_out = np.array([error(method.alpha, method.ridge) for method in best.methods])
    return {
        "alpha": best.alpha,
        "held_out": held_out,
        "reported": [method.error for method in best.methods],
        "covered": abs(best.error - held_out[0]) <= 2 * best.stderr,
        "predicted": best.predicted_error,
        "recommended": error(best.recommended),
        "cross_validated": error(cross_validated_alpha(*train, keep=keep, ridge=RIDGE, seed=seed)),
        "grid": [error(alpha) for alpha in hindsight_grid(X)],
    }


def task_means(X, y, keep):
    splits = [one_split(X, y, keep, seed) for seed in range(SPLITS)]
    means = {name: np.mean([figures[name] for figures in splits], axis=0) for name in splits[0]}
    return means | {"hindsight": means["grid"].min(), "alpha": np.median([one["alpha"] for one in splits])}


def noise_errors(keep):
    """The four reported errors, where the labels have nothing to do with the features."""
    results = []
    for seed in range(SPLITS):
        X = np.random.default_rng(seed).normal(5, 3, size=(200, 64))
        results.append(AlphaModel.from_data(X, np.arange(200) % 2, keep=keep, seed=seed).optimal_alpha())
    return np.mean([[method.error for method in best.methods] for best in results], axis=0)


def print_table(rows):
    print("| Task | keep | α | Reported | Held out | Hindsight | CV | α = 0 | Feature means | Tuned ridge |")
    print("|---" + "|--:" * 9 + "|")
    for (name, keep), row in rows.items():
        chosen, *others = row["held_out"]
        errors = [row["reported"][0], chosen, row["hindsight"], row["cross_validated"], *others]
        print(f"| {name} | {keep} | {row['alpha']:.3g} | {' | '.join(f'{100 * x:.2f}' for x in errors)} |")


def main():
    cases = {(name, keep): task for name, task in tasks().items() for keep in KEEPS}
    means = [task_means(*task, keep) for (_, keep), task in cases.items()]
    print_table(dict(zip(cases, means, strict=True)))

    def column(name):
        return 100 * np.array([row[name] for row in means])

    held_out, hindsight = column("held_out"), column("hindsight")
    gaps = np.abs(column("reported") - held_out).max(axis=0)
    behind_cv = held_out[:, 0] - column("cross_validated")
    noise = 100 * np.abs(np.array([noise_errors(keep) for keep in KEEPS]) - 0.5)
    figures = [
        ("Held out minus hindsight, worst row", (held_out[:, 0] - hindsight).max(), 0.5),
        ("The same at `recommended`", (column("recommended") - hindsight).max(), None),
        ("Reported against held out, worst row", gaps[0], 1.5),
        ("The same for α = 0", gaps[1], None),
        ("The same for feature means", gaps[2], None),
        ("The same for the tuned ridge", gaps[3], None),
        ("The same for `predicted_error`", np.abs(column("predicted") - held_out[:, 0]).max(), None),
        ("Reported on pure noise, distance from 50%", noise[:, 0].max(), 3),
        ("The same for α = 0, feature means and the tuned ridge", noise[:, 1:].max(), 3),
        ("Splits whose held-out error is within two standard errors", column("covered").mean(), None),
        ("Held out minus CV, mean of the rows", behind_cv.mean(), 0),
        ("Held out minus CV, worst row", behind_cv.max(), None),
    ]
    print("\n| Figure | Percentage points | Target |\n|---|--:|---|")
    for name, value, target in figures:
        outcome = "" if target is None else f"at most {target}: {'met' if value <= target else '**missed**'}"
        print(f"| {name} | {value:.2f} | {outcome} |")
    return any(target is not None and value > target for _, value, target in figures)


if __name__ == "__main__":
    raise SystemExit(main())
