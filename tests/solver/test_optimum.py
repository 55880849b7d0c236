"""``optimal_alpha`` against reference figures, closed forms, exact root counts and a dense scan."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy as sp

from proofs import AlphaModel, LimitError, PrecisionError
from proofs.alpha.certificate import solve
from proofs.alpha.certificate.effort import EFFORTS
from tests.solver.models import FIGURE, TWO_MINIMA, UNEQUAL, build, exactly
from tests.solver.oracle import disagreement, exact_ratio, precise_limit, random_model, single_size_optimum

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())

# Here q = 2/3 is rational, and the error's second derivative at α = 0 is exactly 0.
QUARTIC = {"values": [2, 0], "counts": [1, 1], "n": 4, "keep": "0.75", "ridge": "0.75"}


def agrees(number, text):
    return Fraction(mpmath.nstr(number, len(text.split("e")[0].replace(".", "")))) == Fraction(text)


def kinds(best):
    return [point.kind for point in best.stationary_points]


def holds(enclosure, value):
    """Both as stored and as printed."""
    low, high = enclosure
    return low <= value <= high and Fraction(str(low)) <= exactly(value) <= Fraction(str(high))


@pytest.mark.parametrize("case", REFERENCE, ids=["figure", "two minima", "unequal"])
def test_reference_figures(case):
    model = AlphaModel(
        case["mu_values"], case["n"], counts=case["mu_counts"], keep=case["keep"], ridge=case["ridge"]
    )
    best = model.optimal_alpha(digits=40)
    assert best.certified and not best.reason
    assert str(best.alpha) == case["alpha"]
    assert agrees(best.error, case["error"]) and agrees(best.error_at_zero, case["error_at_zero"])
    if "mean_at_alpha_2" in case:
        assert str(model.mean(2, digits=15)) == case["mean_at_alpha_2"]
        assert str(model.variance(2, digits=15)) == case["variance_at_alpha_2"]
    if "nonnegative_stationary_points" in case:
        pairs = zip(best.stationary_points, case["nonnegative_stationary_points"], strict=True)
        assert all(agrees(point.alpha, text) for point, text in pairs)
        assert kinds(best) == ["maximum", "minimum", "maximum", "minimum"]


def test_random_models_against_a_dense_scan(deep):
    rng, several = np.random.default_rng(5), 0
    for _ in range(1000 if deep else 40):
        model = random_model(rng)
        best = build(model).optimal_alpha(16)
        assert best.certified, model
        assert disagreement(model, best) is None, model
        several += kinds(best).count("minimum") > 1
    assert several >= 8


def test_the_scan_catches_wrong_answers():
    best = build(TWO_MINIMA).optimal_alpha(16)
    zero, near, *rest = best.stationary_points
    wrong = [
        replace(best, alpha=near.alpha, error=near.error),
        replace(best, error=near.error),
        replace(best, stationary_points=(zero, *rest)),
        replace(best, stationary_points=(zero, replace(near, kind="maximum"), *rest)),
        replace(best, stationary_points=(zero, replace(near, enclosure=(1.2, 1.3)), *rest)),
    ]
    assert all(disagreement(TWO_MINIMA, answer) for answer in wrong)


@pytest.mark.parametrize(
    ("values", "counts", "n", "q"),
    [
        (["20", "0.9", "0.7", "0"], [1, 20, 60, 119], (50, 50), "45"),
        (["20", "0.9", "-0.7", "0"], [1, 20, 60, 119], (30, 70), "45"),
        (["20", "-20", "0.8", "-0.8", "0"], [1, 1, 40, 40, 118], (30, 70), "45"),
        (["2", "-2", "0"], [2, 2, 121], (100, 1900), "1"),
        (["0.2", "-0.2"], [50, 50], (100, 300), "1/2"),
        (["2", "0"], [4, 121], (1600, 400), "1"),
    ],
)
def test_stationary_points_are_the_real_roots_of_an_exact_polynomial(values, counts, n, q):
    shape = {"c": Fraction(sum(counts), sum(n)), "ybar": Fraction(n[1] - n[0], sum(n))}
    ridge, ratio = exact_ratio(values, counts, **shape, q=q, keep="1/4")
    derivative = sp.Poly(ratio.diff(ratio.field.gens[0]).numer.as_expr())
    best = AlphaModel(values, n, counts=counts, keep="1/4", ridge=ridge).optimal_alpha(20)
    assert best.certified
    assert len(best.stationary_points) == derivative.count_roots(0 if best.tie == "sign" else None)
    for point in best.stationary_points:
        low, high = (derivative.eval(sp.Rational(str(end))) for end in point.enclosure)
        if point.alpha:
            assert (low < 0 < high) if point.kind == "minimum" else (high < 0 < low)
        else:
            assert low == high == 0
            assert (derivative.eval(sp.Rational(1, 10**9)) > 0) == (point.kind == "minimum")


EXTREMES = [
    {"keep": "1e-12"},
    {"keep": "1e-150"},
    {"keep": "0.999999999999", "values": ["1e6", 0], "counts": [4, 121]},
    {"keep": "0." + "9" * 200, "values": ["1e60", 0], "counts": [4, 121]},
    {"ridge": "1e-12"},
    {"ridge": "1e12"},
    {"ridge": "1e12", "values": ["1e7", 0], "counts": [4, 121]},
    {"n": 10**15},
    {"n": 2, "counts": [2, 2, 10**12]},
    {"n": 125, "ridge": "1e-12"},
    {"values": ["1e150", "-1e150", 0]},
    {"values": ["1e-150", "-1e-150", 0]},
]


@pytest.mark.parametrize("changes", EXTREMES, ids=lambda changes: str(changes)[:50])
def test_extreme_models_against_a_closed_form(changes):
    model = FIGURE | changes
    best, expected = build(model).optimal_alpha(25), single_size_optimum(500, **model)
    assert best.certified and holds(best.enclosure, expected)
    assert abs(expected - best.alpha) <= expected * 1e-27
    context, moments = precise_limit(500, **model)
    for alpha, error in ((expected, best.error), (0, best.error_at_zero)):
        mean, variance = moments(context.mpf(alpha))
        assert abs(context.mpf(str(error)) / context.ncdf(-mean / context.sqrt(variance)) - 1) < 1e-24


@pytest.mark.parametrize("changes", [c for c in EXTREMES if not {"n", "values"} & set(c)], ids=str)
@pytest.mark.parametrize("size", ["2", "2e-150", "2e30"])
def test_extreme_models_with_unequal_classes(changes, size):
    model = UNEQUAL | changes | {"values": [size, 0]}
    best = build(model).optimal_alpha(12)
    context, moments = precise_limit(900, **model)

    def ratio(alpha):
        mean, variance = moments(context.mpf(alpha))
        return variance / mean**2

    least = ratio(best.alpha)
    near = [context.fmul(best.alpha, 1 + step) for step in (-1e-12, 1e-12)]
    far = [sign * context.mpf(10) ** power for sign in (-1, 1) for power in range(-200, 60, 5)]
    assert best.certified and all(ratio(alpha) > least for alpha in [0, *near, *far])


@pytest.mark.parametrize("digits", [1, 2, 17, 1000])
def test_every_digit_asked_for(digits):
    best, expected = build(FIGURE).optimal_alpha(digits), single_size_optimum(digits + 30, **FIGURE)
    assert best.certified and best.digits == digits
    assert str(best.alpha) == mpmath.nstr(expected, digits, strip_zeros=False)
    low, high = map(exactly, best.enclosure)
    assert holds(best.enclosure, expected) and high - low < Fraction(1, 10**digits)


def test_a_sign_tie_is_found_exactly():
    symmetric = {**FIGURE, "n": (400, 1600)}
    best = build(symmetric).optimal_alpha(16)
    assert best.certified and best.tie == "sign" and best.alpha > 0
    assert disagreement(symmetric, best) is None
    assert build(FIGURE).optimal_alpha().tie == "sign"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_near_tie_of_signs_is_separated(sign):
    values = [sign * (2 + Fraction(1, 10**60)), -2 * sign, 0]
    best = build(FIGURE, values=values, n=(400, 1600)).optimal_alpha(10)
    context, moments = precise_limit(100, **FIGURE | {"values": values, "n": (400, 1600)})
    (mean, variance), (other_mean, other_variance) = (moments(s * context.mpf(best.alpha)) for s in (1, -1))
    assert best.certified and best.tie == "none" and kinds(best) == ["minimum", "maximum", "minimum"]
    assert variance / mean**2 < other_variance / other_mean**2


@pytest.mark.parametrize(
    ("values", "counts"), [([2, -2, 0], [3, 2, 9]), ([2, 1, -2], [1, 1, 1]), ([2, 1, -0.5, -2], [1] * 4)]
)
def test_equal_extremes_do_not_make_a_tie(values, counts):
    model = UNEQUAL | {"values": values, "counts": counts, "n": (40, 10)}
    best = build(model).optimal_alpha(16)
    assert best.tie == "none" and disagreement(model, best) is None


def test_a_tie_that_precision_cannot_break_is_not_certified(monkeypatch):
    monkeypatch.setattr(solve.balls, "precisions", lambda digits: [1024])
    # The two minima are near ±1.67, with equal errors to 400 digits.
    values = [2 + Fraction(1, 10**400), -2, 0]
    monkeypatch.setattr(solve, "has_digits", lambda ball, digits: True)
    best = build(FIGURE, values=values, n=(400, 1600)).optimal_alpha(10)
    assert not best.certified and best.enclosure is None and "too close" in best.reason


@pytest.mark.parametrize("changes", [{"keep": 1}, {"values": [0, 0]}])
def test_every_alpha_ties(changes):
    model = build(UNEQUAL, **changes)
    best = model.optimal_alpha(20)
    assert best.certified and best.tie == "all" and best.alpha == best.recommended == 0
    assert str(best.error) == str(best.error_at_zero) == str(model.test_error(7, digits=20))


def test_a_degenerate_minimum_is_found_but_not_certified():
    best = build(QUARTIC).optimal_alpha()
    assert best.alpha == 0 and not best.certified and best.enclosure is None
    assert "too flat" in best.reason and set(kinds(best)) == {"unresolved"}
    assert all(point.enclosure is None for point in best.stationary_points)


@pytest.mark.parametrize("ridge", ["0.74" + "9" * 30, "0.75" + "0" * 30 + "1"])
def test_either_side_of_the_degenerate_minimum(ridge):
    model = QUARTIC | {"ridge": ridge}
    best, expected = build(model).optimal_alpha(), single_size_optimum(200, **model)
    assert best.certified and holds(best.enclosure, expected)
    assert kinds(best) == (["maximum", "minimum"] if expected else ["minimum"])


def test_digits_that_cannot_be_had_are_not_certified(monkeypatch):
    monkeypatch.setattr(solve.balls, "precisions", lambda digits: [256])
    for model in (FIGURE, FIGURE | {"ridge": 10}):
        best = build(model).optimal_alpha(100)
        assert not best.certified and "100 digits" in best.reason


@pytest.mark.parametrize("model", [TWO_MINIMA, TWO_MINIMA | {"n": (30, 70)}, FIGURE | {"n": (400, 1600)}])
def test_a_feeble_effort_is_never_wrong(model, monkeypatch):
    """With few terms and few bits, the tails and the radii decide everything."""
    outcomes = set()
    for terms, bits, depth in [
        (3, 64, 40),
        (6, 64, 40),
        (10, 64, 40),
        (16, 64, 0),
        (16, 30, 9),
        (16, 20, 9),
        (16, 8, 9),
    ]:
        monkeypatch.setattr(solve, "EFFORTS", [replace(EFFORTS[0], terms=terms, bits=bits, depth=depth)])
        try:
            best = build(model).optimal_alpha(16)
        except PrecisionError:
            outcomes.add("refused")
            continue
        outcomes.add(best.certified)
        assert disagreement(model, best) is None if best.certified else "unresolved" in kinds(best)
    assert outcomes == {True, False, "refused"}


def test_a_failed_effort_gives_way_to_the_next(monkeypatch):
    feeble = [replace(EFFORTS[0], expansions=1), replace(EFFORTS[0], depth=0, terms=8), EFFORTS[1]]
    monkeypatch.setattr(solve, "EFFORTS", feeble)
    best = build(TWO_MINIMA).optimal_alpha(16)
    assert best.certified and disagreement(TWO_MINIMA, best) is None


@pytest.mark.parametrize("n", [150, (50, 100)])
def test_many_distinct_values(n):
    values = [*np.random.default_rng(1).normal(size=52).round(3).tolist(), 9.5]
    model = FIGURE | {"values": values, "counts": [1 + place % 3 for place in range(53)], "n": n}
    assert disagreement(model, build(model).optimal_alpha(16)) is None


def test_the_limit_on_distinct_values():
    model = AlphaModel(np.arange(solve.MAX_VALUES + 1) * 1e-8, 1000, keep=0.5, ridge=1)
    with pytest.raises(LimitError, match="certify=False"):
        model.optimal_alpha()


def test_the_limit_on_distinct_values_may_be_reached(monkeypatch):
    monkeypatch.setattr(solve, "MAX_VALUES", 2)
    assert AlphaModel([1, 2, 2], 10, keep=0.5, ridge=1).optimal_alpha().certified


def test_the_float_search_agrees(deep):
    rng = np.random.default_rng(6)
    for _ in range(1000 if deep else 25):
        model = build(random_model(rng))
        best, quick = model.optimal_alpha(12), model.optimal_alpha(certify=False)
        assert kinds(quick) == kinds(best)
        assert float(quick.alpha) == pytest.approx(float(best.alpha), rel=1e-8, abs=0)
        assert abs(quick.error / best.error - 1) < 10.0**-quick.error.digits


@pytest.mark.parametrize("n", [20_000, (5000, 20_000)])
def test_the_float_search_on_a_long_mean(n):
    rng = np.random.default_rng(7)
    mu = rng.choice(rng.normal(size=150) / 30, 5000)
    mu[:40] = np.linspace(2, 2.01, 40)
    model = AlphaModel(mu, n, keep=0.25, ridge=0.01)
    best, quick = model.optimal_alpha(12), model.optimal_alpha(certify=False)
    assert not quick.certified and quick.enclosure is None and "floats" in quick.reason
    assert float(quick.alpha) == pytest.approx(float(best.alpha), rel=10.0**-quick.digits)


@pytest.mark.parametrize("changes", [{"values": ["2e-150", 0]}, {"values": ["2e20", 0]}, {"ridge": 1e12}])
def test_the_float_search_gives_way_where_floats_fail(changes):
    model = build(UNEQUAL, **changes)
    assert model.optimal_alpha(certify=False).alpha == model.optimal_alpha().alpha
