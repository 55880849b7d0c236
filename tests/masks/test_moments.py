import pytest
import sympy as sp

from proofs import (
    Cov,
    E,
    InputError,
    LimitError,
    UndefinedError,
    UnsupportedError,
    Var,
    enumerate_masks,
    mask,
    relu,
)
from tests.claims.names import *


@pytest.mark.parametrize(
    ("moment", "text"),
    [
        (E(total((r[i] * x[i]) ** 2)), "rho*Sum(x[i]**2, (i, 1, d))"),
        (Var(masked), "rho*(1 - rho)*Sum(x[i]**2, (i, 1, d))"),
        (Var(total(each[j] * x[j], index=j)), "Sum((1 - p[j])*p[j]*x[j]**2, (j, 1, d))"),
        (Var(total(r[i] * x[i] + (1 - r[i]) * alpha)), "rho*(1 - rho)*Sum((alpha - x[i])**2, (i, 1, d))"),
        (E(product(r[i])), "rho**d"),
        (E(masked.subs(d, 2)), "rho*x[1] + rho*x[2]"),
        (E(masked.subs(d, 10**9)), "rho*Sum(x[i], (i, 1, 1000000000))"),
        (E(a), "a"),
        (Var(3), "0"),
    ],
)
def test_closed_forms_read_as_a_person_writes_them(moment, text):
    assert str(moment.doit()) == text


def test_a_part_with_no_closed_form_stays_a_mean():
    assert E(relu(masked) + r[1]).doit() == E(relu(masked)) + rho


def test_a_moment_is_differentiated_through_its_rate():
    assert sp.expand(Var(r[1]).diff(rho)) == 1 - 2 * rho


def test_a_drop_rate_may_be_a_function_of_the_index():
    assert E(mask("g", drop=sp.Lambda(i, 1 / i))[3]).doit() == sp.Rational(2, 3)


def test_a_certain_mask_has_one_outcome():
    assert enumerate_masks(E(a / mask("g", keep=1) + 1 / (1 - mask("h", keep=0)))) == a + 1


def test_covariance_of_a_layer():
    weights, masks = sp.Matrix([[1, 2], [3, -1]]), sp.Matrix([r[1], r[2]])
    expected = (rho * (1 - rho) * weights * weights.T).expand()
    assert Cov(weights * masks).doit().expand() == enumerate_masks(Cov(weights * masks)) == expected


def test_the_enumerator_averages_an_entry_outside_every_moment():
    assert enumerate_masks(r[1] * r[2] + s[1] ** 2) == rho**2 + 1


def test_the_enumerator_keeps_irrational_values_exact():
    assert enumerate_masks(E(sp.sqrt(mask("g", keep="1/3") + 1))) == (2 + sp.sqrt(2)) / 3


@pytest.mark.parametrize("power", range(13))
def test_gaussian_moments(power):
    expected = 0 if power % 2 else sp.factorial2(power - 1)
    assert E(z**power).doit() == enumerate_masks(E(z**power)) == expected


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        (Var(z**3), 15),
        (E((z**2 + z) ** 3), 24),
        (E((z**3 + 1) ** 4), 10486),
        (Cov(z**3, z**5), 105),
        (E(z**2 * (z**2 + 1) * z[1] ** 2), 4),
    ],
)
def test_gaussian_degrees_add_up(moment, expected):
    assert moment.doit() == enumerate_masks(moment) == expected


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mask("r", keep=1.5), InputError, "keep must lie between 0 and 1"),
        (lambda: mask("r", drop=-1), InputError, "drop must lie between 0 and 1"),
        (lambda: mask("r", keep=float("nan")), InputError, "keep must be a finite"),
        (lambda: mask("r", keep="rho"), InputError, "keep must be a number"),
        (lambda: mask("r"), InputError, "exactly one of keep"),
        (lambda: mask("r", keep=half, drop=half), InputError, "exactly one of keep"),
        (lambda: mask("", keep=half), InputError, "name must be"),
        (lambda: mask("g", keep=r[1]), InputError, "cannot itself be random"),
        (lambda: r[1.5], InputError, "must be an integer"),
        (lambda: r["i"], InputError, "must be an integer"),
        (lambda: E(each).doit(), InputError, "needs an index"),
        (lambda: Cov(sp.eye(2)), InputError, "scalars or vectors"),
        (lambda: enumerate_masks(E(masked)), InputError, r"call \.subs\(d, 3\)"),
        (lambda: enumerate_masks("r"), InputError, "takes a SymPy expression"),
        (lambda: enumerate_masks(E(mask("g", keep=half) ** -1)), UndefinedError, "undefined"),
        (lambda: enumerate_masks(E(relu(z))), UnsupportedError, "Gaussian"),
        (lambda: enumerate_masks(E(total(s[i], 21))), LimitError, "2\\^20 outcomes"),
        (lambda: enumerate_masks(E(total(s[i], 10**9))), LimitError, "past the limit"),
        (lambda: E(r * sp.log(12, b, evaluate=False)).doit(), UnsupportedError, "ratio of natural"),
        (lambda: E(masked**10**6).doit(), LimitError, "past the limit"),
        (lambda: Var(sp.Sum(r[i], (i, low, high))).doit(), UnsupportedError, "may be reversed"),
    ],
)
def test_refusals_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_moment_is_a_commuting_expression_in_its_parameters():
    moment = E(r[1] * a)
    assert moment.free_symbols == {rho, a} and moment.has(a) and not moment.has(b)
    assert moment.is_commutative and not E(third).is_number


def test_a_mean_with_no_closed_form_has_no_computed_derivative():
    assert E(relu(masked)).diff(rho) == sp.Derivative(E(relu(masked)), rho)


def test_a_sum_leaves_a_random_condition_inside_its_mean():
    inner = E(sp.Piecewise((x[i], r[1] > 0), (0, True)))
    assert total(inner).function == inner


def test_moments_in_latex():
    assert sp.latex(E(a)) == r"\mathbb{E}\left[a\right]"
    assert sp.latex(Var(a) ** 2) == r"\operatorname{Var}\left[a\right]^{2}"


def test_a_covariance_pairs_scalars_rows_and_columns():
    column = sp.Matrix([r[1], r[2], r[3]])
    expected = sp.Matrix([Cov(entry, r[1]) for entry in column])
    assert Cov(column, r[1]) == Cov(column.T, r[1]) == expected
    assert Cov(r[1], column).shape == (1, 3)
    for operands in (sp.eye(2), column), (column, sp.eye(2)):
        with pytest.raises(InputError, match="scalars or vectors"):
            Cov(*operands)


def test_a_matrix_symbol_needs_a_concrete_shape():
    matrix = sp.MatrixSymbol("M", 1, 2)
    assert E(matrix) == sp.Matrix([[E(matrix[0, 0]), E(matrix[0, 1])]])
    with pytest.raises(InputError, match="concrete shape"):
        E(sp.MatrixSymbol("M", 2, d))


def test_a_moment_keeps_a_float_and_reads_other_numbers_exactly():
    assert E(0.25).args[0].is_Float and E(sp.Float(0.25)).args[0].is_Float
    assert E("1/3").args == (sp.Rational(1, 3),)
