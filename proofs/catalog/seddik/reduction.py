"""The paper's formulas, once corrected, are the corrected limit: identities between the two notations."""

import sympy as sp

from proofs.alpha import limit, training
from proofs.alpha import printed as paper
from proofs.alpha.definitions import R, S, indexed, over_entries
from proofs.alpha.limit import a, b, delta, imbalance, m, nu, q, ridge, s3, tau
from proofs.alpha.printed import D, Fix, L, printed, train_mean, train_square
from proofs.catalog.entry import Entry
from proofs.catalog.relations import at_most, below, equal
from proofs.catalog.seddik.proving import Lemma, prove_all
from proofs.catalog.seddik.transform import fixed_point
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Verdict


def _ours(formula: sp.Expr, *leaving: sp.Symbol) -> sp.Expr:
    return limit.written_out(formula, leaving=(q, a, b, *leaving)).xreplace({imbalance: 0})


def _theirs(formula: sp.Expr) -> sp.Expr:
    """In the names of the paper with every correction, taking D for R, L for S, δ for cq and T for τ."""
    sums = {over_entries(indexed(term).xreplace({R: D, S: L})): name for name, term in limit.SUMMANDS.items()}
    table = printed(~Fix.NONE).table | {paper.T_1: tau, paper.T_C: tau}
    for name in reversed(table):
        if name not in (q, a, delta, limit.c):
            formula = formula.xreplace({name: sums.get(table[name], table[name])})
    return _ours(formula)


def _same_limit(deep: bool) -> Verdict:
    table, moments = printed(~Fix.NONE).table, training.MOMENTS.table
    resolvent = indexed(_ours(limit.R))
    pairs = [
        ("The mean of a test score is", m, limit.DEFINITIONS[m]),
        ("Its variance is", nu, limit.DEFINITIONS[nu]),
        ("The mean of a training score is", train_mean, moments[train_mean]),
        ("Its variance is", train_square - train_mean**2, moments[training.train_variance]),
    ]
    return prove_all(
        "every model with equal classes, given δ = cq and T(A) = τ",
        deep,
        Lemma(
            "The diagonal L of C_ε − aμμᵀ is S:", equal(table[L], indexed(_ours(limit.S))), shown=equal(L, S)
        ),
        Lemma(
            "By the fixed point of q,",
            equal(table[D], resolvent),
            [below(0, q), at_most(0, b), fixed_point(q, ridge)],
            shown=equal(D, R),
        ),
        *(
            Lemma(
                text,
                equal(_theirs(theirs), _ours(ours)),
                [below(0, a)],
                shown=equal(theirs, ours.xreplace({limit.kappa: 1})),
            )
            for text, theirs, ours in pairs
        ),
    )


def _third_sum(deep: bool) -> Verdict:
    terms = {name: limit.written_out(term, leaving=(delta, limit.S)) for name, term in limit.SUMMANDS.items()}
    claim = equal(terms[s3], limit.S3_FROM_S1_S2.xreplace(terms))
    return prove_all("every model", deep, Lemma("It holds term by term:", claim))


ENTRIES = (
    Entry(
        id="seddik/same-limit",
        title="The corrected formulas in both notations",
        source=OURS,
        statement="Take equal classes, and the paper's m, ν, m̄ and ν̄ with all of our corrections. Put cq "
        "for δ = tr(C_ε Q̄)/n and τ = cq² for T(A) = tr(C_ε Q̄AQ̄)/n, which leaves out terms of order 1/n. "
        "Then they are exactly the formulas of the corrected limit.",
        check=_same_limit,
        expected="proved",
    ),
    Entry(
        id="seddik/third-sum",
        title="Two sums are enough",
        source=OURS,
        statement="In the corrected limit, s₃ follows from s₁ and s₂. The certificate of the best α uses this.",
        formulas=lambda: [equal(s3, limit.S3_FROM_S1_S2)],
        check=_third_sum,
        expected="proved",
    ),
)
