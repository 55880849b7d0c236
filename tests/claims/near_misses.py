"""Expressions on either side of each classical inequality's conditions."""

import sympy as sp

from proofs import E, Var, relu
from tests.claims.names import *

squares = total(y[i] ** 2)
NEAR_THE_RULES = [
    *(E((count + shift) ** sp.Rational(power)) for shift in (1, -half) for power in ("2", "3", "-1", "-2")),
    *(E(count ** sp.Rational(power)) for power in ("1/2", "3/2")), E((1 + count) ** -half),
    E(sp.Min(masked, a)), E(sp.log(2 + 3 * sp.exp(masked) + sp.exp(-count))), E(sp.log(1 + sp.Abs(masked))), sp.Abs(E(sp.tanh(masked))),
    Var(masked) + E(masked**2) + E(count), Var(masked) * E(masked**3), E(masked) * E(count), E(count**3) * E(count**4),
    norm * total(y[i] ** 2, n), linear * total(y[i]) + norm, total(4 * x[i] ** 2) + total(9 * y[j] ** 4, index=j), norm * total(sp.Abs(y[i]) ** 3),
    total(x[i] ** 2 * y[k] ** 2) * total(y[k] ** 2, index=k), total(y[k] ** 2, index=k) * total(x[i] ** 2 * y[k] ** 2), norm * sp.Sum(y[i] ** 2, (i, 0, d)),
    sp.Abs(x[k] * total(y[k], index=k)) + norm, relu(a * linear + x[1]), sp.Abs(total(x[i], k)) + norm, total(sp.Abs(total(A[i, j], index=j)), k) + norm,
    sp.Sum(A[i, j] ** 2, (j, 1, i), (i, 1, d)) * sp.Sum(A[j, i] ** 2, (i, 1, j), (j, 1, d)), total(sp.log(total(A[i, j] ** 2, index=j))) + norm,
    total(total(A[i, j], index=j) ** 3) + norm, norm * squares, total(-1 - x[i] ** 2) * squares,
    sp.Sum(y[i] ** 2, (i, -3, d)) * total(i * x[i] ** 2), total(i * x[i] ** 2) * sp.Sum(y[j] ** 2, (j, -3, d)), norm - norm**2, 2 * total(sp.cosh(x[i])) - 3, 3 - 2 * E(sp.tanh(masked)), a * total(sp.cosh(x[i])) + u * squares,
    sp.Piecewise((sp.Abs(linear), a > 0), (0, True)) + norm, sp.Abs(-2 * linear - 3 * a, evaluate=False), E(sp.log(1 + sp.exp(masked) / 2)), E(count**2) + E(count),
    sp.Sum(A[i, j] ** 2, (j, 1, i), (i, 1, d)) * sp.Sum(x[j] ** 2, (j, 1, i), (i, 1, d)), norm * total(y[j] ** 2, index=j),
]  # fmt: skip
