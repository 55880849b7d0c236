"""The side condition of every inequality rule: that something is never negative."""

import sympy as sp

from proofs.claims.encoding import Encoding, relation
from proofs.claims.problem import Problem
from proofs.errors import UnsupportedError
from proofs.masks.moments import E, Var
from proofs.masks.normal.indices import Facts, Range
from proofs.masks.normal.polynomial import Poly
from proofs.masks.normal.reader import Place, Reader
from proofs.masks.syntax import BINDERS


class Signs:
    """Proves signs under the problem's assumptions. A random entry may take any value of its law."""

    def __init__(self, problem: Problem, reader: Reader) -> None:
        self._problem, self._reader = problem, reader
        self._known: dict[tuple[object, ...], bool] = {}

    def inside(self, binder: sp.Basic, place: Place) -> Place | None:
        """The place of the summand or factor, if no range can be reversed."""
        for symbol, low, high in reversed(binder.limits):
            try:
                span = Range(self._reader.index(low, place), self._reader.index(high, place))
            except UnsupportedError:
                return None
            if not place.facts.holds(span.length):
                return None
            place = self._reader.enter(symbol, span, place)[0]
        return place

    def nonnegative(self, node: sp.Expr, place: Place) -> bool:
        if isinstance(node, Var) or (node.is_Pow and node.exp.is_Integer and node.exp.p % 2 == 0):
            return True
        if isinstance(node, BINDERS):
            inner = self.inside(node, place)
            return inner is not None and self.nonnegative(node.function, inner)
        if isinstance(node, E):
            return self.nonnegative(node.args[0], place)
        splits = (node.is_Mul or node.is_Add) and node.has(*BINDERS, E, Var)
        if splits and all(self.nonnegative(part, place) for part in node.args):
            return True
        try:
            return self.never_negative(self._reader.read(node, place), place.facts)
        except UnsupportedError:
            return False

    def never_negative(self, poly: Poly, facts: Facts) -> bool:
        if poly.nonnegative:
            return True
        key = poly, facts.nonnegative
        if key not in self._known:
            encoding = Encoding(self._problem, self._reader, facts)
            self._known[key] = encoding.solve(relation(encoding.term(poly), "<")).result == "unsat"
        return self._known[key]
