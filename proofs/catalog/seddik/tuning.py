"""α against a tuned ridge, in the corrected limit."""

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import R, indexed, j, mu, over_entries
from proofs.alpha.limit import (
    G,
    N,
    S,
    a,
    alpha,
    c,
    delta,
    imbalance,
    kappa,
    keep,
    q,
    ridge,
    s1,
    s2,
    s3,
    tau,
)
from proofs.alpha.setting import Setting
from proofs.catalog.entry import Entry
from proofs.catalog.relations import at_most, below, equal
from proofs.catalog.seddik.optimum import M, margin_text, squared_margin
from proofs.catalog.seddik.proving import Lemma, prove_all
from proofs.catalog.seddik.transform import fixed_point
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Verdict

_NORM = sp.Symbol("‖μ‖", positive=True) ** 2
_TUNED = limit.TUNED_MARGIN.xreplace({limit.norm_squared: _NORM})
_NOISE_TO_SIGNAL = limit.DEFINITIONS[limit.nu] / limit.DEFINITIONS[limit.m] ** 2
_BOUND = 1 / _TUNED**2
_ROOT = (below(0, q), fixed_point(q, ridge))


def _in_terms_of(formula: sp.Expr, *names: sp.Symbol) -> sp.Expr:
    return limit.written_out(formula, leaving=names)


def _bound(deep: bool) -> Verdict:
    sums = {name: over_entries(indexed(term)) for name, term in limit.SUMMANDS.items()}
    norm, probability = over_entries(mu[j] ** 2), at_most(keep, 1)
    slack = sp.IndexedBase("t", real=True)[j]
    entry_bounds = sp.And(below(0, _in_terms_of(limit.R, q, S)), at_most(_in_terms_of(limit.R, q, S), q))
    established = [
        *(below(0, name) for name in (a, kappa, q, s1, delta, G, N)),
        at_most(a, keep),
        at_most(0, s3),
        at_most(s1, q * _NORM),
        at_most(s1**2, _NORM * s2),
        at_most(G, (1 + delta) ** 2),
    ]
    return prove_all(
        "every p, μ ≠ 0, c > 0, γ > 0 and 0 < ε ≤ 1, with equal classes or α = 0",
        deep,
        Lemma(
            "With αȳ = 0, each Sⱼ is at least 1:",
            at_most(1, _in_terms_of(S)),
            [probability, equal(alpha * imbalance, 0)],
        ),
        Lemma("So 0 < Rⱼ ≤ q, which makes s₁ and s₃ positive:", entry_bounds, [*_ROOT, at_most(1, S)]),
        Lemma(
            "Writing Rⱼ = q − tⱼ² gives s₁ ≤ q‖μ‖²:",
            at_most(sums[s1].xreplace({R: q - slack**2}), q * norm),
        ),
        Lemma("By Cauchy–Schwarz, s₁² ≤ ‖μ‖²s₂:", at_most(sums[s1] ** 2, norm * sums[s2])),
        Lemma(
            "Also 0 < a ≤ ε:",
            sp.And(below(0, _in_terms_of(a)), at_most(_in_terms_of(a), keep)),
            [probability],
        ),
        Lemma(
            "And 0 < G ≤ (1 + δ)²:",
            sp.And(
                below(0, _in_terms_of(G, q)), at_most(_in_terms_of(G, q), _in_terms_of((1 + delta) ** 2, q))
            ),
            _ROOT,
        ),
        Lemma(
            "With both classes present, κ, δ and N are positive:",
            sp.And(*(below(0, _in_terms_of(name, q, a)) for name in (kappa, delta, N))),
            [below(imbalance**2, 1), below(0, q), below(0, a), below(0, s1)],
        ),
        Lemma(
            "Together these bound ν/m²:",
            at_most(_BOUND, _NOISE_TO_SIGNAL.xreplace({tau: limit.DEFINITIONS[tau]})),
            established,
        ),
    )


def _attained(deep: bool) -> Verdict:
    r1, r2, r3 = sp.symbols("r_1:4", positive=True)
    ridge_of_q = 1 / q - 1 / (1 + c * q)
    entry_over_q = sp.cancel(_in_terms_of(limit.R, q, S).xreplace({ridge: ridge_of_q}) / q)
    scaled = _in_terms_of(_NOISE_TO_SIGNAL, q, a, kappa).xreplace({s1: q * r1, s2: q**2 * r2, s3: q**2 * r3})
    ratio = sp.factor(scaled)
    return prove_all(
        "every p, μ ≠ 0, c > 0, 0 < ε ≤ 1 and class shares",
        deep,
        Lemma("q tends to 0 as γ grows:", below(q, 1 / ridge), _ROOT),
        Lemma(
            "By the fixed point,",
            equal(_in_terms_of(limit.R, q, S) / q, entry_over_q),
            [*_ROOT, at_most(1, S)],
        ),
        Lemma(
            "So Rⱼ/q tends to 1:",
            equal(entry_over_q.xreplace({q: 0}), 1),
            shown=equal(sp.Limit(entry_over_q, q, 0), 1),
        ),
        Lemma(
            "With s₁ = qr₁, s₂ = q²r₂ and s₃ = q²r₃, ν/m² is this rational function:",
            equal(scaled, ratio),
            shown=ratio,
        ),
        Lemma(
            "In the limit q = 0 and r₁ = r₂ = ‖μ‖², where it has no pole, and a = ε at α = 0:",
            equal(
                ratio.xreplace({q: 0, r1: _NORM, r2: _NORM, a: _in_terms_of(a).xreplace({alpha: 0})}), _BOUND
            ),
        ),
    )


def _alpha_wins(deep: bool) -> Verdict:
    setting = Setting([2] * 4 + [0] * 121, (40, 1960), keep="1/4", ridge="1/1000")
    point = sp.Rational("2.26")
    exact = {
        c: setting.c,
        keep: setting.keep,
        imbalance: setting.imbalance,
        limit.norm_squared: int(setting.mu @ setting.mu),
    }
    tuned = _in_terms_of(limit.TUNED_MARGIN).xreplace({name: sp.Rational(x) for name, x in exact.items()})
    square = squared_margin(setting, point)
    text = (
        f"The margin M = m/√ν is {margin_text(square)}, above the bound of {margin_text(tuned**2)} that holds "
        "at α = 0 for every ridge (seddik/ridge-beats-alpha):"
    )
    return prove_all("one model", deep, Lemma(text, below(tuned**2, square), shown=below(tuned, M(point))))


ENTRIES = (
    Entry(
        id="seddik/ridge-beats-alpha",
        title="For equal classes, no α beats a tuned ridge",
        source=OURS,
        statement="For equal classes (κ = 1), the corrected m and ν obey the bound below for every α and "
        "every ridge γ. For any class sizes it holds at α = 0. With α = 0 a growing ridge approaches the "
        "bound (seddik/tuned-ridge-limit), so for equal classes no pair of α and ridge does better.",
        formulas=lambda: [at_most(_BOUND, limit.nu / limit.m**2)],
        check=_bound,
        expected="proved",
    ),
    Entry(
        id="seddik/tuned-ridge-limit",
        title="A large ridge approaches the bound",
        source=OURS,
        statement="At α = 0, as the ridge γ grows without bound, the margin M = m/√ν of the corrected limit "
        "tends to the value below.",
        formulas=lambda: [equal(limit.margin, _TUNED)],
        check=_attained,
        expected="proved",
    ),
    Entry(
        id="seddik/alpha-beats-ridge",
        title="For unequal classes, α can beat every ridge",
        source=OURS,
        statement="Let μ = (2, 2, 2, 2, 0, …), p = 125 and ε = 1/4, with 40 examples of class −1 and 1960 "
        "of class +1. In the corrected limit, α = 2.26 with γ = 0.001 has a smaller error than α = 0 has "
        "with any ridge.",
        check=_alpha_wins,
        expected="proved",
    ),
)
