"""What the normal form and the enumerator make of an expression."""

from contextlib import contextmanager
from itertools import pairwise
from unittest.mock import patch

import sympy as sp

from proofs import Cov, E, ProofsError, Var, enumerate_masks, mask, relu
from proofs.masks import enumerator
from proofs.masks.budget import work_limit
from proofs.masks.normal import closed_form
from proofs.masks.normal.alignment import aligned
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.writer import to_sympy
from proofs.masks.syntax import survey
from tests.claims.names import *
from tests.masks.corners import zero

_TRAITS = "partial", "idempotent", "nonnegative", "nonzero", "integer", "cycle"


@contextmanager
def watched(module, budgets):
    """Collects the budgets that ``module`` opens, each with its allowance."""

    @contextmanager
    def limit(steps, job):
        with work_limit(steps, job) as budget:
            budgets.append((steps, budget))
            yield budget

    with patch.object(module, "work_limit", limit):
        yield


def spent(budgets):
    return f"{sum(allowed - budget.left for allowed, budget in budgets)} steps"


_path = sp.symbols("i:5", integer=True)
BEYOND_THE_PLAIN_EVALUATOR = [
    E(1 / z), E(z / sp.prod(z[at] for at in range(4))), E(z[i] / z[j]), E(z[k] * z[n] / z[k + 1]), product(sp.exp(z[i])), total(sp.KroneckerDelta(i, 1) * E(sp.cosh(z[i] - z[1]))),
    *(E(relu(sum(r[at] for at in range(masks)) - 11)) for masks in (12, 13)), (1 + a) ** 64, (1 + a) ** 65, 1 / (a**60 - 1), 1 / (a**61 - 1),
    sp.sqrt(zero - 1), 1 / zero, 1 / sp.Heaviside(a, 0), sp.false, sp.nan, sp.zoo, sp.Integral(a, (a, 0, 1)), x[k**2],
    sp.Sum(sp.prod(A[pair] for pair in pairwise(_path)), *((index, 1, d) for index in _path)),
]  # fmt: skip


def normal_form(expression):
    with work_limit(50_000, "The test") as budget:
        try:
            reader = Reader(survey([expression]))
            poly = reader.read(expression)
            for form in dict.fromkeys([poly, aligned(poly, reader.facts)]):
                yield f"{to_sympy(form, reader)}, in {len(form.terms)} terms"
            for atom in sorted(atom for atom in poly.atoms if atom.parts):
                if traits := [trait for trait in _TRAITS if getattr(atom, trait)]:
                    yield f"{to_sympy(atom.poly, reader)} is {', '.join(traits)}"
            if reader.defined or not reader.exact_domain:
                yield f"{len(reader.defined)} parts are known to be defined; exact domain: {reader.exact_domain}"
        except ProofsError as error:
            yield f"{type(error).__name__}: {error}"
    yield spent([(50_000, budget)])


ENUMERATED = [
    Var(pair), Cov(pair, r[1] * s[1]), E(relu(pair)), E((r[1] + a + b) ** 5), E((a * r[1]) ** 7), E((a + b) ** 0 * r[1] / a),
    E(sp.sqrt(third + 1)), E(sp.exp(a + third) * sp.log(a * b * (1 + third))), E((a * b) ** (c + third)), E(relu(third[1] - third[2]) * a),
    E(third * sp.Piecewise((a, third > 0), (b, True))), E(sp.Piecewise((r[1], a > 0), (1, True))), E(1 / (1 + third)) * a,
    E(z**4 * a + z[1] ** 2 * r), Var(z**2 + z), Cov(z, z**3), E(z**64), E(z**65), Var(z**32), Var(z**33), E(z * z[1] + z**3 * (z + 1) ** 2),
    E(sp.Mul(0, masked.subs(d, 30), evaluate=False)), E(sp.Mul(0, relu(pair), evaluate=False)), E(total(mask("g", keep=1)[i] * x[i], 30)),
    E((third + 10**200) ** 3), E((sum(sp.symbols("w:9")) * third + a) ** 2), E(sp.Sum(r[i], (i, 3, 0)) * sp.Product(1 + r[i], (i, 3, 2))),
    E((a * u) ** (c + third)), E(1 / (third + a)), E(sp.Pow(third + a, 0, evaluate=False)), E(sp.Pow(z, 0, evaluate=False)), E(sp.Pow(z, 1, evaluate=False)),
    E(third * x[sp.Function("f")(1)]), E(sp.Piecewise((1, third > 0), (1 / (third - 1), True))), E(sp.Max(third, a)), Cov(z, z[1]),
    E(sp.sign((third[1] * third[2] * 2**256 + 1) ** 2 - 2)),
    E(sp.Mul(0, sp.exp(a), masked.subs(d, 30), evaluate=False)), E((third[1] * 10**200 + third[2] * a) * (third[1] * 2**255 + third[2])),
]  # fmt: skip


def enumeration(expression):
    budgets = []
    with watched(enumerator, budgets):
        try:
            yield str(enumerate_masks(expression))
        except ProofsError as error:
            yield f"{type(error).__name__}: {error}"
    yield spent(budgets)


COMPUTED = [
    *(E(masked.subs(d, size)) for size in (12, 13)), E(masked), E(masked + total(y[i], 6)), E(sp.Sum(r[i], (i, k, k + 5))),
    E(masked.subs(d, 12) ** 4),
]  # fmt: skip


def computed(moment):
    """With few steps, so that writing a sum out can be too much work."""
    budgets = []
    with watched(closed_form, budgets), patch.object(closed_form, "MAX_STEPS", 50_000):
        yield str(moment.doit())
    yield f"{spent(budgets)} of {[allowed for allowed, _ in budgets]}"
