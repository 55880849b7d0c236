"""Exact complexities against the mask enumerator, and the bounds against exact complexities."""

import itertools

import sympy as sp
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import proofs
from proofs.catalog.gao_zhou.instances import Instance
from proofs.networks.dropout import Dropout

rho = sp.Symbol("rho")
ENTRIES = st.sampled_from([sp.Rational(sixths, 6) for sixths in (6, -6, 3, -2, 4, 0)])
KEEPS = st.fractions("1/12", 1, max_denominator=12).map(sp.Rational)
MOST_MASKS = 10


def mask_count(instance):
    layers = list(itertools.pairwise((len(instance.sample[0]), *instance.widths, 1)))
    units, weights = sum(below for below, _ in layers), sum(below * above for below, above in layers)
    return len(instance.sample) * (
        units * instance.dropout.masks_units + weights * instance.dropout.masks_weights
    )


def instances(*, dimension, widths, keep):
    rows = st.tuples(*[ENTRIES] * dimension)
    return st.builds(
        Instance,
        sample=st.lists(rows, min_size=1, max_size=3).map(tuple),
        widths=st.sampled_from(widths),
        dropout=st.sampled_from(Dropout),
        keep=keep,
        activation=st.sampled_from(["relu", "identity", "leaky_relu:-1/2"]),
        inverted=st.booleans(),
    )


# At these widths and d = 1, one of the networks with a single path of weights ±1 is the best.
ENUMERABLE = instances(dimension=1, widths=[(), (1,), (2,), (3,)], keep=KEEPS | st.just(rho)).filter(
    lambda instance: mask_count(instance) <= MOST_MASKS
)
NUMERIC = instances(dimension=2, widths=[(), (1,), (2,), (30,), (1, 1, 1)], keep=KEEPS)


@settings(max_examples=40)
@given(ENUMERABLE)
def test_the_complexity_is_that_of_every_mask_and_sign(instance):
    enumerated = proofs.enumerate_masks(instance.but(inverted=False).on_explicit_weights([(1,), (-1,)]))
    survival = instance.keep ** (instance.dropout.masks_per_connection * (len(instance.widths) + 1))
    assert sp.expand(instance.value * survival ** int(instance.inverted) - enumerated) == 0


def obeys(bound, instance):
    radius = sp.sqrt(max(sum(entry**2 for entry in row) for row in instance.sample))
    claim = sp.Le(instance.value, bound(**instance.architecture, input_radius=radius), evaluate=False)
    return bool(proofs.check(claim))


@settings(max_examples=25)
@given(NUMERIC)
def test_the_corrected_bound_holds(instance):
    assert obeys(proofs.bounds.corrected, instance)


def test_the_same_search_breaks_the_printed_bound():
    search = settings(max_examples=200, phases=[Phase.generate])
    found = find(NUMERIC, lambda instance: not obeys(proofs.bounds.printed, instance), settings=search)
    assert max(found.widths) > 1
