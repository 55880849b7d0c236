"""How names, prose and formulas are written, in LaTeX and in a terminal."""

import sympy as sp
from sympy import Derivative, Limit, Mul, Pow, Rational, sqrt

from proofs import E, Step, Verdict
from proofs.masks.notation import latex_math, latex_text, plain_math
from proofs.masks.notation.characters import greek_spelled
from proofs.masks.notation.names import latex_name
from proofs.masks.notation.plain import exact_text
from proofs.masks.notation.prose import text_in_math
from tests.claims.names import *

TEXTS = [
    "", "2", "x2", "x2^a", "ab", "xbar", "alphahat", "barbar", "xprime", "muprime", "keepprime", "lamda", "Acal", "a b", "x__2", "x^2^3", "x_", "_x", "x_}", "x}", "{x",
    "{}_a", "{x_1}_2", "x_ab1", "x_1α", "x_{a+b}", "f(a+b)", "a=b", r"\text{keep}", r"\operatorname{tr}", r"\mathbb R", r"\mathrm{alpha}", r"\hat{alpha}", r"\mathbf{{pi}}",
    r"\mathbf{x_pi}", r"\mathbf{x_1pi}", r"\hat", r"\le", r"\foo", "a\\", "a|b", "a?", "a'", "a″", "xᵀ", "x™", "x²³ᵢ", "x₁²₂", "²", "xᵃ", "x°²", "½", "ℝ", "𝔼", "𝟙", "𝐱", "𝑥", "𝓍", "𝛂", "Α",
    *("{" * depth + "x" + "}" * depth for depth in (8, 9)), *(r"\hat" * depth + " x" for depth in (8, 9)),
    "ℓx", "α1", "≤x", "ν̄", "x̂", "x̂,", "x̂́", "α̂", "α̂́", "é", "ǖ", "ḗ̌", "1́", "ß", "ﬁ", "①", "©", "a\u200bb", "a\0b", "“q” – [r] *", "<b>", "~", "$5", "5%", "x^", "_̂", "²̂",
    "x = y", "A = a", "a = A", "ab = c", "x1 = c", "p/n", "(-x)", "-1", "d-dimensional", "I", "(2B)", "1e+05 2.5e-3", "a.",
    "α·tr", "α·abc", "α·abcd", "α-ab", "α-b", "α_{n-2}", "α^(k)", "α_max", "α^2_i^3", "α·log(x)",
    "x" * 24, "x" * 25, "X" * 12, "X" * 13, "path/to-some,very/long/name.txt", "ρ" * 11 + "²" * 15, "α" * 12 + "²" + "β" * 14,
    "rho*mu**2 * x", "x‴", "xʱ", "x_^2", "x___a", "𝐗", "ℾ", "ab⃗c", "℀", r"\le^2x", r"\hat{x}y",
]  # fmt: skip


def text(typed):
    yield from (latex_name(typed), latex_text(typed), latex_text(typed, is_name=True), text_in_math(typed))
    yield from (text_in_math(typed, any_font=True), greek_spelled(typed))


WRAPPED = ["", "well-kept " * 21, "a " * 47 + "well-kept", "word " * 15 + "1234", "x " * 60]


def outline(sentence):
    verdict = Verdict("proved", sentence, steps=(Step(sentence),))
    yield from (*repr(verdict).splitlines(), verdict._repr_latex_())


f, w1 = sp.Function("f"), sp.Symbol("w1")
_long = sum(sp.IndexedBase("weight")[at] for at in range(9))
FORMULAS = [
    Rational(-2, 3), Rational(1, 3), sp.S(-5), b - a, -a - b, b - a + c, a * (-sp.S.One) ** k, Mul(a, -2, evaluate=False), Mul(-2, a, evaluate=False), Mul(a, 2, evaluate=False),
    *(Pow(*parts, evaluate=False) for parts in [(Rational(2, 3), -2), (2, -half), (3, half), (2, -a), (a, -2), (half, 2), (2, 3), (Rational(1, 3), -1)]),
    a**b, sp.Symbol("a'") ** 2, x[1] ** 2, r[1] ** 2, sp.pi**2, (a + b) ** 2, f(a), f(a) ** 2, Pow(f(a, b), c),
    sp.Dummy("i", dummy_index=0) + sp.Dummy("i", dummy_index=1) + sp.Symbol("i"), w1 - sp.Symbol("w_1"), sp.IndexedBase("w1")[2, 3],
    *(Limit(1 / a, a, *end) for end in [(0, "+"), (0, "+-"), (sp.oo,), (b + 1, "-")]),
    *(Derivative(*parts) for parts in [(f(a), a), (f(a), a, 2), (f(a, b), a, b), (sqrt(f(a)), a), (sqrt(a + b), a), (f(a) ** 2, a), (b, a), (x[1], a), (sqrt(2) * f(a), a)]),
    total(x[i] + 1), total(-x[i]), product(x[i]), sp.Sum(a, (i, 1, 2), (i, 1, 3)), sp.Sum(a, (i, 1, j), (j, 1, 3)), sp.Sum(a, (i, 1, 2), (j, 1, 3)),
    sp.Product(sp.Symbol("N", commutative=False), (i, 1, 2), (j, 1, 3)),
    *(Mul(factor, a, b, evaluate=False) for factor in (sqrt(linear), E(linear), sp.Abs(linear), f(linear), linear, a + 1)),
    *(Mul(*[factor(total(part[i])) for part in (x, y)]) for factor in (sqrt, E, sp.Abs, f, sp.S)), Mul(a, -2, b, evaluate=False), Mul(-2, -3, a, evaluate=False), sp.Float(2) ** 0.5, 7,
    sp.And(a > 0, sp.Or(b <= 0, c < 0)), sp.Ge(a, b), sp.Tuple(sp.Eq(a, 1), sp.Ne(b, 2)), sp.ImmutableMatrix([[half, a]]), sp.core.symbol.Str("50%"), sp.Float("0.5"),
    *(sp.S(number) for number in (10**12 - 1, 10**12, 10**39, 10**40, -(10**40), Rational(1, 10**41))), sqrt(2), sp.I, sp.gamma(Rational(1, 3)),
    sp.exp(99_999), sp.exp(-100_001), sp.Add(1, -1, evaluate=False), *(sqrt(10**power + 1) - 10 ** (power // 2) for power in (280, 282)),
    *(sum(sqrt(prime) for prime in sp.primerange(45)) + extra for extra in (0, 1)),
    *(sp.Symbol("v" * width) for width in (72, 73)), sp.Eq(_long, -_long), sp.Ge(f(_long), 1), *(a + f(sp.Symbol("v" * width) + c, b) for width in (59, 60, 61, 62, 63, 64)),
]  # fmt: skip


def formula(item):
    yield from (latex_math(item), plain_math(item), exact_text(item))
    verdict = Verdict("proved", "all", steps=(Step("It is", item), Step("", item)))
    yield from (*repr(verdict).splitlines()[1:], verdict._repr_latex_())
