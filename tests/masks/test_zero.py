"""Identities that need more than equal normal forms, and what is left when one term of them is wrong."""

import pytest
import sympy as sp
from sympy import Sum

from proofs.masks.budget import work_limit
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.zero import residue
from proofs.masks.syntax import survey
from tests.claims.names import *


def below(term, upper=d):
    return total(Sum(term, (j, 1, i - 1)), upper)


def chains(term):
    return below(Sum(term, (k, 1, j - 1)))


def vanishes(terms):
    whole = sp.Add(*terms)
    with work_limit(10**6, "The test"):
        reader = Reader(survey([whole]))
        return not residue(reader.read(whole), reader.facts)


ZERO_SUMS = [
    [linear**2, -norm, -2 * below(x[i] * x[j])],
    [linear**3, -total(x[i] ** 3), -3 * below(x[i] * x[j] * (x[i] + x[j])), -6 * chains(x[i] * x[j] * x[k])],
    [linear * total(y[i]), -total(x[i] * y[i]), -below(x[i] * y[j]), -below(y[i] * x[j])],
    [d * below(x[i] * x[j]), -total(below(x[i] * x[j]), index=k)],
    [chains(x[i] * y[j]), -below((j - 1) * x[i] * y[j])],
    [chains(x[i] * y[k]), -below((i - j - 1) * x[i] * y[j])],
    [chains(x[j] * y[k]), -below((d - i) * x[i] * y[j])],
    [
        total(i * x[i]) * total(y[i]),
        -total(i * x[i] * y[i]),
        -below(i * x[i] * y[j]),
        -below(j * x[j] * y[i]),
    ],
    [
        total(1 / i) * linear,
        -total(x[i] / i),
        -total(total(sp.Heaviside(i - j, 0) * (x[i] / j + x[j] / i), index=j)),
    ],
    [total(y[i], m) * linear**2, -total(y[i], m) * norm, -2 * total(y[i], m) * below(x[i] * x[j])],
    [total(sp.tanh(x[i])) * a, -a * total(sp.sinh(x[i]) / sp.cosh(x[i]))],
    [
        sp.Sum(
            x[i] * y[j] * sp.Heaviside(i - k, 1) * sp.Heaviside(j - k, 1), (k, 1, d), (j, 1, d), (i, 1, d)
        ),
        -total(i * x[i] * y[i]),
        -below(j * (x[i] * y[j] + x[j] * y[i])),
    ],
    [sp.tanh(a), -1, 2 / (1 + sp.exp(2 * a))],
    [sp.sinh(a), sp.cosh(a), -sp.exp(a)],
    [total(x[i] / (2 + 3 * x[i])), -d / 3, total(2 / (6 + 9 * x[i]))],
    [Sum(x[i + 1], (i, -1, d + 1)), -x[0], -linear, -x[d + 1], -x[d + 2]],
    [sp.Product(x[i + 1], (i, -1, d)), -x[0] * x[d + 1] * product(x[i])],
]


@pytest.mark.parametrize("terms", ZERO_SUMS, ids=range(len(ZERO_SUMS)))
def test_only_the_whole_identity_vanishes(terms):
    assert vanishes(terms)
    assert not any(vanishes([*terms, term]) for term in terms)


@pytest.mark.parametrize(
    "terms",
    [
        [total(x[i], m) ** 2, -norm, -2 * below(x[i] * x[j])],
        [below(x[i] * y[j]), -below(y[i] * x[j])],
        [product(x[i]) * below(x[i] * y[j]), -linear * below(x[i] * y[j])],
        [
            total(x[i], k) ** 2,
            -total(x[i] ** 2, k),
            -2 * total(total(sp.Heaviside(i - j, 0) * x[i] * x[j], k, j), k),
        ],
        [below(x[i] * y[j]) / linear, -below(x[i] * y[j])],
        [total(total(sp.Heaviside(i - j, 0) * (x[i] - x[j]) * A[i, j], k, j), k), 0],
        [below(x[i] * y[j] * sp.Heaviside(i - j - 2 + n, 1)), -below(x[i] * y[j])],
    ],
    ids=range(7),
)
def test_near_misses_leave_a_residue(terms):
    assert not vanishes(terms)
