from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from proofs.exact import rational
from proofs.networks.layers import scaled
from tests.networks.examples import VARIANCE, W0, W1, X, small

KINDS = {
    "floats": lambda values: np.array(values, float).tolist(),
    "text": lambda values: np.array(values).astype(str).tolist(),
    "array of text": lambda values: np.array(values).astype(str),
    "fractions": lambda values: (np.array(values, object) * Fraction(1)).tolist(),
    "list of arrays": lambda values: list(np.array(values, np.float32)),
    "SymPy array": sp.Array,
    **{
        str(np.dtype(kind)): lambda values, kind=kind: np.array(values, kind)
        for kind in (np.int8, np.float16, ml_dtypes.bfloat16, np.float32, ">f4", float, np.longdouble)
    },
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_number(kind):
    convert = KINDS[kind]
    assert small([convert(W0), convert(W1)]).variance(convert(X), keep=Fraction(2, 3)) == VARIANCE


def test_a_last_matrix_gives_a_column():
    net = small([sp.Matrix(W0), sp.Matrix([W1, [0, 0]])])
    assert net.variance(sp.Matrix(X), keep="2/3") == sp.Matrix([VARIANCE, 0])
    assert (-4, 0) in net.distribution(X, keep=np.array([0.5, 0.5]))


def test_a_sympy_column_as_the_last_layer_is_a_vector():
    assert small([sp.Matrix(W0), sp.Matrix(W1)]).variance(X, keep="2/3") == VARIANCE


def test_matrix_symbols():
    w, x = sp.MatrixSymbol("W", 1, 2), sp.MatrixSymbol("x", 2, 1)
    assert small([w]).mean(x, keep="1/2")[0] == (w[0, 0] * x[0, 0] + w[0, 1] * x[1, 0]) / 2


def test_narrow_floats_are_binary_and_doubles_are_decimal():
    assert small([[0.1]]).mean([1], keep=1) == Fraction(1, 10)
    assert small([np.float32([0.1])]).mean([1], keep=1) == Fraction(13421773, 2**27)
    assert small([np.array([10**18])]).moment(np.array([10**18]), 2, keep=1) == 10**72


@pytest.mark.parametrize("width", [16, 32, 64])
@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_whole_arrays_are_read_like_single_numbers(width, data):
    floats = st.floats(width=width, allow_nan=False, allow_infinity=False)
    array = np.array(data.draw(st.lists(floats, min_size=1, max_size=5)), f"float{width}")
    exact = scaled(array, "x")
    assert [Fraction(n, exact.denominator) for n in exact.entries] == [
        rational(value, "x") for value in array
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: small([]), "weights must be a list"),
        (lambda: small([W0, [1, 2, 3]]), "layer 1 take 3 inputs, but layer 0 has 2 outputs"),
        (lambda: small([W1, W1]), "layer 0 have the shape"),
        (lambda: small([[[1, 2], [3]], W1]), "layer 0 has rows of different lengths"),
        (lambda: small([np.zeros((0, 2)), np.zeros(0)]), "layer 0 is empty"),
        (lambda: small([W0, []]), "layer 1 is empty"),
        (lambda: small([W0, np.float32([1, np.nan])]), r"layer 1 has a bad entry at \[1\].*finite"),
        (lambda: small({"fc": [[1.0, np.inf]]}), r"layer fc has a bad entry at \[0, 1\]"),
        (lambda: small([W0, [1, sp.oo]]), "layer 1 has a bad entry"),
        (lambda: small([W0, np.array([1j, 1])]), "layer 1 has a bad entry"),
        (lambda: small([W0, ["1", "print(1)"]]), "layer 1 has a bad entry"),
        (lambda: small([W0, None]), "layer 1"),
        (lambda: small(biases=[[1, 2, 3], None]), "bias of layer 0 has 3 entries"),
        (lambda: small(biases=[[1, 2]]), "biases must be a list of 2"),
        (lambda: small(activation="swish"), "after layer 0 must be one of"),
        (lambda: small(activation=["relu", "relu"]), "2 functions for 1 hidden"),
        (lambda: small(dropout="nodes"), "dropout must be"),
        (lambda: small(inverted="no"), "inverted must be"),
        (lambda: small(inverted=np.array([1, 1])), "inverted must be"),
        (lambda: small().moment(X, 2, keep=1, central="no"), "central must be"),
        (lambda: small().monte_carlo(X, keep=1).moment(2, central="no"), "central must be"),
        (lambda: small().mean([1], keep=1), "x has 1 entries, but the first layer has 2"),
        (lambda: small().mean(W0, keep=1), "x must be one vector"),
        (lambda: small().mean(X), "exactly one of keep"),
        (lambda: small().mean(X, keep=0.5, drop=0.5), "exactly one of keep"),
        (lambda: small().mean(X, keep=[1, 1.5]), "keep must lie between"),
        (lambda: small().mean(X, drop=[0, 0, 0]), "drop lists 3 probabilities, but needs 2"),
        (lambda: small(inverted=True).mean(X, keep=0), "keep cannot be 0"),
        (lambda: small().moment(X, 1.5, keep=1), "order must be a whole number"),
        (lambda: small().mean(X, keep=[sp.Symbol("p"), sp.Symbol("p", positive=True)]), "named p"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(proofs.InputError, match=message):
        call()
