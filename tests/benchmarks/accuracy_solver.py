"""``python -m tests.benchmarks.accuracy_solver`` measures the accuracy figures in docs/alpha.md."""

from collections import Counter

import numpy as np
from scipy.special import ndtr

from proofs.alpha import advice
from proofs.alpha.simulation import Experiment, trial
from proofs.parallel import task_seeds
from tests.solver.models import build
from tests.solver.oracle import disagreement, random_model

CHECK_TRIALS = 1000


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


def recommendations(count=150):
    """Small models whose limit favours some α ≠ 0, each checked on fresh training sets."""
    rng, tally = np.random.default_rng(2021), Counter()
    while tally["models"] < count:
        model = build(random_model(rng))
        if model.p * sum(model.class_sizes) > 30_000 or not (best := model.optimal_alpha()).alpha:
            continue
        by_formula = advice._by_formula(model, np.array([0, float(best.alpha)])).helps[1]
        experiment = Experiment.of(model, np.array([0, best.alpha, best.recommended], dtype=float))
        errors = ndtr(-np.array([trial(experiment, seed)[-1] for seed in task_seeds(99, CHECK_TRIALS)]))
        _, limit_hurts, advice_hurts = errors.mean(axis=0) > errors.mean(axis=0)[0]
        tally["models"] += 1
        tally["the limit's α hurts"] += int(limit_hurts)
        tally["recommended is not 0"] += bool(best.recommended)
        tally["recommended hurts"] += bool(best.recommended and advice_hurts)
        tally["the formula alone accepts α"] += int(by_formula)
        tally["the formula alone accepts an α that hurts"] += int(by_formula and limit_hurts)
    print(dict(tally))


if __name__ == "__main__":
    certificates()
    recommendations()
