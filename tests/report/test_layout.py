"""Exported formulas fit the page and still mean what they did."""

import itertools
import random
import re

import pytest
import sympy as sp

import proofs
from proofs.masks.notation import latex_math
from proofs.report import layout
from proofs.report.widths import width
from tests.report.reader import MP, sides
from tests.report.tex import article, compiled, needs_tex, page_count

a, b, rho, alpha = sp.symbols("a b rho alpha")
i, j = sp.symbols("i j", integer=True)
x = sp.IndexedBase("x")
POINT = {a: 2, b: 3, rho: 5, alpha: 7} | {x[k]: k + 10 for k in range(1, 81)}
VALUES = {"a": 2, "b": 3, r"\rho": 5, r"\alpha": 7} | {f"x_{{{k}}}": k + 10 for k in range(1, 81)}


def random_formula(rng, depth, indices=()):
    """Positive wherever a root or a logarithm needs it."""
    if depth == 0:
        leaves = [a, b, rho, alpha, x[rng.randint(1, 9)], sp.Rational(rng.randint(1, 99), rng.randint(1, 9))]
        return rng.choice(leaves + [x[index] for index in indices] * 3)

    def part(more=()):
        return random_formula(rng, depth - rng.choice([1, 1, 1, depth]), (*indices, *more))

    index = (i, j, None)[len(indices)]
    return rng.choice(
        [
            lambda: part() + part() + part(),
            lambda: part() + part() + part(),
            lambda: part() * part(),
            lambda: part() / part(),
            lambda: (part() - part() * part()) ** 2 + 1,
            lambda: (
                part() ** rng.choice([2, -3, sp.S.Half, -sp.S.Half, sp.Rational(1, 3), sp.Rational(3, 2)])
            ),
            lambda: sp.log(2 + part()),
            lambda: proofs.relu(part() - part()) + 1,
            lambda: (
                part() if index is None else rng.choice([sp.Sum, sp.Product])(part([index]), (index, 1, 2))
            ),
        ]
    )()


def value(formula):
    if isinstance(formula, sp.Sum | sp.Product):
        *inner, (index, low, high) = formula.limits
        body = formula.func(formula.function, *inner) if inner else formula.function
        terms = [value(body.xreplace({index: sp.Integer(k)})) for k in range(low, high + 1)]
        return (MP.fsum if isinstance(formula, sp.Sum) else MP.fprod)(terms)
    if formula in POINT or formula.is_Rational:
        return MP.mpf(POINT[formula]) if formula in POINT else MP.mpf(formula.p) / formula.q
    heads = {
        sp.Add: lambda *terms: MP.fsum(terms),
        sp.Mul: lambda *factors: MP.fprod(factors),
        sp.Pow: MP.power,
    }
    heads |= {sp.log: MP.log, sp.Max: max, proofs.relu: lambda number: max(number, 0)}
    return heads[formula.func](*map(value, formula.args))


LONG = sum(k * a**k * x[k] for k in range(1, 21))
AWKWARD = [
    sp.prod(x[k] ** k for k in range(1, 60)),
    -sp.prod(x[k] for k in range(1, 40)) / sp.prod(x[k] for k in range(40, 80)) + a,
    sp.sqrt(sp.prod(x[k] for k in range(1, 60))),
    sp.Max(*(x[k] * a for k in range(1, 30)), evaluate=False),
    sp.Integer(-(7**300)),
    sp.Rational(-(7**150), 3**200) * a + b,
    sp.Rational(7**150, 3**200),
    sp.Sum(LONG.subs(a, x[i]) / (1 + x[i]), (i, 1, 3)) * sp.Sum(x[j], (j, 1, 2)),
    a - b * sp.log(LONG) / sp.sqrt(LONG + 1),
    sp.Mul(-1, LONG, evaluate=False),
    sp.Mul(2, -3, a, sp.Rational(1, 2), evaluate=False),
    sp.Pow(sp.Rational(1, 2), -2, evaluate=False) * sp.Pow(-2, 2, evaluate=False),
    sp.Add(a, sp.Mul(-1, a + b, evaluate=False), evaluate=False),
    sp.expand((a + b + rho + alpha + 1) ** 5),
]
FORMULAS = [random_formula(random.Random(seed), 2 + seed % 4) for seed in range(100)] + AWKWARD


@pytest.mark.parametrize("position", range(len(FORMULAS)))
def test_the_export_reads_as_the_formula(position):
    formula = FORMULAS[position]
    for tex in latex_math(formula), proofs.latex(formula, width=18):
        [read] = sides(tex, VALUES)
        assert MP.almosteq(read, value(formula), 1e-100), tex


def test_the_reader_notices_lost_brackets():
    assert sides(r"a \left(b + \rho\right)", VALUES) == [16]
    assert sides(r"a b + \rho", VALUES) == [11]
    with pytest.raises(KeyError):
        sides("\\begin{aligned}&\\sum_{i=1}^{2} T_{1} \\\\ &T_{1} = {x}_{i}\\end{aligned}", VALUES)


def test_both_sides_of_a_long_relation_keep_their_place():
    assert sides(proofs.latex(sp.Le(LONG, 2 * LONG**2)), VALUES) == [value(LONG), 2 * value(LONG) ** 2]


def test_a_name_never_clashes_with_the_users_own():
    tex = proofs.latex(sp.Symbol("T_1") / LONG)
    assert sides(tex, VALUES | {"T_{1}": 1}) == [1 / value(LONG)]


@needs_tex
@pytest.mark.parametrize(("options", "em"), [("10pt", None), ("12pt", None), ("twocolumn", 22)])
def test_no_formula_overflows(tmp_path, options, em):
    r = proofs.mask("r", keep=rho)
    others = [
        sp.Eq(
            sp.Matrix(2, 2, lambda row, column: LONG + row + column), sp.Matrix(2, 2, [a] * 4), evaluate=False
        ),
        sp.Matrix(60, 1, lambda row, _: x[row]),
        sp.Matrix(3, 30, lambda row, column: x[row, column]),
        sp.Piecewise((LONG, a > 0), (LONG**2, True)),
        sp.And(LONG > 0, sp.Or(a > 1, LONG < 7)),
        sp.Derivative(LONG, a),
        proofs.E(LONG * r[1]) <= proofs.Var(r[2] * LONG) ** 2,
        sp.exp(LONG) * sp.Abs(LONG - 1),
        sp.Float(sp.pi, 400),
        sp.Integer(10**5000),
    ]
    body = "\n\n".join(
        proofs.latex(formula, form="fragment", width=em) for formula in FORMULAS[::2] + AWKWARD + others
    )
    compiled(article(body, options), tmp_path)


@needs_tex
def test_widths_are_never_underestimated(tmp_path):
    lines = [line for formula in FORMULAS for line in layout.lay_out(formula).lines]
    body = "\n".join(rf"\setbox0\hbox{{$\displaystyle {line}$}}\typeout{{WIDTH \the\wd0}}" for line in lines)
    points = re.findall(r"WIDTH ([\d.]+)pt", compiled(article(body), tmp_path))
    assert max(float(true) / 10 - width(line) for true, line in zip(points, lines, strict=True)) < 1


@pytest.fixture(scope="module")
def fourth_moment():
    """E f⁴ of a linear 4-4-1 network with dropped weights at the input (1, 1, 1, 1), expanded."""
    weights = [sp.Symbol(f"w_{unit}_{k}") for unit in range(1, 5) for k in range(1, 5)]
    outputs = sp.symbols("v_1:5")
    _, keep, *generators = sp.ring([rho, *weights, *outputs], sp.ZZ)

    def of_sum(terms):
        moments = [1, 0, 0, 0, 0]
        for term in terms:
            moments = [
                sum(int(sp.binomial(n, k)) * moments[k] * term[n - k] for k in range(n + 1)) for n in range(5)
            ]
        return moments

    def masked(weight, moments=(1,) * 5):
        return [1] + [keep * weight**n * moments[n] for n in range(1, 5)]

    hidden = [of_sum(map(masked, generators[4 * unit : 4 * unit + 4])) for unit in range(4)]
    polynomial = of_sum(itertools.starmap(masked, zip(generators[16:], hidden, strict=True)))[4]
    names = [r"\rho"] + [f"w_{{{unit},{k}}}" for unit in range(1, 5) for k in range(1, 5)]
    names += [f"v_{{{unit}}}" for unit in range(1, 5)]
    point = list(range(2, 23))
    assert len(polynomial) == 3876
    return proofs.latex(polynomial.as_expr()), dict(zip(names, point, strict=True)), int(polynomial(*point))


def test_an_expanded_fourth_moment_is_short_and_right(fourth_moment):
    tex, values, expected = fourth_moment
    assert len(tex) < 15_000
    assert sides(tex, values) == [expected]


@needs_tex
def test_an_expanded_fourth_moment_fits_the_page(fourth_moment, tmp_path):
    assert page_count(compiled(article(fourth_moment[0]), tmp_path)) <= 5


def test_a_formula_past_the_limits_is_refused(monkeypatch):
    nested = a
    for _ in range(2000):
        nested = sp.Function("f")(nested, evaluate=False)
    with pytest.raises(proofs.LimitError, match="nested too deeply"):
        proofs.latex(nested)
    monkeypatch.setattr(layout, "MAX_LINES", 3)
    with pytest.raises(proofs.LimitError, match="3 lines"):
        proofs.latex(LONG)
