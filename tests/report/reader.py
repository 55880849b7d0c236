"""Reads exported LaTeX as a mathematician would, to see what it means. Shares no code with the printer."""

import re

import mpmath

MP = mpmath.mp.clone()
MP.dps = 300

LAYOUT = r"\\(?:begin|end)(?:\{align\w*\*?\}|group)|\\allowdisplaybreaks|\\text\{where \}|\\[\[\],]"
FUNCTIONS = {
    r"\log": MP.log,
    r"\tanh": MP.tanh,
    r"\max": max,
    r"\min": min,
    r"\operatorname{relu}": lambda value: max(value, 0),
}
ENDS = ("+", "-", "}", ")", "]", ",", r"\right|", None)


def sides(tex, values):
    """The value of each side of the formula. ``values`` maps a name, such as ``x_{1}``, to a number."""
    formula, *definitions = re.split(r"&(?!\\quad)", re.sub(LAYOUT, "", tex).strip().removeprefix("&"))
    named = {}
    for text in definitions:
        head, body = _tokens(text.partition("=")[0]), _tokens(text.partition("=")[2])
        name = "".join(head[: head.index("}") + 1])
        named[name] = (
            [token for token in "".join(head[head.index("}") + 1 :]).strip("{()}").split(",") if token],
            body,
        )
    parts = re.split(r" (?:=|\\leq|\\geq) ", formula)
    return [_Reader(_tokens(part), values, named).whole() for part in parts]


def _tokens(text):
    text = re.sub(r"\\\\|&|\\quad|\\(?:left|right|bigl|bigr)(?=[()\[\]])", " ", text)
    text = re.sub(r"(?<=\d)\s+(?=\d)", "", text)  # digits side by side read as one number
    return re.findall(r"\\operatorname\{\w+\}|\\(?:left|right)\||\\[A-Za-z]+|\d+|\S", text)


class _Reader:
    def __init__(self, tokens, values, named):
        self.tokens, self.values, self.named = list(tokens), dict(values), named

    def whole(self):
        value = self.total()
        assert not self.tokens, self.tokens
        return value

    def peek(self):
        return self.tokens[0] if self.tokens else None

    def take(self, expected=None):
        token = self.tokens.pop(0)
        assert expected in (None, token), (expected, token, self.tokens[:20])
        return token

    def total(self):
        value = 0 if self.peek() == "-" else self.product()
        while self.peek() in ("+", "-"):
            value += self.product() if self.take() == "+" else -self.product()
        return value

    def product(self):
        value = self.power()
        while self.peek() not in ENDS:
            if self.peek() == r"\cdot":
                self.take()
            value *= self.power()
        return value

    def power(self):
        value = self.atom()
        return value ** self.script("^") if self.peek() == "^" else value

    def script(self, mark):
        self.take(mark)
        return self.atom()

    def items(self, closing):
        found = [self.total()]
        while self.peek() == ",":
            self.take()
            found.append(self.total())
        self.take(closing)
        return found

    def arguments(self):
        braced = self.peek() == "{" and self.take()
        self.take("(")
        found = self.items(")")
        if braced:
            self.take("}")
        return found

    def atom(self):
        if self.tokens[:1] + self.tokens[2:4] == ["{", "}", "_"]:
            del self.tokens[2], self.tokens[0]
        token = self.take()
        if token in ("{", "(", "[", r"\left|"):
            [value] = self.items({"{": "}", "(": ")", "[": "]", r"\left|": r"\right|"}[token])
            return abs(value) if token == r"\left|" else value
        if token.isdigit():
            return MP.mpf(token)
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\sqrt":
            degree = self.atom() if self.peek() == "[" else MP.mpf(2)
            return self.atom() ** (1 / degree)
        if token in FUNCTIONS:
            exponent = self.script("^") if self.peek() == "^" else 1
            return FUNCTIONS[token](*self.arguments()) ** exponent
        if token in (r"\sum", r"\prod"):
            return self.over_range(MP.fsum if token == r"\sum" else MP.fprod)
        return self.variable(token)

    def over_range(self, combine):
        _, _, index, _ = self.take("_"), self.take("{"), self.take(), self.take("=")
        [low], high, body = self.items("}"), self.script("^"), list(self.tokens)
        terms = []
        for value in range(int(low), int(high) + 1):
            self.tokens, self.values[index] = list(body), MP.mpf(value)
            terms.append(self.product())
        del self.values[index]
        return combine(terms)

    def variable(self, name):
        if self.peek() == "_":
            self.take(), self.take("{")
            name += f"_{{{','.join(str(int(index)) for index in self.items('}'))}}}"
        if name not in self.named:
            return MP.e if name == "e" else MP.mpf(self.values[name])
        parameters, body = self.named[name]
        given = dict(zip(parameters, self.arguments(), strict=True)) if parameters else {}
        outside = {key: value for key, value in self.values.items() if key not in ("i", "j")}
        return _Reader(body, outside | given, self.named).whole()
