"""``latex(anything)``."""

import re
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.claims.verdict import Verdict
from proofs.errors import InputError
from proofs.evaluate.estimate import Estimate
from proofs.exact import rational
from proofs.masks.notation import latex_text
from proofs.report import document, macros, records, solutions
from proofs.report.layout import TEXT_WIDTH, Layout, displays, lay_out
from proofs.report.outcomes import Outcome, verify
from proofs.report.passages import Passages
from proofs.report.values import as_formula

FORMS = ("math", "fragment", "document", "macros")
MIN_WIDTH = 18
MAX_WIDTH = 1_000


def latex(
    value: Any,
    *,
    form: str | None = None,
    width: float | None = None,
    title: str | None = None,
    label: str = "result",
) -> str:
    r"""LaTeX for an expression, a catalog entry, any result of this library, or a list of these.

    ``form`` is "math" (for use inside math mode), "fragment" (for ``\input`` in running text), "document"
    or "macros" (only the ``\dropoutvalue`` definitions). By default an expression that fits on a page is
    "math", and all else is a "fragment". Lines break at ``width`` em. ``label`` starts the macro keys of
    anything but an entry. The result needs only ``amsmath`` and ``amssymb``.

    >>> print(latex(sp.Symbol("rho") * sp.Symbol("w_1_2") ** 2))
    \rho w_{1,2}^{2}
    """
    if form is not None and form not in FORMS:
        raise InputError(f"form must be one of {', '.join(FORMS)}, not {form!r}.")
    if not re.fullmatch(r"[A-Za-z0-9./-]+", str(label)):
        raise InputError(f'label must be letters, digits, "-", "." and "/", not {label!r}.')
    text_width = checked_width(width, form)

    if form in (None, "math") and (formula := as_formula(value)) is not None:
        layout = _layout(formula, text_width)
        return layout.math() if form == "math" or layout.fits_a_page() else displays([layout])
    if form == "math":
        raise InputError(f'form="math" needs an expression, not a {type(value).__name__}; use "fragment".')

    body, values = _passage(value, Passages(text_width), label, whole=form == "document")
    if form == "macros":
        return f"{macros.definitions(values)}\n"
    text = document.fragment(f"{body}\n{macros.definitions(values)}" if values else body)
    return document.document(text, str(title or document.DEFAULT_TITLE)) if form == "document" else text


def checked_width(width: float | None, form: str | None) -> float:
    if width is None:
        return document.DOCUMENT_WIDTH if form == "document" else TEXT_WIDTH
    if not MIN_WIDTH <= rational(width, "width") <= MAX_WIDTH:
        raise InputError(f"width must lie between {MIN_WIDTH} and {MAX_WIDTH:,} (em), not {width}.")
    return float(rational(width, "width"))


def _layout(formula: sp.Basic, text_width: float) -> Layout:
    *where, last = solutions.in_named_parts(formula) or [None]
    return lay_out(formula if last is None else last.rhs, text_width, where=where)


def _passage(value: Any, passages: Passages, label: str, *, whole: bool) -> tuple[str, dict[str, str]]:
    """The text, and the values to offer as macros."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    if not items:
        raise InputError("There is nothing to write: the list is empty.")
    if all(isinstance(item, Entry | Outcome) for item in items):
        outcomes = [verify([item])[0] if isinstance(item, Entry) else item for item in items]
        return document.report(outcomes, passages, whole=whole or len(items) > 1), document.values(outcomes)
    if len(items) > 1 and all(solutions.is_optimum(item) for item in items):
        return solutions.of_sweep(items, passages), {
            key: text
            for number, best in enumerate(items, 1)
            for key, text in solutions.values(f"{label}/{number}", best, advised=False).items()
        }
    if isinstance(value, list | tuple):
        parts = [
            _passage(item, passages, f"{label}/{number}", whole=False) for number, item in enumerate(items, 1)
        ]
        values = {key: text for _, found in parts for key, text in found.items()}
        return "\n\n".join(text for text, _ in parts), values
    if isinstance(value, Verdict):
        return passages.verdict(value), macros.of_verdict(label, value)
    if isinstance(value, str):
        return latex_text(value), {}
    if (formula := as_formula(value)) is not None:
        is_number = getattr(formula, "is_number", False) or isinstance(value, Estimate)
        values = macros.of_number(label, formula) if is_number else {}
        return displays([_layout(formula, passages.text_width)]), values
    if hasattr(value, "displayed"):
        return passages.formulas(value.displayed()), {}
    if solutions.is_optimum(value):
        return solutions.of_limit(value, passages), solutions.values(label, value)
    if solutions.is_optimum(value, "DataOptimum"):
        return solutions.of_data(value, passages), solutions.values(label, value)
    if records.is_record(value):
        return records.of_record(value, passages, label)
    raise InputError(
        f"latex takes an expression, an entry or a result of this library, not {type(value).__name__}."
    )
