import re

import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.networks.layers import MAX_WEIGHTS
from tests.networks.examples import X, gaussian, small


@pytest.mark.parametrize(
    ("widths", "dropout"), [((26, 26, 1), "weights"), ((16, 64, 1), "units"), ((12, 12, 12, 1), "units")]
)
def test_the_stated_sizes_fit(widths, dropout):
    weights, x = gaussian(widths)
    assert small(weights, dropout=dropout).cost(x, keep="2/3").fits


@pytest.mark.parametrize("dropout", ["units", "weights", "both"])
def test_a_refusal_says_what_fits_and_is_right(dropout):
    weights, x = gaussian((100, 40, 2))
    net = small(weights, dropout=dropout)
    assert not net.cost(x, keep=0.5).fits
    with pytest.raises(
        proofs.LimitError, match=r"keep=1 on all but the last layer, .*monte_carlo"
    ) as refusal:
        net.variance(x, keep=0.5)
    assert net.variance(x, keep=[1, 0.5])[0] > 0
    inputs = int(re.search(r"(\d+) nonzero inputs", str(refusal.value))[1])
    fitting = [net.cost(x * (np.arange(100) < n), keep=0.5).fits for n in (inputs, inputs + 3)]
    assert fitting == [True, False]


def symbolic(width):
    return small([sp.Matrix(sp.symarray("w", (width, width))), sp.symbols(f"v:{width}")])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: small([[2**i for i in range(40)]]).distribution([1] * 40, keep=0.5), "masks would fit"),
        (lambda: small().moment(X, 101, keep=0.5), "order is past the limit of 100"),
        (lambda: small().mean(X, keep=0.5, digits=10**6), "digits is past"),
        (lambda: symbolic(5).variance([1] * 5, keep=sp.Symbol("rho")), "50,000 terms"),
        (lambda: symbolic(20).variance([1] * 20, keep=0.5), "past the limits"),
        (lambda: small([[[3]]] * 60, activation=sp.Symbol("t") ** 2).mean([3], keep=0.5), "past the limits"),
        (lambda: small([np.ones((50, 50), int)] * 3).output([1] * 50, keep=0.5), "paths"),
        (lambda: small([np.broadcast_to(np.float32(1), MAX_WEIGHTS + 1)]), "25,000,000 weights"),
        (lambda: small([[f"1/{n}" for n in range(10**20, 10**20 + 2000)]]), "common denominator"),
        (lambda: small().monte_carlo(X, keep=0.5, trials=10**9), "trials times"),
        (
            lambda: small([np.ones(10**6, int)]).monte_carlo(np.ones(10**6, int), keep=0.5, trials=10**8),
            "trials",
        ),
    ],
)
def test_each_limit_refuses(call, message):
    with pytest.raises(proofs.LimitError, match=message):
        call()
