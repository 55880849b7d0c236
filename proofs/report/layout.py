"""Breaking a formula into lines that fit the page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy.core.function import Application

from proofs.errors import LimitError
from proofs.masks.notation.plain import approximation
from proofs.masks.notation.printer import AND
from proofs.networks.ball import Ball
from proofs.report.abbreviations import WORTH_A_NAME, Abbreviations
from proofs.report.polynomials import regrouped
from proofs.report.widths import height, width

TEXT_WIDTH = 32.0
"""In em: it fits the text block of a plain ``article`` at 10, 11 and 12 points."""

PAGE_HEIGHT = 50.0
LINES_A_DISPLAY = 60
MAX_LINES = 20_000
MAX_ROWS = 16

_INDENT = 1.0
_WHERE = r"\text{where } "
_LEAD = 1.5  # the sign or the relation that starts a line
_RELATIONS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}


@dataclass(frozen=True)
class Layout:
    """A formula's lines, then those of each subexpression that had to be named. All are math-mode LaTeX."""

    lines: list[str]
    definitions: list[list[str]]

    def rows(self) -> list[str]:
        blocks = [self.lines, *self.definitions]
        return [
            ("&" if number == 0 else r"&\quad ") + _WHERE * (block == 1 and number == 0) + line
            for block, lines in enumerate(blocks)
            for number, line in enumerate(lines)
        ]

    def math(self) -> str:
        """For use inside math mode, where no page break is possible."""
        rows = self.rows()
        return self.lines[0] if len(rows) == 1 else _environment("aligned", rows)

    def fits_a_page(self) -> bool:
        return sum(map(height, self.rows())) <= PAGE_HEIGHT


def displays(layouts: Sequence[Layout]) -> str:
    """Formulas for use in running text. TeX holds a whole display in memory, so a long one is cut up."""
    rows = [row for layout in layouts for row in layout.rows()]
    if len(rows) <= 1:
        return "".join(rf"\[ {row.removeprefix('&')} \]" for row in rows)
    if len(rows) <= 3:
        return _environment("align*", rows)
    starts = range(0, len(rows), LINES_A_DISPLAY)
    body = "\n".join(_environment("align*", rows[start : start + LINES_A_DISPLAY]) for start in starts)
    return f"\\begingroup\\allowdisplaybreaks\n{body}\n\\endgroup"


def side_by_side(layouts: Iterable[Layout], text_width: float) -> list[Layout]:
    """Formulas of one line each, with as many on a line as fit."""
    merged: list[Layout] = []
    for layout in layouts:
        if merged and len(merged[-1].rows()) == len(layout.rows()) == 1:
            line = rf"{merged[-1].math()}, \qquad {layout.math()}"
            if width(line) <= text_width - _INDENT:
                merged[-1] = Layout([line], [])
                continue
        merged.append(layout)
    return merged


def _environment(name: str, rows: Sequence[str]) -> str:
    body = " \\\\\n".join(rows)
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"


def lay_out(
    formula: sp.Basic,
    text_width: float = TEXT_WIDTH,
    *,
    where: Sequence[sp.Eq] = (),
    with_decimal: bool = False,
) -> Layout:
    """Lines no wider than ``text_width`` em. A tuple is a list with no brackets.

    ``where`` defines names that the formula already uses.
    """
    try:
        breaker = _Breaker(sp.Tuple(formula, *where), text_width)
        breaker.names.definitions |= {equation.lhs: equation.rhs for equation in where}
        short = breaker.names.without_repeats(formula)
        pieces = (
            breaker.listed(short.args, r",\quad") if isinstance(short, sp.Tuple) else breaker.pieces(short)
        )
        if with_decimal and (decimal := approximation(formula)) is not None:
            pieces.append(rf"\approx {breaker.print(decimal)}")
        return Layout(breaker.packed(pieces), list(breaker.definitions()))
    except RecursionError:
        raise LimitError("The formula is nested too deeply to be written as LaTeX.") from None


class _Breaker:
    def __init__(self, formula: sp.Basic, text_width: float) -> None:
        self.names = Abbreviations(formula)
        self.print = self.names.printer.doprint
        self.line_width = text_width - _INDENT
        self.room = self.line_width - _LEAD
        self.line_count = 0

    def definitions(self) -> Iterator[list[str]]:
        done = 0
        while pending := list(self.names.definitions.items())[done:]:
            for name, part in pending:
                pieces = [self.print(name), *_led_by("=", self.pieces(part))]
                yield self.packed(pieces, used=width(_WHERE) * (done == 0))
                done += 1

    def packed(self, pieces: list[str], used: float = 0.0) -> list[str]:
        lines: list[list[str]] = [[]]
        for piece in pieces:
            size = width(piece)
            if lines[-1] and (used + size > self.line_width or piece.startswith(AND)):
                lines.append([])
                used = 0.0
            lines[-1].append(piece)
            used += size
        self.line_count += len(lines)
        if self.line_count > MAX_LINES:
            raise LimitError(f"The formula needs more than the limit of {MAX_LINES:,} lines of LaTeX.")
        return [" ".join(line).removeprefix(r"\quad").removesuffix(r"\quad") for line in lines]

    def pieces(self, node: sp.Basic) -> list[str]:
        """Parts that each fit on a line and that, side by side, read as ``node``."""
        if node.is_Add:
            node = regrouped(node, self.names.name)
        if len(node.args) < self.room and not (isinstance(node, sp.MatrixBase) and node.rows > MAX_ROWS):
            tex = self.print(node)
            if width(tex) <= self.room:
                return [tex]
        if node.is_Relational:
            sign = _RELATIONS.get(node.rel_op, node.rel_op)
            return [*self.pieces(node.lhs), *_led_by(sign, self.pieces(node.rhs))]
        if isinstance(node, sp.And | sp.Or):
            sign = AND if isinstance(node, sp.And) else r"\vee"
            parts = [
                self._bracketed(part) if part.is_Boolean and not part.is_Relational else self.pieces(part)
                for part in node.args
            ]
            return [*parts[0], *(piece for part in parts[1:] for piece in [sign, *part])]
        if node.is_Add:
            return self._terms(node)
        if node.is_Integer or node.is_Float:
            return _digit_groups(self.print(node))
        if isinstance(node, Ball):
            middle, radius = self.print(node).removeprefix(r"\left[").removesuffix(r"\right]").split(r"\pm")
            start = _digit_groups(middle.strip()) if middle.strip() else ["0"]
            return _enclosed("[", [*start, rf"\pm{radius}"], "]")
        if isinstance(node, sp.MatrixBase) and (node.rows > MAX_ROWS or node.cols * WORTH_A_NAME > self.room):
            return _enclosed("[", self.listed([sp.Tuple(*row) for row in node.tolist()]), "]")
        if isinstance(node, sp.Tuple):
            return _enclosed("(", self.listed(node.args), ")")
        return self._unbroken(self.names.narrowed(node, self.room))

    def listed(self, items: Sequence[sp.Basic], separator: str = ",") -> list[str]:
        pieces: list[str] = []
        for item in items:
            if pieces:
                pieces[-1] += separator
            pieces += self.pieces(item)
        return pieces

    def _bracketed(self, node: sp.Basic) -> list[str]:
        return _enclosed("(", self.pieces(node), ")")

    def _terms(self, total: sp.Add) -> list[str]:
        pieces: list[str] = []
        # Ordering by degree costs SymPy time in proportion to terms × variables.
        ordered = self.names.printer._as_ordered_terms(total) if len(total.args) <= 500 else total.args
        for term in ordered:
            parts = self._bracketed(term) if term.is_Add else self.pieces(term)
            pieces += parts if not pieces or parts[0].startswith("-") else _led_by("+", parts)
        return pieces

    def _unbroken(self, node: sp.Basic) -> list[str]:
        """A product, or a function of many arguments, may be too wide with no wide part left to name."""
        tex = self.print(node)
        if width(tex) <= self.room:
            return [tex]
        if node.is_Mul:
            factors = [self._factor(factor) for factor in node.args]
            return [*factors[0], *(piece for factor in factors[1:] for piece in _led_by(r"\cdot", factor))]
        if isinstance(node, Application) and len(node.args) > 2:
            head = tex.partition(r"\left(")[0].removesuffix("{")
            return _led_by(head, _enclosed("(", self.listed(node.args), ")"))
        return [tex]

    def _factor(self, factor: sp.Expr) -> list[str]:
        is_open = (
            factor.is_Add
            or factor.could_extract_minus_sign()
            or isinstance(factor, sp.Sum | sp.Product | sp.Integral)
        )
        return self._bracketed(factor) if is_open else self.pieces(factor)


def _digit_groups(number: str) -> list[str]:
    """Digits in fives, counted from the decimal point."""
    sign, whole, fraction, power = re.split(r"(\d+)\.?(\d*)", number, maxsplit=1)
    groups = [whole[max(end - 5, 0) : end] for end in range(len(whole), 0, -5)][::-1]
    after = re.findall(r"\d{1,5}", fraction)
    groups[-1] += f".{after[0]}" if after else ""
    return [sign + groups[0], *(rf"\,{group}" for group in groups[1:] + after[1:]), *filter(None, [power])]


def _led_by(sign: str, pieces: list[str]) -> list[str]:
    return [f"{sign} {pieces[0]}", *pieces[1:]]


def _enclosed(opening: str, pieces: list[str], closing: str) -> list[str]:
    pieces = _led_by(rf"\bigl{opening}", pieces)
    return [*pieces[:-1], rf"{pieces[-1]} \bigr{closing}"]
