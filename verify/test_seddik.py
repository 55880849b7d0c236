"""The checks of the α-dropout entries can fail, and do not fail on right formulas."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import sympy as sp
from joblib import parallel_config

import proofs
from proofs import Status
from proofs.alpha import limit
from proofs.alpha.printed import Fix, printed
from proofs.catalog.seddik import ENTRIES, experiments, figure, judge, optimum, reduction, tuning
from proofs.catalog.seddik.judge import Gap, Simulated, status_of
from proofs.catalog.seddik.proving import prove_all
from proofs.evaluate.estimate import Estimate

SIMULATED = [entry for entry in ENTRIES if isinstance(entry.check, Simulated)]
DEEP_SEEDS = 20


def gaps(*sizes, stderr=0.001):
    return [Gap(1, stderr, 1 + size) for size in sizes]


@pytest.mark.parametrize(
    ("found", "status"),
    [
        (gaps(0.1, 0.05, 0.02), Status.SUPPORTED),
        (gaps(0.1, 0.1, 0.1), Status.CONTRADICTED),
        (gaps(0.5, 0.35, 0.22), Status.UNDECIDED),  # large, but falling as 1/√n
        (gaps(-0.1, 0.1, 0.1), Status.UNDECIDED),
        (gaps(0, 0, 0, stderr=0.2), Status.UNDECIDED),  # too noisy to support anything
        (gaps(*[float("nan")] * 3), Status.UNDECIDED),
    ],
)
def test_only_a_lasting_gap_contradicts(found, status):
    assert status_of(found) == status


def test_false_alarms_stay_below_the_stated_rate(monkeypatch):
    """At a threshold low enough to count them, and with the slowest finite-size error that is allowed."""
    monkeypatch.setattr(judge, "ALARM_ERRORS", 2)
    runs, noise = 4_000, np.random.default_rng(0).standard_normal
    means = [Estimate.of(noise((judge.TRIALS, runs))) for _ in range(2)]
    statuses = [
        status_of(
            [Gap(mean.value[run], mean.stderr[run], bias) for mean, bias in zip(means, (6, 3), strict=True)]
        )
        for run in range(runs)
    ]
    assert 0 < statuses.count(Status.CONTRADICTED) / runs < judge.false_alarm_rate(judge.TRIALS)


@pytest.mark.parametrize("entry", [e for e in SIMULATED if e.expected == "supported"], ids=lambda e: e.id)
def test_a_formula_that_is_wrong_by_a_third_is_contradicted(entry):
    for right in entry.check.comparisons:
        wrong = replace(right, predict=lambda *point, right=right: right.predict(*point) * 4 / 3)
        assert Simulated([wrong])(False).status == Status.CONTRADICTED, right.label


@pytest.mark.parametrize("id", ["theorem-3.5-variance", "eta"])
def test_each_part_of_a_contradiction_stands_alone(id):
    for comparison in proofs.entry(f"seddik/{id}").check.comparisons:
        assert Simulated([comparison])(False).status == Status.CONTRADICTED


def test_other_seeds_never_reverse_a_verdict(deep):
    entries = SIMULATED if deep else [proofs.entry("seddik/any-covariances")]
    seeds = range(1, 1 + (DEEP_SEEDS if deep else 2))
    found = [(entry.expected, entry.check(False, seed=seed).status) for seed in seeds for entry in entries]
    assert all(status in (expected, Status.UNDECIDED) for expected, status in found)
    assert sum(status == expected for expected, status in found) >= 0.98 * len(found)


def test_the_draws_do_not_depend_on_the_workers():
    def draw():
        return experiments.samples.__wrapped__(experiments.scores, experiments.WEAK, 1, 6, 3)["mean"].tolist()

    with parallel_config(backend="threading", n_jobs=2):
        together = draw()
    assert together == draw()


@pytest.mark.parametrize("fixes", [Fix.NONE, Fix.SQUARE | Fix.ETA, Fix.SQUARE | Fix.SECOND_MOMENT])
def test_the_figure_is_reproduced_by_the_first_correction_only(fixes):
    assert figure.reproduction(fixes).status == Status.UNDECIDED


def test_a_bound_that_is_too_strong_is_not_proved(monkeypatch):
    monkeypatch.setattr(tuning, "_BOUND", tuning._BOUND * sp.Rational(1001, 1000))
    for id in ("ridge-beats-alpha", "tuned-ridge-limit"):
        assert proofs.entry(f"seddik/{id}").verify().status != Status.PROVED


@pytest.mark.parametrize("name", [limit.a, limit.b, limit.S, limit.kappa])
def test_the_mask_algebra_catches_a_wrong_definition(monkeypatch, name):
    monkeypatch.setitem(limit.DEFINITIONS, name, limit.DEFINITIONS[name] + limit.alpha**2 / 1000)
    assert proofs.entry("seddik/moments-unequal-classes").verify().status == Status.REFUTED


@pytest.mark.parametrize("ridge", ["1/100", 10])
def test_the_statements_about_zero_agree_with_the_certificate(ridge):
    model = proofs.AlphaModel([2, 2, -2, -2] + [0] * 121, 2000, keep="1/4", ridge=ridge)
    verdict = prove_all("", False, optimum._against_zero("", model, helps=False))
    assert (verdict.status == Status.PROVED) == (model.optimal_alpha().alpha == 0)


@pytest.mark.parametrize("fix", list(Fix), ids=lambda fix: fix.name)
def test_the_two_notations_agree_only_with_every_correction(monkeypatch, fix):
    monkeypatch.setattr(reduction, "printed", lambda fixes: printed(fixes & ~fix))
    assert proofs.entry("seddik/same-limit").verify().status == Status.REFUTED


def test_the_refutations_do_not_rest_on_our_later_corrections():
    """The formulas that drew the paper's figure are not convex either, and prefer 0 at a large ridge."""
    error = experiments.by_formula(partial(printed, Fix.SQUARE), limit.TEST_ERROR)
    left, middle, right = (error(optimum._figure(), Fraction(step, 4)) for step in range(3))
    assert middle > (left + right) / 2
    at_zero, *others = (error(optimum._figure(Fraction(10)), Fraction(x)) for x in (0, 0.1, 1, 2, 5, 50))
    assert at_zero < min(others)


def test_every_false_statement_has_a_correction_that_holds():
    for entry in ENTRIES:
        if entry.expected in (Status.REFUTED, Status.CONTRADICTED):
            assert proofs.entry(entry.corrected_by).expected in (Status.PROVED, Status.SUPPORTED)
