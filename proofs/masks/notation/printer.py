"""SymPy's LaTeX printer, changed where two different expressions would look alike or would not compile."""

import re
from collections import defaultdict
from typing import Any

import gmpy2
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanFunction
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

from proofs.masks.notation.names import latex_name
from proofs.masks.notation.prose import text_in_math

AND = r"\quad\text{and}\quad"


def digits(number: Any) -> str:
    """An integer in decimal, however long: ``str`` refuses past 4,300 digits."""
    return str(gmpy2.mpz(int(number)))


def distinct_nodes(expression: Any) -> list[sp.Basic]:
    """Each subexpression once. SymPy's own walks visit a shared one again at every use."""
    found = [expression] if isinstance(expression, sp.Basic) else []
    seen = set(found)
    for node in found:
        for child in node.args:
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found


class Printer(LatexPrinter):
    """Prints parts of ``context``, and tells apart its symbols that would be written the same."""

    def __init__(self, context: Any) -> None:
        super().__init__({"mat_str": "array"})
        alike = defaultdict(set)
        for node in distinct_nodes(context):
            if isinstance(node, sp.Symbol):
                alike[latex_name(node.name)].add(_identity(node))
        self._rank = {key: rank for keys in alike.values() for rank, key in enumerate(sorted(keys))}

    def emptyPrinter(self, value: Any) -> str:
        return text_in_math(str(value))

    def _print_str(self, text: str) -> str:
        return text_in_math(text)

    def _print_Str(self, text: Any) -> str:
        return text_in_math(text.name)

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        tex = latex_name(symbol.name)
        rank = self._rank.get(_identity(symbol))
        return rf"{{{tex}}}^{{\langle {rank}\rangle}}" if rank else tex

    def _print_Indexed(self, entry: sp.Indexed) -> str:
        base, indices = self._print(entry.base), ",".join(map(self._print, entry.indices))
        # Without the brackets, entry 2 of w₁ would read as entry 12 of w.
        return rf"\left({base}\right)_{{{indices}}}" if "_" in base else f"{{{base}}}_{{{indices}}}"

    def _print_Limit(self, limit: sp.Limit) -> str:
        body, variable, point, side = limit.args
        target = self.parenthesize(point, PRECEDENCE["Pow"])
        target = self._print(point) if str(side) == "+-" or point.is_infinite else f"{{{target}}}^{{{side}}}"
        return rf"\lim_{{{self._print(variable)} \to {target}}} \left[{self._print(body)}\right]"

    def _print_Rational(self, number: sp.Rational) -> str:
        if number.q == 1:
            return digits(number.p)
        return rf"{'- ' * (number.p < 0)}\frac{{{digits(abs(number.p))}}}{{{digits(number.q)}}}"

    def _as_ordered_terms(self, total: sp.Expr, order: str | None = None) -> list[sp.Expr]:
        terms = list(super()._as_ordered_terms(total, order))
        signs = [term.could_extract_minus_sign() for term in terms]
        return terms[::-1] if signs == [True, False] else terms  # b − a, not −a + b

    def _print_And(self, conjunction: sp.And) -> str:
        parts = [self._print(part) for part in conjunction.args]
        return f" {AND} ".join(
            rf"\left({tex}\right)" if isinstance(part, BooleanFunction) else tex
            for part, tex in zip(conjunction.args, parts, strict=True)
        )

    def _print_Mul(self, product: sp.Expr) -> str:
        # Upright words that stand side by side would read as one word.
        return re.sub(r"(\\mathrm\{\w+\}) (?=[\\A-Za-z{])", r"\1 \\, ", super()._print_Mul(product))

    def _print_Pow(self, power: sp.Pow) -> str:
        if power.base.is_Rational and power.exp.is_Rational and power.exp < 0:
            # SymPy's route through a fraction misprints some unevaluated powers of numbers.
            return self._helper_print_standard_power(power, "%s^{%s}")
        return str(super()._print_Pow(power))

    def _helper_print_standard_power(self, power: sp.Pow, template: str) -> str:
        base = self._print(power.base)
        is_simple = isinstance(power.base, sp.Symbol | sp.NumberSymbol) or hasattr(power.base, "indices")
        if not (base.isdigit() or (is_simple and "^" not in base)):
            base = rf"\left({base}\right)"
        return template % (base, self._print(power.exp))

    def _print_AppliedUndef(self, call: AppliedUndef, exp: str | None = None) -> str:
        tex = rf"{latex_name(call.name)}{{\left({', '.join(map(self._print, call.args))}\right)}}"
        return tex if exp is None else rf"\left({tex}\right)^{{{exp}}}"

    def _print_Derivative(self, derivative: sp.Derivative) -> str:
        order = sum(count for _, count in derivative.variable_count)
        top = r"\partial" if order == 1 else rf"\partial^{{{self._print(order)}}}"
        bottom = r" \, ".join(
            rf"\partial {self._print(variable if count == 1 else sp.Pow(variable, count, evaluate=False))}"
            for variable, count in reversed(derivative.variable_count)
        )
        operand = self._print(derivative.expr)
        inner = (
            derivative.expr.base
            if operand.startswith(r"\sqrt") and derivative.expr.is_Pow
            else derivative.expr
        )
        if isinstance(inner, sp.Symbol | sp.Indexed | AppliedUndef):
            return rf"\frac{{{top} {operand}}}{{{bottom}}}"
        return rf"\frac{{{top}}}{{{bottom}}} \left[{operand}\right]"

    def _print_Sum(self, total: sp.Sum) -> str:
        return self._over_ranges(r"\sum", total)

    def _print_Product(self, product: sp.Product) -> str:
        return self._over_ranges(r"\prod", product)

    def _over_ranges(self, operator: str, node: sp.Sum | sp.Product) -> str:
        # SymPy lists the innermost range first. Where the order is free, keep the one that was written.
        indices = set(node.variables)
        is_free = len(indices) == len(node.limits) and not any(
            bound.has(*indices) for _, *bounds in node.limits for bound in bounds
        )
        signs = [
            f"{operator}_{{{self._print(index)}={self._print(low)}}}^{{{self._print(high)}}}"
            for index, low, high in (node.limits if is_free and node.is_commutative else node.limits[::-1])
        ]
        body = self._print(node.function)
        bracketed = node.function.is_Add or body.startswith("-")
        return " ".join([*signs, rf"\left({body}\right)" if bracketed else body])

    def _needs_mul_brackets(self, factor: sp.Expr, first: bool = False, last: bool = False) -> bool:
        # SymPy brackets whatever has a sum inside, even where a root or a power already closes it.
        is_closed = (
            factor.is_Pow or hasattr(factor, "latex_name") or isinstance(factor, sp.Abs | AppliedUndef)
        )
        return not is_closed and bool(super()._needs_mul_brackets(factor, first, last))


def _identity(symbol: Any) -> tuple[int, str]:
    return getattr(symbol, "dummy_index", -1), symbol.name


def latex_math(expression: Any) -> str:
    r"""Math-mode LaTeX on one line.

    >>> m, nu, alpha = sp.Function("m"), sp.Function("nu"), sp.Symbol("alpha")
    >>> print(latex_math(sp.Derivative(m(alpha), alpha)))
    \frac{\partial m{\left(\alpha\right)}}{\partial \alpha}
    """
    return str(Printer(expression).doprint(expression))
