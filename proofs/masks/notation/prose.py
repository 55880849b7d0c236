"""Plain Unicode text as LaTeX. Whatever the text holds, the result compiles and runs none of it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from proofs.masks.notation.characters import ACCENTS, joined, math_character, script

UNBROKEN = 12
"""A word more than twice this long may break after every so many characters. A capital counts twice."""

_ESCAPES = {
    **{character: f"\\{character}" for character in "%&#_"},
    **dict(zip('–—‘’“”"`', ("--", "---", "`", "'", "``", "''", "''", "{`}"), strict=True)),
    **dict(
        zip(
            "ßøØæÆœŒłŁı",
            (rf"{{\{name}}}" for name in ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"]),
            strict=True,
        )
    ),
    "‐": "-",
    "‑": "-",
    "^": r"\^{}",
    "[": "{[}",
    "*": "{*}",
}
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_NEVER_TEXT = "\\{}$<>|~"
_CLUSTER = r".[\u0300-\u036f\u20d7]*"
_TYPED_SCRIPT = r"(?<=.)[_^](?:\((?:[^()]|\([^()]*\)){1,24}\)|\{[^{}]{1,24}\}|\d{1,9}|[A-Za-z]{1,9}|[Α-ω])"
_LONE_LETTER = re.compile(r"[(\[]?[b-zB-HJ-Z][,.;:)\]]*|[aA][,.;:]|[d-zL]-[A-Za-z]{5,}\W*|\(?\d+[A-Z]\W*")
_OPERATOR = re.compile(r"[/|=^]|[A-Za-z][(+]|^\(?-[A-Za-z]")
_SIGNS = set("=<>≤≥≠+−")
_POWER_OF_TEN = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e\+?(-?)0*(\d+)(?!\w)")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_FUNCTIONS = {
    "cos",
    "Cov",
    "det",
    "exp",
    "Im",
    "inf",
    "ln",
    "log",
    "max",
    "min",
    "Re",
    "sin",
    "sup",
    "tr",
    "Var",
}


class _Piece(NamedTuple):
    """Text as it was typed, or math-mode LaTeX. ``mark`` is "^" or "_" for a script."""

    body: str
    is_math: bool
    mark: str = ""


def latex_text(text: str, *, is_name: bool = False) -> str:
    r"""Text-mode LaTeX. A word with a mathematical character in it is set as mathematics.

    So is a lone letter, or a word such as "p/n", unless the text ``is_name``: authors or an id, say.

    >>> print(latex_text("50% of ‖xᵢ‖² ≤ ρ, by Erdős"))
    50\% of $\Vert x_{i}\Vert^{2}$ $\leq$ $\rho$, by Erd\H{o}s
    """
    return " ".join(
        r"\allowbreak{}".join(
            "".join(f"${run.body}$" if run.is_math else _escaped(run.body) for run in _runs(part))
            for part in _breakable(word)
        )
        for word in _words(text, is_name)
    )


def text_in_math(text: str, *, any_font: bool = False) -> str:
    r"""The same text for math mode, with no command inside ``\text``, where MathJax would not read it.

    ``any_font`` keeps the characters that a browser can show and pdflatex cannot.
    """
    pieces = [piece for word in _words(text, False) for piece in (_Piece(" ", False), *word)][1:]
    pieces = [
        _Piece(math_character(piece.body) or "", True) if piece.body in tuple("%&#_^") else piece
        for piece in pieces
    ]
    show = (lambda body: unicodedata.normalize("NFC", body)) if any_font else _escaped
    return "".join(
        f"{{{run.body}}}" if run.is_math else rf"\text{{{show(run.body)}}}" for run in _runs(pieces)
    )


def _is_mathematical(character: str) -> bool:
    return not character.isascii() and bool(math_character(character) or script(character))


def _words(text: str, is_name: bool) -> Iterator[list[_Piece]]:
    if not is_name:
        text = _POWER_OF_TEN.sub(lambda n: f"{n[1]}×10{(n[2] + n[3]).translate(_RAISED)}", text)
    words = ["", *text.split(), ""]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        has_operator = _OPERATOR.search(word) or _SIGNS & {before, after}
        is_terse = has_operator and not re.search(r"[A-Za-z]{2}|[A-Za-z]\d", word)
        yield list(_pieces(word, not is_name and bool(is_terse or _LONE_LETTER.fullmatch(word))))


def _variables(clusters: list[str]) -> set[int]:
    """The positions of the letters that stand for quantities in a formula: those of short runs."""
    outline = "".join(cluster[0] for cluster in clusters)
    return {
        position
        for run in re.finditer(r"[A-Za-z]+", outline)
        if len(run[0]) == 1 or (len(run[0]) <= 3 and run[0] not in _FUNCTIONS and "-" not in outline)
        for position in range(*run.span())
    }


def _pieces(word: str, is_formula: bool) -> Iterator[_Piece]:
    word = "".join(
        # NFD would also split ≠ and its like, which have commands of their own.
        character if math_character(character) else unicodedata.normalize("NFD", character)
        for character in unicodedata.normalize("NFC", word)
        if unicodedata.category(character) not in ("Cc", "Cf")
    )
    word = re.sub(r"^([(\[]?)-(?=\.?\d|[A-Za-z]\b)", r"\1−", word)
    is_formula |= any(map(_is_mathematical, word)) or bool(re.fullmatch(r"\w[\u0302-\u0305][,.;:]?", word))
    clusters = re.findall(f"{_TYPED_SCRIPT}|{_CLUSTER}" if is_formula else _CLUSTER, word)
    variables = _variables(clusters) if is_formula else set()
    for position, cluster in enumerate(clusters):
        base, rest = cluster[0], cluster[1:]
        if base in "_^" and rest and not unicodedata.combining(rest[0]):
            yield _Piece(text_in_math(rest[1:-1] if rest[0] in "({" else rest), True, base)
        elif not rest and (raised := script(base)):
            yield _Piece(raised[1], True, raised[0])
        elif (base in _NEVER_TEXT or _is_mathematical(base) or position in variables) and (
            body := math_character(base)
        ):
            for accent in rest:
                body = f"{ACCENTS[accent]}{{{body}}}" if accent in ACCENTS else body
            yield _Piece(body, True)
        else:
            yield _Piece(cluster, False)


def _length(pieces: list[_Piece]) -> int:
    return len(pieces) + sum(piece.body.isupper() for piece in pieces)


def _breakable(pieces: list[_Piece]) -> list[list[_Piece]]:
    if _length(pieces) <= 2 * UNBROKEN:
        return [pieces]
    parts: list[list[_Piece]] = [[]]
    for piece in pieces:
        last = parts[-1]
        if last and (
            last[-1].body in ("/", "-", ",") or _length(last) >= UNBROKEN * (2 if piece.mark else 1)
        ):
            parts.append([])
        parts[-1].append(piece)
    return parts


def _runs(pieces: list[_Piece]) -> Iterator[_Piece]:
    for is_math, run in groupby(pieces, key=lambda piece: piece.is_math):
        if not is_math:
            yield _Piece("".join(piece.body for piece in run), False)
            continue
        tokens: list[str] = []
        taken = "^_"  # the scripts that the last symbol already has; at first there is no symbol
        for mark, same in groupby(run, key=lambda piece: piece.mark):
            body = joined([piece.body for piece in same])
            if not mark:
                tokens, taken = [*tokens, body], "^" * body.endswith(r"\circ}")
            elif mark in taken:
                tokens, taken = [*tokens, f"{{}}{mark}{{{body}}}"], mark
            else:
                tokens, taken = [*tokens, f"{mark}{{{body}}}"], taken + mark
        yield _Piece(joined(tokens), True)


def _escaped(text: str) -> str:
    parts = []
    for cluster in re.findall(_CLUSTER, text):
        base = cluster[0]
        plain = unicodedata.normalize("NFKC", base)
        body = _ESCAPES.get(base) or (
            plain if base.isascii() or (plain.isascii() and plain.isalnum()) else ""
        )
        if not body or not set(cluster[1:]) <= set(_TEXT_ACCENTS) or (cluster[1:] and not base.isalpha()):
            # pdflatex has no glyph for it, and a code point at least loses nothing.
            parts += [
                f"{{[}}U+{ord(part):04X}]\\allowbreak{{}}" for part in unicodedata.normalize("NFC", cluster)
            ]
            continue
        for accent in cluster[1:3]:
            body = rf"\{_TEXT_ACCENTS[accent]}{{{body}}}"
        parts.append(body)
    return "".join(parts)
