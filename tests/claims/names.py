"""The symbols that the tests of claims share."""

import sympy as sp

import proofs

rho, sigma, alpha, a, b, c, t = sp.symbols("rho sigma alpha a b c t")
u = sp.Symbol("u", positive=True)
d, m = sp.symbols("d m", integer=True, positive=True)
n = sp.Symbol("n", integer=True, nonnegative=True)
i, j, k, low, high = sp.symbols("i j k low high", integer=True)
x, y, A, p = (sp.IndexedBase(name, real=True) for name in "xyAp")
r, q, each = proofs.mask("r", keep=rho), proofs.mask("q", keep=sigma), proofs.mask("e", keep=p)
s, z = proofs.signs("s"), proofs.gaussian("z")
half = sp.Rational(1, 2)
rising = proofs.mask("h", keep=sp.Lambda(i, a * i))
third = proofs.mask("w", keep="1/3")


def total(term, upper=d, index=i):
    return sp.Sum(term, (index, 1, upper))


def product(factor, upper=d, index=i):
    return sp.Product(factor, (index, 1, upper))


def relation(operator):
    return lambda lhs, rhs: sp.Rel(lhs, rhs, operator, evaluate=False)


eq, ne, le, lt, ge, gt = map(relation, ("==", "!=", "<=", "<", ">=", ">"))
masked, linear, norm = total(r[i] * x[i]), total(x[i]), total(x[i] ** 2)
count = total(r[i])
pair = r[1] * x[1] + r[2] * x[2]
