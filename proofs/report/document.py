"""The report on a set of catalog entries."""

from collections import Counter
from collections.abc import Mapping, Sequence

from proofs.catalog.entry import Source
from proofs.errors import InputError
from proofs.masks.notation import latex_text
from proofs.report import macros
from proofs.report.outcomes import MEANINGS, Outcome, by_topic, is_ours, tally
from proofs.report.passages import MAX_CELL, Passages, heading_text, label, paragraph, table

DOCUMENT_WIDTH = 45.0
"""In em: A4 with margins of 25 mm, at 10 points."""

DEFAULT_TITLE = "Statements about dropout, checked"

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb}
\setlength{\parindent}{0pt}
\setlength{\parskip}{2pt}
\raggedbottom
\begin{document}"""


def fragment(body: str) -> str:
    """``body`` in a group where a line ends early rather than overflow, and tall lines do not touch."""
    settings = r"\emergencystretch=\linewidth\hbadness=10000\lineskiplimit=2pt\lineskip=2pt"
    return f"\\begingroup{settings}\n{body}\n\\par\\endgroup\n"


def document(body: str, title: str) -> str:
    heading = rf"\begin{{center}}\LARGE {latex_text(title)}\end{{center}}"
    return f"{_PREAMBLE}\n{heading}\n{body}\\end{{document}}\n"


def values(outcomes: Sequence[Outcome]) -> dict[str, str]:
    return {
        key: value
        for item in outcomes
        for key, value in macros.of_verdict(item.entry.id, item.verdict).items()
    }


def report(outcomes: Sequence[Outcome], passages: Passages, *, whole: bool) -> str:
    """The entries' subsections. A ``whole`` report has a summary, a section a topic and references too."""
    repeated = [key for key, count in Counter(item.entry.id for item in outcomes).items() if count > 1]
    if repeated:
        raise InputError(f"Two entries have the id {repeated[0]}, so their labels would clash.")
    included = {item.entry.id: item.entry for item in outcomes}
    topics = by_topic(outcomes)
    parts = [
        r"\providecommand{\texorpdfstring}[2]{#1}",
        *([_summary(topics, passages.text_width)] if whole else []),
    ]
    for heading, group in topics.items():
        parts += [rf"\section{{{heading_text(heading)}}}"] * whole
        parts += [passages.entry(item, included) for item in group]
    sources = [
        source for source in dict.fromkeys(item.entry.source for item in outcomes) if not is_ours(source)
    ]
    if sources:
        parts.append(r"\section*{References}" if whole else paragraph("Checked against:", ""))
        parts.append("\n\\par\\noindent\n".join(map(_citation, sources)))
    return "\n\n".join(parts)


def _summary(topics: Mapping[str, Sequence[Outcome]], text_width: float) -> str:
    outcomes = [item for group in topics.values() for item in group]
    rows: list[Sequence[str] | str] = []
    for heading, group in topics.items():
        rows += [latex_text(heading)] * (len(topics) > 1) + [*map(_row, group)]
    number, origin, verdict = 2.8, max(text_width / 4.5, 5.5), 6.8  # in em
    shares = [number, text_width - number - origin - verdict, origin, verdict]
    statuses = {item.verdict.status for item in outcomes}
    key = " ".join(
        rf"\emph{{{status.capitalize()}}}: {text}." for status, text in MEANINGS.items() if status in statuses
    )
    return "\n".join(
        [
            r"\section*{Summary}",
            f"{tally(item.status for item in outcomes)} {key}",
            table(["No.", "Statement", "Source", "Verdict"], rows, shares),
        ]
    )


def _row(outcome: Outcome) -> list[str]:
    entry = outcome.entry
    origin = ["this project"] * is_ours(entry.source) + [entry.number] * bool(entry.number)
    return [
        rf"\ref{{{label(entry.id)}}}",
        latex_text(_shortened(entry.title, MAX_CELL)),
        latex_text(_shortened(", ".join(origin), MAX_CELL // 2), is_name=True),
        outcome.label if outcome.label in ("proved", "supported") else rf"\textbf{{{outcome.label}}}",
    ]


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _citation(source: Source) -> str:
    version = f" Version checked: {source.version.rstrip('.')}." if source.version else ""
    authors = latex_text(source.authors.rstrip("."), is_name=True)
    return rf"{authors}. \emph{{{latex_text(source.title)}}}. {latex_text(version, is_name=True)}".rstrip()
