"""Verdicts, catalog entries and α solutions as text-mode LaTeX."""

from collections.abc import Iterable, Mapping, Sequence

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Step, Verdict
from proofs.masks.notation import latex_text
from proofs.report.layout import displays, lay_out
from proofs.report.outcomes import FALSE, Outcome
from proofs.report.widths import width

INLINE_WIDTH = 16.0
MAX_COLUMNS = 8

_LETTER_WIDTH = 0.55


def label(entry_id: str) -> str:
    return f"dp:{entry_id}"


def paragraph(heading: str, body: str) -> str:
    return rf"\par\smallskip\noindent\textbf{{{heading}}} {body}".rstrip()


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], shares: Sequence[float]) -> str:
    """A table of LaTeX cells as wide as the text.

    Each row is a ``tabular`` of its own, so that it breaks across pages and columns with no package.
    """
    layout = "".join(
        rf"p{{\dimexpr{share / sum(shares):.3f}\linewidth-8pt\relax}}@{{\hspace{{7pt}}}}" for share in shares
    )

    def row(cells: Iterable[str]) -> str:
        body = " & ".join(rf"\raggedright\hspace{{0pt}}{cell}" for cell in cells)
        return rf"\noindent\begin{{tabular}}[t]{{@{{}}{layout}}}{body}\tabularnewline\end{{tabular}}\par"

    head = row(rf"\textbf{{{column}}}" for column in columns)
    rule = r"\nobreak\vskip2pt\hrule\nobreak\vskip2pt"
    lines = [r"\par\medskip\begingroup\small\parskip=0pt\lineskip=1.5pt", rule, head, rule, *map(row, rows)]
    return "\n".join([*lines, r"\nobreak\vskip2pt\hrule\endgroup\medskip"])


class Passages:
    """Writes for a text block that is ``text_width`` em wide."""

    def __init__(self, text_width: float) -> None:
        self.text_width = text_width

    def formulas(self, formulas: Iterable[sp.Basic]) -> str:
        return displays([lay_out(formula, self.text_width) for formula in formulas])

    def step(self, step: Step) -> str:
        text = latex_text(step.text)
        if step.formula is None:
            return text
        layout = lay_out(step.formula, self.text_width, with_decimal=True)
        if (
            text
            and len(layout.rows()) == 1
            and width(layout.math()) <= INLINE_WIDTH
            and r"\begin" not in layout.math()
        ):
            return f"{text} ${layout.math()}$."
        return f"{text}\n{displays([layout])}".lstrip()

    def steps(self, steps: Iterable[Step]) -> str:
        return "\n\\par\\noindent\n".join(map(self.step, steps))

    def verdict(self, verdict: Verdict, *, shown: Sequence[sp.Basic] = (), heading: str = "") -> str:
        """The claim, unless it is among the formulas already ``shown``, and the grounds."""
        parts = [
            paragraph(
                f"Verdict: {heading or verdict.status}.", latex_text(f"Scope: {_sentence(verdict.scope)}")
            )
        ]
        claim = [] if verdict.claim is None or verdict.claim in shown else [Step("Claim:", verdict.claim)]
        if grounds := [*claim, *verdict.outline()]:
            parts += [r"\par\noindent", self.steps(grounds)]
        if verdict.evidence is not None and verdict.evidence.rows:
            parts.append(self.figures(verdict.evidence.columns, verdict.evidence.rows))
        return "\n".join(parts)

    def figures(self, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        longest = [
            max(len(word) for cell in cells for word in [*cell.split(), " "])
            for cells in zip(columns, *rows, strict=True)
        ]
        if len(columns) > MAX_COLUMNS or sum(size * _LETTER_WIDTH + 1 for size in longest) > self.text_width:
            listed = (", ".join(map(" = ".join, zip(columns, row, strict=True))) for row in rows)
            return "\\par\\noindent\n" + self.steps(map(Step, listed))
        whole = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        shares = [
            max(size, min(full, 30)) * _LETTER_WIDTH + 1 for size, full in zip(longest, whole, strict=True)
        ]
        if sum(shares) > self.text_width:
            shares = [size * _LETTER_WIDTH + 1 for size in longest]
        return table([*map(latex_text, columns)], ([*map(latex_text, row)] for row in rows), shares)

    def entry(self, outcome: Outcome, included: Mapping[str, Entry]) -> str:
        """``included`` holds the entries of the same file, which can be referred to by number."""
        entry, shown = outcome.entry, outcome.entry.displayed()
        authors = "Derived in dropout-proofs" if entry.source == OURS else entry.source.authors
        origin = latex_text(", ".join(filter(None, [authors, entry.number])))
        parts = [
            rf"\subsection{{{latex_text(entry.title)}}}\label{{{label(entry.id)}}}",
            rf"{{\small {origin} (\texttt{{{latex_text(entry.id)}}}).\par}}\nobreak",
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


def _sentence(text: str) -> str:
    return text if text.endswith(".") else f"{text}."


def _reference(entry_id: str, included: Mapping[str, Entry]) -> str:
    if entry_id not in included:
        return rf"See the entry \texttt{{{latex_text(entry_id)}}}."
    return rf"See Section~\ref{{{label(entry_id)}}}: {latex_text(_sentence(included[entry_id].title))}"
