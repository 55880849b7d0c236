import sympy as sp

import proofs
from tests.networks.examples import X, gaussian, small
from tests.report.tex import article, compiled, needs_tex

rho = sp.Symbol("rho")


def test_a_fraction_and_a_ball():
    assert proofs.latex(small().variance(X, keep="2/3")) == r"\frac{2324}{729}"
    ball = small([[[1]], ["1e-20"]], activation="tanh").mean([1], keep=1, digits=5)
    assert proofs.latex(ball).startswith(r"\left[7.6159") and r"\cdot 10^{-21} \pm " in proofs.latex(ball)


@needs_tex
def test_every_kind_of_result_compiles(tmp_path):
    weights, x = gaussian((4, 4, 2))
    symbolic = [sp.Matrix(sp.symarray("w", (2, 2))), sp.symbols("v:2")]
    results = [
        small().distribution(X, keep=rho),
        small().output(X, keep=rho),
        small(inverted=True, biases=[[1, -1], 0]).variance(X, keep=rho),
        small(activation="tanh").summary(X, keep=rho),
        small(activation="tanh", dropout="units").distribution(X, keep="2/3"),
        small(weights).summary(x, keep=0.8),
        small(weights).variance(x, keep=rho),
        small(weights).monte_carlo(x, keep=0.8, trials=100),
        small(weights).cost(x, keep=0.8),
        small(symbolic).variance(sp.symbols("x:2"), keep=rho),
    ]
    compiled(article(proofs.latex(results)), tmp_path)
