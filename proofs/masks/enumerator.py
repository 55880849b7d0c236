"""The brute-force oracle. It knows no rule about moments, and shares no code with the normal form."""

import math
from typing import Any

import flint
import sympy as sp

from proofs.errors import InputError, UnsupportedError
from proofs.evaluate.arithmetics import SYMBOLIC
from proofs.evaluate.nodes import Arithmetic, Operation
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import PRECISIONS, REALS, sympy_rational
from proofs.masks.budget import spend, work_limit
from proofs.masks.grounding import Grounding, Node, Role
from proofs.masks.moments import E
from proofs.masks.outcomes import Evaluation
from proofs.masks.syntax import survey

MAX_STEPS = 60_000_000


def enumerate_masks(expression: Any) -> Any:
    """The exact value of ``expression``, found by visiting every outcome under each ``E``, ``Var`` and ``Cov``.

    Sizes and indices must be numbers; everything else may stay symbolic. If a random entry stands outside
    every expectation, the result is the expectation of the whole.

    >>> from proofs import Var, mask
    >>> r = mask("r", keep=sp.Symbol("rho"))
    >>> enumerate_masks(Var(r[1] + 2 * r[2]))
    -5*rho**2 + 5*rho
    """
    if isinstance(expression, sp.MatrixBase):
        return expression.applyfunc(enumerate_masks)
    if not isinstance(expression, sp.Expr):
        raise InputError(f"enumerate_masks takes a SymPy expression, not {type(expression).__name__}.")
    for name in survey([expression]).structural:
        raise InputError(f"enumerate_masks needs a number for {name}: call .subs({name}, 3) first.")
    with work_limit(MAX_STEPS, "Enumeration"):
        grounding = Grounding({})
        root = grounding.write(E(expression))
        symbols = {node: variable for variable, node in grounding.parameters.items()}
        return symbolic_value(root, symbols)


def symbolic_value(root: Node, values: dict[Node, sp.Expr]) -> sp.Expr:
    """The value as a SymPy expression: through flint's polynomials where they suffice, for speed."""
    in_sympy = Evaluation(SYMBOLIC, values)
    unknowns = _unknowns(root)
    generators = flint.fmpq_mpoly_ctx.get(("t", len(unknowns) + 1)).gens()
    try:
        with flint_precision(PRECISIONS[0]):
            result = Evaluation(_POLYNOMIALS, dict(zip(unknowns, generators, strict=False))).value(root)
    except UnsupportedError:
        return sp.expand(in_sympy.value(root), power_base=False, power_exp=False, log=False)
    meanings = [in_sympy.value(node) for node in unknowns]
    return sp.Add(
        *(
            sp.Mul(
                sympy_rational(coefficient),
                *(meaning ** int(power) for meaning, power in zip(meanings, powers, strict=False) if power),
            )
            for powers, coefficient in (result + 0 * generators[0]).terms()
        )
    )


def _unknowns(root: Node) -> list[Node]:
    """The parameters, and the parts without randomness that are not polynomials in them."""
    seen, pending, unknowns = {root}, [root], []
    while pending:
        node = pending.pop()
        is_number = isinstance(node.source, sp.Expr)
        if node.role is Role.PARAMETER or (is_number and not node.random and not node.is_ring_operation):
            unknowns.append(node)
        else:
            pending += [operand for operand in dict.fromkeys(node.operands) if operand not in seen]
            seen.update(node.operands)
    return unknowns


def _on_fractions(function: Operation) -> Operation:
    def call(*operands: Any) -> Any:
        result = None if any(isinstance(x, flint.fmpq_mpoly) for x in operands) else function(*operands)
        if not isinstance(result, flint.fmpq | bool):
            raise UnsupportedError("The value is not a polynomial.")
        return result

    return call


def _power(base: Any, exponent: int) -> Any:
    if not isinstance(base, flint.fmpq_mpoly) or exponent < 0:
        return _on_fractions(REALS.functions["power"])(base, exponent)
    spend(exponent if len(base) > 1 else 0)
    degree, variables = int(base.total_degree()) * exponent, sum(map(bool, base.degrees()))
    spend(
        min(math.comb(len(base) + exponent, len(base)), math.comb(max(degree, 0) + variables, variables)) // 8
    )
    return base**exponent


_POLYNOMIALS = Arithmetic(
    "polynomials",
    flint.fmpq,
    {**{name: _on_fractions(function) for name, function in REALS.functions.items()}, "power": _power},
)
