"""What an expression mentions, and the mistakes that would silently change its meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from proofs.errors import InputError, LimitError, UnsupportedError
from proofs.masks.moments import Moment
from proofs.masks.variables import Bernoulli, RandomEntry

MAX_NODES = 1_000_000
MAX_DEPTH = 100

BINDERS = (sp.Sum, sp.Product)


def is_scalar_variable(node: sp.Basic) -> bool:
    if isinstance(node, MatrixElement):
        return isinstance(node.parent, sp.MatrixSymbol) and all(index.is_Integer for index in node.args[1:])
    return isinstance(node, sp.Symbol | sp.Idx)


def is_random(node: sp.Basic) -> bool:
    """Whether a random entry stands outside every expectation."""
    return isinstance(node, RandomEntry) or (not isinstance(node, Moment) and any(map(is_random, node.args)))


@dataclass
class Survey:
    """The parts of some expressions, each once and in order of appearance.

    Of the ``free`` symbols, ``structural`` ones stand in an index or a limit and ``sizes`` in a limit.
    """

    nodes: dict[sp.Basic, None] = field(default_factory=dict)
    free: dict[sp.Basic, None] = field(default_factory=dict)
    structural: dict[sp.Basic, None] = field(default_factory=dict)
    sizes: dict[sp.Basic, None] = field(default_factory=dict)

    @property
    def integers(self) -> list[sp.Basic]:
        return [symbol for symbol in self.free if symbol in self.structural or symbol.is_integer]

    def of_type(self, *types: type) -> list[sp.Basic]:
        return [node for node in self.nodes if isinstance(node, types)]


def survey(expressions: Iterable[sp.Basic]) -> Survey:
    """Raises ``InputError`` where one name stands for two things, and ``LimitError`` past the size limits."""
    found = Survey()
    seen: set[tuple[sp.Basic, frozenset[sp.Basic], str]] = set()

    def visit(node: sp.Basic, bound: frozenset[sp.Basic], role: str) -> None:
        if (node, bound, role) in seen:
            return
        seen.add((node, bound, role))
        found.nodes[node] = None
        if is_scalar_variable(node):
            if node not in bound:
                found.free[node] = None
                if role:
                    found.structural[node] = None
                if role == "limit":
                    found.sizes[node] = None
        elif isinstance(node, BINDERS):
            for limit in reversed(node.limits):
                if len(limit) != 3:
                    raise InputError(f"The sum or product over {limit[0]} needs a lower and an upper limit.")
                found.nodes[limit[0]] = None
                visit(limit[1], bound, "limit")
                visit(limit[2], bound, "limit")
                bound |= {limit[0]}
            visit(node.function, bound, role)
        elif isinstance(node, sp.Indexed | RandomEntry):
            for index in node.indices:
                visit(index, bound, role or "index")
            if isinstance(node, Bernoulli):
                visit(_checked_rate(node, bound), bound, "")
        elif not isinstance(node, sp.IndexedBase):
            if isinstance(node, sp.Piecewise):
                _require_conditions_in_scope(node, bound)
            for argument in node.args:
                visit(argument, bound, role)

    for expression in expressions:
        _require_small(expression)
        visit(expression, frozenset(), "")
    _require_distinct_names(found)
    return found


def _require_small(expression: sp.Basic) -> None:
    measured: dict[int, tuple[int, int]] = {}

    def measure(node: sp.Basic, depth: int) -> tuple[int, int]:
        if depth <= MAX_DEPTH and id(node) not in measured:
            parts = [measure(argument, depth + 1) for argument in node.args]
            measured[id(node)] = 1 + sum(p[0] for p in parts), 1 + max((p[1] for p in parts), default=0)
        size, height = measured.get(id(node), (1, 1))
        if depth + height > MAX_DEPTH:
            raise LimitError(f"The expression is nested past the limit of {MAX_DEPTH} levels.")
        if size > MAX_NODES:
            raise LimitError(f"The expression is past the limit of {MAX_NODES:,} nodes.")
        return size, height

    measure(expression, 0)


def _checked_rate(entry: Bernoulli, bound: frozenset[sp.Basic]) -> sp.Expr:
    rate = entry.rate
    if rate.is_Rational and not 0 <= rate <= 1:
        raise InputError(f"The rate of {entry} must lie between 0 and 1, not {rate}.")
    if clash := bound & entry.args[2].free_symbols:
        raise InputError(
            f"The rate of {entry.name} mentions the summation index {min(clash, key=str)}; for a rate that "
            "differs by entry, give keep an IndexedBase or a Lambda of the indices."
        )
    return rate


def _require_conditions_in_scope(node: sp.Piecewise, bound: frozenset[sp.Basic]) -> None:
    inner = {
        index for piece in node.args for binder in piece.expr.atoms(*BINDERS) for index in binder.variables
    }
    if escaped := (inner - bound).intersection(s for piece in node.args for s in piece.cond.free_symbols):
        raise InputError(
            f"A condition on {min(escaped, key=str)} stands outside the sum or product over it, where SymPy moves "
            "a Piecewise when sums are nested; write it with sp.Heaviside or sp.KroneckerDelta instead."
        )


def _require_distinct_names(found: Survey) -> None:
    meanings: dict[tuple[str, str], object] = {}
    free_names = {str(symbol) for symbol in found.free}  # the marks of a summation index mean nothing
    for node in found.nodes:
        if isinstance(node, RandomEntry):
            key, meaning = ("random variables", node.name), (type(node), node.args[2:])
        elif isinstance(node, sp.Indexed):
            key, meaning = ("arrays", str(node.base.label)), (node.base.label, node.base.assumptions0)
        elif isinstance(node, AppliedUndef):
            key, meaning = ("functions", node.name), (type(node), None)
        elif is_scalar_variable(node) and not node.is_Dummy and str(node) in free_names:
            key, meaning = ("symbols", str(node)), (type(node), node)
        else:
            continue
        if meanings.setdefault(key, meaning) != meaning:
            difference = "laws or rates" if isinstance(node, RandomEntry) else "assumptions"
            raise InputError(
                f"Two {key[0]} are named {key[1]} but have different {difference}; define it once, or rename one."
            )


def require_real(found: Survey) -> None:
    """Unmarked symbols are taken as real. One that is marked as something wider cannot be."""
    for node in [*found.free, *(entry.base for entry in found.of_type(sp.Indexed))]:
        marks = node.assumptions0
        if not marks.get("real") and (marks.get("complex") or "real" in marks):
            raise UnsupportedError(f"{node} is not marked real, and only real numbers are supported.")
