"""Networks to test on, and an oracle that shares nothing with the package."""

import itertools
import math
from fractions import Fraction

import numpy as np

import proofs

W0, W1 = [[1, -2], [3, 1]], [1, -1]
X = [1, 1]
MEAN, VARIANCE = Fraction(-44, 27), Fraction(2324, 729)
"""With ReLU, dropped weights and a keep probability of 2/3."""


def small(weights=(W0, W1), **options):
    return proofs.Network(weights, **{"activation": "relu", "dropout": "weights", **options})


def gaussian(widths, seed=0):
    """float32 weights and an input."""
    generator = np.random.default_rng(seed)
    weights = [
        (generator.standard_normal((outputs, inputs)) / math.sqrt(inputs)).astype(np.float32)
        for inputs, outputs in itertools.pairwise(widths)
    ]
    return weights, generator.standard_normal(widths[0]).astype(np.float32)


def enumerated(weights, x, dropout, keep, order, activation=lambda t: np.maximum(t, 0)):
    """E fⁿ for the first output, in floats, over every mask of units or of weights."""
    sizes = [matrix.size if dropout == "weights" else matrix.shape[1] for matrix in weights]
    bits = (np.arange(2 ** sum(sizes))[:, None] >> np.arange(sum(sizes))) & 1
    units = np.asarray(x, float)[None]
    for matrix, mask in zip(weights, np.split(bits, np.cumsum(sizes)[:-1], axis=1), strict=True):
        sums = (mask.reshape(len(bits), -1, matrix.shape[1]) * matrix * units[:, None]).sum(axis=2)
        units = activation(sums)
    return np.where(bits, keep, 1 - keep).prod(axis=1) @ sums[:, 0] ** order
