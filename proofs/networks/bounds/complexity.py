"""Closed-form bounds on the dropout Rademacher complexity of Gao and Zhou's class."""

from collections import Counter
from typing import Any

import sympy as sp

from proofs.errors import InputError, PrecisionError
from proofs.networks.activation_shape import Shape, exactly, shape_of
from proofs.networks.arguments import count, is_list, size
from proofs.networks.dropout import Dropout
from proofs.networks.function_class import FunctionClass, function_class, within_depth

SCALE = sp.Symbol("K", positive=True)
"""Lᵏ times the product of the radii, that of the inputs included."""
SURVIVAL = sp.Symbol("p", positive=True)
"""The probability that every mask on a path from an input to the output is on."""
PATHS = sp.Symbol("N", positive=True)
"""The product of the widths, times 2ᵏ unless the activation is odd."""
EXAMPLES = sp.Symbol("n", positive=True, integer=True)
KEEP = sp.Symbol("rho", positive=True)
TILT = sp.Symbol("lambda", positive=True)

PRINTED = SCALE * sp.sqrt(SURVIVAL / EXAMPLES)
UNION = sp.sqrt(PATHS) * PRINTED
LOGARITHMIC = SCALE * (
    sp.sqrt(2 * SURVIVAL * sp.log(2 * PATHS) / EXAMPLES) + sp.log(2 * PATHS) / (3 * EXAMPLES)
)
TILTED = (
    SCALE * sp.acosh(1 + PATHS * ((1 + SURVIVAL * (sp.cosh(TILT) - 1)) ** EXAMPLES - 1)) / (TILT * EXAMPLES)
)
WIDTH_FREE = SCALE * sp.sqrt(KEEP**2 + KEEP * (1 - KEEP) / EXAMPLES)
"""Where the input units are masked. With dropped weights alone the width-free bound is ``SCALE``."""


def printed(
    *,
    dropout: str,
    n: Any,
    depth: Any = None,
    widths: Any = None,
    keep: Any = None,
    drop: Any = None,
    activation: Any = None,
    lipschitz: Any = None,
    radii: Any = 1,
    input_radius: Any = 1,
    inverted: bool = False,
) -> sp.Expr:
    """The bound of Gao and Zhou's Theorems 2 to 4, which is **false** from width 2: see ``corrected``.

    ``depth`` counts the hidden layers, and may be a symbol; ``widths`` may be given in its place.

    >>> printed(dropout="units", depth=2, n=100, keep=sp.Symbol("rho"))
    rho**(3/2)/10
    """
    if (depth is None) == (widths is None):
        raise InputError("Give exactly one of depth (the number of hidden layers) and widths.")
    slope = _lipschitz(None if activation is None else shape_of(activation), lipschitz)
    layers: Any = None if depth is None else count(depth, "depth", minimum=0)
    symbolic = layers is not None and not layers.is_Integer
    if symbolic and any(map(is_list, (keep, drop, radii))):
        raise InputError("With a symbolic depth, keep, drop and radii must each be one value.")
    if layers is not None:
        widths = () if symbolic else (1,) * within_depth(int(layers))
    family = function_class(
        dropout=dropout, widths=widths, keep=keep, drop=drop, radii=radii, inverted=inverted
    )
    values = _values(family, n, slope, input_radius)
    if symbolic:  # so far the values are those of one layer
        values[SCALE] *= (slope * family.radii[0]) ** layers
        values[sp.sqrt(SURVIVAL)] = family.keeps[0] ** (
            family.dropout.masks_per_connection * (layers + 1) / 2
        )
    return PRINTED.xreplace(values)


def corrected(**architecture: Any) -> sp.Expr:
    """The least of ``candidates``, which takes the same arguments. With symbols it is a ``Min``.

    >>> corrected(dropout="units", widths=(2,), n=100, keep="1/2", activation="identity")
    sqrt(2)/20
    """
    if "widths" not in architecture or "depth" in architecture:
        raise InputError("Give widths and not depth, as the corrected bounds depend on each layer's width.")
    return least(list(candidates(**architecture).values()))


def candidates(
    *,
    dropout: str,
    widths: Any,
    n: Any,
    keep: Any = None,
    drop: Any = None,
    activation: Any = None,
    lipschitz: Any = None,
    radii: Any = 1,
    input_radius: Any = 1,
    inverted: bool = False,
    tilt: Any = None,
) -> dict[str, sp.Expr]:
    """Each corrected bound: "union", "logarithmic", "width-free", and "tilted" if given λ = ``tilt``.

    With no ``activation`` they hold for every σ with σ(0) = 0 and the Lipschitz constant ``lipschitz``, 1 by
    default. Naming the activation sets that constant, and tightens the bounds for ReLU chains and odd σ.
    ``keep`` and ``radii`` are one value, or one for each layer of weights from the input up.
    """
    family = function_class(
        dropout=dropout, widths=widths, keep=keep, drop=drop, radii=radii, inverted=inverted
    )
    shape = None if activation is None else shape_of(activation)
    values = _values(family, n, _lipschitz(shape, lipschitz), input_radius)
    values |= _as_product(PATHS, _path_factors(family, shape))
    formulas = {
        "union": UNION,
        "logarithmic": LOGARITHMIC,
        "width-free": SCALE if family.dropout is Dropout.WEIGHTS else WIDTH_FREE,
    }
    if tilt is not None:
        values[TILT] = size(tilt, "tilt")
        if values[TILT] == 0:
            raise InputError("tilt must be greater than 0, not 0.")
        formulas["tilted"] = TILTED
    return {name: formula.xreplace(values) for name, formula in formulas.items()}


def least(bounds: list[sp.Expr]) -> sp.Expr:
    distinct = list(dict.fromkeys(bounds))
    if all(bound.is_number for bound in distinct):
        try:
            return min(distinct, key=exactly)
        except PrecisionError:  # two forms of one number
            pass
    return sp.Min(*distinct, evaluate=False)


def _path_factors(family: FunctionClass, shape: Shape | None) -> tuple[sp.Expr, ...]:
    if shape is not None and shape.odd:
        return family.widths
    if shape is not None and shape.slopes == (0, 1) and set(family.widths) == {1}:
        return (sp.Integer(2),)  # a chain of ReLUs is a multiple of one
    return family.widths + (sp.Integer(2),) * family.depth


def _values(family: FunctionClass, n: Any, lipschitz: sp.Expr, input_radius: Any) -> dict[sp.Expr, sp.Expr]:
    return {
        SCALE: lipschitz**family.depth * size(input_radius, "input_radius") * _product(family.radii),
        **_as_product(SURVIVAL, family.keeps * family.dropout.masks_per_connection),
        EXAMPLES: count(n, "n"),
        KEEP: family.keeps[0],
    }


def _as_product(symbol: sp.Symbol, factors: tuple[sp.Expr, ...]) -> dict[sp.Expr, sp.Expr]:
    """The root is taken of each factor: SymPy leaves √(ρ²) as it is, and can overflow on a long integer."""
    return {symbol: _product(factors), sp.sqrt(symbol): _product(factors, sp.S.Half)}


def _product(factors: tuple[sp.Expr, ...], power: Any = 1) -> sp.Expr:
    return sp.Mul(*(factor ** (power * times) for factor, times in Counter(factors).items()))


def _lipschitz(shape: Shape | None, given: Any) -> sp.Expr:
    known = None if shape is None else shape.lipschitz
    if given is None:
        if shape is not None and known is None:
            raise InputError(f"lipschitz must be given, as it is not known for {shape.activation.name}.")
        return sp.S.One if known is None else known
    constant = size(given, "lipschitz")
    if known is not None and (constant - known).is_negative:
        raise InputError(f"lipschitz must be at least {known} for this activation, not {given}.")
    return constant
