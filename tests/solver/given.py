"""What the tests of the certificate's steps share."""

from dataclasses import replace
from types import SimpleNamespace

from flint import arb, arb_poly, fmpq_poly

from proofs.alpha.certificate.effort import EFFORTS

EFFORT = replace(EFFORTS[0], depth=200)
X = fmpq_poly([0, 1])


class Given:
    """An objective whose slope is a polynomial. Its expansions keep ``known`` terms, and state the least
    tails that are true of the rest."""

    def __init__(self, polynomial, known=99):
        self.polynomial, self.known = polynomial, known

    def slope(self, t):
        return arb_poly(self.polynomial)(t), arb_poly(self.polynomial.derivative())(t)

    def pole_distance(self, t):
        return (1 + t * t).sqrt().lower()

    def expand(self, centre, radius, terms):
        shifted = self.polynomial(centre + radius * X).coeffs()
        rest = arb_poly([0] * self.known + [arb(abs(c)) for c in shifted[self.known :]])
        return SimpleNamespace(
            centre=centre,
            radius=radius,
            polynomial=arb_poly(fmpq_poly(shifted[: self.known])),
            tails=lambda reach: (rest(reach).abs_upper(), rest.derivative()(reach).abs_upper()),
        )
