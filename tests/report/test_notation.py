"""Names and prose: distinct things look distinct, and whatever a user types compiles."""

import pickle
import random
import re

import pytest
import sympy as sp
from latex2mathml.converter import convert

import proofs
from proofs.masks.notation import characters, latex_math, latex_text, plain_math
from proofs.masks.notation.plain import approximation, exact_text
from proofs.masks.notation.prose import text_in_math
from proofs.masks.unevaluated import Verbatim
from tests.report.tex import article, compiled, needs_tex

alpha, x = sp.symbols("alpha x")
m, nu = sp.Function("m")(alpha), sp.Function("nu")(alpha)

ALPHABET = [
    *"\\{}$&#^_%~<>|[]()\"'`*+-=/,. \n\t\0aZx1",
    *"αρΦς²³ᵢ₀₁ᵀ′″≤≠√‖ℝ𝔼𝟙½°éőçñßøąȳĀ中😀й–“§©™ﬁ\u0304\u0301\u200b\u00a0",
    *(r"\bar", r"\hat{", r"\mathbb{", r"\input", r"\\", r"\end{document}", r"\text{", r"\sqrt"),
    *("^^41", "alpha", "prime", "bar", "__"),
]
TYPED = ["".join(random.Random(seed).choices(ALPHABET, k=1 + seed % 9)) for seed in range(1200)]


@pytest.mark.parametrize(
    ("name", "tex"),
    [
        ("alpha_{n-2}", r"\alpha_{n-2}"),
        ("w_1_2", "w_{1,2}"),
        ("w_12", "w_{12}"),
        ("W^(l+1)", "W^{(l+1)}"),
        ("W0_1_2", "W_{0,1,2}"),
        ("p_%", r"p_{\%}"),
        ("lambda", r"\lambda"),
        ("gamma", r"\gamma"),
        ("keep_rate", r"\mathrm{keep}_{\mathrm{rate}}"),
        ("local", r"\mathrm{local}"),
        ("nubar", r"\bar{\nu}"),
        ("ν̄", r"\bar{\nu}"),
        ("μᵢ", r"\mu_{i}"),
        ("m'", r"m^{\prime}"),
        (r"\mathfrak{R}_n", r"\mathfrak{R}_{n}"),
        ("a+b", r"\left[a+b\right]"),
    ],
)
def test_names(name, tex):
    assert latex_math(sp.Symbol(name)) == tex
    assert latex_math(proofs.mask(name, keep="1/2")[3]) in (f"{{{tex}}}_{{3}}", rf"\left({tex}\right)_{{3}}")


def test_different_expressions_look_different():
    first, second = sp.Dummy("i"), sp.Dummy("i")
    formulas = [
        m.diff(alpha) * nu.diff(alpha),
        sp.Derivative(m * nu.diff(alpha), alpha),
        sp.Derivative(m * nu, alpha),
        m.diff(alpha) * nu,
        m.diff(alpha) ** 2,
        sp.Derivative(m**2, alpha),
        m.diff(alpha, 2),
        proofs.E(x) ** 2,
        proofs.E(x**2),
        sp.Limit(1 / x, x, 0, "+"),
        sp.Limit(1 / x, x, 0, "-"),
        sp.Symbol("ab"),
        sp.Symbol("a") * sp.Symbol("b"),
        first * second,
        sp.Mul(first, first, evaluate=False),
        sp.Symbol("x1") - sp.Symbol("x_1"),
        sp.Add(sp.Symbol("x1"), -sp.Symbol("x1"), evaluate=False),
    ]
    assert len({re.sub(r"\s", "", latex_math(formula)) for formula in formulas}) == len(formulas)


def test_a_numbered_name_stays_apart_from_its_index():
    assert latex_math(sp.IndexedBase("w1")[2]) == r"\left(w_{1}\right)_{2}"


def test_words_in_a_product_stay_apart():
    assert latex_math(sp.Symbol("keep") * sp.Symbol("ridge")) == r"\mathrm{keep} \, \mathrm{ridge}"


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("R&D_1 is 5% #2", r"R\&D\_1 is 5\% \#2"),
        ("α-dropout", r"$\alpha$-dropout"),
        ("ρ^(k+1)·B₀²", r"$\rho^{{k}\text{+1}}\cdot B_{0}^{2}$"),
        ("every d, a mask", "every $d$, a mask"),
        ("A bound B on p/n, if a = q(z)", "A bound $B$ on $p$/$n$, if $a$ = $q$($z$)"),
        ("e-mail and/or T2(a), z3, Figure 2b", "e-mail and/or T2(a), z3, Figure 2b"),
        ("-0.5 or 2e-07", r"$-$0.5 or 2$\times$10${}^{-7}$"),
        ("10⁻³⁰", r"10${}^{-30}$"),
        ("Hölder ≠ Q̄", r"H\"{o}lder $\neq$ $\bar{Q}$"),
        ("中", r"{[}U+4E2D]\allowbreak{}"),
    ],
)
def test_prose(text, tex):
    assert latex_text(text) == tex


def test_initials_are_not_variables():
    assert latex_text("M. E. Seddik, a/b", is_name=True) == "M. E. Seddik, a/b"


def test_a_number_with_a_very_long_form_is_shown_by_its_digits():
    long = sum(sp.sqrt(prime) for prime in sp.primerange(100))
    verdict = proofs.Verdict("refuted", "", witness=proofs.Witness({}, long, sp.sqrt(2)))
    for text in (
        repr(verdict),
        verdict._repr_latex_(),
        proofs.latex(verdict, form="fragment").split("gdef")[0],
    ):
        assert str(long.evalf(30))[:18] in text and text.count("sqrt") == 1


@needs_tex
def test_any_text_and_any_name_compiles(tmp_path):
    texts = [*TYPED, *characters.GREEK, *characters.SIGNS, "x" * 300, "ρ" * 300, "中" * 50]
    lines = [latex_text(text) for text in texts] + [f"$ {text_in_math(text)}$" for text in TYPED]
    for name in TYPED:
        mask = proofs.mask(name, keep="1/2")
        parts = [sp.Symbol(name) ** 2, sp.Function(name.replace("\0", ""))(x) ** 2, mask**2, mask[1] ** 2]
        lines += [f"${latex_math(part)}$" for part in parts]
    body = "\n\n".join(rf"\noindent {line}" for line in lines)
    compiled(article(rf"\hsize=60em \raggedright {body}"), tmp_path)


@needs_tex
def test_typed_commands_are_shown_not_run(tmp_path):
    typed = r"\typeout{RAN}"
    log = compiled(article(f"{latex_text(typed)} ${latex_math(sp.Symbol(typed))}$"), tmp_path)
    assert "RAN" not in log


def test_jupyter_gets_no_command_inside_text():
    step = proofs.Step("For 50% of ‖x‖² ≤ ρ, by Erdős_1 {中}", sp.Eq(x, sp.Rational(1, 3)))
    tex = proofs.Verdict("proved", "every d & k", steps=(step,))._repr_latex_()
    assert not re.search(r"\\text\{[^}]*[\\$%&_]", tex)
    assert tex.count("$") == 2
    mathml = convert(tex.strip("$"))
    assert "Erdős" in mathml and "中" in mathml and "\\" not in mathml


def test_a_terminal_breaks_a_formula_between_its_terms():
    terms = [sp.Sum((1 - x) * sp.IndexedBase("weight")[alpha, k], (alpha, 1, 9)) for k in range(3)]
    lines = repr(proofs.Verdict("proved", "all", steps=(proofs.Step("It is", sum(terms)),))).splitlines()
    assert [line.strip().removeprefix("+ ") for line in lines[2:]] == [*map(str, terms)]


def test_a_range_that_depends_on_another_comes_after_it():
    i, j = sp.symbols("i j")
    assert latex_math(sp.Sum(x, (i, 1, 2), (j, 1, 3))) == r"\sum_{i=1}^{2} \sum_{j=1}^{3} x"
    assert latex_math(sp.Sum(x, (i, 1, j), (j, 1, 3))) == r"\sum_{j=1}^{3} \sum_{i=1}^{j} x"


def test_terminal_mathematics():
    assert plain_math(sp.And(sp.Eq(x, 1), sp.Ne(alpha, 2))) == "x = 1 and alpha ≠ 2"
    assert plain_math(sp.Rational(1, 10**5000)) == "1/10000000…00000000[5001 digits]"
    assert exact_text(sp.Integer(10**5000)) == "1" + "0" * 5000


def test_a_decimal_survives_cancellation():
    assert str(approximation(sp.sqrt(10**100 + 1) - 10**50)) == "5.00000e-51"
    assert approximation(sp.Add(sp.log(6), -sp.log(2), -sp.log(3), evaluate=False)) is None


def test_pickling_leaves_a_claim_as_it_was_written():
    total = sp.Sum(sp.Mul(2, 3, evaluate=False) * x, (x, 1, 2))
    claims = [
        sp.Eq(1, 2, evaluate=False),
        sp.Le(sp.Add(1, 1, evaluate=False), total, evaluate=False),
        sp.Max(x, m),
        sp.Pow(2, 3, evaluate=False),
        sp.exp(0, evaluate=False),
    ]
    assert sp.srepr(pickle.loads(pickle.dumps(Verbatim(claims))).value) == sp.srepr(claims)
