"""What the normal form and the enumerator make of an expression."""

from contextlib import contextmanager
from unittest.mock import patch

import sympy as sp

from proofs import Cov, E, ProofsError, Var, enumerate_masks, mask, relu
from proofs.masks import enumerator
from proofs.masks.budget import work_limit
from proofs.masks.normal.alignment import aligned
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.writer import to_sympy
from proofs.masks.syntax import survey
from tests.claims.names import *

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


third = mask("g", keep="1/3")
ENUMERATED = [
    Var(pair), Cov(pair, r[1] * s[1]), E(relu(pair)), E((r[1] + a + b) ** 5), E((a * r[1]) ** 7), E((a + b) ** 0 * r[1] / a),
    E(sp.sqrt(third + 1)), E(sp.exp(a + third) * sp.log(a * b * (1 + third))), E((a * b) ** (c + third)), E(relu(third[1] - third[2]) * a),
    E(third * sp.Piecewise((a, third > 0), (b, True))), E(sp.Piecewise((r[1], a > 0), (1, True))), E(1 / (1 + third)) * a,
    E(z**4 * a + z[1] ** 2 * r), Var(z**2 + z), Cov(z, z**3), E(z**64), E(z**65), Var(z**32), Var(z**33), E(z * z[1] + z**3 * (z + 1) ** 2),
    E(sp.Mul(0, masked.subs(d, 30), evaluate=False)), E(sp.Mul(0, relu(pair), evaluate=False)), E(total(mask("g", keep=1)[i] * x[i], 30)),
    E((third + 10**200) ** 3), E((sum(sp.symbols("w:9")) * third + a) ** 2), E(sp.Sum(r[i], (i, 3, 0)) * sp.Product(1 + r[i], (i, 3, 2))),
]  # fmt: skip


def enumeration(expression):
    budgets = []
    with watched(enumerator, budgets):
        try:
            yield str(enumerate_masks(expression))
        except ProofsError as error:
            yield f"{type(error).__name__}: {error}"
    yield spent(budgets)
