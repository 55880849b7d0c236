"""A heading and the steps of an argument, for a terminal and for Jupyter."""

import textwrap
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, Protocol

import sympy as sp

from proofs.masks.notation.characters import greek_spelled
from proofs.masks.notation.plain import approximation, in_place_of, plain_math
from proofs.masks.notation.printer import latex_math
from proofs.masks.notation.prose import text_in_math

COLUMNS = 80

_TIE = "\N{NO-BREAK SPACE}"


class Line(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def formula(self) -> Any: ...


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(text, COLUMNS, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def _wrapped_formula(formula: str) -> str:
    """Lines that break before a sign and outside brackets, wherever the part between two such breaks fits."""
    depths = accumulate((letter in "([") - (letter in ")]") for letter in formula)
    tied = "".join(
        _TIE if letter == " " and (depth or formula[position - 1] in "+-=≠≤≥<>≈") else letter
        for position, (letter, depth) in enumerate(zip(formula, depths, strict=True))
    )
    parts = [part if len(part) <= COLUMNS - 8 else part.replace(_TIE, " ") for part in tied.split(" ")]
    return wrapped(" ".join(parts), " " * 6, " " * 8).replace(_TIE, " ")


def plain_line(line: Line) -> str:
    """The text and its formula, which starts a line of its own unless both fit on one."""
    if line.formula is None:
        return wrapped(line.text, "  ", "    ")
    if (decimal := in_place_of(line.formula)) is not None:
        formula = f"≈ {plain_math(decimal)}"
    elif (decimal := approximation(line.formula)) is not None:
        formula = f"{plain_math(line.formula)} ≈ {plain_math(decimal)}"
    else:
        formula = plain_math(line.formula)
    together = f"  {line.text} {formula}"
    if line.text and len(together) <= COLUMNS:
        return together
    return "\n".join(filter(None, [wrapped(line.text, "  ", "    "), _wrapped_formula(formula)]))


def plain_outline(heading: str, scope: str, lines: Iterable[Line]) -> str:
    return "\n".join([wrapped(f"{heading}: {scope}", rest="    "), *map(plain_line, lines)])


def display_math(formula: Any) -> str:
    r"""A step's formula as LaTeX: a tuple is a list with no brackets, and a number comes with its decimal."""
    if isinstance(formula, sp.Tuple):
        return r",\quad ".join(map(latex_math, formula))
    if (decimal := in_place_of(formula)) is not None:
        return rf"\approx {latex_math(decimal)}"
    decimal = approximation(formula)
    return latex_math(formula) + ("" if decimal is None else rf" \approx {latex_math(decimal)}")


def jupyter_outline(heading: str, scope: str, lines: Iterable[Line]) -> str:
    def rows(text: str) -> list[str]:
        return [text_in_math(row, any_font=True) for row in textwrap.wrap(text, 100, break_on_hyphens=False)]

    table = rows(greek_spelled(scope)) or [""]
    table[0] = rf"\textbf{{{heading}: }}{table[0]}"
    for line in lines:
        table += rows(line.text)
        if line.formula is not None:
            table.append(rf"\quad\displaystyle {display_math(line.formula)}")
    return r"$\begin{array}{l}" + r"\\ ".join(table) + r"\end{array}$"
