"""What the provers do before, and apart from, z3's answers, which may differ by its version."""

import re
from unittest.mock import Mock, patch

import sympy as sp
from sympy import Abs, Max, Min, exp, log, sqrt, tanh

from proofs import E, ProofsError, relu
from proofs.claims import check, encoding
from proofs.claims.cases import whole_case
from proofs.claims.inequality import Prover
from proofs.claims.solver import Answer
from proofs.masks.budget import work_limit
from proofs.masks.normal.writer import to_sympy
from proofs.masks.notation import plain_math
from tests.claims.names import *
from tests.claims.posing import posed
from tests.recorded.forms import spent, watched


def _written(step):
    return step.text if step.formula is None else f"{step.text} {plain_math(step.formula)}"


def _without_long_numbers(assertion):
    """The last digits of a ball's ends may differ by FLINT's version."""
    return re.sub(r"\d{20,}", "…", assertion)


def proof_without_z3(claim, assume=()):
    problem, budgets, solve = posed(claim, assume)[-1], [], Mock(return_value=Answer("unknown"))
    yield problem.scope()
    with patch.object(encoding, "solve", solve), watched(check, budgets):
        inquiry = check._Inquiry(problem, deep=False)
        yield from map(_written, inquiry._proof() or ())
    yield from inquiry._obstacles
    asked = sum(
        len(_without_long_numbers(assertion)) for call in solve.call_args_list for assertion in call.args[1]
    )
    yield f"{spent(budgets)}; {solve.call_count} questions for z3, of {asked} characters"


def lemmas_found(expression):
    with work_limit(10**6, "The test"):
        [problem] = posed(ge(expression, 0))
        try:
            prover = Prover(problem, whole_case(problem), 4)
            yield from (_written(fact.step) for fact in [*prover._termwise(), *prover._classical()])
        except ProofsError as error:
            yield f"{type(error).__name__}: {error}"


def _marked(mark):
    return sp.Symbol(mark, real=True, **{mark: True})


ENCODED = {
    "marks": (sum(map(_marked, ("positive", "negative", "nonnegative", "nonpositive", "nonzero"))),),
    **{mark: (_marked(mark),) for mark in ("integer", "rational", "algebraic", "irrational")},
    "an unmarked index": (x[a],),
    "an array of integers": (sp.IndexedBase("w", integer=True)[1],),
    "outcomes": (r[1] + s[1] + z[1],),
    "indicators": (sp.KroneckerDelta(k, n) + sp.Heaviside(k, 1) + sp.Heaviside(a, 0),),
    "denominators": (1 / a + a**-2 + 1 / (1 + b) + 1 / u,),
    "a denominator out of an empty sum": (total(x[i] / a, n),),
    "a random denominator": (1 / (r[1] + a),),
    "a denominator that cancels": (sp.Mul(a, 1 / a, evaluate=False),),
    "roots": (sqrt(a) + sp.cbrt(u),),
    "the highest root": (sp.root(u, 64),),
    "too high a root": (sp.root(u, 65),),
    "the highest degree": (a**60 / b**4,),
    "too high a degree": (a**60 / b**5,),
    "pieces": (Abs(a) + relu(a) + sp.sign(b) + Max(a, b) + Min(a, b),),
    "sums": (norm + linear + total(y[i] ** 2, k),),
    "means and products": (E(relu(masked)) + product(x[i] ** 2 + 1),),
    "powers": (rho**d + (-1) ** d,),
    "logarithms": (log(a) + log(b),),
    "exponentials": (exp(a / 2) + tanh(a) + sp.cosh(a + b),),
    "constants": (sp.pi + log(3) + exp(sqrt(2)) + tanh(1 / (1 + sp.pi)) + 2 ** sqrt(3),),
    "constants near the limits": (exp(177) + exp(178) + sp.erfc(13) + sp.erfc(14),),
    "an undefined function": (sp.Function("f")(1) + sp.Function("f")(a),),
    "entries that may coincide": (x[k] + x[n] + x[1] + x[2] + k + n,),
    "entries whose indices stand nowhere else": (A[k, 1] + A[k + 1, j],),
    "nine entries": (sum(x[k + shift] for shift in range(9)) + k,),
    "a rule at entries": (x[1] + x[k] + linear, x[j] >= 0),
    "a rule about no entry": (a, x[j] >= a),
    "a rule that brings in entries": (x[2], [x[j] >= y[j], y[j] > 1]),
    "a rule with a denominator": (x[2], 1 / x[j] > a),
    "a rule for rows": (total(A[k, i]) + total(total(A[j, i]), m, j), total(A[j, i] ** 2) <= 1),
    "a rule for a matrix": (a, A[i, j] < a),
    "a rule for a matrix inside a sum": (total(A[k, i]), A[i, j] < 0),
    "an index as a factor": (a * x[a],),
    "constants near the lower limit": (sp.erfc(sp.Rational(1320, 100)) + sp.erfc(sp.Rational(1321, 100)),),
    "connectives": (a, [sp.Or(a < 0, sp.And(b > 0, sp.Ne(a, 1))), sp.Not(sp.And(a > 2, sp.Eq(b, 1)))]),
}


def assertions(expression, assume=()):
    [problem], solve = posed(ge(expression, 0), assume), Mock()
    with work_limit(10**6, "The test"), patch.object(encoding, "solve", solve):
        reader = whole_case(problem).reader(problem)
        poly = reader.read(expression)
        encoded = encoding.Encoding(problem, reader)
        try:
            encoded.solve(encoded.term(poly))
        except ProofsError as error:
            yield f"{type(error).__name__}: {error}"
            return
        yield ", ".join(f"{name} = {to_sympy(atom.poly, reader)}" for atom, name in encoded.names.items())
    _, statements, integers, effort = solve.call_args.args
    yield f"exact: {encoded.exact}; integers: {' '.join(integers) or 'none'}; effort {effort}"
    yield from map(_without_long_numbers, statements)
