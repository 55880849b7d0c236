"""The joint law of a layer's units, carried forward one layer at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from proofs.networks.layers import Array
from proofs.networks.routes.budget import Budget
from proofs.networks.routes.laws import Coin, Law, masked_sums, nonzero
from proofs.networks.routes.stages import Stage


def law_after(x: Array, stages: Sequence[Stage], budget: Budget) -> Law:
    law = Law.certain(x[None])
    for stage in stages:
        law = _advance(*without_zeros(law, stage), budget)
    return law


def without_zeros(law: Law, stage: Stage) -> tuple[Law, Stage]:
    """Inputs that are always 0 would only widen the tables. One stays if there is no other."""
    live = np.asarray(nonzero(law.values).any(axis=0))
    live[0] |= not live.any()
    return law.with_values(law.values[:, live]), replace(stage, weights=stage.weights[:, live])


def _advance(law: Law, stage: Stage, budget: Budget) -> Law:
    if stage.links is None or len(stage.bias) == 1:
        sums = masked_sums(law.values, stage.weights, stage.bias, stage.either, budget)
        return _activated(sums, stage, budget).given(law, budget)
    law = mask_units(law, stage.units, budget)
    joint = Law.certain(law.values[:, :0])
    units = list(_unit_laws(law, stage, budget))
    sizes = np.prod([np.bincount(unit.parents).astype(object) for unit in units], axis=0)
    budget.hold(sizes.sum(), len(units))
    for unit in units:
        values, joint = joint.pairs(unit, len(units), budget)
        joint = joint.with_values(np.hstack([values, joint.values]))
    return joint.given(law, budget)


def mask_units(law: Law, coin: Coin | None, budget: Budget) -> Law:
    if coin is None:
        return law
    width = law.values.shape[1]
    budget.hold(1 << int(nonzero(law.values).sum(axis=1).max()), width)
    masked = Law.certain(law.values * 0)
    for column in range(width):
        masked = masked.plus_masked(law.values * (np.arange(width) == column).astype(int), coin, budget)
    return masked.given(law, budget)


def _unit_laws(law: Law, stage: Stage, budget: Budget) -> Iterator[Law]:
    """Each unit's law given each row of ``law``. The masks of weights make the units independent."""
    for row, bias in zip(stage.weights, stage.bias, strict=True):
        sums = masked_sums(law.values, row[None], np.array([bias], object), stage.links, budget)
        yield _activated(sums, stage, budget)


def _activated(sums: Law, stage: Stage, budget: Budget) -> Law:
    budget.spend(budget.steps(sums.values.size * stage.activation_cost))
    return sums.with_values(stage.activate(sums.values)).merged(budget)


def output_law(x: Array, stages: Sequence[Stage], budget: Budget) -> Law:
    """The law of the outputs. Independent units of the last hidden layer are added up one by one."""
    if len(stages) == 1 or stages[-2].links is None:
        return law_after(x, stages, budget)
    law, hidden = without_zeros(law_after(x, stages[:-2], budget), stages[-2])
    law, last = mask_units(law, hidden.units, budget), stages[-1]
    total = Law.certain(np.tile(last.bias, (len(law), 1)))
    for unit, column in zip(_unit_laws(law, hidden, budget), last.weights.T, strict=True):
        outgoing = replace(last, weights=column[:, None], bias=column * 0)
        values, total = total.pairs(_advance(unit, outgoing, budget), len(column), budget)
        total = total.with_values(values + total.values).merged(budget)
    return total.given(law, budget)
