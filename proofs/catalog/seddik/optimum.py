"""Which α is best, in the corrected limit."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import CORRECTED, j, mu
from proofs.alpha.limit import alpha
from proofs.alpha.named_values import grouped, sympy_parameters
from proofs.alpha.setting import Setting
from proofs.alpha.stieltjes import stieltjes
from proofs.catalog.entry import Entry
from proofs.catalog.relations import at_most, below
from proofs.catalog.seddik.experiments import FIGURE, FIGURE_SCALE
from proofs.catalog.seddik.proving import Lemma, decide, prove_all
from proofs.catalog.seddik.transform import fixed_point
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.verdict import Status, Step, Verdict, Witness
from proofs.evaluate.arithmetics import SYMBOLIC
from proofs.evaluate.reals import sympy_rational

M = sp.Function("M")
"""The margin m/√ν, as it is shown."""

_FIGURE = "the paper's Figure 2 (μ = (2, 2, −2, −2, 0, …), p = 125, n = 2000) with ε = 1/4"


def squared_margin(setting: Setting, point: sp.Expr, q: sp.Symbol | None = None) -> sp.Expr:
    """m²/ν at α = ``point``, exactly. Since m > 0, the test error falls as it grows."""
    values, counts = grouped(setting)
    given = sympy_parameters(setting)
    given |= {alpha: sp.S(point), mu[j]: np.array([sympy_rational(x) for x in values])}
    given[limit.q] = sp.radsimp(stieltjes(setting.ridge, c=setting.c)) if q is None else q
    found = CORRECTED.values(given, counts, SYMBOLIC)
    return found[limit.m] ** 2 / found[limit.nu]


def _figure(ridge: Fraction = FIGURE.ridge) -> Setting:
    return replace(FIGURE, ridge=ridge).setting(FIGURE_SCALE)


def margin_text(square: sp.Expr) -> str:
    """The margin, to read beside an exact comparison of squares."""
    return f"{math.sqrt(float(square)):.4f}"


def _beats(setting: Setting, better: int, worse: int) -> Lemma:
    low, high = squared_margin(setting, worse), squared_margin(setting, better)
    text = (
        f"The margin M = m/√ν is {margin_text(high)} at α = {better} and {margin_text(low)} at α = {worse}:"
    )
    return Lemma(text, below(low, high), shown=below(M(worse), M(better)))


def _against_zero(text: str, setting: Setting, *, helps: bool, within: int | None = None) -> Lemma:
    """Every α ≠ 0 (up to ``within`` in size) helps, or every one hurts: a rational claim in α² and q."""
    q, square = sp.Symbol("q", positive=True), sp.Symbol("t", positive=True)
    gain = sp.factor(squared_margin(setting, sp.sqrt(square), q) / squared_margin(setting, 0, q) - 1)
    assume = [fixed_point(q, sp.Rational(setting.ridge), sp.Rational(setting.c))]
    assume += [] if within is None else [at_most(square, within**2)]
    if helps:
        return Lemma(text, below(0, gain), assume, shown=below(M(0), M(alpha)))
    return Lemma(text, below(gain, 0), assume, shown=below(M(alpha), M(0)))


def _some_alpha_is_best(deep: bool) -> Verdict:
    ridge = Fraction(10)
    setting = _figure(ridge)
    text = f"Take {_FIGURE}, but γ = {ridge}. For every α ≠ 0, the margin M = m/√ν has"
    verdict = prove_all(
        "the corrected limit, over every real α", deep, _against_zero(text, setting, helps=False)
    )
    if verdict.status is not Status.PROVED:
        reason = "It was not proved that α = 0 alone is best in the model tried."
        return Verdict(Status.UNDECIDED, verdict.scope, reason=reason)
    minimizers = Step("So the only best α is α* = 0, and the two sides of the claim are equal.")
    best = sp.Symbol("alpha^*")
    witness = Witness(sympy_parameters(setting) | {best: sp.S.Zero}, sp.S.Zero, sp.S.Zero)
    claim = sp.Ne(best, 0, evaluate=False)
    return replace(
        verdict, status=Status.REFUTED, claim=claim, steps=(*verdict.steps, minimizers), witness=witness
    )


def _depends_on_the_model(deep: bool) -> Verdict:
    spread = Setting(["2/5", 0], 2000, keep=FIGURE.keep, ridge=FIGURE.ridge, counts=[100, 25])
    return prove_all(
        "three models",
        deep,
        _against_zero(f"Take {_FIGURE} and γ = 0.01. For 0 < |α| ≤ 2,", _figure(), helps=True, within=2),
        _against_zero("With γ = 10 instead, for every α ≠ 0,", _figure(Fraction(10)), helps=False),
        _against_zero(
            "With γ = 0.01, and the same ‖μ‖ spread over 100 entries of 0.4, for every α ≠ 0,",
            spread,
            helps=False,
        ),
    )


def _in_radicals(setting: Setting, point: sp.Expr) -> sp.Expr:
    """m²/ν in the short form A + B√d."""
    q, root = sp.Symbol("q", positive=True), sp.radsimp(stieltjes(setting.ridge, c=setting.c))
    above, below_line = (
        sp.expand(part.subs(q, root))
        for part in sp.cancel(squared_margin(setting, point, q)).as_numer_denom()
    )
    return sp.expand(above * sp.radsimp(1 / below_line))


def _convex(deep: bool) -> Verdict:
    points = [sp.Rational(step, 4) for step in range(3)]
    squares = [_in_radicals(_figure(), x) for x in points]
    errors = [limit.ERROR_OF_MARGIN.xreplace({limit.margin: sp.sqrt(square)}) for square in squares]
    verdict = decide(at_most(errors[1], (errors[0] + errors[2]) / 2), deep)
    left, middle, right = map(sp.Function("error"), points)
    step = Step(f"Take {_FIGURE} and γ = 0.01, and compare the two sides in ball arithmetic.")
    claim = at_most(middle, (left + right) / 2)
    return replace(verdict, scope="the corrected limit", claim=claim, steps=(step,))


def _several_minima(deep: bool) -> Verdict:
    setting = Setting(["19.9", "0.9", "0.7", 0], 100, keep="1/4", ridge="1/100", counts=[1, 20, 60, 119])
    lemmas = []
    for index, (left, right) in enumerate(pairwise((0, 1, 3, 12, 30))):
        better, worse = (left, right) if index % 2 else (right, left)
        lemmas.append(_beats(setting, better, worse))
    return prove_all("one model", deep, *lemmas)


ENTRIES = (
    Entry(
        id="seddik/nonzero-alpha",
        title="Some α ≠ 0 is best",
        source=SEDDIK,
        number="Slides, take-away messages",
        statement="Some α ≠ 0 minimizes the test error. The slides attach no condition to this, and it is "
        "checked as a statement about every model, with the corrected m and ν. It does hold in the paper's "
        "Figure 2.",
        check=_some_alpha_is_best,
        expected="refuted",
        corrected_by="seddik/best-alpha-depends",
    ),
    Entry(
        id="seddik/best-alpha-depends",
        title="Whether α ≠ 0 helps depends on the model",
        source=OURS,
        statement="In the paper's Figure 2, α = 0 is a strict local maximum of the limiting error, so some "
        "α ≠ 0 is better. With a larger ridge, or with the same ‖μ‖ spread evenly, α = 0 alone is best. "
        "Below, M is the margin m/√ν.",
        check=_depends_on_the_model,
        expected="proved",
    ),
    Entry(
        id="seddik/convex-error",
        title="The test error is convex in α",
        source=SEDDIK,
        number="Discussion of Figure 2",
        statement="In the setting of Figure 2, the test error is a convex function of α. It is said of that "
        "figure only, whose points at α = 0, 1, …, 10 do bend upward; the check looks between 0 and 1, with the "
        "corrected m and ν. The slides do not have this; it follows a transcription of the workshop paper.",
        check=_convex,
        expected="refuted",
        corrected_by="seddik/several-minima",
    ),
    Entry(
        id="seddik/several-minima",
        title="The test error can have several local minima",
        source=OURS,
        statement="Let μ have one entry of 19.9, 20 of 0.9, 60 of 0.7 and 119 of 0, with n = 100, ε = 1/4 "
        "and γ = 0.01. The limiting error has a local minimum between α = 0 and 3, and another between 3 "
        "and 30. So a root of the stationarity condition need not be the best α.",
        check=_several_minima,
        expected="proved",
    ),
)
