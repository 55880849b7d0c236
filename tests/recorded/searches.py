"""Where the search for a witness looks, and what it finds, with no help from z3."""

import zlib
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import sympy as sp

from proofs import E, Var, mask, relu
from proofs.claims import candidates, search
from proofs.claims.instance import Instance
from proofs.claims.search import Search
from tests.claims.names import *
from tests.claims.posing import posed
from tests.recorded.forms import spent, watched


@contextmanager
def _traced(lines):
    points, budgets, test = [], [], Instance.test

    def recording(instance, point, *precisions):
        points.append((tuple(instance.integers.values()), *point.values(), *precisions))
        return test(instance, point, *precisions)

    with patch.object(Instance, "test", recording), watched(search, budgets):
        yield
    counts = Counter(point[0] for point in points)
    checksum = zlib.crc32(repr([points, [allowed for allowed, _ in budgets]]).encode())
    at_sizes = " ".join(f"{','.join(map(str, sizes))}:{count}" for sizes, count in counts.items())
    lines.append(f"points by size {at_sizes}; {spent(budgets)}; checksum {checksum:08x}")


def _findings(searching):
    tally = ", ".join(f"{count} {outcome.name.lower()}" for outcome, count in searching.tally.items())
    yield f"{tally or 'no tally'}; agrees at {len(searching.agreeing)} sizes; has a point: {searching.has_point}"
    if searching.obstacle:
        yield searching.obstacle
    if witness := searching.witness:
        values = {name: value for name, value in witness.values.items() if value or len(witness.values) < 20}
        yield f"{witness.lhs} against {witness.rhs} at {values}"


def glance(claim, assume=()):
    searching, lines = Search(posed(claim, assume)[-1]), []
    with _traced(lines):
        searching.glance()
    return [*lines, *_findings(searching)]


def _case(claim, assume=(), *, steps=200_000, deep=False):
    return claim, assume, steps, deep


sizes = sp.symbols("d:3", integer=True, positive=True)
SEARCHED = {
    "one value": _case(ge(a**2, 0), steps=10**6),
    "one value, deep": _case(ge(a**2, 0), steps=10**6, deep=True),
    "one size": _case(ge(x[d] ** 2, 0), steps=10**7),
    "one size, deep": _case(ge(total(1, d) * k**2, 0), steps=10**6, deep=True),
    "an index": _case(ge(x[k] ** 2, 0), steps=10**7),
    "three sizes": _case(ge(sum(total(i, size) for size in sizes), 3), steps=10**6),
    "four values": _case(ge(a**2 + b**2 + c**2 + t**2, 0), steps=10**6),
    "five values": _case(ge(a**2 + b**2 + c**2 + t**2 + u, 0), steps=10**6),
    "many numbers": _case(ge(a**2 + sum(sp.Rational(top, 11) * b ** (2 * top) for top in range(1, 11)), -0.25)),
    "sizes near the numbers": _case(le(total(1 / i**2), sp.Rational(81, 2))),
    "sizes that the assumptions exclude": _case(ge(x[d] ** 2 + x[m] ** 2, 0), [d > 5, sp.Eq(m, d + 2)], steps=10**6),
    "no size fits": _case(ge(x[d] ** 2, 0), sp.Eq(d**2, 2)),
    "undefined at some sizes": _case(ge(x[d / 2] ** 2, 0), 1 / (d - 4) < 1),
    "an assumption that cannot be evaluated": _case(ge(x[d] ** 2, 0), sp.Function("f")(d) > 0),
    "values that depend on the size": _case(ge(x[d], 0), [x[d] > d, a > 50 * d]),
    "no simple value fits": _case(ge(a * b, 0), [a > 1000, b > 0]),
    "no value fits": _case(ge(a * b, 0), sp.Eq(a**2, 2)),
    "out of steps": _case(ge(Var(masked), 0), steps=30_000),
    "masks past the steps": _case(ge(E(sp.tanh(masked) ** 2), 0), steps=100_000),
    "no entry may be 0": _case(ge(Var(masked), 0), x[i] > 0, steps=30_000),
    "a sparse witness": _case(eq(Var(masked.subs(d, 40)), 0)),
    "a sparse witness at the end": _case(eq(E(r[40] * masked.subs(d, 40)), rho**2 * linear.subs(d, 40))),
    "a sparse witness of three": _case(le(E(masked.subs(d, 40)) * x[3] ** 2, 0)),
    "a dense witness": _case(le(norm.subs(d, 31), 50)),
    "a witness among thirty": _case(le(norm.subs(d, 30), 50)),
    "a witness that is dear to shrink": _case(le(E(total(mask("g", keep=half)[i] * x[i], 8) ** 2), 9), steps=60_000),
    "a sparse witness in a wide matrix": _case(eq(Var(total(r[i] * A[1, i] * A[1, 40], 40)), 0)),
    **{f"a sparse witness among {size + 1}": _case(eq(Var(masked.subs(d, size)), 0)) for size in (29, 30)},
    "an assumption with a pole": _case(ge(a**2, 0), 1 / a < 5),
    "a Gaussian mean that may not exist": _case(ge(E(sp.log(a * b + z)), 0)),
    "a late witness": _case(lt(a, 10**11)),
    "a Gaussian out of reach": _case(ge(E(relu(z + a)), a)),
    "balls that overlap": _case(eq(sp.sin(a) ** 2 + sp.cos(a) ** 2, 1)),
}  # fmt: skip


def whole_search(claim, assume, steps, deep):
    """With few steps, so that it is quick, and so that it runs out of them."""
    [problem], lines = posed(claim, assume), []
    with patch.object(search, "SEARCH_STEPS", steps):
        searching = Search(problem, deep=deep)
        with _traced(lines):
            searching.glance()
            searching.look_closely()
        finding = Search(problem)
        with _traced(lines):
            finding.find_point()
    return [*lines, *_findings(searching), f"finds a point by itself: {finding.has_point}"]


NUMBERED = [a, 7 * a + sp.Rational(-45, 2), sum(sp.Rational(top, 31 - top) * a**top for top in range(1, 11))]


def values_tried(expression):
    [problem] = posed(ge(expression, 0))
    for values in (
        candidates.GENERIC,
        Search(problem)._wide_values,
        candidates.SMALL_SIZES,
        candidates.size_landmarks(problem),
    ):
        yield " ".join(map(str, values))
