import numpy as np
import pytest

import proofs
from tests.networks.examples import W0, W1, X, small

A, B, BIAS = np.array(W0), np.array([W1]), np.array([1, -2])
EXPECTED = small([A, B], biases=[BIAS, None]).variance(X, keep="2/3")


def load(state, **options):
    return proofs.Network.from_state_dict(state, activation="relu", dropout="weights", **options)


@pytest.mark.parametrize(
    ("state", "options"),
    [
        ({"10.weight": B, "2.weight": A, "2.bias": BIAS}, {}),
        ({"module.fc10.weight": B, "module.fc9.bias": BIAS, "module.fc9.weight": A}, {}),
        ({"block.1.0.weight": B, "block.0.11.weight": A, "block.0.11.bias": BIAS}, {}),
        ({"w2": B, "W1": A, "b1": BIAS}, {}),
        ({"weight_01": B, "weight_00": A, "bias_00": BIAS}, {}),
        ({"classifier.weight": B, "hidden.weight": A, "hidden.bias": BIAS}, {}),
        ({"dense_1/kernel:0": B.T, "dense/kernel:0": A.T, "dense/bias:0": BIAS}, {}),
        ({"coefs_1": B.T, "coefs_0": A.T, "intercepts_0": BIAS}, {}),
        ({"W1": B.T, "W0": A.T, "b0": BIAS}, {"transpose": True}),
        ({"0.weight": B, "1.weight": A, "1.bias": BIAS, "step": np.array(3)}, {"layers": ["1", 0]}),
    ],
)
def test_names_as_people_write_them(state, options):
    assert load(state, **options).variance(X, keep="2/3") == EXPECTED


def test_unnamed_matrices_and_a_last_vector():
    assert load({f"arr_{n}": A for n in (10, 2, 1)}).names == ("arr_1", "arr_2", "arr_10")
    assert load({"W0": A, "b0": BIAS, "w1": W1}).variance(X, keep="2/3") == EXPECTED[0]


@pytest.mark.parametrize(
    ("state", "options", "message"),
    [
        ({}, {}, "not be empty"),
        ({"input.weight": A, "hidden.weight": A}, {}, "Neither names nor shapes"),
        ({"fc01.weight": A, "fc1.weight": A}, {}, "Neither names nor shapes"),
        ({"0.weight": A, "1.running_mean": BIAS}, {}, "'1.running_mean', of shape"),
        ({"fc.weight": A, "norm.weight": BIAS}, {}, "'norm.weight', of shape"),
        ({"0.weight": A, "1.weight": BIAS, "1.bias": BIAS, "2.weight": B}, {}, "layer 1 have the shape"),
        ({"conv.weight": np.ones((2, 2, 3, 3))}, {}, "'conv.weight', of shape"),
        ({"0.weight_orig": A, "0.weight_mask": A}, {}, "'0.weight_orig'"),
        ({"0.weight": A, "0.weight_scale": np.ones(2)}, {}, "'0.weight_scale'"),
        ({"fc.weight": A, "fc.lora_A.weight": B, "fc.lora_B.weight": B.T}, {}, "Neither names nor shapes"),
        ({"W0": A, "X": np.ones((9, 2))}, {}, "'X', of shape"),
        ({"arr_0": A, "arr_1": BIAS}, {}, "'arr_1', of shape"),
        ({"W0": A, "b1": BIAS}, {}, "'b1' is a bias, but no weights"),
        ({"W0": A, "0.weight": A}, {}, "same part of one layer"),
        ({"0.weight": A}, {"layers": ["fc"]}, "layers names 'fc', but the state dict has '0'"),
        ({"0.weight": A}, {"layers": ["0", "0"]}, "each once"),
        ({"0.weight": A}, {"layers": 0}, "layers must list"),
    ],
)
def test_nothing_is_guessed_or_left_out(state, options, message):
    with pytest.raises(proofs.InputError, match=message):
        load(state, **options)
