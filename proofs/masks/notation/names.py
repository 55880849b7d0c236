"""A symbol's name as LaTeX. The name may hold TeX of its own, but only what is known to compile."""

import re
import unicodedata
from collections import deque
from functools import lru_cache

from proofs.masks.notation.characters import ACCENTS, GREEK, SIGNS, joined, math_character, script
from proofs.masks.notation.prose import text_in_math

MAX_NESTING = 8

_LETTERS = {command[1:]: command for command in GREEK.values()} | {"lamda": r"\lambda", "Lamda": r"\Lambda"}
_SUFFIXES = {command[1:]: command for command in ACCENTS.values()} | {
    "cal": r"\mathcal",
    "bold": r"\boldsymbol",
}
_SYMBOLS = {
    *GREEK.values(),
    *SIGNS.values(),
    r"\prime",
    r"\max",
    r"\min",
    r"\sup",
    r"\|",
    r"\,",
    r"\le",
    r"\ge",
}
_FACES = {rf"\math{face}" for face in ("bb", "bf", "cal", "frak", "it", "rm", "sf")}
_WRAPPERS = {
    *ACCENTS.values(),
    *_FACES,
    r"\boldsymbol",
    r"\widehat",
    r"\widetilde",
    r"\sqrt",
    r"\text",
    r"\operatorname",
}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|__|[A-Za-z]+|[0-9]+|.", re.DOTALL)


class _NotTeX(Exception):
    pass


@lru_cache(maxsize=4096)
def latex_name(name: str) -> str:
    r"""The name with SymPy's conventions for Greek and scripts, or as literal text if it cannot be read so.

    >>> print(*map(latex_name, ["alpha_{n-2}", "w_1_2", "p_%", "Qbar", "ν′", r"\input{x}"]))
    \alpha_{n-2} w_{1,2} p_{\%} \bar{Q} \nu^{\prime} {\backslash}\text{input}{\{}\text{x}{\}}
    """
    numbered = re.fullmatch(r"([^\W\d_]+)([0-9]+)([_^].*)?", name)
    spelled = f"{numbered[1]}_{numbered[2]}{numbered[3] or ''}" if numbered else name
    tokens = deque(_TOKEN.findall(unicodedata.normalize("NFD", spelled)))
    try:
        tex = _sequence(tokens, 0)
        if tokens or not tex:
            raise _NotTeX
    except _NotTeX:
        return text_in_math(name) or r"\square"
    # Brackets keep a name such as "a+b" or "2" from reading as a sum or a number.
    outside_braces = re.sub(r"\{.*\}|\(.*\)|\[.*\]", "", tex)
    return rf"\left[{tex}\right]" if re.search(r"^[0-9]|[-+=<>]", outside_braces) else tex


def _sequence(tokens: deque[str], depth: int, *, spell: bool = True) -> str:
    """Read symbols and their scripts up to a closing brace."""
    parts = []
    while tokens and tokens[0] != "}":
        base = _atom(tokens, depth, spell)
        scripts: dict[str, list[str]] = {"^": [], "_": []}
        while tokens:
            if tokens[0] in ACCENTS:
                base = f"{ACCENTS[tokens.popleft()]}{{{base}}}"
            elif tokens[0] in ("_", "^", "__"):
                mark = "_" if tokens.popleft() == "_" else "^"
                body = [_atom(tokens, depth, True)]
                while tokens and (body.count("(") > body.count(")") or re.match("[A-Za-z0-9]", tokens[0])):
                    body.append(_atom(tokens, depth, True))
                scripts[mark] += [","] * bool(scripts[mark]) + body
            elif len(tokens[0]) == 1 and (raised := script(tokens[0].replace("'", "′"))):
                tokens.popleft()
                scripts[raised[0]].append(raised[1])
            else:
                break
        written = "".join(f"{mark}{{{joined(body)}}}" for mark, body in scripts.items() if body)
        parts.append(
            (f"{{{base}}}" if written and (not base or re.search(r"[_^]", base)) else base) + written
        )
    return joined(parts)


def _atom(tokens: deque[str], depth: int, spell: bool) -> str:
    if not tokens or depth > MAX_NESTING or tokens[0] in ("_", "^", "__", "}"):
        raise _NotTeX
    token = tokens.popleft()
    if token == "{":
        body = _sequence(tokens, depth + 1, spell=spell)
        if not tokens:
            raise _NotTeX
        tokens.popleft()
        return body
    if token in _WRAPPERS:
        if tokens and tokens[0] == " ":
            tokens.popleft()
        command = r"\mathrm" if token in (r"\text", r"\operatorname") else token
        return f"{command}{{{_atom(tokens, depth + 1, command not in _FACES)}}}"
    if token in _SYMBOLS and token.startswith("\\"):
        return token
    if token.isascii() and token.isalnum():
        return _word(token) if spell and token.isalpha() else token
    character = r"\," if token == " " else math_character(token) if len(token) == 1 else None
    if character is None or token == "\\":
        raise _NotTeX
    return character


def _word(word: str) -> str:
    if len(word) == 1 or word in _LETTERS:
        return _LETTERS.get(word, word)
    for suffix, command in _SUFFIXES.items():
        stem = word.removesuffix(suffix)
        if len(stem) == 1 or stem in _LETTERS:
            return f"{command}{{{_word(stem)}}}"
    stem = word.removesuffix("prime")
    return f"{{{_word(stem)}^{{\\prime}}}}" if len(stem) == 1 or stem in _LETTERS else rf"\mathrm{{{word}}}"
