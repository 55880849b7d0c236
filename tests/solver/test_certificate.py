"""Each step of the certificate against what it promises, with bounds tight enough to notice a slip."""

from dataclasses import replace
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest
import sympy as sp
from flint import acb, acb_poly, arb, arb_poly, fmpq

from proofs import AlphaModel, PrecisionError
from proofs.alpha import balls
from proofs.alpha.certificate import charts, cover, roots, solve, sums
from proofs.alpha.certificate.charts import Chart
from proofs.alpha.certificate.effort import EFFORTS
from proofs.alpha.certificate.objective import DISC, Expansion, _largest
from proofs.alpha.digits import enclosure, has_digits
from proofs.alpha.points import Kind
from tests.solver.given import EFFORT, X
from tests.solver.models import exactly
from tests.solver.oracle import exact_ratio

pytestmark = pytest.mark.usefixtures("precision")

VALUES, COUNTS, KEEP, Q = ["3", "-1/2", "5/4", "7", "-2"], [1, 4, 2, 1, 2], fmpq(1, 4), fmpq(1, 2)


def fraction(value):
    return fmpq(*Fraction(str(value)).as_integer_ratio())


def close(first, second):
    return abs(first - second) < 1e-50 * abs(second)


class Case:
    """A model whose q is rational, so that ν/m² and each L_j are exact functions of a chart's variable."""

    def __init__(self, chart, block=2):
        n = (10, 10) if chart is Chart.EVEN else (2, 18)
        ybar = fmpq(n[1] - n[0], 20)
        ridge, self.ratio = exact_ratio(VALUES, COUNTS, c="1/2", q=str(Q), keep=str(KEEP), ybar=str(ybar))
        self.model = AlphaModel(VALUES, n, counts=COUNTS, keep=KEEP, ridge=ridge)
        self.chart, self.objective = chart, cover.objectives(self.model, block)[chart]
        drop = 1 - KEEP
        self.sigma = {Chart.EVEN: X**0, Chart.NEAR: 1 + drop * X**2, Chart.FAR: X**2 + drop}[chart]
        unit = {Chart.EVEN: X, Chart.NEAR: X**0, Chart.FAR: X**2}[chart]
        self.phi = KEEP * unit
        self.terms = [
            (
                count * v**2,
                (self.sigma + drop * (v**2 * unit - 2 * ybar * v * X)) / (1 + Q / 2)
                + self.sigma * fraction(ridge),
            )
            for v, count in zip(map(fraction, VALUES), COUNTS, strict=True)
        ]

    def variables(self, z):
        """t₁, t₂, σ and φ at a complex point."""
        at = lambda polynomial: acb_poly(polynomial)(z)  # noqa: E731
        totals = [sum(weight / at(line) ** power for weight, line in self.terms) for power in (1, 2)]
        return [*totals, at(self.sigma), at(self.phi)]

    def top_and_bottom(self, variables):
        ratio = charts.ratio()
        return ratio.evaluate(*variables, *ratio.coefficients(*balls.constants(self.model)))

    def slope(self, t):
        """By a complex step, so to about 60 digits."""
        step = arb(2) ** -100
        top, bottom = self.top_and_bottom(self.variables(acb(t, step)))
        return (top.imag * bottom.real - top.real * bottom.imag) / step


@pytest.fixture(params=Chart, ids=lambda chart: chart.name)
def case(request):
    return Case(request.param)


def places(case):
    return [fmpq(1, 50), fmpq(3, 5)] + ([] if case.chart is Chart.EVEN else [fmpq(-7, 5), fmpq(6)])


@pytest.mark.parametrize("block", [1, 2, 4, 16])
@pytest.mark.parametrize("chart", Chart)
def test_a_chart_is_the_limit(chart, block):
    case = Case(chart, block)
    for alpha in (fmpq(1, 3), fmpq(9, 2)):
        t = {Chart.EVEN: 1 / (1 + alpha**2 * (1 - KEEP)), Chart.NEAR: alpha, Chart.FAR: 1 / alpha}[chart]
        assert close(case.objective.alpha(arb(t)), arb(alpha))
        assert close(
            case.objective.value(arb(t)),
            arb(fraction(case.ratio.as_expr().subs("alpha", sp.Rational(str(alpha))))),
        )
        slope, derivative = case.objective.slope(arb(t))
        step = arb(2) ** -40
        assert close(slope, case.slope(arb(t)))
        assert abs((case.slope(t + step) - case.slope(t - step)) / (2 * step) / derivative - 1) < 1e-18


def test_the_distance_to_the_nearest_pole(case):
    poles = [z for line in [case.sigma, *(line for _, line in case.terms)] for z, _ in line.complex_roots()]
    for t in places(case):
        nearest = min(abs(pole - t) for pole in poles)
        assert close(case.objective.pole_distance(arb(t)), nearest)
        wide = case.objective.pole_distance(arb(t, "0.001"))
        assert wide.is_exact() and all(
            wide < abs(z - t + step) + 1e-9 for z in poles for step in (-1e-3, 1e-3)
        )


def test_cauchys_estimate(case):
    """The stated size is the bound that the comments derive, and that bound holds on the disc's edge."""
    degree = 1 if case.chart is Chart.EVEN else 2
    for t in places(case):
        expansion = case.objective.expand(t, fmpq(1, 100), 8)
        disc = DISC * case.objective.pole_distance(arb(t))
        first, second, _, _ = (value.real for value in case.variables(acb(t)))
        scales = [
            sum(abs(c) * disc**k for k, c in enumerate(p(X + t).coeffs())) for p in (case.sigma, case.phi)
        ]
        sizes = [first / (1 - DISC) ** degree, second / (1 - DISC) ** (2 * degree), *scales]
        coefficients = charts.ratio().coefficients(*balls.constants(case.model))
        bounds = charts.ratio().evaluate(*sizes, *map(abs, coefficients))
        assert close(expansion.size, bounds[0] * bounds[1] / disc) and close(
            expansion.decay, 1 / (100 * disc)
        )
        for turn in range(24):
            variables = case.variables(t + disc * (acb(turn) / 12).exp_pi_i())
            pairs = zip([*variables, *case.top_and_bottom(variables)], [*sizes, *bounds], strict=True)
            assert all(abs(value) < bound * (1 + 1e-9) for value, bound in pairs)


@pytest.mark.parametrize("terms", [3, 4, 5, 24])
def test_an_expansion_has_the_slopes_coefficients(case, terms):
    for t in places(case):
        radius = roots.short_fraction(case.objective.pole_distance(arb(t))) / 8
        short, long = (case.objective.expand(t, radius, count) for count in (terms, 60))
        assert (short.centre, short.radius) == (t, radius) and short.polynomial.length() == short.known
        assert all(close(short.polynomial[k], long.polynomial[k]) for k in range(short.known))
        for k in range(short.known, long.known):
            assert abs(long.polynomial[k]) < short.size * (k + 1) * (k + 2) * short.decay**k
        for s in (-1, fmpq(1, 3), 1):
            assert abs(long.polynomial(s) / case.slope(arb(t + radius * s)) - 1) < 1e-35


def test_no_expansion_is_trusted_without_a_distance_to_the_poles(case):
    for distance in (arb(0), arb(-1), arb.nan(), arb.pos_inf()):
        case.objective.pole_distance = lambda t, distance=distance: distance
        assert not any(
            tail.is_finite() for tail in case.objective.expand(fmpq(1), fmpq(1, 9), 9).tails(arb(1))
        )
        with pytest.raises(PrecisionError):
            list(
                cover.stationary_points(
                    {case.chart: case.objective, Chart.FAR: case.objective, Chart.NEAR: case.objective},
                    EFFORT,
                    even=False,
                )
            )


@pytest.mark.parametrize("base", [arb(0.25, 0.5), arb(0), arb(-1)], ids=str)
def test_a_swamped_denominator_gives_no_series(base):
    weights, lines = np.array([arb(1)]), np.fromiter([arb_poly([base, 1])], dtype=object)
    first, second = sums.LinearSums(weights, lines, 1).series(arb(0), arb(1), 3)
    assert not any(series[k].is_finite() for series in (first, second) for k in range(3))


def test_entries_are_added_up_in_blocks():
    lines = np.fromiter((arb_poly([1, rate]) for rate in range(1, 12)), dtype=object)
    blocks = sums._add_fractions(np.array([arb(1)] * 11), lines, 4)
    assert [bottom.degree() for _, bottom in blocks] == [4, 4, 3]


@pytest.mark.parametrize("n", [9, (2, 7)])
def test_an_effort_gets_all_of_its_terms(n, monkeypatch):
    pieces = Mock(wraps=roots._Piece)
    monkeypatch.setattr(roots, "_Piece", pieces)
    AlphaModel([3], n, keep=0.3, ridge=1).optimal_alpha()
    assert {call.args[0].known for call in pieces.call_args_list} == {EFFORTS[0].terms - 1}


def test_a_maximum_is_never_the_answer(monkeypatch):
    minimum = solve._Refined(Kind.MINIMUM, arb(1), arb(2, 1), arb(1))
    maximum = solve._Refined(Kind.MAXIMUM, arb(0), arb(1.5, 1), arb(1))
    monkeypatch.setattr(solve, "_refinements", lambda *_: [([maximum, minimum], arb(1))])
    solution = solve.solve(AlphaModel([3], 9, keep=0.3, ridge=1), 9, even=True)
    assert solution.best.alpha == 1 and not solution.doubt


@pytest.mark.parametrize("known", [2, 7, 31])
@pytest.mark.parametrize(("decay", "reach"), [(0.3, 1), (0.6, 0.5), (0.001, 0.25)])
def test_tails_bound_their_series_closely(known, decay, reach):
    tails = Expansion(0, 1, arb_poly(), known, arb(5), arb(decay)).tails(arb(reach))
    terms = {k: 5 * (k + 1) * (k + 2) * (arb(decay) * reach) ** k for k in range(known, 300)}
    totals = sum(terms.values()), sum(k * term / reach for k, term in terms.items())
    slack = {2: 2.5, 7: 1.2, 31: 1.05}[known]
    assert all(total < tail < slack * total for total, tail in zip(totals, tails, strict=True))


@pytest.mark.parametrize("decay", [arb(0.875), arb(1), arb(3), arb(0.5, 0.5), arb.nan()], ids=str)
def test_tails_that_may_diverge_are_infinite(decay):
    assert not any(tail.is_finite() for tail in Expansion(0, 1, arb_poly(), 21, arb(1), decay).tails(arb(1)))


def test_bounds_take_the_far_side_of_a_wide_ball():
    narrow, wide = (
        Expansion(0, 1, arb_poly(), 9, size, arb(0.5)).tails(arb(1)) for size in (arb(6), arb(5, 2))
    )
    assert wide[0] > narrow[0] and wide[1] > narrow[1]
    assert _largest(arb_poly([arb(-5, 2), arb(1, 1)]), arb(0), arb(3)) >= 13
    objective = Case(Chart.NEAR).objective
    size = objective.expand(fmpq(1), fmpq(1, 9), 5).size
    objective._coefficients = [coefficient * arb(1, 0.5) for coefficient in objective._coefficients]
    assert objective.expand(fmpq(1), fmpq(1, 9), 5).size > 2 * size


def test_what_keeps_a_result_from_being_certified():
    one, rough = arb(1), arb(1, 1e-5)
    best = solve._Refined(Kind.MINIMUM, one, one, one)
    other = replace(best, ratio=arb(2))
    assert not solve._shortfall([other, best], best, one, 9)
    assert solve._shortfall([other, best], best, rough, 9)
    for change in (
        {"alpha": rough},
        {"error": rough},
        {"ratio": one},
        {"ratio": arb(2, 2)},
        {"ratio": one / 2},
    ):
        assert solve._shortfall([other, best, replace(other, **change)], best, one, 9)


def test_digits_are_counted_cautiously():
    assert has_digits(arb(0), 50) and has_digits(arb(3, 1e-30), 20)
    assert not any(has_digits(ball, 20) for ball in (arb(3, 1e-24), arb(0, 1e-99), arb.nan(), arb.pos_inf()))


@pytest.mark.parametrize("digits", [1, 8, 40])
def test_an_enclosure_holds_as_stored_and_as_printed(digits):
    for numerator in range(-200, 200, 7):
        for radius in (0, 2.0**-10, 16):
            ball = arb(fmpq(numerator, 23), radius)
            middle, reach = (Fraction(str(part.fmpq())) for part in (ball.mid(), ball.rad()))
            low, high = enclosure(ball, digits)
            assert max(exactly(low), Fraction(str(low))) <= middle - reach
            assert min(exactly(high), Fraction(str(high))) >= middle + reach
