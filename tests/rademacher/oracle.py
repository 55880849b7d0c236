"""Definition 1 by brute force in floats: every mask bit, every sign, and a list of explicit networks.

It shares no code with the library. Its value is a lower bound, which is attained once the list holds a best
network for each choice of masks and signs.
"""

import itertools
import math

import numpy as np

ACTIVATIONS = {
    "identity": lambda t: t,
    "relu": lambda t: np.maximum(t, 0),
    "leaky_relu:1/4": lambda t: np.maximum(t, t / 4),
    "leaky_relu:-1/2": lambda t: np.maximum(t, -t / 2),
    "leaky_relu:2": lambda t: np.minimum(t, 2 * t),
    "tanh": np.tanh,
}


def patterns(shape, keep):
    for bits in itertools.product((0, 1), repeat=math.prod(shape)):
        if chance := keep ** sum(bits) * (1 - keep) ** (len(bits) - sum(bits)):
            yield np.reshape(bits, shape), chance


def outputs(x, networks, sigma, dropout, keeps, inverted):
    """The law of the vector of all the networks' outputs at x, as (vector, probability) pairs."""
    law = [(np.broadcast_to(np.array(x, dtype=float), (len(networks[0]), len(x))), 1.0)]
    for layer, (weights, keep) in enumerate(zip(networks, keeps, strict=True), 1):
        _, rows, columns = weights.shape
        units = patterns((columns,), keep) if dropout != "weights" else [(1, 1)]
        links = patterns((rows, columns), keep) if dropout != "units" else [(1, 1)]
        scale = keep ** -(1 + (dropout == "both")) if inverted else 1
        merged = {}
        for (below, p), (unit_mask, q), (weight_mask, r) in itertools.product(law, units, links):
            values = scale * np.einsum("wij,wj->wi", weights * weight_mask, below * unit_mask)
            values = (values if layer == len(networks) else sigma(values)) + 0.0
            merged.setdefault(values.tobytes(), [values, 0])[1] += p * q * r
        law = list(merged.values())
    return [(values[:, 0], chance) for values, chance in law]


def complexity(sample, networks, *, activation, dropout, keep, inverted=False):
    """``networks`` has one array for each layer, of shape (networks, outputs, inputs)."""
    sigma = ACTIVATIONS.get(activation, activation)
    keeps = np.broadcast_to(np.array(keep, dtype=float), len(networks))
    laws = [outputs(x, networks, sigma, dropout, keeps, inverted) for x in sample]
    signs = np.array(list(itertools.product((-1, 1), repeat=len(sample))))
    total = 0
    for draw in itertools.product(*laws):
        vectors, chances = zip(*draw, strict=True)
        total += math.prod(chances) * (signs @ np.array(vectors)).max(axis=1).mean()
    return total / len(sample)


def every_network(choices, widths, radii=1):
    """Every way to give each unit of layer j, and the output, one of the rows of ``choices[j]``."""
    counts = (*widths, 1)
    slots = [len(rows) for rows, count in zip(choices, counts, strict=True) for _ in range(count)]
    picks = np.split(np.indices(slots).reshape(len(slots), -1).T, np.cumsum(widths), axis=1)
    sizes = np.broadcast_to(np.array(radii, dtype=float), len(counts))
    return [size * np.array(rows)[pick] for rows, pick, size in zip(choices, picks, sizes, strict=True)]


def diamond(width, steps):
    """The points of the ℓ₁ sphere whose coordinates are multiples of 1/steps."""
    grid = itertools.product(range(-steps, steps + 1), repeat=width)
    return np.array([point for point in grid if sum(map(abs, point)) == steps]) / steps


def circle(sample, count):
    """Evenly spaced unit vectors of the plane, and those at which a ReLU of an input has its kink."""
    angles = np.arange(count) * 2 * np.pi / count
    kinks = [math.atan2(x, -y) + turn for x, y in sample for turn in (0, np.pi)]
    angles = np.concatenate([angles, kinks])
    return np.column_stack([np.cos(angles), np.sin(angles)])


def path_networks(directions, widths, radii=1):
    """The networks in which all the units of a layer have the same weights, above the first a signed vertex."""
    choices = [directions, *(diamond(width, 1) for width in widths)]
    tied = every_network(choices, (1,) * len(widths), radii)
    return [np.repeat(weights, count, axis=1) for weights, count in zip(tied, (*widths, 1), strict=True)]


def random_networks(dimension, widths, count, seed):
    generator = np.random.default_rng(seed)
    shapes = zip((*widths, 1), (dimension, *widths), strict=True)
    layers = [generator.normal(size=(count, *shape)) for shape in shapes]
    return [w / np.linalg.norm(w, 1 if j else 2, axis=2, keepdims=True) for j, w in enumerate(layers)]
