"""What every dropout network here is made of: where its masks sit, and its activation."""

import reprlib
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import sympy as sp

from proofs.errors import InputError, UndefinedError
from proofs.evaluate.functions import relu
from proofs.exact import expression


class Dropout(StrEnum):
    """Gao and Zhou's types I, II and III.

    Each layer, the first included, masks what comes in. The mask of a unit is shared by all that read the
    unit; each weight has a mask of its own.
    """

    UNITS = "units"
    WEIGHTS = "weights"
    BOTH = "both"

    @property
    def masks_units(self) -> bool:
        return self is not Dropout.WEIGHTS

    @property
    def masks_weights(self) -> bool:
        return self is not Dropout.UNITS

    @property
    def masks_per_connection(self) -> int:
        return self.masks_units + self.masks_weights


def dropout_type(dropout: Any) -> Dropout:
    if not isinstance(dropout, str) or dropout not in list(Dropout):
        raise InputError(f'dropout must be "units", "weights" or "both", not {reprlib.repr(dropout)}.')
    return Dropout(dropout)


T = sp.Symbol("t", real=True)
"""The variable of every activation's formula."""


def substituted(formula: sp.Expr, value: sp.Expr) -> sp.Expr:
    """``formula`` at ``T = value``."""
    if not formula.has(sp.Piecewise):
        return formula.xreplace({T: value})
    try:
        return formula.subs(T, value)  # slower, but it stops at the first condition that holds
    except TypeError:  # SymPy refuses to compare what is not real
        raise UndefinedError(f"A condition of the activation {formula} is undefined at {value}.") from None


@dataclass(frozen=True)
class Activation:
    """σ, as one formula in ``T``. Calling it gives a SymPy expression."""

    name: str
    formula: sp.Expr

    def __call__(self, value: Any) -> sp.Expr:
        return substituted(self.formula, expression(value, "The argument of an activation"))

    @cached_property
    def slopes(self) -> tuple[sp.Rational, sp.Rational] | None:
        """The slopes below and above 0, if σ(ct) = cσ(t) for all c ≥ 0.

        >>> activation_function("leaky_relu:0.2").slopes, activation_function("tanh").slopes
        ((1/5, 1), None)
        """
        size = sp.Dummy(positive=True)
        try:
            if self(0) != 0:
                return None
            below, above = (
                sp.expand(substituted(self.formula.rewrite(sp.Max), side * size) / (side * size))
                for side in (-1, 1)
            )
        except UndefinedError:
            return None
        return (below, above) if below.is_Rational and above.is_Rational else None

    @cached_property
    def coefficients(self) -> tuple[sp.Rational, ...] | None:
        """Those of 1, t, t², …, if σ is a polynomial with rational coefficients."""
        if self.formula.is_polynomial(T) is not True:
            return None
        coefficients = tuple(reversed(sp.Poly(self.formula, T).all_coeffs()))
        return coefficients if all(value.is_Rational for value in coefficients) else None


def leaky_relu(slope: Any = "1/100") -> Activation:
    """t above 0, and ``slope`` times t below."""
    slope = expression(slope, "The slope of leaky_relu")
    if not slope.is_Rational:
        raise InputError(f"The slope of leaky_relu must be a rational number, not {slope}.")
    return Activation(f"leaky_relu:{slope}", slope * T + (1 - slope) * relu(T))


ACTIVATIONS = {
    "identity": Activation("identity", T),
    "relu": Activation("relu", relu(T)),
    "leaky_relu": leaky_relu(),
    "tanh": Activation("tanh", sp.tanh(T)),
    "sigmoid": Activation("sigmoid", (1 + sp.tanh(T / 2)) / 2),
    "centred_sigmoid": Activation("centred_sigmoid", sp.tanh(T / 2) / 2),  # 1/(1 + exp(−t)) − 1/2
}
_SPELLINGS = {"linear": "identity", "leakyrelu": "leaky_relu", "centered_sigmoid": "centred_sigmoid"}


def activation_function(activation: Any, name: str = "activation") -> Activation:
    """From a name, ``"leaky_relu:SLOPE"``, or a SymPy function, ``Lambda`` or expression in one symbol.

    >>> activation_function(sp.Symbol("z") ** 2)(3)
    9
    """
    if isinstance(activation, Activation):
        return activation
    if isinstance(activation, str):
        kind, colon, slope = activation.lower().partition(":")
        kind = kind.strip().replace("-", "_").replace(" ", "_")
        kind = _SPELLINGS.get(kind, kind)
        if kind == "leaky_relu" and colon:
            return leaky_relu(slope)
        if kind in ACTIVATIONS and not colon:
            return ACTIVATIONS[kind]
    elif isinstance(activation, sp.Lambda | sp.FunctionClass) and 1 in activation.nargs:
        return _from_formula(activation(T), name)
    elif isinstance(activation, sp.Expr) and len(activation.free_symbols) == 1:
        return _from_formula(activation.xreplace(dict.fromkeys(activation.free_symbols, T)), name)
    raise InputError(
        f"{name} must be one of {', '.join(ACTIVATIONS)}, leaky_relu:SLOPE, or a SymPy expression in one "
        f"symbol, not {reprlib.repr(activation)}."
    )


def _from_formula(formula: sp.Expr, name: str) -> Activation:
    formula = expression(formula, name)
    if formula.free_symbols - {T}:
        raise InputError(f"{name} must depend on its argument alone, unlike {formula}.")
    known = (activation for activation in ACTIVATIONS.values() if activation.formula == formula)
    return next(known, Activation(str(formula), formula))
