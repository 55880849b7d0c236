"""Choosing the cheapest exact method, or refusing with advice."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from proofs.errors import LimitError
from proofs.networks.dropout import ACTIVATIONS
from proofs.networks.layers import Layer, Scaled
from proofs.networks.routes import shared_masks
from proofs.networks.routes.budget import MAX_CELLS, MAX_STEPS, Cost, Plan, TooLarge, magnitude
from proofs.networks.routes.linear import plan_linear
from proofs.networks.routes.own_masks import own_steps, plan_own
from proofs.networks.routes.polynomial import plan_polynomial
from proofs.networks.routes.stages import Stages, staged, value_bits
from proofs.networks.routes.states import law_after, without_zeros
from proofs.parallel import Progress

_NEGLIGIBLE_STEPS = 10**6
_MOST_INPUTS = 48
_ADVISED_STEPS = MAX_STEPS * 3 // 4
"""Advice leaves room for the work that comes before the last hidden layer."""


def cheapest_plan(layers: Sequence[Layer], x: Scaled, order: int) -> Plan | Cost:
    """A plan that gives each output's moments of orders 1 to ``order``, or the cost that rules them out.

    The last layer must have no bias.
    """
    plans = [plan for plan in (plan_linear(layers, x, order), plan_polynomial(layers, x, order)) if plan]
    best = min(plans, key=lambda plan: plan.cost.steps, default=None)
    if best is not None and best.cost.steps <= _NEGLIGIBLE_STEPS:
        return best
    try:
        return plan_tables(layers, x, order, min(MAX_STEPS, best.cost.steps) if best else MAX_STEPS)
    except TooLarge as excess:
        if best is not None and best.cost.fits:
            return best
        tables = Cost("tables of partial sums", max(excess.steps, MAX_STEPS + 1))
        return best.cost if best else tables


def plan_tables(layers: Sequence[Layer], x: Scaled, order: int, limit: int = MAX_STEPS) -> Plan:
    """Tabulate all but the last two layers now, which is the small part, and count what remains."""
    net = staged(_with_hidden_layer(layers), x, order, limit)
    law, hidden = without_zeros(law_after(net.x, net.stages[:-2], net.budget), net.stages[-2])
    candidates, excesses = [], []
    for method, plan, _ in _heads(net, order):
        budget = replace(net.budget)
        try:
            run = plan(law, hidden, net.stages[-1], order, budget)
        except TooLarge as excess:
            excesses.append(excess)
        else:
            candidates.append(Plan(Cost(method, budget.spent), partial(_lowered, run, net)))
    if not candidates:
        raise min(excesses, key=lambda excess: excess.steps)
    return min(candidates, key=lambda plan: plan.cost.steps)


def _with_hidden_layer(layers: Sequence[Layer]) -> Sequence[Layer]:
    """A lone layer counts as hidden, under one that copies it."""
    if len(layers) > 1:
        return layers
    copy = np.eye(layers[0].shape[0], dtype=int).astype(object)
    return [layers[0], Layer(Scaled(copy), Scaled(copy[0] * 0), ACTIVATIONS["identity"])]


def _heads(net: Stages, order: int) -> list[tuple[str, Callable[..., Any], Callable[..., int]]]:
    own = "independent units", plan_own, own_steps
    if net.stages[-2].links is not None or order > shared_masks.MAX_ORDER:
        return [own]
    shared = "power sums over shared masks", shared_masks.plan_shared, shared_masks.shared_steps
    return [shared, own] if order == 1 else [shared]


def _lowered(run: Callable[..., Any], net: Stages, progress: Progress | None) -> list[list[sp.Expr]]:
    return [
        [net.ring.lower(net.unscaled(moment, order)) for order, moment in enumerate(output, 1)]
        for output in zip(*run(progress), strict=True)
    ]


def refusal(layers: Sequence[Layer], x: Scaled, order: int, cost: Cost) -> LimitError:
    smaller = []
    if masked := _maskable_layers(layers, x, order):
        smaller.append(f"keep=1 on all but the last {'layer' if masked == 1 else f'{masked} layers'}")
    if inputs := _widest_input(layers, x, order):
        alone = ", with no mask before them" if len(layers) > 2 else ""
        smaller.append(f"{inputs} nonzero inputs to the last hidden layer{alone}")
    advice = f"what would fit is {', or '.join(smaller)}"
    if not smaller:
        advice = "a lower order, fewer symbols, shorter numbers or fewer masked layers may fit"
    return LimitError(
        f"The exact moments to order {order} are past the limits of {magnitude(MAX_STEPS)} steps and "
        f"{MAX_CELLS:,} numbers in a table, at {magnitude(cost.steps)} steps or more: {advice}; "
        "monte_carlo (--trials) gives an estimate."
    )


def _maskable_layers(layers: Sequence[Layer], x: Scaled, order: int) -> int:
    """Whether the job fits if only the last two layers are masked (2), only the last (1), or neither (0)."""
    one = sp.S.One
    for count in (2, 1):
        if any(layer.keep != 1 for layer in layers[:-count]):
            plain = [replace(layer, unit_keep=one, weight_keep=one, scale=one) for layer in layers[:-count]]
            if isinstance(cheapest_plan([*plain, *layers[-count:]], x, order), Plan):
                return count
    return 0


def _widest_input(layers: Sequence[Layer], x: Scaled, order: int) -> int:
    """How many inputs of the last hidden layer could be masked, if it fails on that count."""
    if len(layers) == 1 or all(layer.keep == 1 for layer in layers[:-1]):
        return 0
    hidden, last = layers[-2:]
    narrowed = replace(hidden.weights, entries=hidden.weights.entries[:, :_MOST_INPUTS])
    source = Scaled(
        np.ones(_MOST_INPUTS, object), 1 << min(value_bits(layers[:-2], x), MAX_CELLS), x.symbolic
    )
    widest = 0
    with suppress(TooLarge):
        net = staged([replace(hidden, weights=narrowed), last], source, order, _ADVISED_STEPS)
        for _, _, steps in _heads(net, order):
            with suppress(TooLarge):
                for inputs in range(1, narrowed.entries.shape[1] + 1):
                    net.budget.foresee(steps(inputs, *net.stages[-2:], order, net.budget))
                    widest = max(widest, inputs)
    return widest
