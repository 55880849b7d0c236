"""Catalog entries with their computed verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from proofs.catalog.entry import Entry, Source
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Status, Verdict
from proofs.errors import InputError
from proofs.masks.unevaluated import Verbatim
from proofs.parallel import Progress, run_tasks

FALSE = (Status.REFUTED, Status.CONTRADICTED)
MEANINGS = {
    Status.PROVED: "true throughout its scope, by exact or ball arithmetic",
    Status.REFUTED: "false, with a witness",
    Status.SUPPORTED: "every case tried agrees, which is no proof",
    Status.CONTRADICTED: "simulation disagrees well beyond its own error",
    Status.UNDECIDED: "nothing could be established",
}


@dataclass(frozen=True, repr=False)
class Outcome:
    """If the entry's check raised, ``crashed`` is set and the verdict is undecided, with the error."""

    entry: Entry
    verdict: Verdict
    crashed: bool = False

    @property
    def as_expected(self) -> bool:
        return not self.crashed and self.verdict.status == self.entry.expected

    @property
    def status(self) -> str:
        return "error" if self.crashed else str(self.verdict.status)

    @property
    def label(self) -> str:
        """The status, and whatever a reader must not miss beside it."""
        if not self.as_expected:
            return f"{self.status} (expected {self.entry.expected})"
        return f"{self.status} (open)" if self.entry.open else self.status

    def __repr__(self) -> str:
        return f"<{self.entry.id}: {self.label}>"


def verify(
    entries: Iterable[Entry],
    *,
    deep: bool = False,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """Compute each entry's verdict, on ``n_jobs`` workers. One failing check does not stop the others."""
    chosen = list(entries) if isinstance(entries, Iterable) else [entries]
    if not all(isinstance(entry, Entry) for entry in chosen):
        raise InputError(
            'entries must be a list of proofs.Entry objects, such as proofs.entries("bernoulli").'
        )
    tasks = [Verbatim(entry) for entry in chosen]
    results = run_tasks(partial(_attempt, deep=deep), tasks, n_jobs=n_jobs, progress=progress)
    return [Outcome(entry, *result.value) for entry, result in zip(chosen, results, strict=True)]


def _attempt(task: Verbatim, deep: bool) -> Verbatim:
    try:
        verdict = task.value.verify(deep=deep)
        if not isinstance(verdict, Verdict):
            raise InputError(f"check must return a Verdict, not {type(verdict).__name__}.")
    except Exception as error:  # a user's own check can raise anything
        reason = f"The check raised {type(error).__name__}: {error}"
        return Verbatim((Verdict(Status.UNDECIDED, "nothing was checked", reason=reason), True))
    return Verbatim((verdict, False))


def with_corrections(chosen: Sequence[Entry], among: Sequence[Entry]) -> list[Entry]:
    """The chosen entries, then the corrections that they name and that are not among them."""
    known = {entry.id: entry for entry in among}
    found = {entry.id: entry for entry in chosen}
    queue = list(found.values())
    for entry in queue:
        if entry.corrected_by in known and entry.corrected_by not in found:
            found[entry.corrected_by] = known[entry.corrected_by]
            queue.append(known[entry.corrected_by])
    return queue


def is_ours(source: Source) -> bool:
    return source.authors == OURS.authors


def by_topic(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    """Outcomes grouped by the first part of their ids, under the title of the paper they check."""
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.entry.id.rpartition("/")[0].partition("/")[0], []).append(outcome)
    topics: dict[str, list[Outcome]] = {}
    for prefix, group in groups.items():
        titles = {outcome.entry.source.title for outcome in group if outcome.entry.source != OURS}
        heading = titles.pop() if len(titles) == 1 else prefix.capitalize() or "Statements"
        topics.setdefault(heading, []).extend(group)
    return topics


def tally(statuses: Iterable[str]) -> str:
    """
    >>> tally(["refuted", "proved", "proved"])
    '3 statements: 2 proved, 1 refuted.'
    """
    counts = Counter(statuses)
    parts = [f"{counts[status]} {status}" for status in (*Status, "error") if counts[status]]
    return f"{counts.total()} statement{'s' * (counts.total() != 1)}: {', '.join(parts)}."
