"""The size of a line of LaTeX, in em: estimated for Computer Modern, on the wide side."""

import re
from collections import deque
from enum import Enum, auto

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr]+\})?|\\[A-Za-z]+|\\.|\S")
_SCRIPT_SCALE = 0.84
_COLUMN_GAP = 1.0


class _Style(Enum):
    DISPLAY = auto()
    TEXT = auto()
    SCRIPT = auto()


def _each(names: str, em: float) -> dict[str, float]:
    return dict.fromkeys(names.split(), em)


_GLYPHS = {
    **_each(r"( ) [ ] | . , ; ! \lfloor \rfloor \lceil \rceil \langle \rangle \prime \: \;", 0.4),
    **_each(r"i j l t \iota \ell", 0.46),
    **_each(r"0 1 2 3 4 5 6 7 8 9 / c e r s \rho \nu \varepsilon \epsilon \delta \Vert \|", 0.52),
    **_each(r"+ - < > = w \leq \geq \neq \approx \times \wedge \vee \pm \Phi \Delta", 0.82),
    **_each(r"m \quad \mapsto", 1.0),
    **_each(r"M W", 1.1),
    **_each(r"\sum \prod \int \log \exp \sin \cos \tan", 1.65),
    **_each(r"\max \min \tanh \sinh \cosh \qquad", 2.25),
    **_each(r"\left \right \bigl \bigr \middle", 0.4),
    **_each(r"\displaystyle \limits \mathrm \mathbb \mathcal \mathbf \text \bar \hat \tilde \dot", 0.0),
    **_each(r"\, \operatorname", 0.17),
}
_SPACE_AROUND = (
    _each(r"+ - \times \cdot \wedge \vee \pm", 0.45)
    | _each(r"< > = \leq \geq \neq \approx \mapsto", 0.56)
    | {",": 0.1}
)


def width(tex: str) -> float:
    r"""The width in display style.

    >>> width(r"\frac{a + b}{2}") < width("a + b + 2")
    True
    """
    return _row(deque(_TOKEN.findall(tex)), _Style.DISPLAY)


def small_text_width(text: str) -> float:
    r"""The width of plain text in ``\small``, bold or not."""
    return sum(
        0.85 if letter.isupper() or letter in "mw±=+" else 0.3 if letter in " .,il" else 0.5
        for letter in text
    )


def height(tex: str) -> float:
    """Roughly how much of a page a line takes, in em."""
    tall_parts = min(tex.count(r"\frac"), 2) + 1.5 * (r"\sum" in tex or r"\prod" in tex)
    return (1.6 + 0.9 * tall_parts) * (1 + tex.count("\\\\"))


def _row(tokens: deque[str], style: _Style) -> float:
    total = last = 0.0
    stacks_limits = False
    while tokens and tokens[0] not in ("}", "&", "\\\\") and not tokens[0].startswith(r"\end{"):
        if tokens[0] not in "^_":
            stacks_limits = style is _Style.DISPLAY and tokens[0] in (r"\sum", r"\prod")
            last = _atom(tokens, style)
            total += last
            continue
        scripts = 0.0
        while tokens and tokens[0] in "^_":
            tokens.popleft()
            scripts = max(scripts, _SCRIPT_SCALE * _atom(tokens, _Style.SCRIPT) + 0.05)
        total += max(scripts + 0.2 - last, 0) if stacks_limits else scripts
    return total


def _atom(tokens: deque[str], style: _Style) -> float:
    token = tokens.popleft()
    inner = _Style.TEXT if style is _Style.DISPLAY else style
    if token == "{" or token.startswith(r"\begin{"):
        return _cells(tokens, style if token == "{" else inner) + (token != "{") * _COLUMN_GAP
    if token in (r"\frac", r"\binom"):
        return max(_atom(tokens, inner), _atom(tokens, inner)) + (0.25 if token == r"\frac" else 1.5)
    if token == r"\sqrt":
        return 1.05
    glyph = _GLYPHS.get(token, 0.9 if token.lstrip("\\")[:1].isupper() else 0.64)
    return glyph + (style is not _Style.SCRIPT) * _SPACE_AROUND.get(token, 0)


def _cells(tokens: deque[str], style: _Style) -> float:
    """A group or an array, up to its end."""
    columns: dict[int, float] = {}
    column = 0
    while True:
        columns[column] = max(columns.get(column, 0), _row(tokens, style))
        separator = tokens.popleft() if tokens else "}"
        if separator not in ("&", "\\\\"):
            return sum(columns.values()) + _COLUMN_GAP * (len(columns) - 1)
        column = column + 1 if separator == "&" else 0
