"""Bounds on the gap between the risk and the empirical risk of the masked network."""

from typing import Any

import sympy as sp

from proofs.errors import InputError
from proofs.exact import expression
from proofs.networks.arguments import count, flag, is_list, size
from proofs.networks.bounds.complexity import EXAMPLES

FAILURE = sp.Symbol("delta", positive=True)
LOSS_BOUND = sp.Symbol("B", positive=True)
LOSS_SPAN = sp.Symbol("c", positive=True)

DEVIATIONS = {
    ("printed", False): LOSS_BOUND * sp.sqrt(sp.log(2 / FAILURE) / EXAMPLES),
    ("printed", True): 3 * LOSS_BOUND * sp.sqrt(sp.log(2 / FAILURE) / EXAMPLES),
    ("corrected", False): LOSS_SPAN * sp.sqrt(sp.log(1 / FAILURE) / (2 * EXAMPLES)),
    ("corrected", True): LOSS_SPAN * sp.sqrt(2 * sp.log(1 / FAILURE) / EXAMPLES),
}
"""The last term of each bound, by version and by whether the complexity is the empirical one."""


def generalization(
    complexity: Any,
    *,
    n: Any,
    delta: Any,
    loss_range: Any = (0, 1),
    loss_lipschitz: Any = 1,
    empirical: bool = False,
    version: str = "corrected",
) -> sp.Expr:
    """With probability at least 1 − ``delta``, no risk exceeds its empirical risk by more than this.

    ``complexity`` is that of the networks, or a bound on it. With ``empirical`` it is the one at the sample
    and masks drawn. The "printed" version is Gao and Zhou's Theorem 1, whose Eq. 2 fails for signed losses.

    >>> generalization("1/10", n=50, delta="1/20")
    sqrt(log(20))/10 + 1/5
    """
    if version not in ("printed", "corrected"):
        raise InputError(f'version must be "printed" or "corrected", not {version!r}.')
    failure = expression(delta, "delta")
    if failure.is_nonpositive or (1 - failure).is_nonpositive:
        raise InputError(f"delta must lie strictly between 0 and 1, not {delta}.")
    if not is_list(loss_range) or len(loss_range) != 2:
        raise InputError(f"loss_range must be the least and the greatest loss, not {loss_range!r}.")
    low, high = (expression(end, "loss_range") for end in loss_range)
    if (high - low).is_negative:
        raise InputError(f"loss_range must give the least loss first, not {loss_range!r}.")
    values = {
        EXAMPLES: count(n, "n"),
        FAILURE: failure,
        LOSS_BOUND: high if low == 0 else sp.Max(high, -low),
        LOSS_SPAN: high - low,
    }
    deviation = DEVIATIONS[version, flag(empirical, "empirical")].xreplace(values)
    return 2 * size(loss_lipschitz, "loss_lipschitz") * size(complexity, "complexity") + deviation
