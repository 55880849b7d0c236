"""How expressions and text are written, in LaTeX and in a terminal."""

import sympy as sp


def latex_math(expression: sp.Basic) -> str:
    return str(sp.latex(expression))


def latex_text(text: str) -> str:
    return str(sp.printing.latex.latex_escape(text))


def plain_math(expression: sp.Basic) -> str:
    return str(expression)
