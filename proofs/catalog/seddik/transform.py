"""q(z): its fixed point, and which root it is."""

from collections.abc import Callable
from fractions import Fraction

import sympy as sp

from proofs.alpha.printed import DISCRIMINANT, PRINTED_Q
from proofs.alpha.setting import Setting
from proofs.alpha.stieltjes import LOWER_EDGE, UPPER_EDGE, C, Q, Z, stieltjes
from proofs.catalog.entry import Entry
from proofs.catalog.relations import below, equal
from proofs.catalog.seddik.experiments import COMPLEX_POINTS, NOISE, WIDE_NOISE, Experiment, spectrum
from proofs.catalog.seddik.judge import Comparison, Simulated
from proofs.catalog.seddik.proving import Lemma, prove_all
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.verdict import Verdict
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.program import Program

_q = sp.Symbol("q", real=True)
_z = sp.Symbol("z", positive=True)


def fixed_point(q: sp.Expr, z: sp.Expr, c: sp.Expr = C) -> sp.Eq:
    return equal(q, (1 + c * q) / (1 + z * (1 + c * q)))


def _solves(deep: bool) -> Verdict:
    q = PRINTED_Q.xreplace({Z: _z})
    return prove_all(
        "all z > 0 and c > 0", deep, Lemma("The printed q solves the equation:", fixed_point(q, _z))
    )


def _is_the_positive_root(deep: bool) -> Verdict:
    q, other = PRINTED_Q.xreplace({Z: _z}), sp.Symbol("x", positive=True)
    return prove_all(
        "all z > 0 and c > 0",
        deep,
        Lemma("The printed q is positive:", below(0, q)),
        Lemma("It is below 1/z:", below(q, 1 / _z)),
        Lemma("Any positive solution x equals it:", equal(other, q), [fixed_point(other, _z)]),
    )


def _stable_form(deep: bool) -> Verdict:
    root = sp.Symbol("r", positive=True)
    lower, upper, discriminant = (x.xreplace({Z: _z}) for x in (Z + LOWER_EDGE, Z + UPPER_EDGE, DISCRIMINANT))
    ours = Q.xreplace({Z: _z}).xreplace({sp.sqrt(lower): root / sp.sqrt(upper)})
    theirs = PRINTED_Q.xreplace({Z: _z}).xreplace({sp.sqrt(discriminant): root})
    return prove_all(
        "all z > 0 and c > 0",
        deep,
        Lemma(
            "The product of the two roots is the printed root r, since", equal(lower * upper, discriminant)
        ),
        Lemma("Then the two forms agree:", equal(ours, theirs), [equal(root**2, discriminant)]),
    )


def _principal(z: complex, c: Fraction) -> complex:
    return complex(Program([PRINTED_Q], [Z, C], NUMPY)(z, float(c))[0])


def _against_eigenvalues(
    q: Callable[[complex, Fraction], complex], *cases: tuple[Experiment, tuple[complex, ...]]
) -> Simulated:
    def comparison(experiment: Experiment, z: complex, part: str, name: str) -> Comparison:
        def predict(setting: Setting, alpha: Fraction) -> float:
            return float(getattr(q(z, setting.c), part))

        point = f"{z.real:g} {'+' if z.imag > 0 else '-'} {abs(z.imag):g}i".replace("-", "−")
        return Comparison(f"{name} q({point})", experiment, f"{part} {z}", predict, spectrum)

    parts = (("real", "Re"), ("imag", "Im"))
    return Simulated(
        [comparison(experiment, z, *part) for experiment, points in cases for z in points for part in parts]
    )


ENTRIES = (
    Entry(
        id="seddik/q-fixed-point",
        title="q(z) solves its fixed point",
        source=SEDDIK,
        number="Proposition 3.2",
        statement="For z > 0 and c > 0, the closed form of q(z) solves q = (1 + cq)/(1 + z(1 + cq)). The "
        "slides give the closed form alone.",
        formulas=lambda: [equal(_q, PRINTED_Q), fixed_point(_q, Z)],
        check=_solves,
        expected="proved",
    ),
    Entry(
        id="seddik/q-right-root",
        title="q(z) is the right root",
        source=SEDDIK,
        number="Proposition 3.2",
        statement="The fixed point has two roots. For z > 0 the normalized trace of a resolvent lies "
        "between 0 and 1/z; so does the printed q(z), and no other root is positive.",
        check=_is_the_positive_root,
        expected="proved",
    ),
    Entry(
        id="seddik/q-principal-branch",
        title="q(z) with the principal square root, for complex z",
        source=SEDDIK,
        number="Proposition 3.2, one reading",
        statement="With the principal square root, q(z) is the limit of tr Q(z)/p for every z off the "
        "negative real axis. The slides name no branch of the root, so this is not their claim: it is what "
        "software makes of their formula. The classifier needs only z > 0, where the root is right.",
        check=_against_eigenvalues(_principal, (NOISE, COMPLEX_POINTS[:2])),
        expected="contradicted",
        corrected_by="seddik/corrected-q",
    ),
    Entry(
        id="seddik/corrected-q",
        title="q(z) for every complex z",
        source=OURS,
        statement="With one principal square root for each edge of the Marchenko–Pastur law, q(z) is the "
        "limit of tr Q(z)/p for every z off the closed negative real axis.",
        formulas=lambda: [equal(_q, Q)],
        check=_against_eigenvalues(
            lambda z, c: stieltjes(z, c=c), (NOISE, COMPLEX_POINTS), (WIDE_NOISE, COMPLEX_POINTS[2:])
        ),
        expected="supported",
    ),
    Entry(
        id="seddik/q-without-cancellation",
        title="A form of q(z) that does not cancel",
        source=OURS,
        statement="For z > 0 and c > 0 the printed q(z), which cancels in floats, equals the form "
        "below, in which no term is negative.",
        formulas=lambda: [equal(_q, Q)],
        check=_stable_form,
        expected="proved",
    ),
)
