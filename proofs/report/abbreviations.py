"""Names for the parts of a formula that are too wide to stay in place."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from proofs.masks.notation.printer import Printer, distinct_nodes
from proofs.masks.unevaluated import rebuilt
from proofs.masks.variables import RandomEntry
from proofs.networks.ball import Ball
from proofs.report.widths import width

WORTH_A_NAME = 6.0
"""A part narrower than this many em is never named."""

LARGE_SIZE = 200
REPEATED_SIZE = 10
"""Sizes count the nodes of an expression."""

_BINDERS = (ExprWithLimits, sp.Derivative, sp.Lambda, sp.Subs)


class Abbreviations:
    """``definitions`` maps each name to its part. A name takes its part's bound variables as arguments."""

    def __init__(self, formula: sp.Basic) -> None:
        self.printer = Printer(formula)
        self.definitions: dict[sp.Expr, sp.Basic] = {}
        self._names: dict[sp.Basic, sp.Expr] = {}
        self._widths: dict[sp.Basic, float] = {}
        nodes = distinct_nodes(formula)
        self._uses = Counter(child for node in nodes for child in node.args)
        self._bound = {
            variable for node in nodes if isinstance(node, _BINDERS) for variable in node.variables
        }
        labels = {node.name for node in nodes if isinstance(node, sp.Symbol | AppliedUndef | Str)}
        taken = {label.partition("_")[0].rstrip("0123456789") for label in labels}
        stem = next(
            stem for repeat in count(1) for letter in "TUVAF" if (stem := letter * repeat) not in taken
        )
        self._fresh = (f"{stem}_{number}" for number in count(1))

    def width(self, part: sp.Basic) -> float:
        if part not in self._widths:
            self._widths[part] = width(self.printer.doprint(part))
        return self._widths[part]

    def without_repeats(self, formula: sp.Basic) -> sp.Basic:
        """A large formula with a name for each sizeable part that it uses more than once."""

        @cache
        def size(node: sp.Basic) -> int:
            return (
                1
                if node.is_Atom or isinstance(node, sp.Indexed | RandomEntry | Ball)
                else 1 + sum(map(size, node.args))
            )

        @cache
        def shortened(node: sp.Basic) -> sp.Basic:
            short = (
                _with_arguments(node, [shortened(child) for child in node.args]) if size(node) > 1 else node
            )
            is_repeated = self._uses[node] > 1 and isinstance(node, sp.Expr) and not node.is_Matrix
            return self.name(short) if is_repeated and size(short) >= REPEATED_SIZE else short

        return shortened(formula) if size(formula) > LARGE_SIZE else formula

    def name(self, part: sp.Basic) -> sp.Expr:
        if part not in self._names:
            variables = sorted(filter(part.has_free, self._bound), key=sp.default_sort_key)
            label, commutes = next(self._fresh), not part.is_Matrix
            name = sp.Function(label)(*variables) if variables else sp.Symbol(label, commutative=commutes)
            self._names[part], self.definitions[name] = name, part
        return self._names[part]

    def narrowed(self, term: sp.Basic, room: float) -> sp.Basic:
        """``term`` with its widest inner parts named, until it fits in ``room`` or has none left."""
        while self.width(term) > room:
            if term.is_Rational:
                return term if term.q == 1 else self._named_fraction(term)
            widths = {part: self.width(part) for part in self._parts(term, room)}
            if not widths:
                break
            widest = max(widths, key=widths.__getitem__)
            term = _replaced(term, widest, self.name(widest))
        return term

    def _named_fraction(self, number: sp.Rational) -> sp.Expr:
        top, bottom = (sp.Integer(abs(whole)) for whole in (number.p, number.q))
        top, bottom = (self.name(part) if self.width(part) > WORTH_A_NAME else part for part in (top, bottom))
        return sp.sign(number) * top / bottom

    def _parts(self, node: sp.Basic, room: float) -> Iterator[sp.Basic]:
        """The sums inside ``node``; failing those, whatever is wide and can stand on lines of its own."""
        for child in node.args:
            size = self.width(child)
            if size < WORTH_A_NAME or child.is_Symbol or child in self.definitions:
                continue
            if child.is_Add or child.is_Number or isinstance(child, sp.MatrixBase | Ball):
                yield child
                continue
            inner = list(self._parts(child, room))
            if inner or not isinstance(child, sp.Expr):
                yield from inner
            elif not node.is_Mul or size > room / 2:
                yield child


def _replaced(node: sp.Basic, part: sp.Basic, name: sp.Expr) -> sp.Basic:
    if node == part:
        return name
    return _with_arguments(node, [_replaced(child, part, name) for child in node.args])


def _with_arguments(node: sp.Basic, arguments: list[sp.Basic]) -> sp.Basic:
    return node if tuple(arguments) == node.args else rebuilt(node.func, arguments)
