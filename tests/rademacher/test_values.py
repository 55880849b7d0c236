"""``proofs.rademacher`` against the reference values, closed forms and the brute-force oracle."""

import itertools
import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.networks.rademacher import Enclosure
from proofs.networks.rademacher.arrangement import faces, most_faces
from tests.rademacher import oracle

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
TYPES = ("units", "weights", "both")
KINKED = ("identity", "relu", "leaky_relu:1/4", "leaky_relu:-1/2", "leaky_relu:2")
ENDS = [[-1.0], [1.0]]
rho, t = sp.symbols("rho t")
FOLDED = t + sp.S.Half - 2 * proofs.relu(t + sp.Rational(1, 4)) + 2 * proofs.relu(t)


def folded(value):
    return np.where(value >= -0.25, np.abs(value), value + 0.5)


def value_of(sample, widths, activation="relu", dropout="weights", keep="2/3", **more):
    return proofs.rademacher(sample, widths=widths, activation=activation, dropout=dropout, keep=keep, **more)


def arguments_of(case):
    return {name: value for name, value in case.items() if name != "value"}


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["value"])
def test_reference_values(case):
    assert proofs.rademacher(**arguments_of(case)) == sp.sympify(case["value"])


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["value"])
def test_reference_values_as_polynomials_and_as_balls(case):
    expected = sp.sympify(case["value"])
    polynomial = proofs.rademacher(**arguments_of(case) | {"keep": rho})
    assert sp.expand(polynomial.subs(rho, sp.Rational(case["keep"]))) == expected
    ball = proofs.rademacher(**arguments_of(case), digits=50)
    assert ball == expected or (ball.low < expected < ball.high and ball.radius < 1e-50)


@pytest.mark.parametrize("width", [1, 2, 6, 30])
def test_closed_forms_for_one_example(width):
    mean_norm = rho**2 + rho * (1 - rho) * sp.Rational(7, 5)
    forms = {
        "units": ([["3/5", "4/5"]], mean_norm * (1 - (1 - rho) ** width)),
        "weights": ([[1]], 1 - (1 - rho**2) ** width),
        "both": ([[1]], rho * (1 - (1 - rho**3) ** width)),
    }
    for dropout, (sample, form) in forms.items():
        assert sp.expand(value_of(sample, (width,), dropout=dropout, keep=rho) - form) == 0


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("activation", KINKED)
@pytest.mark.parametrize(
    ("sample", "widths"),
    [
        ([[1], [-0.5], [0.25]], (2,)),
        ([[-1], [-0.5], [0]], (2,)),
        ([[-2]] * 3, (3,)),
        ([[0.5]] * 3, (1, 2)),
        ([[1], [-0.5], [1]], (1, 2)),
        ([[1], [-2], [3]], (1, 1, 1)),
        ([[-3]], (2, 1, 2)),
    ],
)
def test_scalar_inputs_against_every_signed_vertex(sample, widths, activation, dropout):
    keep, radii = [0.9, 0.25, 0.6, 0.7][: len(widths) + 1], [2, 0.5, 3, 1.5][: len(widths) + 1]
    networks = oracle.every_network([ENDS, *(oracle.diamond(width, 1) for width in widths)], widths, radii)
    expected = oracle.complexity(sample, networks, activation=activation, dropout=dropout, keep=keep)
    assert float(value_of(sample, widths, activation, dropout, keep, radii=radii)) == pytest.approx(
        expected, 1e-12
    )


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("activation", KINKED)
@pytest.mark.parametrize(
    ("sample", "widths"),
    [([[1, 0.5], [-0.75, 1]], (2,)), ([[1, 2], [2, 1], [-1, -2]], (1,)), ([[1, 2], [1, -1], [3, 0]], (1, 1))],
)
def test_plane_inputs_against_a_fine_circle(sample, widths, activation, dropout):
    networks = oracle.path_networks(oracle.circle(sample, 2000), widths)
    expected = oracle.complexity(sample, networks, activation=activation, dropout=dropout, keep=0.7)
    assert -1e-12 < float(value_of(sample, widths, activation, dropout, 0.7)) / expected - 1 < 2e-6


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("activation", KINKED)
@pytest.mark.parametrize(("sample", "widths"), [([[1], [1], [1]], (2, 1)), ([[1], [-1]], (2, 2))])
def test_two_layers_against_a_grid_of_mixtures(sample, widths, activation, dropout):
    # At these inputs every kink of the sum lies on the grid, or inside a segment on which the sum is linear.
    choices = [ENDS, oracle.diamond(2, 60 if widths[1] == 1 else 30), oracle.diamond(widths[1], 1)]
    tied = oracle.every_network(choices, (2, 1))
    networks = [tied[0], np.repeat(tied[1], widths[1], axis=1), tied[2]]
    keep = [1, 0.75, 0.5] if widths[1] == 2 else [0.8, 0.75, 0.5]
    expected = oracle.complexity(sample, networks, activation=activation, dropout=dropout, keep=keep)
    assert float(value_of(sample, widths, activation, dropout, keep)) == pytest.approx(expected, 1e-12)


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize(("sample", "widths"), [([[1], [-0.5]], (2, 2)), ([[1], [2]], (2, 1, 2))])
def test_deep_identity_networks_against_every_path(sample, widths, dropout):
    networks = oracle.path_networks(ENDS, widths)
    expected = oracle.complexity(sample, networks, activation="identity", dropout=dropout, keep=0.8)
    assert float(value_of(sample, widths, "identity", dropout, 0.8)) == pytest.approx(expected, 1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_relu_in_space_against_a_dense_sphere(seed):
    sample = np.random.default_rng(seed).integers(-2, 3, size=(6, 3))
    sphere = oracle.random_networks(3, (1,), 20_000, seed)[0][:, 0]
    walls = [np.cross(x, w) for x in sample for w in (sphere[:2000], sample, -sample)]
    directions = np.concatenate([sphere, *walls])
    directions = directions[directions.any(axis=1)]
    networks = oracle.path_networks(directions / np.linalg.norm(directions, axis=1, keepdims=True), (1,))
    expected = oracle.complexity(sample, networks, activation="relu", dropout="units", keep=1)
    assert -1e-12 < float(value_of(sample, (1,), keep=1)) / expected - 1 < 3e-4


@pytest.mark.parametrize(("count", "dimension"), [(1, 1), (4, 1), (5, 2), (6, 3), (6, 4), (4, 7)])
def test_inputs_in_general_position_have_the_known_number_of_faces(count, dimension):
    vectors = np.random.default_rng(0).integers(-(10**6), 10**6, size=(count, dimension)).tolist()
    assert sum(len(flat.faces) for flat in faces(vectors)) == most_faces(count, dimension)


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize(
    ("sample", "widths"), [([[1], [0.25], [-0.5]], (2,)), ([[-0.5]] * 3, (1, 2)), ([[-0.5]], (2, 2))]
)
def test_a_piecewise_linear_activation_against_a_grid(sample, widths, dropout):
    line = np.linspace(-1, 1, 17)[:, None]
    networks = oracle.path_networks(line, widths, radii=2)
    expected = oracle.complexity(sample, networks, activation=folded, dropout=dropout, keep=0.6)
    assert float(value_of(sample, widths, FOLDED, dropout, 0.6, radii=2)) == pytest.approx(expected, 1e-12)


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize(("sample", "widths"), [([[0.6, -0.8]], (2, 1)), ([[0.5, 0]] * 3, (1, 2))])
def test_tanh_is_exact_on_one_example_or_one_repeated_number(sample, widths, dropout):
    networks = oracle.path_networks([[0.6, -0.8], [1, 0], [0, 1]], widths, radii=[3, 2, 0.5])
    expected = oracle.complexity(sample, networks, activation="tanh", dropout=dropout, keep=0.6)
    for digits in (None, 20):
        value = value_of(sample, widths, "tanh", dropout, 0.6, radii=[3, 2, 0.5], digits=digits)
        assert float(value) == pytest.approx(expected, 1e-12)


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_inverted_dropout_divides_each_mask(activation, dropout):
    sample, keep = [[1]] * 2, [0.5, 0.8]
    networks = oracle.path_networks(ENDS, (2,))
    expected = oracle.complexity(
        sample, networks, activation=activation, dropout=dropout, keep=keep, inverted=True
    )
    assert float(value_of(sample, (2,), activation, dropout, keep, inverted=True)) == pytest.approx(expected)


@pytest.mark.parametrize("widths", [(), (2,), (2, 2)])
@pytest.mark.parametrize("dropout", TYPES)
def test_a_law_averages_over_its_samples(widths, dropout):
    support, chances = [[1], [-2], [0]], [sp.Rational(1, 2), sp.Rational(1, 3), sp.Rational(1, 6)]
    expected = sum(
        chances[i] * chances[j] * value_of([support[i], support[j]], widths, dropout=dropout)
        for i, j in itertools.product(range(3), repeat=2)
    )
    assert value_of(support, widths, dropout=dropout, n=2, probabilities=chances) == expected


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("widths", [(), (1, 1), (3,), (1, 2)])
@pytest.mark.parametrize("keep", [0, Fraction(2, 7), 1])
def test_counting_agrees_with_the_general_method(keep, widths, dropout):
    for n in (1, 2, 5):
        general = value_of([[3]] * n, widths, dropout=dropout, keep=rho).subs(rho, keep)
        assert value_of([[3]], widths, dropout=dropout, keep=keep, n=n) == general
        assert float(value_of([[3]] * n, widths, dropout=dropout, keep=keep, digits=20)) == float(general)


@pytest.mark.parametrize(("dropout", "shared", "own"), [("units", 0.5, 0.5), ("weights", 1, 0.25)])
def test_width_1000_on_50_examples_against_simulation(dropout, shared, own):
    generator, trials = np.random.default_rng(0), 1000
    arrived = generator.binomial(50, shared, size=(trials, 1))
    plus = generator.binomial(arrived, 0.5)
    counts = generator.binomial(plus, own, (trials, 1000)) - generator.binomial(
        arrived - plus, own, (trials, 1000)
    )
    draws = np.abs(counts).max(axis=1) / 50
    value = value_of([[1]] * 50, (1000,), dropout=dropout, keep="1/2")
    assert value.is_Rational
    assert abs(float(value) - draws.mean()) < 4 * draws.std() / math.sqrt(trials)
    ball = value_of([[1]] * 50, (1000,), dropout=dropout, keep="1/2", digits=100)
    assert ball.low < value < ball.high


def test_a_very_wide_layer_reaches_the_limit():
    limit = sp.S.Half + sp.Rational(3, 2) / 8  # E|ε₁ + … + ε₄| is 3/2
    assert abs(value_of([[1]] * 4, (10**30,), digits=30).midpoint - limit) < 1e-30


def test_sums_of_roots_are_in_sympys_own_form():
    sample = [[12, 18, 5], [8, -50, 7]]
    total = 0
    for masks in itertools.product((0, 1), repeat=6):
        for sign in (-1, 1):
            sums = np.array([1, sign]) @ (np.reshape(masks, (2, 3)) * sample)
            total += sp.sqrt(int(sums @ sums)) / 256
    assert value_of(sample, (), keep="1/2") == total


@pytest.mark.parametrize("dropout", TYPES)
def test_tanh_on_two_examples_is_tightly_enclosed(dropout):
    sample = [[1], [0.25]]
    networks = oracle.path_networks(np.linspace(-1, 1, 4001)[:, None], (2,), radii=[4, 1])
    expected = oracle.complexity(sample, networks, activation="tanh", dropout=dropout, keep=0.7)
    lower, upper = value_of(sample, (2,), "tanh", dropout, 0.7, radii=[4, 1])
    assert expected <= upper < expected + 1e-5
    assert expected - 1e-5 < lower < expected + 1e-7


@pytest.mark.parametrize("digits", [None, 12])
@pytest.mark.parametrize(
    ("sample", "widths", "activation"),
    [
        ([[1]] * 3, (2, 1, 1), "relu"),
        ([[1, 0], [0, 1], [1, 1]], (2, 1), "relu"),
        ([[1, 0], [-1, 1]], (2, 1), "leaky_relu:-1/2"),
        ([[1], [-0.5]], (2, 1), "tanh"),
        ([[1, 0], [0.5, 0.5]], (1,), "tanh"),
    ],
)
def test_an_enclosure_holds_what_explicit_networks_reach(sample, widths, activation, digits):
    directions = np.linspace(-1, 1, 201)[:, None] if len(sample[0]) == 1 else oracle.circle(sample, 500)
    setting = {"activation": activation, "dropout": "units", "keep": 0.75}
    paths = oracle.path_networks(directions, widths)
    others = oracle.random_networks(len(sample[0]), widths, 3000, seed=0)
    networks = [np.concatenate(pair) for pair in zip(paths, others, strict=True)]
    reached = oracle.complexity(sample, networks, **setting)
    enclosure = proofs.rademacher(sample, widths=widths, digits=digits, **setting)
    assert isinstance(enclosure, Enclosure)
    assert enclosure.lower - 1e-4 < reached <= enclosure.upper


def test_a_steep_bounded_activation_is_enclosed_below_its_peak():
    sample, setting = [[2], [0.5], [-1]], {"activation": "tanh", "dropout": "units", "keep": 0.8}
    networks = oracle.path_networks(np.linspace(0, 1, 20_001)[:, None], (1, 1), radii=[4, 8, 1])
    reached = oracle.complexity(sample, networks, **setting)
    lower, upper = proofs.rademacher(sample, widths=(1, 1), radii=[4, 8, 1], **setting)
    assert float(lower) == pytest.approx(reached, 1e-4)
    assert reached < upper < 0.8**3


def test_the_best_path_is_never_passed_off_as_the_value():
    """A third layer of one unmasked ReLU changes nothing, but takes the class out of the exact ones."""
    true = value_of([[1]] * 3, (2, 1), dropout="units", keep="1/2")
    enclosure = value_of([[1]] * 3, (2, 1, 1), dropout="units", keep=["1/2", "1/2", "1/2", 1])
    assert enclosure.lower == sp.Rational(83, 512) < true
    assert true in enclosure
    with pytest.raises(proofs.InconclusiveError, match="only an enclosure"):
        float(enclosure)


@pytest.mark.parametrize("keep", [0, "1e-4", "1/300", "1/2", "7/10", "299/300", 1])
@pytest.mark.parametrize("n", [1, 2, 81, 1500])
def test_a_ball_for_one_path_holds_the_terms_that_it_leaves_out(n, keep):
    # The mean size of the sum is n·p·₂F₁(1 − n, 1/2; 2; 2p), a finite series.
    term = expected = p = Fraction(keep)
    for k in range(n - 1):
        term *= p * Fraction((1 - n + k) * (2 * k + 1), (k + 2) * (k + 1))
        expected += term
    expected = sp.Rational(expected)
    setting = {"widths": (), "activation": "relu", "dropout": "units", "keep": keep, "n": n}
    assert proofs.rademacher([[1]], **setting) == expected
    ball = proofs.rademacher([[1]], **setting, digits=10)
    assert ball == expected or (ball.low < expected < ball.high and ball.radius < expected / 10**10)


def test_one_path_tends_to_the_normal_limit():
    ball = proofs.rademacher(
        [[1]], widths=(), activation="relu", dropout="units", keep=0.7, n=10**8, digits=9
    )
    assert float(ball) == pytest.approx(math.sqrt(1.4 / math.pi / 10**8), 1e-8)
