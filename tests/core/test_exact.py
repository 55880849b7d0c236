from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import proofs
from proofs import InputError, LimitError, ProofsError
from proofs.alpha.data.arguments import checked_fill
from proofs.exact import entries_of, expression, keep_probability, positive, rational, whole


@given(st.fractions())
def test_exact_types_agree(number):
    spellings = [
        number,
        str(number),
        f" {number} ",
        sp.Rational(number),
        flint.fmpq(*number.as_integer_ratio()),
    ]
    assert {rational(spelling, "x") for spelling in spellings} == {number}


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_double_is_the_decimal_that_it_prints_as(number):
    spellings = [number, np.float64(number), np.array(number), sp.Float(number), Decimal(repr(number))]
    assert {rational(spelling, "x") for spelling in spellings} == {Fraction(repr(number))}


@given(
    st.sampled_from([16, 32]).flatmap(lambda bits: st.tuples(st.just(bits), st.floats(-6e4, 6e4, width=bits)))
)
def test_a_narrow_float_is_its_binary_value(drawn):
    bits, number = drawn
    narrow = np.dtype(f"float{bits}").type(number)
    assert rational(narrow, "x") == rational(entries_of([[narrow, 0.1]], "x")[0, 0], "x") == Fraction(number)


@given(st.text() | st.text("0123456789+-−./e_ ,nafi"))
def test_any_text_is_a_number_or_a_clear_error(text):
    try:
        number = rational(text, "ridge")
    except ProofsError as error:
        assert str(error).startswith("ridge ")
    else:
        assert rational(str(number), "ridge") == number or len(str(number)) > 4000


def test_numpy_integers_do_not_overflow():
    assert rational(np.int64(10**10), "x") ** 2 == 10**20


def test_an_mpmath_number_is_read_whole_at_any_precision_of_the_caller():
    with mpmath.workprec(200):
        number = -1 - mpmath.mpf(2) ** -150
    with mpmath.workdps(5):
        assert rational(number, "x") == -1 - Fraction(1, 2**150)


@pytest.mark.parametrize(
    "value",
    [float("nan"), np.float32("inf"), mpmath.inf, mpmath.nan, sp.oo, sp.pi, "1/0", "", "0,5", "__import__('os')",
     True, np.True_, None, 1j, np.complex64(1), [1], flint.arb(1, 0.5)],
)  # fmt: skip
def test_what_is_no_finite_real_number_is_refused(value):
    with pytest.raises(InputError, match=r"^ridge must"):
        rational(value, "ridge")


@pytest.mark.parametrize(
    "value", ["1e999999999", "1" * 5000, mpmath.mpf(10) ** 10**9], ids=["power", "long", "mpf"]
)
def test_huge_numbers_are_refused(value):
    with pytest.raises(LimitError, match="4,000"):
        rational(value, "ridge")


def test_counts_and_positive_numbers():
    assert whole(100.0, "n") == whole("1e2", "n") == 100
    for call in (lambda: whole(100.5, "n"), lambda: whole(0, "n"), lambda: positive(0, "n")):
        with pytest.raises(InputError, match=r"^n must"):
            call()


def test_floats_inside_an_expression_become_exact():
    x = sp.Symbol("x")
    assert expression(0.1 * x, "w") == x / 10
    assert keep_probability(None, x) == 1 - x


@pytest.mark.parametrize("value", [sp.I, sp.cbrt(-8), sp.asin(2), sp.oo * sp.Symbol("x")], ids=str)
def test_an_expression_that_is_not_real_is_refused(value):
    with pytest.raises(InputError, match=r"^w must be finite and real"):
        expression(value, "w")


def test_a_bfloat16_tensor_is_widened():
    class Tensor:
        dtype = "torch.bfloat16"
        detach = cpu = lambda self: self

        def __array__(self, *arguments, **options):
            raise TypeError("Got unsupported ScalarType BFloat16")

        def float(self):
            return np.float32([205 / 2048])

    assert rational(entries_of([Tensor()], "w")[0, 0], "w") == Fraction(205, 2048)


def test_ragged_rows_are_refused():
    with pytest.raises(InputError, match="rows of different lengths"):
        entries_of([[1, 2], [3]], "w")


def test_a_probability_may_reach_0_and_1_but_not_pass_them():
    assert [keep_probability(rate, None) for rate in (0, 1, sp.sqrt(2) / 2)] == [0, 1, sp.sqrt(2) / 2]
    for rate in ("-1e-30", 1 + Fraction(1, 10**30), sp.sqrt(2), sp.Symbol("x", negative=True)):
        with pytest.raises(InputError, match=r"^drop must lie between 0 and 1"):
            keep_probability(None, rate)


HIDDEN = np.ma.array([0.25, 0.5], mask=[False, True])
FEATURES, LABELS = np.arange(8.0).reshape(4, 2), [0, 0, 1, 1]


def model(mu=(1, 2)):
    return proofs.AlphaModel(mu=mu, n=100, keep=0.5, ridge=1)


def network(weights=([[1, 2]], [1]), **options):
    return proofs.Network(weights, activation="relu", dropout="units", **options)


def from_data(features=FEATURES, labels=LABELS):
    return proofs.AlphaModel.from_data(features, labels, keep=0.5, ridge=1)


MASKED = {
    "number": lambda: rational(HIDDEN[1], "x"),
    "mu": lambda: model(HIDDEN),
    "mu as a list": lambda: model(list(HIDDEN)),
    "alpha": lambda: model().test_error(HIDDEN),
    "z": lambda: proofs.stieltjes(HIDDEN, c=1),
    "weights": lambda: network([HIDDEN]),
    "row of weights": lambda: network([[HIDDEN], [1]]),
    "bias": lambda: network([np.eye(2)], biases=[HIDDEN]),
    "x": lambda: network().mean(HIDDEN, keep=0.5),
    "keep": lambda: network().mean([1, 1], keep=HIDDEN),
    "row of X": lambda: from_data([HIDDEN, *FEATURES[1:]]),
    "y": lambda: from_data(labels=np.ma.array(LABELS, mask=[1, 0, 0, 0])),
    "alpha for each feature": lambda: checked_fill(HIDDEN, np.zeros(2)),
}


@pytest.mark.parametrize("call", MASKED.values(), ids=MASKED)
def test_masked_entries_are_refused(call):
    with pytest.raises(InputError, match="has masked"):
        call()


def test_a_masked_array_that_hides_nothing_is_read():
    assert network().mean(np.ma.array([0.25, 0.5], mask=False), keep=1) == sp.Rational(5, 4)


@pytest.mark.parametrize("constant", [mpmath.pi, mpmath.fraction(1, 3), mpmath.MPContext().e], ids=str)
def test_an_mpmath_constant_is_refused_until_it_is_rounded(constant):
    with pytest.raises(InputError, match=r"^ridge must be a fixed number"):
        rational(constant, "ridge")
    assert rational(+constant, "ridge") == Fraction(float(constant))


@pytest.mark.parametrize("narrow", ["float32", "Float32"])
def test_each_column_of_a_data_frame_keeps_its_type(narrow):
    frame = pd.DataFrame({"a": pd.Series([0.1, 1], dtype=narrow), "b": [0.1, 2], "c": [2**60 + 1, 3]})
    exact = Fraction(13421773, 2**27) + Fraction(1, 10) + 2**60 + 1
    assert list(network([frame]).mean([1, 1, 1], keep=1)) == [sp.Rational(exact), 6]
