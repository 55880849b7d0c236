"""``python -m tests.benchmarks.accuracy_solver`` measures the accuracy figures in docs/alpha.md."""

from collections import Counter
from itertools import islice
from unittest import mock

import numpy as np

from proofs.alpha import advice
from tests.solver.models import build
from tests.solver.oracle import disagreement, random_model


def certificates(count=1000):
    rng, tally = np.random.default_rng(2020), Counter()
    for _ in range(count):
        model = random_model(rng)
        best, quick = (build(model).optimal_alpha(16, certify=certify) for certify in (True, False))
        tally["certified"] += best.certified
        tally["wrong"] += disagreement(model, best) is not None
        tally["several minima"] += sum(point.kind == "minimum" for point in best.stationary_points) > 1
        tally["float search agrees"] += abs(quick.alpha - best.alpha) <= 1e-8 * abs(best.alpha)
    print(f"{count} random models:", dict(tally))


def improvable(seed, most_cells):
    """Random models small enough to simulate, and their optima, where the limit favours some α ≠ 0."""
    rng = np.random.default_rng(seed)
    while True:
        model = build(random_model(rng))
        if model.p * sum(model.class_sizes) <= most_cells and (best := model.optimal_alpha()).alpha:
            yield best


def hurts(model, alphas, trials):
    """For each α, whether it does worse than 0 on fresh training sets."""
    errors = model.simulate([0, *alphas], trials=trials, seed=99).test_error.value
    return (errors[1:] > errors[0]).tolist()


def recommendations(count=100):
    tally = Counter()
    for best in islice(improvable(2021, 20_000), count):
        limit_hurts, advice_hurts = hurts(best.model, [best.alpha, best.recommended], 1000)
        tally["the limit's α hurts"] += limit_hurts
        tally["recommended is not 0"] += bool(best.recommended)
        tally["recommended hurts"] += bool(best.recommended and advice_hurts)
    print(f"{count} small models:", dict(tally))


def formula_recommendations(count=60):
    """The formula advises on models too large to simulate, so it is tried on those that are not."""
    advised = ((best.model, alpha) for best in improvable(2022, 150_000) if (alpha := best.recommended))
    with mock.patch.object(advice, "BUDGET", 0):
        wrong = sum(hurts(model, [alpha], 200)[0] for model, alpha in islice(advised, count))
    print(f"{count} values of α that the formula alone recommends: {wrong} hurt")


if __name__ == "__main__":
    certificates()
    recommendations()
    formula_recommendations()
