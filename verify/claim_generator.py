"""Seeded claims about masks, mutants of them, and their truth according to the enumerator."""

import itertools
import random

import sympy as sp

import proofs
from proofs import Cov, E, Var, relu

rho, sigma, alpha = sp.symbols("rho sigma alpha")
d, m = sp.symbols("d m", integer=True, positive=True)
i, j, k, u, v = sp.symbols("i j k u v", integer=True)
x, y, a, p = (sp.IndexedBase(name, real=True) for name in "xyap")
r, t, w = proofs.mask("r", keep=rho), proofs.mask("t", drop=sigma), proofs.mask("w", keep=rho)
b, s, z = proofs.mask("b", keep=p), proofs.signs("s"), proofs.gaussian("z")

SIZES = {d: (1, 2, 3), m: (1, 2), k: (0, 1, 2)}


def _factor(draw, index):
    common = [r[index], r[index], 1 - r[index], r[index] - rho, r[index] / rho, t[index], s[index]]
    rare = [r[1], r[2], r[k], r[index + 1], z[index], b[index], b[index] / p[index], t[index] / (1 - sigma)]
    rare += [r[index] * x[index] + (1 - r[index]) * alpha, r[index] + s[index]]
    return draw.choice(common if draw.random() < 0.6 else rare)


def _block(draw):
    """A sum or a product, and how many indices it has."""
    weight = draw.choice([x[i], x[i], y[i], x[i] ** 2, x[i] * y[i], 1, i])
    single = _factor(draw, i) * weight * (_factor(draw, i) if draw.random() < 0.3 else 1)
    pair = draw.choice(
        [w[i, j], w[i, j] * w[j, i], w[i, j] * r[j], r[i] * r[j], s[i] * r[j], w[i, i] * w[i, j]]
    )
    pair *= draw.choice([a[i, j], x[i] * y[j], x[i] * x[j], x[j]])
    return draw.choice(
        [
            *[(sp.Sum(single, (i, 1, d)), 1)] * 6,
            (sp.Sum(single, (i, 1, m)), 1),
            (sp.Sum(single, (i, 0, d - 1)), 1),
            (sp.Sum(single, (i, 1, 3)), 1),
            (sp.Sum(pair, (j, 1, d), (i, 1, d)), 2),
            (sp.Sum(pair, (j, 1, m), (i, 1, d)), 2),
            (sp.Sum(pair, (j, 1, i - 1), (i, 1, d)), 2),
            (_factor(draw, 1) * x[1], 0),
        ]
    )


def _polynomial(draw, indices):
    value, used = _block(draw)
    while used < indices and draw.random() < 0.6:
        other, more = (value, used) if draw.random() < 0.4 else _block(draw)
        if used + more <= indices:
            value = value * other if draw.random() < 0.7 else value + draw.choice([1, -1, 2]) * other
        used += max(more, 1)
    return value


def _renamed(expression):
    return expression.xreplace({i: v, j: u})


def true_identity(draw):
    """A moment on the left; on the right its closed form, its enumeration, or the same moment by another road."""
    first, second = _polynomial(draw, 2), _polynomial(draw, 2)
    if draw.random() < 0.1:
        family = proofs.mask("c", keep=rho)
        first *= sp.Product(draw.choice([family[j], 1 - family[j], 1 + family[j] * y[j]]), (j, 1, m))
    lhs, roundabout = draw.choice(
        [
            (E(_polynomial(draw, 4)), None),
            (E(first * second), Cov(_renamed(second), first) + E(first) * E(second)),
            (Var(first), E(first * _renamed(first)) - E(first) ** 2),
            (Cov(first, second), (Var(first + _renamed(second)) - Var(first) - Var(second)) / 2),
        ]
    )
    road = draw.random()
    if road < 0.15:
        lhs = lhs.subs({d: 2, m: 2, k: 1})
        return sp.Eq(lhs, proofs.enumerate_masks(lhs), evaluate=False)
    if road < 0.35 and roundabout is not None:
        return sp.Eq(lhs, roundabout, evaluate=False)
    try:
        return sp.Eq(lhs, _renamed(lhs.doit()), evaluate=False)
    except proofs.UnsupportedError:  # a per-entry denominator beside an index that may be out of range
        return true_identity(draw)


def true_inequality(draw):
    first, second = (draw.choice([r[i], s[i], r[i] * s[i], t[i], r[i] - rho]) * c[i] for c in (x, y))
    one, two = (sp.Sum(term, (i, 1, d)) for term in (first, second))
    convex = draw.choice([sp.Abs, relu, lambda value: value**2, sp.exp])
    smaller, larger = draw.choice(
        [
            (convex(E(one)), E(convex(one))),
            (E(sp.Abs(one)), sp.sqrt(E(one**2))),
            (E(one * two) ** 2, E(one**2) * E(two**2)),
            (E(sp.Abs(one)), E(sp.Sum(sp.Abs(first), (i, 1, d)))),
            (E(one**2), d * E(sp.Sum(first**2, (i, 1, d)))),
            (Var(one), sp.Sum(x[i] ** 2, (i, 1, d))),
            (E(relu(one)), E(sp.Sum(relu(first), (i, 1, d)))),
        ]
    )
    claim = sp.Le(smaller, larger, evaluate=False)
    return claim if draw.random() < 0.7 else _with_sides(claim, lambda side: side.subs(d, 2))


def _with_sides(claim, change):
    return claim.func(change(claim.lhs), change(claim.rhs), evaluate=False)


def _variants(node):
    """A wrong power, coefficient, index or sign."""
    if isinstance(node, sp.Indexed | type(r) | type(s)) and node.indices:
        family = (
            node.base if isinstance(node, sp.Indexed) else node.func(node.args[0], sp.Tuple(), *node.args[2:])
        )
        first, *others = node.indices
        return [node**2, -node, family[first + 1, *others], family[1, *others], family[*others, first]]
    if node.is_Pow and node.exp.is_Integer:
        return [node * node.base, node.base ** (node.exp - 1)]
    if node.is_Rational:
        return [node + 1, -node, node * (1 + sp.Rational(1, 10**20))]
    return [node**2, 1 - node, 2 * node] if node in (rho, sigma, alpha) else [-node, 2 * node]


def _mutated(draw, node):
    if isinstance(node, sp.Sum | sp.Product) and draw.random() < 0.85:
        return node.func(_mutated(draw, node.function), *node.limits)
    if isinstance(node, sp.Piecewise) and draw.random() < 0.8:
        return sp.Piecewise((_mutated(draw, node.args[0].expr), node.args[0].cond), *node.args[1:])
    descends = node.is_Add or node.is_Mul or isinstance(node, E | Var | Cov | sp.Abs | relu | sp.exp)
    if (descends and draw.random() < 0.9) or (node.is_Pow and draw.random() < 0.5):
        position = 0 if node.is_Pow else draw.randrange(len(node.args))
        return node.func(
            *(_mutated(draw, part) if n == position else part for n, part in enumerate(node.args))
        )
    return draw.choice(_variants(node))


def mutant(draw, claim):
    while True:
        sides = list(claim.args)
        position = int(draw.random() < 0.75)
        sides[position] = _mutated(draw, sides[position])
        if sides[position] != claim.args[position] and not sides[position].has(sp.zoo, sp.nan):
            return claim.func(*sides, evaluate=False)


def _shapes(claim):
    symbols = [symbol for symbol in SIZES if claim.has(symbol)]
    return [dict(zip(symbols, sizes, strict=True)) for sizes in itertools.product(*map(SIZES.get, symbols))]


def _at(expression, sizes, values):
    """The enumerator's exact value, with each array a formula in its indices."""
    for array, formula in values.items():
        if isinstance(array, sp.IndexedBase) and array != p:
            expression = expression.replace(
                lambda node, array=array: isinstance(node, sp.Indexed) and node.base == array,
                lambda node, formula=formula: formula(*node.indices),
            )
    scalars = {symbol: value for symbol, value in values.items() if isinstance(symbol, sp.Symbol)}
    value = proofs.enumerate_masks(expression.subs(sizes))
    return value.xreplace(
        {**scalars, **{entry: values[p](*entry.indices) for entry in value.atoms(sp.Indexed)}}
    )


def _point(draw):
    c = [sp.Rational(draw.randint(-40, 40), 13) for _ in range(12)]
    return {
        x: lambda n: c[0] + c[1] * n + c[2] * n**2 + n**3 / sp.S(7),
        y: lambda n: c[3] + c[4] * n + c[5] * n**2 - n**3 / sp.S(5),
        a: lambda n, h: c[6] + c[7] * n + c[8] * h**2 + c[9] * n**2 * h + n * h**3 / sp.S(3),
        p: lambda n: sp.Rational(3, 11) + 1 / (n**2 + n / 3 + 4),
        rho: sp.Rational(draw.randint(1, 16), 17),
        sigma: sp.Rational(draw.randint(1, 18), 19),
        alpha: c[10],
    }


def fails_somewhere(claim, draw):
    """Whether the enumerator finds the claim false, at generic points of each small shape."""
    for sizes in _shapes(claim):
        for _ in range(1 if isinstance(claim, sp.Eq) else 4):
            try:
                gap = _at(claim.lhs - claim.rhs, sizes, _point(draw))
            except (proofs.LimitError, proofs.UndefinedError):
                continue
            if _violates(claim, gap):
                return True
    return False


def witness_is_real(claim, witness):
    """Whether the claim fails at the witness, when it is evaluated again from scratch."""
    sizes = {symbol: value for symbol, value in witness.values.items() if symbol in SIZES}
    gap = proofs.enumerate_masks((claim.lhs - claim.rhs).subs(sizes))
    return _violates(claim, gap.xreplace(witness.values))


def _violates(claim, gap):
    if not gap.is_Rational:
        gap = gap.evalf(80, chop=sp.Rational(1, 10**70))
    return bool(gap.is_extended_real and (gap != 0 if isinstance(claim, sp.Eq) else gap > 0))


def seeded(seed):
    """A true claim, a mutant of it, and the generator that goes on from there."""
    draw = random.Random(seed)
    claim = true_inequality(draw) if seed % 8 == 7 else true_identity(draw)
    return claim, mutant(draw, claim), draw
