"""Verdicts, catalog entries and α solutions as text-mode LaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.claims.verdict import Step, Verdict
from proofs.masks.notation import latex_math, latex_text
from proofs.masks.notation.characters import greek_spelled
from proofs.masks.notation.plain import in_place_of
from proofs.report.layout import displays, lay_out, side_by_side
from proofs.report.outcomes import FALSE, Outcome, is_ours
from proofs.report.widths import small_text_width, width

INLINE_WIDTH = 16.0
FEW_FORMULAS = 4
FEW_ROWS = 8
MAX_CELL = 200
"""In characters. A row of a table cannot break across pages."""

_COLUMN_GAP = 0.9


def label(entry_id: str) -> str:
    return f"dp:{entry_id}"


def heading_text(text: str) -> str:
    """A section's title, with a plain form for hyperref's bookmarks if it holds mathematics."""
    tex = latex_text(text)
    if "$" not in tex and r"\allowbreak" not in tex:
        return tex
    plain = re.sub(r"[^A-Za-z0-9 ,.]", lambda other: rf"\unichar{{{ord(other[0])}}}", " ".join(text.split()))
    return rf"\texorpdfstring{{{tex}}}{{{plain}}}"


def paragraph(heading: str, body: str) -> str:
    return rf"\par\smallskip\noindent\textbf{{{heading}}} {body}".rstrip()


def table(columns: Sequence[str], rows: Sequence[Sequence[str] | str], shares: Sequence[float]) -> str:
    """A table of LaTeX cells as wide as the text. A row that is one string is a heading.

    Each row is a ``tabular`` of its own, so that it breaks across pages and columns with no package.
    """
    layout = "".join(
        rf"p{{\dimexpr{share / sum(shares):.3f}\linewidth-8pt\relax}}@{{\hspace{{7pt}}}}" for share in shares
    )

    def row(cells: Iterable[str]) -> str:
        if isinstance(cells, str):
            return rf"\addvspace{{4pt}}\noindent\textit{{{cells}}}\par\nobreak\vskip2pt"
        body = " & ".join(rf"\raggedright\hspace{{0pt}}{cell}" for cell in cells)
        return rf"\noindent\begin{{tabular}}[t]{{@{{}}{layout}}}{body}\tabularnewline\end{{tabular}}\par"

    head = row(rf"\textbf{{{column}}}" for column in columns)
    rule = r"\nobreak\vskip2pt\hrule\nobreak\vskip2pt"
    lines = [r"\par\medskip\begingroup\small\parskip=0pt\lineskip=1.5pt", rule, head, rule]
    # A small table stays on one page.
    is_small = len(rows) <= FEW_ROWS and all(len(cell) <= MAX_CELL for cells in rows for cell in cells)
    lines += [row(cells) + r"\nobreak" * is_small for cells in rows]
    return "\n".join([*lines, r"\nobreak\vskip2pt\hrule\endgroup\medskip"])


class Passages:
    """Writes for a text block that is ``text_width`` em wide."""

    def __init__(self, text_width: float) -> None:
        self.text_width = text_width

    def formulas(self, formulas: Iterable[sp.Basic]) -> str:
        layouts = [lay_out(formula, self.text_width) for formula in formulas]
        return displays(side_by_side(layouts, self.text_width) if len(layouts) > FEW_FORMULAS else layouts)

    def step(self, step: Step) -> str:
        text = latex_text(step.text)
        if step.formula is None:
            return text
        if (decimal := in_place_of(step.formula)) is not None:
            return rf"{text} $\approx {latex_math(decimal)}$."
        layout = lay_out(step.formula, self.text_width, with_decimal=True)
        tex, is_sentence = layout.math(), text.endswith(".")
        if text and r"\begin" not in tex and width(tex) <= INLINE_WIDTH / (1 + is_sentence):
            return f"{text.removesuffix('.')}{':' * is_sentence} ${tex}$."
        return f"{text}\n{displays([layout])}".lstrip()

    def steps(self, steps: Iterable[Step]) -> str:
        return "\\noindent\n" + "\n\\par\\noindent\n".join(map(self.step, steps))

    def verdict(self, verdict: Verdict, *, shown: Sequence[sp.Basic] = (), heading: str = "") -> str:
        """The claim, unless it is among the formulas already ``shown``, and the grounds."""
        parts = [
            paragraph(
                f"Verdict: {heading or verdict.status}.",
                latex_text(f"Scope: {_sentence(greek_spelled(verdict.scope))}"),
            )
        ]
        claim = [] if verdict.claim is None or verdict.claim in shown else [Step("Claim:", verdict.claim)]
        if grounds := [*claim, *verdict.outline()]:
            parts += [r"\par" + self.steps(grounds)]
        if verdict.evidence is not None and verdict.evidence.rows:
            parts.append(self.figures(verdict.evidence.columns, verdict.evidence.rows))
        return "\n".join(parts)

    def figures(self, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """A table of plain text, or a list of its rows if its words cannot stand side by side."""
        by_column = list(zip(columns, *rows, strict=True))
        least = [_column_width(" ".join(cells).split()) for cells in by_column]
        spare = self.text_width - sum(least)
        if spare < 0 or any(len(cell) > MAX_CELL for row in rows for cell in row):
            listed = (", ".join(map(" = ".join, zip(columns, row, strict=True))) for row in rows)
            return "\\par" + self.steps(Step(_sentence(text)) for text in listed) + "\\par"
        shares = list(least)
        # The columns that lack the least to hold their figures on one line are served first.
        for lack, position in sorted(
            (max(_column_width(cells[1:]) - least[position], 0), position)
            for position, cells in enumerate(by_column)
        ):
            shares[position] += min(lack, spare)
            spare -= min(lack, spare)
        return table([*map(latex_text, columns)], [[*map(latex_text, row)] for row in rows], shares)

    def entry(self, outcome: Outcome, included: Mapping[str, Entry]) -> str:
        """``included`` holds the entries of the same file, which can be referred to by number."""
        entry, shown = outcome.entry, outcome.entry.displayed()
        authors = "Derived in dropout-proofs" if is_ours(entry.source) else entry.source.authors
        origin = latex_text(", ".join(filter(None, [authors, entry.number])), is_name=True)
        parts = [
            rf"\subsection{{{heading_text(entry.title)}}}\label{{{label(entry.id)}}}",
            rf"{{\small {origin} (\texttt{{{latex_text(entry.id, is_name=True)}}}).\par}}\nobreak",
            paragraph("Open question." if entry.open else "Statement.", latex_text(entry.statement)),
            self.formulas(shown),
        ]
        if entry.assume:
            parts.append(self.step(Step("Assuming", sp.Tuple(*entry.assume))))
        parts.append(self.verdict(outcome.verdict, shown=shown, heading=outcome.label))
        if entry.proof:
            parts.append(paragraph("Written proof, not checked by machine.", self.steps(entry.proof)))
        if entry.corrected_by is not None:
            parts.append(paragraph("Correction.", _reference(entry.corrected_by, included)))
        corrected = [other.id for other in included.values() if other.corrected_by == entry.id]
        if corrected and outcome.verdict.status not in FALSE:
            numbers = ", ".join(rf"Section~\ref{{{label(other)}}}" for other in corrected)
            parts.append(paragraph("Corrects", f"{numbers}."))
        return "\n".join(filter(None, parts))


def _column_width(texts: Iterable[str]) -> float:
    return max(map(small_text_width, texts), default=0) + _COLUMN_GAP


def _sentence(text: str) -> str:
    return text if text.endswith(".") else f"{text}."


def _reference(entry_id: str, included: Mapping[str, Entry]) -> str:
    if entry_id not in included:
        return rf"See the entry \texttt{{{latex_text(entry_id, is_name=True)}}}."
    return rf"See Section~\ref{{{label(entry_id)}}}: {latex_text(_sentence(included[entry_id].title))}"
