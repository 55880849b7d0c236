"""The ridge classifier with α-dropout, simulated exactly as it is defined.

This is an oracle: plain, slow, and sharing no code with the formulas or with the fast simulator.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Trial(NamedTuple):
    """What one training set gives. Scores are multiplied by their labels."""

    mean: float
    variance: float
    test_error: float
    train_mean: float
    train_variance: float
    train_error: float


def draw(
    mu: Array, n: tuple[int, int], keep: float, rng: np.random.Generator
) -> tuple[Array, NDArray[np.bool_], Array]:
    """Clean examples (p × n), which of their entries are kept, and their labels, class −1 first."""
    labels = np.repeat([-1.0, 1.0], n)
    clean = np.outer(mu, labels) + rng.standard_normal((len(mu), len(labels)))
    uniform: Array = rng.random(size=np.shape(clean))
    return clean, uniform < keep, labels


def features(clean: Array, kept: NDArray[np.bool_], keep: float, alpha: float) -> Array:
    """X: dropped entries become α, then each feature is centred over the examples and rescaled."""
    masked = np.where(kept, clean, alpha)
    centred: Array = masked - masked.mean(axis=1, keepdims=True)
    return centred / math.sqrt(keep + alpha**2 * keep * (1 - keep))


def regularized_gram(x: Array, ridge: float) -> Array:
    """XXᵀ/n + γI, the inverse of the resolvent."""
    gram: Array = x @ x.T / x.shape[1]
    return gram + ridge * np.eye(len(x))


def fit(x: Array, labels: Array, mu: Array, ridge: float) -> Trial:
    weights = np.linalg.solve(regularized_gram(x, ridge), x @ labels / len(labels))
    return outcome(np.asarray(weights, dtype=float), x, labels, mu)


def outcome(weights: Array, x: Array, labels: Array, mu: Array) -> Trial:
    """Given the weights w, a clean test score is exactly normal, so no test set is drawn."""
    mean, variance = float(mu @ weights), float(weights @ weights)
    scores = labels * (weights @ x)
    return Trial(
        mean=mean,
        variance=variance,
        test_error=math.erfc(mean / math.sqrt(2 * variance)) / 2 if variance else 0.5,
        train_mean=float(scores.mean()),
        train_variance=float(scores.var()),
        train_error=float((scores <= 0).mean()),
    )


def trial(
    mu: Array, *, n: tuple[int, int], keep: float, ridge: float, alpha: float, rng: np.random.Generator
) -> Trial:
    """Draw one training set, with ``n`` examples of the classes −1 and +1, and train on it."""
    clean, kept, labels = draw(mu, n, keep, rng)
    return fit(features(clean, kept, keep, alpha), labels, mu, ridge)
