"""``proofs.bounds`` against formulas written out again, exact complexities and the catalog."""

import itertools
import math

import pytest
import sympy as sp

import proofs
from proofs import bounds

TYPES = ("units", "weights", "both")
rho, L, B, X = sp.symbols("rho L B X", positive=True)
n, k, m = sp.symbols("n k m", positive=True, integer=True)


@pytest.mark.parametrize("depth", [0, 1, 2, 5, k])
@pytest.mark.parametrize("dropout", TYPES)
def test_the_printed_bounds_are_the_papers(dropout, depth):
    power = depth + 1 if dropout == "both" else (depth + sp.S.One) / 2
    bound = bounds.printed(dropout=dropout, depth=depth, n=n, keep=rho, lipschitz=L, radii=B, input_radius=X)
    assert sp.simplify(bound / (rho**power * L**depth * X * B ** (depth + 1) / sp.sqrt(n))) == 1


def test_keep_and_drop_and_rates_by_layer():
    setting = {"dropout": "units", "depth": 1, "n": 4}
    assert bounds.printed(**setting, keep=0.8) == bounds.printed(**setting, drop="1/5") == sp.Rational(2, 5)
    assert bounds.printed(**setting, keep=[1, "1/4"], radii=[2, 3]) == sp.Rational(3, 2)


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize(
    ("activation", "paths", "slope"), [(None, 160, 1), ("relu", 160, 1), ("centred_sigmoid", 40, 0.25)]
)
@pytest.mark.parametrize("dropout", TYPES)
def test_the_corrected_bounds_in_floats(dropout, activation, paths, slope, inverted):
    keep, size, tilt = 0.8, 300, 0.25
    p = keep ** (6 if dropout == "both" else 3)
    scale = slope**2 * 2 * 1.5**3 / (p if inverted else 1)
    log = math.log(2 * paths)
    expected = {
        "union": math.sqrt(paths * p / size),
        "logarithmic": math.sqrt(2 * p * log / size) + log / (3 * size),
        "width-free": 1 if dropout == "weights" else math.sqrt(keep**2 + keep * (1 - keep) / size),
        "tilted": math.acosh(1 + paths * ((1 + p * (math.cosh(tilt) - 1)) ** size - 1)) / (tilt * size),
    }
    setting = {"dropout": dropout, "widths": (8, 5), "n": size, "keep": keep, "activation": activation}
    setting |= {"radii": 1.5, "input_radius": 2, "inverted": inverted, "tilt": tilt}
    found = {name: float(value) / scale for name, value in bounds.candidates(**setting).items()}
    assert found == pytest.approx(expected, 1e-12)
    assert float(bounds.corrected(**setting)) == pytest.approx(scale * min(expected.values()), 1e-12)


@pytest.mark.parametrize(
    ("widths", "size", "keep"), [((2,), 10**4, 0.01), ((64, 64), 100, 0.5), ((64,), 1, 0.5)]
)
def test_symbols_give_the_same_bound_as_numbers(widths, size, keep):
    symbolic = bounds.corrected(dropout="units", widths=(m,) * len(widths), n=n, keep=rho)
    value = symbolic.subs({m: widths[0], n: size, rho: keep})
    assert float(value) == pytest.approx(
        float(bounds.corrected(dropout="units", widths=widths, n=size, keep=keep))
    )


@pytest.mark.parametrize("dropout", TYPES)
def test_no_exact_complexity_exceeds_the_corrected_bound(dropout):
    shapes = [(), (1,), (1, 1, 1), (2,), (50,), (10**9,), (1, 300)]
    for widths, size, keep, activation in itertools.product(
        shapes, (1, 7, 40), (0.1, 0.95), ("relu", "tanh")
    ):
        setting = {"widths": widths, "activation": activation, "dropout": dropout, "keep": keep, "n": size}
        assert float(proofs.rademacher([[1]], **setting, digits=15)) <= float(bounds.corrected(**setting))


def test_generalization_bounds_in_floats():
    setting = {"n": 200, "delta": 0.01, "loss_range": (-3, 2), "loss_lipschitz": 4}
    deviations = {
        ("printed", False): 3 * math.sqrt(math.log(200) / 200),
        ("printed", True): 9 * math.sqrt(math.log(200) / 200),
        ("corrected", False): 5 * math.sqrt(math.log(100) / 400),
        ("corrected", True): 5 * math.sqrt(math.log(100) / 100),
    }
    for (version, empirical), deviation in deviations.items():
        bound = bounds.generalization(0.1, **setting, version=version, empirical=empirical)
        assert float(bound) == pytest.approx(0.8 + deviation)


@pytest.mark.parametrize(
    ("changes", "complexity", "gap"),
    [
        ({}, "refuted", "refuted"),
        ({"dropout": "weights", "widths": (2, 2), "tilt": 1}, "refuted", "refuted"),
        ({"dropout": "both", "keep": rho}, "refuted", "refuted"),
        ({"widths": ()}, "supported", "supported"),
        ({"widths": (), "loss_range": (-1, 1)}, "supported", "refuted"),
        ({"widths": (1, 1), "activation": "tanh"}, "supported", "supported"),
        ({"keep": (0.5, 1), "activation": "tanh"}, "supported", "supported"),
        ({"keep": (0.5, 1), "activation": "tanh", "dropout": "weights"}, "refuted", "refuted"),
        ({"widths": (1,), "activation": "relu"}, "undecided", "undecided"),
        ({"keep": 1}, "undecided", "undecided"),
    ],
)
def test_each_row_of_a_comparison_has_the_status_of_its_entry(changes, complexity, gap):
    table = bounds.compare(**{"dropout": "units", "widths": (4,), "n": 10, "keep": 0.5} | changes)
    assert (table["printed"].status, table["printed gap"].status) == (complexity, gap)
    for row in table.rows:
        entry = proofs.entry(row.entry)
        assert row.status == ("undecided" if entry.open else entry.expected)
        assert row.entry in repr(table)


SMALL = {"dropout": "weights", "widths": (2,), "n": 1, "keep": "2/3"}


@pytest.mark.parametrize(
    "changes", [{}, {"lipschitz": 3}, {"activation": "leaky_relu", "radii": B, "inverted": True}]
)
def test_a_comparison_refutes_the_bound_at_the_users_sizes(changes):
    assert "at least 1.037 times" in bounds.compare(**SMALL | changes)["printed"].note  # (56/81) / (2/3)


@pytest.mark.parametrize(
    "changes",
    [
        {"activation": "relu", "lipschitz": 2},
        {"activation": "leaky_relu:2"},
        {"activation": "tanh"},
        {"radii": 0},
        {"keep": 0},
        {"keep": "1/10"},
        {"n": 10**6},
    ],
)
def test_a_comparison_claims_no_counterexample_that_it_lacks(changes):
    assert "no counterexample was computed" in bounds.compare(**SMALL | changes)["printed"].note


@pytest.mark.parametrize("dropout", TYPES)
@pytest.mark.parametrize("widths", [(3, 2), (2, 3)])
def test_the_excess_that_a_comparison_reports_is_real(widths, dropout):
    setting = {
        "dropout": dropout,
        "widths": widths,
        "keep": (0.9, 0.8, 0.85),
        "n": 3,
        "activation": "identity",
    }
    row = bounds.compare(**setting)["printed"]
    claimed = float(row.reason.split("at least ")[1].split()[0])
    assert 1 < claimed <= float(proofs.rademacher([[1]], **setting) / row.value)


def test_a_comparison_can_be_iterated_over_and_asked_for_a_name():
    table = bounds.compare(**SMALL)
    assert tuple(table) == table.rows
    assert "union" in table and "tilted" not in table


def test_deep_networks_whose_products_are_past_the_range_of_floats():
    widths, keep = (1009,) * 109 + (64,), 15099494 / 2**24
    table = bounds.compare(dropout="both", widths=widths, n=10, keep=sp.Rational(15099494, 2**24))
    assert float(table["printed"].value) == pytest.approx(keep**111 / 10**0.5)
    assert float(table["union"].value / table["printed"].value) == pytest.approx(8 * 2**55 * 1009**54.5)
