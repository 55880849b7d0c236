"""Averages over the subsets of a few terms: all at once for many rows, or meeting in the middle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proofs.networks.layers import Array
from proofs.networks.routes.laws import Coin, Law, add_independent, nonzero, powers

BATCH_TERMS = 10
"""Up to this many terms, listing the subsets of many rows together beats merging those of each."""
_BATCH_CELLS = 1 << 16


@dataclass(frozen=True)
class Batch:
    """``sums[i, subset, unit]`` for some ``rows``. Subsets are in order of size, as are their ``chances``."""

    rows: Array
    sums: Array
    chances: Array
    starts: Array

    def average(self, values: Array) -> Array:
        """Over the subsets, which are axis 1. Those of one size are added before a probability is touched."""
        return np.asarray(np.add.reduceat(values, self.starts, axis=1).transpose(0, 2, 1) @ self.chances)


def batches(offsets: Array, sources: Array, weights: Array, coin: Coin | None) -> Iterator[Batch]:
    """``offsets[i] + weights @ (r * sources[i])`` for every mask r of the nonzero entries of each row."""
    live = nonzero(sources)
    counts = live.sum(axis=1)
    for count in np.unique(counts).tolist():
        sizes = np.bitwise_count(np.arange(1 << count))
        order = np.argsort(sizes, kind="stable")
        starts = np.searchsorted(sizes[order], np.arange(count + 1))
        chances = np.ones(1, object) if coin is None else _subset_chances(count, coin)
        alike = np.flatnonzero(counts == count)
        step = max(1, _BATCH_CELLS // (len(weights) << count))
        for rows in np.split(alike, range(step, len(alike), step)):
            sums = offsets[rows, None]
            for columns in np.nonzero(live[rows])[1].reshape(len(rows), count).T:
                terms = weights.T[columns] * sources[rows, columns, None]
                sums = np.concatenate([sums, sums + terms[:, None]], axis=1)
            yield Batch(rows, sums[:, order], chances, starts)


def _subset_chances(count: int, coin: Coin) -> Array:
    kept, dropped = powers(coin.keep[0], count), powers(coin.drop[0], count)
    return np.fromiter((a * b for a, b in zip(kept, reversed(dropped), strict=True)), object)


def count_subsets(sources: Array) -> tuple[int, int]:
    """How many subsets ``batches`` lists for these rows, and how many sizes of subset."""
    counts = nonzero(sources).sum(axis=1)
    return int((1 << counts).sum()), int((counts + 1).sum())


def bent_moments(first: Law, second: Law, slopes: tuple[int, int], order: int) -> list[object]:
    """The moments of σ(A + B), for independent integers A and B and σ linear on each side of 0.

    With B sorted, the pairs with A + B > 0 are a tail for each A, so no pair is ever formed.
    """
    ranks = np.argsort(second.values[:, 0])
    left, right = first.values[:, 0], second.values[ranks, 0]
    cuts = np.searchsorted(right, -left, side="right")
    heads = [first.chances * power for power in powers(left, order)]
    tails = [
        np.append(np.cumsum((second.chances[ranks] * power)[::-1])[::-1], np.zeros(1, object))
        for power in powers(right, order)
    ]
    whole = add_independent([head.sum() for head in heads], [tail[0] for tail in tails])
    below, above = slopes
    return [
        1,
        *(
            below**n * whole[n]
            + (above**n - below**n)
            * sum(math.comb(n, k) * (heads[k] @ tails[n - k][cuts]) for k in range(n + 1))
            for n in range(1, order + 1)
        ),
    ]
