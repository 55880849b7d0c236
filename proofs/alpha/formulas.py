"""The formulas behind the α-dropout model and their derivatives, as SymPy expressions for any p."""

from functools import cache, cached_property
from typing import Any

import sympy as sp
from flint import arb

from proofs.alpha import definitions, limit
from proofs.alpha.definitions import CORRECTED, Definitions, prime
from proofs.alpha.digits import Number, bits_for, checked_digits, has_digits, midpoint
from proofs.alpha.named_values import grouped, in_balls, sympy_parameters
from proofs.alpha.printed import printed
from proofs.alpha.setting import Setting
from proofs.errors import InputError, LimitError, PrecisionError, UndefinedError
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import sympy_rational
from proofs.exact import rational

VERSIONS = ("corrected", "printed")
MAX_SUBSTITUTED = 10_000
ZERO_EXPONENT = 4_000
"""Balls cannot prove that terms cancel exactly, so a value within 10⁻⁴⁰⁰⁰ of 0 may be given as 0."""

deviation = sp.Symbol("sigma", positive=True)
residual = sp.Symbol("Psi", real=True)
STATIONARITY = prime(limit.m) / limit.m - prime(deviation) / deviation

_NAMES = {
    "q": limit.q,
    "m": limit.m,
    "nu": limit.nu,
    "dm_dalpha": prime(limit.m),
    "dsqrt_nu_dalpha": prime(deviation),
    "stationarity": residual,
}
_EXTRA_BITS = (64, 512, 16_384, 65_536)


class Formulas:
    """q(γ), the mean m and the variance ν of a clean score of class +1, and their derivatives in α.

    Each is one SymPy expression in the symbols ``alpha``, ``keep``, ``ridge``, ``n``, ``p`` and ``mu[1]`` to
    ``mu[p]``; the corrected version also has ``imbalance``, the mean label (n₊ − n₋)/n. ``displayed`` gives
    the same as short equations, and ``evaluate`` is the quick way to a number.
    """

    alpha, keep, ridge, imbalance = limit.alpha, limit.keep, limit.ridge, limit.imbalance
    n, p, mu = definitions.n, definitions.p, definitions.mu

    def __init__(self, version: str) -> None:
        self.version = version

    def __reduce__(self) -> tuple[Any, ...]:
        return formulas, (self.version,)

    def __repr__(self) -> str:
        return f"formulas(version={self.version!r})"

    @cached_property
    def _named(self) -> Definitions:
        base = CORRECTED if self.version == "corrected" else printed()
        values = base.needed_for(limit.m, limit.nu) | {deviation: sp.sqrt(limit.nu)}
        return values.differentiated(self.alpha) | {residual: STATIONARITY}

    @property
    def q(self) -> sp.Expr:
        return self._written_out("q")

    @property
    def m(self) -> sp.Expr:
        return self._written_out("m")

    @property
    def nu(self) -> sp.Expr:
        return self._written_out("nu")

    @property
    def dm_dalpha(self) -> sp.Expr:
        return self._written_out("dm_dalpha")

    @property
    def dsqrt_nu_dalpha(self) -> sp.Expr:
        return self._written_out("dsqrt_nu_dalpha")

    @property
    def stationarity(self) -> sp.Expr:
        """(∂m/∂α)/m − (∂√ν/∂α)/√ν, which is 0 where the test error is stationary."""
        return self._written_out("stationarity")

    def _written_out(self, name: str) -> sp.Expr:
        return self._named.written_out(_symbol(name))

    def displayed(self, *names: str) -> list[sp.Eq]:
        """Short equations that lead to the named formulas, or to all. A prime is ∂/∂α, and σ is √ν.

        >>> formulas().displayed("m")[-1]
        Eq(m, sqrt(a)*kappa*s_1/N)
        """
        return self._named.needed_for(*map(_symbol, names or _NAMES)).equations()

    def substitutions(self, model: Setting) -> dict[sp.Expr, sp.Expr]:
        """The model's exact values of every symbol but α. The entries of μ are sorted, with zeros last."""
        if _checked(model).p > MAX_SUBSTITUTED:
            raise LimitError(f"p is past the limit of {MAX_SUBSTITUTED:,} for substitution; use evaluate.")
        entries = [x for x, count in zip(*grouped(model), strict=True) for _ in range(count)]
        return sympy_parameters(model) | {self.mu[i]: sympy_rational(x) for i, x in enumerate(entries, 1)}

    def evaluate(self, name: str, model: Setting, alpha: Any, *, digits: int = 30) -> Number:
        """A formula's value for an ``AlphaModel``, with every digit proved by ball arithmetic.

        >>> from proofs import AlphaModel
        >>> model = AlphaModel(mu=[2, 2, -2, -2] + [0] * 121, n=2000, keep=0.25, ridge=0.01)
        >>> [formulas(version).evaluate("nu", model, 2, digits=4) for version in VERSIONS]
        [0.1727, 1.934]
        """
        symbol, point, digits = _symbol(name), rational(alpha, "alpha"), checked_digits(digits)
        named, setting = self._named.needed_for(symbol), _checked(model)
        if symbol == residual and not setting.entries.exact:
            raise UndefinedError("The stationarity condition divides by m, which is 0 when mu is 0.")

        for extra in _EXTRA_BITS:
            with flint_precision(bits_for(digits) + extra):
                found = in_balls(named, setting, point)
                if deviation in found and found[limit.nu] < 0:
                    raise UndefinedError(f"The {self.version} ν is negative here, so it has no square root.")
                ball = arb(found[symbol])
                if has_digits(ball, digits):
                    return midpoint(ball, digits)
                if abs(ball) < arb(10) ** -ZERO_EXPONENT:
                    return midpoint(arb(0), digits)
        raise PrecisionError(f"{name} does not reach {digits} digits with {extra:,} extra bits.")


def _symbol(name: str) -> sp.Expr:
    if not isinstance(name, str) or name not in _NAMES:
        raise InputError(f"name must be one of {', '.join(_NAMES)}, not {name!r}.")
    return _NAMES[name]


def _checked(model: Setting) -> Setting:
    if not isinstance(model, Setting):
        raise InputError(f"model must be an AlphaModel made from mu, not a {type(model).__name__}.")
    return model


_shared = cache(Formulas)


def formulas(version: str = "corrected") -> Formulas:
    """The α-dropout formulas: ``"corrected"``, which ``AlphaModel`` uses, or as ``"printed"``."""
    if not isinstance(version, str) or version not in VERSIONS:
        raise InputError(f'version must be "corrected" or "printed", not {version!r}.')
    return _shared(version)
