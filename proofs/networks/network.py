"""A feed-forward network under dropout, and the exact law of its output."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from proofs.errors import InputError
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import with_rising_precision
from proofs.exact import whole
from proofs.networks.arguments import flag, keep_rates
from proofs.networks.ball import Ball
from proofs.networks.digits import DIGITS, checked_digits, to_digits, working_bits
from proofs.networks.dropout import dropout_type
from proofs.networks.layers import read_layers, read_vector
from proofs.networks.masked import MaskedNetwork, checked_order, mask_layers, shifted
from proofs.networks.routes.budget import Cost
from proofs.networks.sampling import MonteCarlo, sample
from proofs.networks.state_dict import dense_layers
from proofs.parallel import Progress


@dataclass(frozen=True)
class Summary:
    """``moments`` holds E f, E f², … and ``gap`` is ``mean - weight_scaled``."""

    mean: Any
    variance: Any
    weight_scaled: Any
    gap: Any
    moments: tuple[Any, ...]


class Network:
    """Dense layers with an activation between them, under dropout.

    ``weights`` lists (outputs × inputs) matrices, or maps the layers' names to them. If the last is a vector,
    results are scalars; otherwise they are column matrices. ``activation`` is one for all hidden layers or a
    list. ``dropout`` is ``"units"``, ``"weights"`` or ``"both"``. Inputs are masked too, biases never, and
    nothing is rescaled unless ``inverted``.

    Each method takes the input ``x`` and one of ``keep`` and ``drop``: a number, a symbol, or a list with one
    for each layer. Results are exact. Where an activation such as tanh rules that out, they hold a ``Ball``
    that encloses the true value, to ``digits`` digits. A job past the limits raises ``LimitError``.

    >>> net = Network([[[1, -2], [3, 1]], [1, -1]], activation="relu", dropout="weights")
    >>> net.mean([1, 1], keep=sp.Symbol("rho"))
    -rho**3 - 3*rho**2
    >>> net.variance([1, 1], keep="2/3")
    2324/729
    """

    def __init__(
        self, weights: Any, *, activation: Any, dropout: Any, biases: Any = None, inverted: bool = False
    ) -> None:
        self.dropout, self.inverted = dropout_type(dropout), flag(inverted, "inverted")
        self._layers, self._scalar = read_layers(weights, biases, activation)

    @classmethod
    def from_state_dict(
        cls,
        state: Mapping[str, Any],
        *,
        activation: Any,
        dropout: Any,
        inverted: bool = False,
        layers: Sequence[str] | None = None,
        transpose: bool = False,
    ) -> "Network":
        """From arrays named like ``0.weight`` and ``0.bias``, or ``W1`` and ``b1``, with 10 after 2.

        ``layers`` names those to use, from input to output. ``transpose`` says that the matrices are
        (inputs × outputs), which is always assumed of those named ``kernel`` or ``coefs``.

        >>> state = {"10.weight": [[1, -1]], "2.weight": [[1], [2]], "2.bias": [0, 1]}
        >>> Network.from_state_dict(state, activation="relu", dropout="units").names
        ('2', '10')
        """
        found = dense_layers(state, layers, transpose)
        weights = {name: layer.weights for name, layer in found.items()}
        biases = [layer.bias for layer in found.values()]
        return cls(weights, biases=biases, activation=activation, dropout=dropout, inverted=inverted)

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the layers, from input to output."""
        return tuple(layer.name for layer in self._layers)

    @property
    def activations(self) -> tuple[str, ...]:
        """The name of each hidden layer's activation."""
        return tuple(layer.activation.name for layer in self._layers[:-1])

    @property
    def widths(self) -> tuple[int, ...]:
        """The number of inputs, and then of each layer's outputs."""
        return self._layers[0].shape[1], *(layer.shape[0] for layer in self._layers)

    def __repr__(self) -> str:
        activations = dict.fromkeys(self.activations)
        dropout = f"{'inverted ' * self.inverted}dropout of {self.dropout}"
        return f"<Network {', '.join(['-'.join(map(str, self.widths)), *activations, dropout])}>"

    def select(self, output: Any) -> "Network":
        """The network of one output, counting from 0. Its results are scalars, and cost less."""
        index, count = whole(output, "output (--index)", minimum=0), self.widths[-1]
        if index >= count:
            raise InputError(f"output (--index) must be from 0 to {count - 1}, not {output}.")
        *hidden, last = self._layers
        weights, bias = (
            replace(array, entries=array.entries[[index]]) for array in (last.weights, last.bias)
        )
        single = copy(self)
        single._layers, single._scalar = (*hidden, replace(last, weights=weights, bias=bias)), True
        return single

    def mean(self, x: Any, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS) -> Any:
        return self.moment(x, 1, keep=keep, drop=drop, digits=digits)

    def variance(self, x: Any, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS) -> Any:
        return self.moment(x, 2, keep=keep, drop=drop, central=True, digits=digits)

    def moment(
        self,
        x: Any,
        order: Any,
        *,
        keep: Any = None,
        drop: Any = None,
        central: bool = False,
        digits: Any = DIGITS,
    ) -> Any:
        """E fⁿ for n = ``order``, or E (f − E f)ⁿ if ``central``."""
        net, order = self._masked(x, keep, drop), checked_order(order, minimum=0)
        central = flag(central, "central")

        def compute() -> list[sp.Expr]:
            outputs = net.moments(order) if order else [[sp.S.One]] * self.widths[-1]
            return [_central(moments, order) if central and order else moments[order] for moments in outputs]

        return self._results(compute, digits)[0]

    def weight_scaled(self, x: Any, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS) -> Any:
        """The output of the usual test-time network, in which each mask is replaced by its mean."""
        net = self._masked(x, keep, drop).weight_scaled()
        return self._results(lambda: _means(net), digits)[0]

    def gap(self, x: Any, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS) -> Any:
        """The true mean minus the output of the weight-scaled network."""
        net = self._masked(x, keep, drop)
        return self._results(lambda: _gaps(_means(net), _means(net.weight_scaled())), digits)[0]

    def summary(
        self,
        x: Any,
        *,
        keep: Any = None,
        drop: Any = None,
        order: Any = 2,
        digits: Any = DIGITS,
        progress: Progress | None = None,
    ) -> Summary:
        """The mean, the variance, the gap and the moments up to ``order``, for the cost of the highest."""
        net, order = self._masked(x, keep, drop), checked_order(order, minimum=1)

        def compute() -> list[sp.Expr]:
            outputs = net.moments(max(order, 2), progress)
            means, scaled = [moments[1] for moments in outputs], _means(net.weight_scaled())
            variances = [_central(moments, 2) for moments in outputs]
            raw = [moments[n] for n in range(1, order + 1) for moments in outputs]
            return [*variances, *scaled, *_gaps(means, scaled), *raw]

        variance, scaled, gap, *moments = self._results(compute, digits)
        return Summary(moments[0], variance, scaled, gap, tuple(moments))

    def distribution(
        self, x: Any, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS
    ) -> dict[Any, sp.Expr]:
        """{output: probability}, in increasing order. Several outputs make each key a tuple.

        Probabilities are always exact. Outputs whose balls overlap count as one.
        """
        net, digits = self._masked(x, keep, drop), checked_digits(digits)
        law = with_rising_precision(net.distribution, (working_bits(digits), 6 * working_bits(digits)))
        trimmed = (
            tuple(value.trimmed(digits) if isinstance(value, Ball) else value for value in outcome)
            for outcome in law
        )
        return {
            key[0] if self._scalar else key: chance for key, chance in zip(trimmed, law.values(), strict=True)
        }

    def output(self, x: Any, *, keep: Any = None, drop: Any = None) -> Any:
        """The random output as a SymPy expression, to put in ``E``, ``Var`` or a claim.

        Layer 0 masks its input i with ``r0[i]`` and its weight (j, i) with ``m0[j, i]``, and so on.

        >>> Network([[2, 3]], activation="identity", dropout="units").output([1, 1], keep="1/2")
        2*r0[0] + 3*r0[1]
        """
        return self._shaped(self._masked(x, keep, drop).expressions())

    def cost(
        self, x: Any, order: Any = 2, *, keep: Any = None, drop: Any = None, digits: Any = DIGITS
    ) -> Cost:
        """The method and estimated work for the moments up to ``order``, and whether that ``fits``."""
        with flint_precision(working_bits(checked_digits(digits))):
            return self._masked(x, keep, drop).cost(checked_order(order, minimum=1))

    def monte_carlo(
        self,
        x: Any,
        *,
        keep: Any = None,
        drop: Any = None,
        trials: Any = 10_000,
        seed: Any = 0,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> MonteCarlo:
        """Estimates in floating point, with standard errors. A seed draws alike on any number of workers."""
        return sample(self._masked(x, keep, drop), self._scalar, trials, seed, n_jobs, progress)

    def _masked(self, x: Any, keep: Any, drop: Any) -> MaskedNetwork:
        layers = mask_layers(
            self._layers, self.dropout, self.inverted, keep_rates(len(self._layers), keep, drop)
        )
        return MaskedNetwork(layers, read_vector(x, "x", self.widths[0], "the first layer has {} inputs"))

    def _results(self, compute: Callable[[], list[sp.Expr]], digits: Any) -> list[Any]:
        """``compute`` gives one quantity after another, each for every output."""
        values, count = to_digits(compute, checked_digits(digits)), self.widths[-1]
        return [self._shaped(values[start : start + count]) for start in range(0, len(values), count)]

    def _shaped(self, values: Sequence[sp.Expr]) -> Any:
        return values[0] if self._scalar else sp.ImmutableMatrix(values)


def _means(net: MaskedNetwork) -> list[sp.Expr]:
    return [moments[1] for moments in net.moments(1)]


def _gaps(means: Sequence[sp.Expr], scaled: Sequence[sp.Expr]) -> list[sp.Expr]:
    # Unevaluated, so that two equal balls are subtracted as balls and do not cancel.
    return [sp.Add(mean, -other, evaluate=False) for mean, other in zip(means, scaled, strict=True)]


def _central(moments: Sequence[sp.Expr], order: int) -> sp.Expr:
    return shifted(moments[: order + 1], -moments[1])[order]
