"""Models that several test files share, as arguments for the oracle."""

from fractions import Fraction

from proofs import AlphaModel

FIGURE = {"values": [2, -2, 0], "counts": [2, 2, 121], "n": 2000, "keep": 0.25, "ridge": 0.01}
TWO_MINIMA = {**FIGURE, "values": [19.9, 0.9, 0.7, 0], "counts": [1, 20, 60, 119], "n": 100}
UNEQUAL = {**FIGURE, "values": [2, 0], "counts": [4, 121], "n": (400, 1600)}


def build(model, **changes):
    arguments = {**model, **changes}
    return AlphaModel(arguments.pop("values"), **arguments)


def exactly(number):
    """An mpmath number as a fraction."""
    negative, mantissa, exponent, _ = number._mpf_
    return (-1) ** negative * int(mantissa) * Fraction(2) ** int(exponent)
