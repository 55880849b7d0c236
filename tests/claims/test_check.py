"""What ``check`` reports besides the status, and how it meets bad or oversized input."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import (
    E,
    InconclusiveError,
    InputError,
    Var,
    check,
    mask,
    relu,
)
from tests.claims.examples import FALSE, TRUE
from tests.claims.names import *

PROVED, REFUTED = eq(E(masked), rho * linear), eq(E(masked), linear)
# True, but its proof needs induction.
SUPPORTED = le(total(1 / i**2), 2)


def test_only_proved_and_refuted_have_a_truth_value():
    assert check(PROVED)
    assert not check(REFUTED)
    with pytest.raises(InconclusiveError, match="supported"):
        bool(check(SUPPORTED))


def test_a_claim_proved_at_small_sizes_only_is_supported():
    verdict = check(SUPPORTED)
    assert verdict.status == "supported"
    assert verdict.evidence.cases == 21
    assert "at d = 1" in verdict.steps[0].text


def test_the_scope_names_dimensions_values_rates_and_assumptions():
    scope = check(ge(E(masked), 0), assume=x[i] >= 0).scope
    assert scope == "every dimension d ≥ 1; all x; rho in [0, 1]; assuming x[i] ≥ 0"


def test_a_proof_names_its_rule():
    assert any("Jensen" in step.text for step in check(*TRUE["Jensen for relu"]).steps)
    assert any("Cauchy" in step.text for step in check(*TRUE["Cauchy–Schwarz"]).steps)


def test_the_witness_is_the_smallest():
    assert check(*FALSE["cross terms forgotten"]).witness.values == {d: 2, rho: 1, x[1]: 1, x[2]: 1}


def test_a_witness_gives_a_sign_one_of_its_two_values():
    assert check(ge(s[1], 0)).witness.values == {s[1]: -1}


def test_a_witness_meets_the_assumptions_and_the_marks():
    even = sp.Symbol("even", even=True, positive=True)
    values = check(le(total(x[i], even) * u, 1), assume=[x[i] > 5, u < half, even > 2]).witness.values
    assert values[even] == 4
    assert 0 < values[u] < half
    assert all(values[x[at]] > 5 for at in range(1, 5))


def test_a_witness_at_a_large_size_is_sparse():
    verdict = check(eq(Var(masked.subs(d, 784)), rho * norm.subs(d, 784)))
    assert [value for name, value in verdict.witness.values.items() if name != rho and value] == [1]


def test_a_witness_too_long_to_write_out_shows_its_leading_digits():
    rare = E(mask("g", keep="1/4")) ** 16
    witness = check(le(1 - (1 - rare) ** 2**32, sp.Rational(1, 20))).witness
    assert float(witness.lhs) == pytest.approx(1 - 1 / mpmath.e)
    assert len(str(witness.lhs).removeprefix("0.")) == 20


def test_a_witness_has_a_rate_between_0_and_1():
    assert check(ge(E(mask("g", keep=2 * a)) * (1 - 2 * a), 0)).status == "proved"
    mean = E(mask("g", keep=sp.Lambda(i, i / 2))[k])
    assert check(le(mean, 1)).status == check(ge(mean, 0)).status == "proved"


@pytest.mark.parametrize("marks", [{"even": True}, {"prime": True}, {"irrational": True}])
def test_a_point_from_z3_that_breaks_a_mark_is_no_witness(marks):
    assert check(ne(sp.Symbol("w", **marks), 9)).status != "refuted"
    assert check(ne(sp.IndexedBase("w", **marks)[1], 9)).status != "refuted"


@pytest.mark.parametrize(
    "assume", [[a > 1, a < 0], [rho > 2], [d > 1, d < 2], [x[i] > 1, x[i] < 0], False, [sp.Eq(a**2, -1)]]
)
def test_assumptions_that_nothing_meets_are_an_error(assume):
    with pytest.raises(InputError, match=r"[Nn]o point satisfies"):
        check(eq(E(masked) * a, rho * linear * a), assume=assume)


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (eq(sp.sqrt(-1 - a**2), sp.sqrt(-1 - a**2)), ()),
        (eq(sp.log(a) * sp.log(-a), sp.log(-a) * sp.log(a)), ()),
        (eq(E(1 / (r[1] + r[2])), E(1 / (r[1] + r[2]))), ()),
        (ge(E(sp.sqrt(total(r[i], 4) - 1)), 0), ()),
        (ge(sp.sqrt(-1 - a**2), 0), ()),
        (le(0, sp.sqrt(-1 - a**2)), ()),
        (eq(*[E(sp.sqrt(total(r[i], 13) - 1))] * 2), ()),
        (eq(sp.asin(2 + a**2), sp.asin(2 + a**2)), ()),
        (eq(a, a), [sp.IndexedBase("w", integer=True)[1] ** 2 < 1, sp.IndexedBase("w", integer=True)[1] > 0]),
        (eq(a, a), sp.Eq(sp.Symbol("w", rational=True) ** 2, 2)),
        (eq(a, 1), [y[i] > 1, y[i] < 0]),
        (eq(E(sp.log(z)), E(sp.log(z))), ()),
        (eq(total(1 / x[i]), total(1 / x[i])), sp.Eq(x[i], 0)),
        (eq(a, a), sp.sin(a) + sp.cos(a) > sp.Rational(3, 2)),
        (eq(a, a), [sp.Eq(k**2, 2 * d**2)]),
        (lt(Var(rising[1]), 0), a > 5),
        (lt(Var(rising[1]), 0), a < 0),
        (eq(*[E(sp.Sum(rising[i], (i, 1, k)))] * 2), [a > 5, k < -1]),
        (lt(sp.Piecewise((Var(rising[1]), b**2 + 1 > b), (-1, True)), 0), a > 5),
        (lt(Var(mask("g", keep=sp.Lambda((i, j), p[i] * p[j]))[1, 2]), 0), p[i] > 1),
        (eq(*[sp.Sum(sp.sqrt(-1 - x[i] ** 2), (i, 1, k))] * 2), k < -1),
        (
            gt(sp.Piecewise((sp.Mul(sp.log(-1 - a**2), 0, evaluate=False) + 1, b**2 + 1 > b), (1, True)), 0),
            (),
        ),
        (eq(a, a), [sp.Eq(2 * k, 2 * d + 1 + a**2), a**2 < half]),
    ],
)
def test_a_claim_about_no_point_is_never_proved(claim, assume):
    try:
        status = check(claim, assume=assume).status
    except InputError:
        status = "refused"
    assert status in ("undecided", "refused")


def test_equal_sides_that_balls_cannot_separate_are_not_decided():
    one = sp.sin(1) ** 2 + sp.cos(1) ** 2
    assert check(eq(one, 1)).status == "supported"
    assert check(lt(one, 1)).status == check(ne(one, 1)).status == "undecided"


def test_a_failure_at_an_irrational_point_only_is_not_supported():
    assert check(gt((a**2 - 2) ** 2, 0)).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "assume", "message"),
    [
        ("x == x", (), "must be a relation"),
        (E(r), (), "must be a relation"),
        (PROVED, "x > 0", "assume takes relations"),
        (PROVED, [a], "assume takes relations"),
        (PROVED, "ab", "not 'ab'"),
        (PROVED, sp.false, "already False"),
        *((decided, (), "already") for decided in (sp.true, sp.false, True, np.False_)),
        (a, (), "must be a relation"),
        (eq(sp.Matrix([a]), a), (), "one shape"),
        (PROVED, r[1] > 0, "is random"),
        (PROVED, x[i] > x[i + 1], "stands for every entry"),
        (PROVED, A[i, j, 1] > 0, "stands for every entry"),
        (le(sp.ImmutableMatrix([a]), sp.ImmutableMatrix([b])), (), "compared with sp.Eq"),
        (PROVED, A[j, j] > 0, "stands for every entry"),
        (PROVED, A[j, k] > A[k, j], "stands for every entry"),
        (PROVED, x[j] > j, "stands for every entry"),
        (PROVED, [total(A[j, i]) > 0, total(A[i, j]) < 0], "not of both"),
        (PROVED, [x[j] > 0, j > 1], "every entry"),
        (eq(sp.Matrix([a]), sp.Matrix([a, b])), (), "one shape"),
        (ge(total(x[i] * total(sp.Piecewise((1, j < i), (0, True)), index=j)), 0), (), "condition on j"),
        *((le(E(mask("g", keep=sp.Lambda(i, i / 2))[at]), 1), (), "between 0 and 1") for at in (-1, 3)),
        (eq(E(total(mask("g", keep=p[i])[i])), 1), (), "summation index"),
    ],
)
def test_bad_input_is_named(claim, assume, message):
    with pytest.raises(InputError, match=message):
        check(claim, assume=assume)


def nested(levels):
    value = a
    for _ in range(levels):
        value = relu(value, evaluate=False)
    return value


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (eq(sp.Integral(a, (a, 0, 1)), half), "Integral"),
        (eq(sp.Symbol("w", complex=True) ** 2, a), "not marked real"),
        (sp.Or(a > 0, a <= 1), "Only relations"),
        *(
            (eq(*sp.symbols("M N", cls=sp.MatrixSymbol, n=rows, m=columns)), "concrete shape")
            for rows, columns in [(2, d), (d, d)]
        ),
        (eq(sp.Float("0.1", 3) * a, a / 10), "was rounded"),
        (eq(sp.Sum(half**i, (i, 1, sp.oo)), 1), "Infinity|oo"),
        (eq(nested(101), relu(a)), "100 levels"),
        (le(E(sp.tanh(total(r[i] * i, 200) / 999)), half), "limit"),
        (eq(E(relu(z)), 1 / sp.sqrt(2 * sp.pi)), "Gaussian"),
    ],
)
def test_a_claim_out_of_reach_is_undecided_with_the_reason(claim, reason):
    verdict = check(claim, assume=sp.Eq(rho, half))
    assert verdict.status == "undecided"
    assert any(word in verdict.reason for word in reason.split("|"))


@pytest.mark.parametrize("claim", [PROVED, REFUTED, SUPPORTED, *FALSE["numbers"], eq(1 / 3 * a, a)])
def test_a_verdict_survives_pickling(claim):
    verdict = check(claim)
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_threads_agree_and_leave_the_precision_alone():
    names = ["Jensen for relu", "variance bound", "irrational numbers", "neighbours", "tiny logarithm"]
    claims = [table[name][0] for table in (TRUE, FALSE) for name in names if name in table] * 2
    expected = [repr(check(claim)) for claim in claims]
    saved = flint.ctx.prec
    try:
        flint.ctx.prec = 7
        with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
            assert [repr(verdict) for verdict in pool.map(check, claims)] == expected
            assert (flint.ctx.prec, mpmath.mp.dps) == (7, 5)
    finally:
        flint.ctx.prec = saved


@settings(max_examples=10)
@given(st.fractions(0, 1, max_denominator=9))
def test_check_runs_inside_a_hypothesis_test(keep):
    assert bool(check(eq(Var(mask("g", keep=keep)), sp.Rational(keep) ** 2))) == (keep in (0, 0.5))
