"""The deterministic equivalents, against simulated resolvents."""

from functools import cache

import sympy as sp

from proofs.alpha import printed as paper
from proofs.alpha.definitions import Definitions, j, mu, over_entries, p
from proofs.alpha.limit import delta
from proofs.alpha.printed import D, k, printed
from proofs.catalog.entry import Entry
from proofs.catalog.seddik.experiments import WEAK, WIDE, by_formula
from proofs.catalog.seddik.judge import Comparison, Simulated
from proofs.catalog.sources import OURS, SEDDIK

_trace, _signal_diagonal = sp.symbols("trace signal_diagonal")


@cache
def _with_diagonal() -> Definitions:
    diagonal = D - k * D**2 * mu[j] ** 2
    return printed() | {_trace: over_entries(diagonal), _signal_diagonal: over_entries(mu[j] ** 2 * diagonal)}


def _against_resolvents(*quantities: tuple[str, str, sp.Expr]) -> Simulated:
    return Simulated(
        [
            Comparison(label, experiment, key, by_formula(_with_diagonal, formula))
            for experiment in (WEAK, WIDE)
            for label, key, formula in quantities
        ]
    )


ENTRIES = (
    Entry(
        id="seddik/proposition-3.2",
        title="The deterministic equivalent of the resolvent",
        source=SEDDIK,
        number="Proposition 3.2",
        statement="Let X hold n masked, centred and rescaled examples of p features, in equal classes, and "
        "let Q = (XXᵀ/n + γI)⁻¹. As n and p grow with p/n = c and ‖μ‖ bounded, Q has the deterministic "
        "equivalent Q̄ = D − kDμμᵀD, for the diagonal matrix D below. Then u = μᵀQ̄μ and δ = tr(C_ε Q̄)/n.",
        formulas=lambda: printed().needed_for(paper.u, k).equations(),
        check=_against_resolvents(
            ("tr Q/p", "trace", _trace / p),
            ("Σ μⱼ²Qⱼⱼ", "signal_diagonal", _signal_diagonal),
            ("μᵀQμ", "form", paper.u),
            ("δ", "delta", delta),
        ),
        expected="supported",
    ),
    Entry(
        id="seddik/squared-resolvent",
        title="The equivalent Δ(A) of QAQ",
        source=SEDDIK,
        number="Definitions for Theorem 3.3",
        statement="Let T(A) = tr(C_ε Q̄AQ̄)/n and η(A) = (1 + δ)T(A)/((1 + δ)² − T(C_ε)). Then QAQ has the "
        "deterministic equivalent Δ(A) = Q̄(A + η(A)C_ε/(1 + δ))Q̄. The check takes A = C₁ = I + μμᵀ. The "
        "slides use η and Δ without defining them; this follows a transcription of the workshop paper.",
        formulas=lambda: printed().equations(paper.eta_1, paper.Delta_1),
        check=_against_resolvents(("μᵀQC₁Qμ", "squared_form", paper.Delta_1)),
        expected="supported",
    ),
    Entry(
        id="seddik/eta",
        title="η(A) as a trace",
        source=SEDDIK,
        number="Theorems 3.3 and 3.5",
        statement="Where η(A) appears in ν and ν̄ outside Δ, it stands for the limit of tr(C_ε QAQ)/n. The "
        "slides show ν but do not define η; its definition follows a transcription of the workshop paper.",
        check=_against_resolvents(("tr(C_ε QC₁Q)/n", "squared_trace", paper.eta_1)),
        expected="contradicted",
        corrected_by="seddik/corrected-eta",
    ),
    Entry(
        id="seddik/corrected-eta",
        title="The trace is (1 + δ)η(A)",
        source=OURS,
        statement="The limit of tr(C_ε QAQ)/n is (1 + δ)η(A). The factor is close to 1 when p is far below "
        "n, as in the paper's figures.",
        check=_against_resolvents(("tr(C_ε QC₁Q)/n", "squared_trace", (1 + delta) * paper.eta_1)),
        expected="supported",
    ),
)
