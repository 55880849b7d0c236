"""Expressions on either side of each rewriting rule's conditions."""

import sympy as sp
from sympy import (
    Abs,
    Heaviside,
    KroneckerDelta,
    Max,
    Min,
    Piecewise,
    Product,
    Sum,
    cosh,
    exp,
    log,
    sqrt,
    tanh,
)

from proofs import Cov, E, Var, mask, relu
from tests.claims.names import *

four = r[1] + r[2] + r[3] + r[4]
zero = (k + 1) ** 2 - k**2 - 2 * k - 1


def square(term):
    return Sum(term, (j, 1, d), (i, 1, d))


RANGES = [
    *(Sum(x[i + shift], (i, *ends)) for shift in (0, 2) for ends in [(0, d + 2), (-1, d - 2), (k, d), (3, 20), (3, 0), (-20, n + 20)]),
    *(Product(x[i + shift], (i, *ends)) for shift in (0, -1) for ends in [(-1, d + 2), (0, n - 1), (0, n + 1), (k, k + d), (2, 8), (-1, n - 2)]),
    *(square(A[i, j] * Heaviside(i - j + slack, 1)) for slack in (-20, -3, -2, -1, 0, 1, 2)),
    *(total(weight * Heaviside(edge, 1)) for weight in (x[i], i**2, 1 / i) for edge in (i - 2, d - 1 - i, k - i, i - n, 2 * i - 3, i, i - 4, n - i, 2 * i - k)),
    *(total(weight * KroneckerDelta(*sides)) for weight in (x[i], 1 / x[i]) for sides in [(i, k), (i, 1), (i, d + 1), (2 * i, k), (-i, k)]),
    *(total(Sum(A[i, j], (j, *ends))) for ends in [(d - i + 1, d), (i, 2 * i), (-i, i), (i + 2, d), (1, i - 2), (0, d - i)]),
    Sum(1 / x[i], (i, 2, d)), Sum(log(x[i] ** 2) * y[i], (i, 1, d - 1)), Sum(i**3, (i, k, d)), total(1 / i), total(x[i] * i, n),
    square(A[i, j] * Heaviside(2 * i - j, 1)), square(A[i, j] * Heaviside(i - j, 1) * Heaviside(i + j - 3, 1)),
    square(A[i, j] * KroneckerDelta(i + j, d)), square(x[j] * Heaviside(i - j, 0) * Heaviside(i - j, 1)),
    Sum(A[i, j] * A[j, i] * x[i], (j, 1, n), (i, 1, d)), Sum(A[i, j], (j, 1, 2), (i, 1, d)), Sum(A[i, j], (j, 1, i), (i, k, d)),
    total(Sum(1 / x[j], (j, 1, i - 1))), total(Sum(x[j], (j, 1, i)) ** 2), total(total(A[i, j], n, j) ** 2), total(1 / total(A[i, j], index=j)),
    total(x[i] / (2 + 3 * x[i]) ** 2), total(1 / (x[i] ** 2 * (2 + 3 * x[i]))), total(1 / (x[i] * (a + x[i]))), total(x[i] / (y[i] + x[i])),
    total(Heaviside(x[i], 1) / (2 + Heaviside(x[i], 1))), total(x[i] / (1 + x[i] ** 2)), total(Abs(x[i]) / (2 + Abs(x[i]))), total(x[i] / a, n), total(x[i] * sqrt(a), n), total(x[i] / n, n),
    product(2 * x[i] ** 2 / (1 + y[i] ** 2)), product(exp(x[i]) * a), total(Product(exp(x[j]) * y[j], (j, 1, i - 1))), product(-a, n),
    product(x[i] ** 2 - 1), Product(x[i], (i, k, d)), product(x[i], 3), product(Heaviside(x[i], 1)) ** 2, product(x[i] - 1) ** 3,
    product(1 / (1 + a**2)), product(a**k, n), product(a**n), 1 / total(1 / (1 + a**2)), Sum(x[i] * Heaviside(2 - i, 1), (i, 1, d + 1)),
    Sum(KroneckerDelta(i, 3) * Product(x[j], (j, 1, i)), (i, 1, d + 2)), Sum(Sum(x[j], (j, d - i, d)), (i, 1, d)), total(Sum(x[j], (j, 1, d + 1 - i))),
    total(sqrt(x[i]) + log(y[i]), n), total(x[i] / (a - 1), n), total(x[i] * log(a), n), total(1 / x[1], n), total(total(x[j] * y[i], index=j) ** -1 * a),
    product(total(A[i, j], n, j) + x[i]), total(x[i] * tanh(total(A[i, j], index=j))),
    Product(A[i, j], (j, 1, n), (i, 1, d)), product(total(A[i, j], n, j)),
    *(kind(x[i], (i, *ends)) for kind in (Sum, Product) for far in (16, 17) for ends in [(1, d + far), (1 - far, d)]),
    *(total(x[i], upper) for upper in (4, 5, 16, 17)), *(square(A[i, j] * Heaviside(i - j + slack, 1)) for slack in (15, 16)),
    Sum(A[i + 1, k - 3], (i, 0, d - 1)), *(Sum(term, (j, 0, d), (i, 0, d)) for term in (i * j * A[i, j], A[i, j] / x[j], A[i, j] / x[i])),
    total(i), total(2**i), Sum(x[i] / a, (i, 1, 0)), Sum(A[i, j], (j, 1, d), (i, 1, 2)), total(x[i] * Heaviside(4 - i, 1), d + 3),
    Sum(KroneckerDelta(i, 4) * Product(x[j], (j, 1, i)), (i, 1, d + 3)), total(Sum(y[j] / x[j], (j, 1, i))), total(Sum(y[j] / x[i], (j, 1, i))),
    total(Sum(Sum(x[low], (low, 0, j)), (j, 0, i))), total(x[i] * KroneckerDelta(i, k) / a), Sum(A[i, j] * Heaviside(i - 2, 1), (j, 1, n), (i, 1, n)),
    total(n * x[i] ** 2 + 2 * x[i], n) + 1, total(n * x[i] ** 2 + 2 * (1 + n) * x[i], n) + (1 + n) ** 2,
    product(x[i]) + product(y[i]), square(A[i, j] + A[i, j] ** 2),
]  # fmt: skip

FUNCTIONS = [
    *(base**exponent for base in (a, -2 * a, a**2, u / 4, 1 / (1 + a**2), a * (1 - rho), sp.S(-1), sp.S(12), a**n, a**k)
      for exponent in (d / 2, k, n, n - 1, d - 1, d - n, 2 * d + n, d * n, a)),
    sqrt(8 * a), sqrt(-a / 3), sp.cbrt(a / 4) ** 2 * sp.cbrt(a), sqrt(a**2), 1 / sqrt(1 + a**2), sqrt(a) ** 3 / sqrt(u), (1 + sqrt(a)) ** 3,
    (1 + exp(a / 2)) ** 3, exp(-a / 13) * exp(70 * a / 11), exp(3 * a - u) / (1 + exp(-a)), exp(-65 * a / 7), (1 + (-1) ** d) ** 2,
    Sum(a**i, (i, 0, d)), total(a ** (i - 1)), total(x[i] ** (d - i)), sp.Pow(0, n), total(x[i] ** (n - 1), n),
    a * log(12), log(sp.Rational(5, 8)), log(a**2), tanh(1 - a) + cosh(-a + u), sp.sign(2 - a), sp.sinh(u - a),
    Abs(2 - 2 * a**2), (1 + Abs(a - 1)) ** 3, Abs(a / (u - 2)), relu(-(a**2)), relu(a**2 - 1), relu(1 - a**2), relu(-2 * a), relu(2 + a**2), relu(-a**2 + half),
    *(extreme(*operands, evaluate=False) for extreme in (Max, Min) for operands in [(0, a), (0, a, x[1]), (1, a), (a * (u + 1), a * u + a)]),
    *(Piecewise((x[1], sp.Rel(*sides, operator)), (y[1], True)) for operator in ("==", "!=", "<", "<=", ">", ">=") for sides in [(2 * k, n + 1), (a, 1), (k, half)]),
    Piecewise((1, (a > 0) & (k < 2)), (x[1], (a < -1) | (k > 2)), (2, ~((a > 0) | (n > 1))), (3, True)), Piecewise((1 / a, a > 0), (1, True)),
    *(Piecewise((x[1], condition & (a > -1)), (y[1], True)) for condition in (k <= 1, k >= 1, k <= n, n <= k, sp.Ne(k, n), sp.Eq(k, n))),
    Piecewise((1, (a > 0) & (log(u + a) > 0)), (2, True)), (1 + sqrt(a) * sqrt(u + 1)) ** 2, sp.E * a, (u * a) ** a, (u + a**2) ** a, (-u) ** a, (a * (a + 1)) ** k,
    Heaviside(k * n - 1, 1), KroneckerDelta(k * n, 1), relu(a**3), (1 + sp.cbrt(a)) ** 2, cosh(a - 1), total((x[i] - a) ** 2, 2 * d),
    (u * (a + 1) ** 2 - u * (2 * a + 1)) ** u, (x[1] * x[2]) ** (1 / d), (x[1] * x[2]) ** (d + a), (a * (a - 1)) ** (1 / d), (a * (a - 1)) ** (d + u),
    1 / (1 + a), 1 / (a**2 + rho), 1 / (1 + a**2), tanh(1 / a), Max(1 / a, u), (u - 1) ** (-k), (1 + a**2) ** (1 / d), relu(a**2 - a), tanh(-a) * sp.sign(-a - 1),
    Heaviside(a), Heaviside(k - 1, sp.Rational(1, 3)), KroneckerDelta(k, n) * KroneckerDelta(n, k), 1 / (1 + 1 / (1 + a)), 1 / (a**2 - 1), (2 * a + 2) ** -2 * a,
    exp(a / 12), exp(a / 13), exp(64 * a), exp(65 * a), sqrt(zero), Heaviside(a, 0) ** k, a ** (d**2), 1 / sp.cbrt(a), 1 / (a**2 + x[1] ** 2),
    *(sp.Pow(base, n, evaluate=False) for base in (a**k, a**n, u**a)), a * log(3 * 2**78), a * log(3 * 2**79), 1 / (1 + a) + 1 / (1 + 1 / (1 + a)),
    Piecewise(((a**2 + a) / a, a > 0), (1, True)), *(Piecewise((1 / a, relation(zero, 0)), (1, True)) for relation in (sp.Eq, sp.Ne)),
    Heaviside(Heaviside(a, 0) - x[1], 0), x[1] * (a / (1 + a) + 1 / (1 + a) - 1) + u, (d - 1) ** 2 * x[1], (d - 1) ** 3 * x[1],
    (1 + a) ** -2 + (1 + 1 / (1 + a)) ** -3, KroneckerDelta(2 * k, 2 * n) - KroneckerDelta(k, n) + a,
]  # fmt: skip

MEANS = [
    *(E(outer * inner) for outer in (sp.S.One, r[1], r[k], s[1], masked) for inner in (
        1 / (1 + count), 1 / total(s[i] * x[i]), relu(masked), total(tanh(r[i] + r[1])), total(relu(r[i] + r[i + 1] - 1)), product(r[i]),
        product(1 + r[i]), 1 / product(1 + r[i]), product(2 + s[i]), product(s[i]), product(r[i], n), exp(masked), total(x[i] * relu(r[i] + r[k] - 1)),
    )),
    *(E(product(factor)) for factor in (
        r[i] + r[1], r[i] + s[1], r[i] + r[i + 1], r[2 * i] + 1, r[i, 1] + r[1, i], r[i] + each[i], 1 + total(r[i, j], n, j),
        total(r[j] * A[i, j], n, j), 1 + total(r[i + j], n, j), r[i] + r[d + 1 - i],
    )),
    E(product(r[i]) * product(1 + r[i], n)), E(product(1 + r[i]) ** 2), E(product(s[i]) ** 3), E(product(r[i]) * relu(masked)),
    E(relu(four - 2)), E(relu(four + r[k] - 2)), E(relu(r[1] - r[k])), E(relu(s[1] + s[2] + s[3] + each[1])), E(relu(four - 2) * r[1]),
    E(tanh(total(r[i, 1] * x[i]))), E(tanh(masked + s[1])), E(exp(a * masked + 2 * total(s[i]) + r[1])), E(exp(count * masked)),
    E(exp(x[k] * total(r[k], index=k))), E(r[1] ** n), E(s[1] ** n), E(Abs(s[1] * a)), E(1 / s[1]), E(r[1] * r[1, 1]), E(r[1] * E(r[1] * relu(masked))),
    E(masked**4), E(total(s[i] * r[i] * x[i]) ** 4), Var(total(each[i] * each[i + 1])), Cov(r[k] * r[1], count**2), E(total(r[i] / (2 + r[i]))),
    E(x[1] * sqrt(r[1] + a)), E(x[1] / (r[1] + a)), E(x[1] * r[1] / a), E(x[1] * (r[1] + 1 / a)), Cov(r[1], 1 / (r[1] + a)),
    E(mask("g", keep=1) * a + mask("h", keep=0)), E(Piecewise((1, a > 0), (r[1] / a, a < 2), (0, True))), E(mask("g", drop=sp.Lambda(i, 1 / (1 + i)))[d]),
    E(a * r[1] * log(a**2)), E(a * r[1] * sqrt(r[2] + a - half)), E(a * (r[1] + 1 / a)), E(product(s[i]) ** 2),
    Var(Sum(r[i], (i, k, d))), E(square(r[i, j] * r[j, i] * r[i, i])),
    E(third[1] * third[k]), E(third[1] * third[2] ** 2 * s[1] ** 2), E(r[1, k] * r[2, n]), E(relu(Sum(r[i + 1], (i, 0, d - 1)) - 1)),
    E(product(r[i] + s[2 * i])), E(product(1 + r[i]) * relu(total(s[i]))), E(r[1, 1] * product(1 + total(r[i, j], n, j))), E(r[0] * product(1 + r[i])),
    E(relu(r[1] - E(r[1] * relu(masked)))), E(r[1] * exp(linear)), E(sp.Pow(r[1], 0, evaluate=False)), E(exp(masked + log(u), evaluate=False)),
    E(r[1] * total(r[i] / total(A[i, j], index=j))), E(sp.prod(third[at] for at in range(5))), E(r[1] * r[k] / total(s[i] * x[i])),
]  # fmt: skip

CORNERS = [*RANGES, *FUNCTIONS, *MEANS]
