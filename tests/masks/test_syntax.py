"""What a survey finds in an expression, and what it refuses."""

import pytest
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from proofs import E, InputError, LimitError, UnsupportedError, mask
from proofs.masks import syntax
from proofs.masks.budget import spend, work_limit
from proofs.masks.syntax import is_random, is_scalar_variable, require_real, survey
from tests.claims.names import *


def test_a_matrix_element_is_a_variable_only_at_a_known_place_of_a_symbol():
    matrix = sp.MatrixSymbol("M", 2, 2)
    assert is_scalar_variable(matrix[0, 1])
    others = matrix[i, 0], matrix[0, i], MatrixElement(matrix * matrix, 0, 0)
    assert not any(map(is_scalar_variable, others))


def test_a_mean_is_not_random():
    assert is_random(r[1] * E(r[1])) and not is_random(E(r[1]))


def test_an_index_inside_a_limit_is_a_size():
    found = survey([total(y[j], x[k]), x])
    assert (list(found.sizes), list(found.structural), list(found.free)) == ([k], [k, j], [k, j])


def test_a_sum_needs_limits():
    indefinite = sp.Basic.__new__(sp.Sum, x[i], sp.Tuple(i, d))
    with pytest.raises(InputError, match="lower and an upper limit"):
        survey([indefinite])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([r, mask("r", keep=half)], "different laws or rates"),
        ([a, sp.Symbol("a", positive=True)], "different assumptions"),
        ([total(a, index=sp.Symbol("a", integer=True))], "different assumptions"),
    ],
)
def test_one_name_has_one_meaning(parts, message):
    with pytest.raises(InputError, match=message):
        survey(parts)


def test_a_mask_may_share_its_name_with_a_symbol():
    assert survey([sp.Symbol("1") + sp.Symbol("x") * x + 1, r * sp.Symbol("r")]).free


@pytest.mark.parametrize(
    "marks", [{"complex": True}, {"infinite": True}, {"real": False}, {"commutative": False}], ids=str
)
def test_a_symbol_must_be_real(marks):
    with pytest.raises(UnsupportedError, match="only real numbers"):
        require_real(survey([sp.Symbol("w", **marks)]))


def nested(levels, inner=a):
    for _ in range(levels):
        inner = sp.Basic(inner, b)
    return inner


def test_depth_is_counted_along_the_longest_path():
    shared = nested(50)
    survey([nested(99), sp.Basic(shared, nested(48, shared))])
    for expression in nested(100), sp.Basic(shared, nested(49, shared)), nested(5000):
        with pytest.raises(LimitError, match="100 levels"):
            survey([expression])


def test_a_shared_part_is_counted_at_each_use(monkeypatch):
    monkeypatch.setattr(syntax, "MAX_NODES", 11)
    shared = nested(2)
    survey([sp.Basic(shared, shared)])
    with pytest.raises(LimitError, match="11 nodes"):
        survey([sp.Basic(shared, shared, c)])


def test_a_budget_may_be_spent_to_its_last_step_and_is_restored_after_an_inner_one():
    with work_limit(5, "The job"):
        with work_limit(9, "A part"):
            spend(9)
        spend(5)
        with pytest.raises(LimitError, match="The job is past the limit of 5 steps"):
            spend(1)
