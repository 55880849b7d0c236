"""Lists of values, as they are typed after an option."""

import re
from typing import Any

from proofs.errors import InputError


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def one_or_many(text: str | None) -> Any:
    return items(text) if text is not None and "," in text else text


def repeats(text: str, option: str, example: str) -> list[tuple[str, int]]:
    """Each value of a vector, with the count that may follow it.

    >>> repeats("[1/2, -1x2, 0 * 8]", "--x", "1,2"), repeats("0.5\\t1\\n", "--x", "1,2")
    ([('1/2', 1), ('-1', 2), ('0', 8)], [('0.5', 1), ('1', 1)])
    """
    if "," in text and ";" in text:
        raise InputError(f"{option} has both commas and semicolons: write decimals with a point, as in 0.5.")
    lines = (line.rstrip(",; \t") for line in text.replace('"', "").strip().strip("[]()").splitlines())
    listed = re.sub(r" ?[x×*] ?", "x", " ".join(" ".join(lines).split()))
    terms = [term.partition("x") for term in re.split(r" ?[,;] ?| ", listed)] if listed else []
    for place, (value, times, count) in enumerate(terms):
        if not value or (times and not re.fullmatch(r"[0-9]{1,100}", count)):
            raise InputError(
                f"{option} must be numbers such as {example}; entry {place} is {(value + times + count)[:40]!r}."
            )
    found = [(value, int(count or 1)) for value, _, count in terms]
    if not any(count for _, count in found):
        raise InputError(f"{option} is empty; give numbers such as {example}.")
    return found


def mean_entries(text: str) -> tuple[list[str], list[int]]:
    """The values of ``--mu`` and how often each occurs."""
    terms = repeats(text, "--mu", "2,-2,0x121")
    return [value for value, _ in terms], [count for _, count in terms]
