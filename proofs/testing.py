"""pytest support: claims and catalog entries as tests.

With ``pytest_plugins = ["proofs.testing"]`` in a top-level ``conftest.py``, or ``-p proofs.testing``, a run
gains the option ``--deep`` and ends with a table of the statements that it checked.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pytest

from proofs.errors import InputError

if TYPE_CHECKING:
    from proofs.catalog.entry import Entry
    from proofs.claims.verdict import Status, Verdict

_ROW = "dropout-proofs"


def assert_status(
    claim: Any, expected: "Status | str", *, assume: Sequence[Any] = (), deep: bool = False
) -> "Verdict":
    """Fail, showing the verdict, unless ``claim`` (a relation, or a verdict) has the status ``expected``."""
    __tracebackhide__ = True
    from proofs.claims.check import check
    from proofs.claims.verdict import Status, Verdict

    if expected not in list(Status):
        raise InputError(f"expected must be one of {', '.join(Status)}, not {expected!r}.")
    verdict = claim if isinstance(claim, Verdict) else check(claim, assume=assume, deep=deep)
    if verdict.status != expected:
        raise AssertionError(f"Expected {expected}, but the claim is {verdict!r}")
    return verdict


def assert_proved(claim: Any, *, assume: Sequence[Any] = (), deep: bool = False) -> "Verdict":
    __tracebackhide__ = True
    return assert_status(claim, "proved", assume=assume, deep=deep)


def assert_refuted(claim: Any, *, assume: Sequence[Any] = (), deep: bool = False) -> "Verdict":
    __tracebackhide__ = True
    return assert_status(claim, "refuted", assume=assume, deep=deep)


def entry_tests(entries: Iterable["Entry"]) -> Callable[..., None]:
    """A test of each entry. Give it a name that pytest collects: ``test_entry = entry_tests(ENTRIES)``."""
    chosen = list(entries)
    if not chosen:
        raise InputError("entries is empty, and a run of no tests would pass.")

    @pytest.mark.parametrize("position", range(len(chosen)), ids=[entry.id for entry in chosen])
    def test_entry(position: int, request: pytest.FixtureRequest) -> None:
        __tracebackhide__ = True
        from proofs.report.listing import row
        from proofs.report.outcomes import Outcome

        entry = chosen[position]
        # A report's user properties reach the main process under pytest-xdist too.
        properties = request.node.user_properties
        properties.append((_ROW, (position, entry.id, entry.title, "error")))
        verdict = entry.verify(deep=request.config.getoption("--deep", default=False))
        properties[-1] = (_ROW, (position, *row(Outcome(entry, verdict))))
        assert_status(verdict, entry.expected)

    return test_entry


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--deep", action="store_true", help="try many more cases of each statement")


def pytest_terminal_summary(terminalreporter: Any) -> None:
    found = sorted(
        (report.location[0], *value)
        for outcome in ("passed", "failed")
        for report in terminalreporter.stats.get(outcome, ())
        for name, value in report.user_properties
        if name == _ROW and report.when == "call"
    )
    if found:
        from proofs.report.listing import summary

        terminalreporter.section("statements")
        terminalreporter.write_line(summary([cells[2:] for cells in found]))
