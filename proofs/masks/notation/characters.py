"""Unicode characters in TeX's math mode, by commands that both MathJax and ``amssymb`` know."""

import re
import unicodedata


def _commands(table: str) -> dict[str, str]:
    return {pair[0]: f"\\{pair[1:]}" for pair in table.split()}


GREEK = _commands(
    "αalpha βbeta γgamma δdelta εepsilon ϵepsilon 𝜀varepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu "
    "νnu ξxi πpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta "
    "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell µmu"
)
SIGNS = _commands(
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≍asymp ≪ll ≫gg ≲lesssim ≳gtrsim ⩽leq ⩾geq ⪯preceq ⪰succeq "
    "∝propto ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ ∗ast ⋆star ⊙odot ⊗otimes ⊕oplus •bullet √surd ∞infty "
    "∂partial ∇nabla ∫int ∑sum ∏prod ‖Vert ∥Vert ∣mid ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ∪cup "
    "∩cap ∖setminus ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow ↦mapsto "
    "⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil "
    "⌉rceil ⊤top ⊥perp †dagger §S …ldots ⋯cdots ∎blacksquare □square \\backslash ~sim {{ }} %% && ## __ $$"
) | {"−": "-", "⁄": "/", "<": "<", ">": ">", "|": "|", "≔": ":=", "^": r"\hat{\ }", "°": r"{}^{\circ}"}
ACCENTS = _commands(
    "\u0302hat \u0303tilde \u0304bar \u0305overline \u0307dot \u0308ddot \u030ccheck \u20d7vec"
)
PRIMES = {"′": 1, "″": 2, "‴": 3}

_FACES = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BLACK-LETTER": "mathfrak", "FRAKTUR": "mathfrak"}
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))


def greek_spelled(text: str) -> str:
    """Symbols' names as letters, in text that was made from SymPy's own printing.

    >>> greek_spelled("all x; rho in [0, 1]; assuming 2*mu**2 ≤ 1")
    'all x; ρ in [0, 1]; assuming 2·μ^2 ≤ 1'
    """
    letters = {command[1:]: letter for letter, command in reversed(GREEK.items())}
    spelled = re.sub(r"[A-Za-z]+", lambda word: letters.get(word[0], word[0]), text)
    return re.sub(r"(?<=\S)\*(?=[\w(])", "·", spelled.replace("**", "^"))


def math_character(character: str) -> str | None:
    """The math-mode form of one character, or ``None`` if it has none."""
    if known := GREEK.get(character) or SIGNS.get(character) or _LIKE_LATIN.get(character):
        return known
    if character.isascii():
        return character if character.isalnum() or character in "+-*/=()[],.:;!?@" else None
    kind, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    if kind.startswith("<fraction>"):
        return plain.replace("⁄", "/")
    if not kind.startswith("<font>") or (base := math_character(plain)) is None:
        return None
    name = unicodedata.name(character)
    face = next((face for word, face in _FACES.items() if word in name), None)
    if face and plain.isascii() and plain.isupper():
        return rf"\{face}{{{base}}}"
    return rf"\mathbf{{{base}}}" if face or "BOLD" in name else base


def script(character: str) -> tuple[str, str] | None:
    """``("^", "2")`` for ², ``("_", "i")`` for ᵢ, and ``None`` for a character on the line."""
    if character in PRIMES:
        return "^", r"\prime" * PRIMES[character]
    mark = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0])
    body = r"\top" if character == "ᵀ" else math_character(unicodedata.normalize("NFKC", character)[0])
    return (mark, body) if mark and body and character not in "™℠" else None


def joined(tokens: list[str]) -> str:
    """Math tokens in a row, with a space only where a command would otherwise swallow a letter."""
    text = previous = ""
    for token in filter(None, tokens):
        text += " " * (previous[-1:].isalpha() and "\\" in previous and token[0].isalpha()) + token
        previous = token
    return text
