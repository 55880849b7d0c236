"""Every exact method for networks, and the symbolic expectation, against enumeration of all masks."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, replace
from unittest.mock import patch

import mpmath
import pytest
import sympy as sp
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import proofs
from proofs.networks.ball import Ball
from proofs.networks.routes import own_masks, shared_masks
from proofs.networks.routes.linear import plan_linear
from proofs.networks.routes.planning import plan_tables
from proofs.networks.routes.polynomial import plan_polynomial

rho, tau = sp.symbols("rho tau")
ACTIVATIONS = {
    "identity": lambda t: t,
    "relu": proofs.relu,
    "leaky_relu:1/3": lambda t: proofs.relu(t) - proofs.relu(-t) / 3,
    "quadratic": lambda t: t**2 - t / 2 + 1,
    "clipped": lambda t: proofs.relu(t) - proofs.relu(t - 1),
}
SMOOTH = {"tanh": sp.tanh, "centred_sigmoid": lambda t: 1 / (1 + sp.exp(-t)) - sp.S.Half}
POLYNOMIAL = ("identity", "quadratic")
MOST_MASKS = 10


def examples(count, **options):
    return settings(
        max_examples=count, derandomize=True, deadline=None, database=None,
        suppress_health_check=list(HealthCheck), **options,
    )  # fmt: skip


@dataclass(frozen=True)
class Case:
    weights: list
    biases: list
    x: list
    activation: str
    dropout: str
    keep: list
    inverted: bool

    def network(self):
        t = sp.Symbol("t")
        named = self.activation not in ("quadratic", "clipped")
        activation = self.activation if named else ACTIVATIONS[self.activation](t)
        return proofs.Network(
            self.weights,
            biases=self.biases,
            activation=activation,
            dropout=self.dropout,
            inverted=self.inverted,
        )

    def outputs(self, entry=lambda name, keep, *index: proofs.mask(name, keep=keep)[index]):
        """Written from the definition, with nothing from proofs.networks."""
        units = self.x
        for depth, (matrix, biases, keep) in enumerate(
            zip(self.weights, self.biases, self.keep, strict=True)
        ):
            sums = list(biases)
            for j, i in itertools.product(range(len(matrix)), range(len(units))):
                masks = [] if self.dropout == "weights" else [entry(f"unit{depth}", keep, i)]
                masks += [] if self.dropout == "units" else [entry(f"weight{depth}", keep, j, i)]
                scale = keep ** -len(masks) if self.inverted else 1
                sums[j] += scale * sp.Mul(*masks) * matrix[j][i] * units[i]
            units = [(ACTIVATIONS | SMOOTH)[self.activation](value) for value in sums]
        return sp.Matrix(sums)

    def enumerated(self, order):
        return proofs.enumerate_masks(proofs.E(self.outputs().applyfunc(lambda f: f**order)))


def count_masks(widths, dropout):
    return sum(
        inputs * (dropout != "weights") + inputs * outputs * (dropout != "units")
        for inputs, outputs in itertools.pairwise(widths)
    )


SHAPES = {
    dropout: sorted(
        (
            widths
            for depth in (2, 3, 4)
            for widths in itertools.product((1, 2, 3), repeat=depth)
            if count_masks(widths, dropout) <= MOST_MASKS and widths[-1] < 3
        ),
        key=lambda widths: -count_masks(widths, dropout),
    )
    for dropout in ("units", "weights", "both")
}
numbers = st.sampled_from(
    [sp.Rational(value) for value in ["1", "-2", "3/2", "-1/3", "2", "5/7", "-1", "0", "3"]]
)
rates = st.sampled_from([rho, sp.Rational(2, 3), sp.Rational(1, 5), tau, 1 - rho, sp.S.One])


@st.composite
def cases(draw, dropout=None, activations=tuple(ACTIVATIONS), most_masks=MOST_MASKS):
    dropout = dropout or draw(st.sampled_from(list(SHAPES)))
    widths = draw(st.sampled_from([w for w in SHAPES[dropout] if count_masks(w, dropout) <= most_masks]))
    activation = draw(st.sampled_from(activations))

    def vector(length):
        return [draw(numbers) for _ in range(length)]

    weights = [[vector(inputs) for _ in range(outputs)] for inputs, outputs in itertools.pairwise(widths)]
    biased = draw(st.booleans())
    biases = [vector(width) if biased else [sp.S.Zero] * width for width in widths[1:]]
    keep = [draw(rates) for _ in weights] if draw(st.booleans()) else [draw(rates)] * len(weights)
    # Divided by a symbol, a unit's input has no known sign, so the two sides would differ in form.
    comparable = activation == "identity" or all(rate.is_Rational for rate in keep)
    return Case(
        weights, biases, vector(widths[0]), activation, dropout, keep, comparable and draw(st.booleans())
    )


def same(first, second):
    difference = (first - second).expand()
    return difference.is_zero_matrix or difference.applyfunc(sp.cancel).is_zero_matrix


@pytest.mark.parametrize("dropout", SHAPES)
@examples(25)
@given(data=st.data(), order=st.sampled_from([2, 3, 1, 4]))
def test_moments_match_enumeration(dropout, data, order):
    case = data.draw(cases(dropout))
    assert same(case.network().moment(case.x, order, keep=case.keep), case.enumerated(order))


@examples(40)
@given(case=cases(activations=POLYNOMIAL), order=st.sampled_from([2, 1, 3]))
def test_each_method_matches_enumeration(case, order):
    case = replace(case, biases=[*case.biases[:-1], [sp.S.Zero] * len(case.biases[-1])])
    net, expected = case.network()._masked(case.x, case.keep, None), case.enumerated(order)
    plans = [method(net.layers, net.x, order) for method in (plan_tables, plan_polynomial, plan_linear)]
    assert plans[0] and plans[1] and (plans[2] or order > 2 or case.activation != "identity")
    for plan in filter(None, plans):
        assert same(sp.Matrix([moments[-1] for moments in plan.run(None)]), expected), plan.cost


@pytest.mark.parametrize("dropout", SHAPES)
@examples(12)
@given(data=st.data(), order=st.sampled_from([2, 3, 1]))
def test_methods_for_wide_layers_match_enumeration(dropout, data, order):
    """With a threshold of one input, these small networks merge partial sums and meet in the middle."""
    case = data.draw(cases(dropout, activations=("relu", "leaky_relu:1/3", "clipped")))
    with (
        patch.multiple(own_masks, BATCH_TERMS=1, _COUNTED_TERMS=3),
        patch.object(shared_masks, "BATCH_TERMS", 1),
    ):
        assert same(case.network().moment(case.x, order, keep=case.keep), case.enumerated(order))


@examples(12)
@given(cases(most_masks=6))
def test_symbolic_weights_and_inputs_match_enumeration(case):
    a, b = sp.symbols("a b", real=True)
    (first, *rest), *later = case.weights
    general = replace(case, weights=[[[a, *first[1:]], *rest], *later], x=[*case.x[:-1], b])
    moment = general.network().moment(general.x, 2, keep=case.keep)
    assert same(moment.xreplace({a: first[0], b: case.x[-1]}), case.enumerated(2))


@examples(12)
@given(cases(activations=("identity",), most_masks=7), st.sampled_from(list(SMOOTH)))
def test_balls_enclose_the_enumerated_variance(case, activation):
    case = replace(with_numeric_keep(case), activation=activation)
    context = mpmath.MPContext()
    context.dps = 80
    variances = proofs.enumerate_masks(proofs.Var(case.outputs()))
    for ours, exact in zip(case.network().variance(case.x, keep=case.keep), variances, strict=True):
        ball = ours if isinstance(ours, Ball) else Ball(ours, sp.S.Zero)
        terms = (context.mpf(term.evalf(80)._mpf_) for term in sp.Add.make_args(exact) if term != 0)
        distance = abs(context.fsum(terms) - context.mpf(ball.midpoint.p) / ball.midpoint.q)
        assert distance <= float(ball.radius) + 1e-70 and ball.radius <= (abs(ball.midpoint) + 1e-40) / 10**30


def with_numeric_keep(case):
    return replace(case, keep=[rate.subs({rho: sp.Rational(3, 4), tau: sp.S.Half}) for rate in case.keep])


@examples(20)
@given(cases())
def test_variance_and_gap_match_enumeration(case):
    case = with_numeric_keep(case)
    summary = case.network().summary(case.x, keep=case.keep)
    assert summary.variance == proofs.enumerate_masks(proofs.Var(case.outputs()))
    assert summary.gap == case.enumerated(1) - case.outputs(lambda name, keep, *index: keep)


@examples(15)
@given(cases(activations=POLYNOMIAL))
def test_symbolic_expectation_matches_enumeration(case):
    output = case.network().output(case.x, keep=case.keep)
    assert same(proofs.E(output).doit(), case.enumerated(1))
    if case.activation == "identity":
        assert same(proofs.Var(output).doit(), proofs.enumerate_masks(proofs.Var(case.outputs())))


@examples(10)
@given(cases())
def test_written_output_has_the_enumerated_moments(case):
    square = case.network().output(case.x, keep=case.keep).applyfunc(lambda f: f**2)
    assert same(proofs.enumerate_masks(proofs.E(square)), case.enumerated(2))


@examples(15)
@given(cases(most_masks=6))
def test_distribution_matches_a_count_of_masks(case):
    case = replace(case, inverted=case.inverted and all(rate.is_Rational for rate in case.keep))
    rates = {}
    case.outputs(lambda name, keep, *index: rates.setdefault((name, index), keep))
    counts = defaultdict(lambda: defaultdict(int))
    for bits in itertools.product((0, 1), repeat=len(rates)):
        masks = dict(zip(rates, bits, strict=True))
        outcome = tuple(case.outputs(lambda name, keep, *index, masks=masks: masks[name, index]))
        counts[outcome][
            sp.Mul(*(p if bit else 1 - p for p, bit in zip(rates.values(), bits, strict=True)))
        ] += 1
    expected = {key: sp.expand(sum(n * p for p, n in terms.items())) for key, terms in counts.items()}
    assert case.network().distribution(case.x, keep=case.keep) == {
        k: p for k, p in expected.items() if p != 0
    }


def second_moment(case, **changes):
    case = replace(case, **changes)
    return case.network().moment(case.x, 2, keep=case.keep)


WRONG_VARIANTS = {
    "keep and drop swapped": lambda case: second_moment(case, keep=[1 - rate for rate in case.keep]),
    "inputs left unmasked": lambda case: second_moment(case, keep=[1, *case.keep[1:]]),
    "shared masks taken as independent": lambda case: second_moment(case, dropout="weights"),
    "each mask counted twice": lambda case: second_moment(case, dropout="both"),
    "rescaled without being asked": lambda case: second_moment(case, inverted=True),
    "biases forgotten": lambda case: second_moment(case, biases=None),
    "the square of the mean": lambda case: (
        case.network().mean(case.x, keep=case.keep).applyfunc(lambda m: m**2)
    ),
    "off by 10⁻³⁰": lambda case: second_moment(case) * (1 + sp.Rational(1, 10**30)),
}


@pytest.mark.parametrize("variant", WRONG_VARIANTS)
def test_wrong_variants_are_caught(variant):
    @examples(50, phases=[Phase.generate], report_multiple_bugs=False)
    @given(cases("units", activations=("identity", "relu")))
    def compare(case):
        case = replace(case, inverted=False, keep=[rho] * len(case.keep))
        assert same(WRONG_VARIANTS[variant](case), case.enumerated(2)), "differs from enumeration"

    with pytest.raises(AssertionError, match="differs from enumeration"):
        compare()
