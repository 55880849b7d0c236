"""The limit typed out again, and a dense scan of it. Shares no code with the package."""

from fractions import Fraction

import mpmath
import numpy as np
import sympy as sp


def typed_limit(values, counts, n, keep, ridge, *, number=float, sqrt=np.sqrt):
    """α ↦ (m, ν), in any kind of number that ``number`` makes from a fraction."""
    minus, plus = n if isinstance(n, tuple) else (Fraction(n, 2), Fraction(n, 2))
    e, g = number(Fraction(str(keep))), number(Fraction(str(ridge)))
    c, ybar = number(Fraction(sum(counts)) / (minus + plus)), number(Fraction(plus - minus) / (minus + plus))
    entries = [(number(Fraction(str(value))), count) for value, count in zip(values, counts, strict=True)]
    entries = [(value, value * value, count * value * value) for value, count in entries]
    q = (c - g - 1 + sqrt((c - g - 1) ** 2 + 4 * g * c)) / (2 * g * c)
    load, tau, kappa = 1 + c * q, c * q * q, 1 - ybar * ybar
    gain = load * load - tau

    def moments(alpha):
        a, b = e / (1 + alpha * alpha * (1 - e)), (1 - e) / (1 + alpha * alpha * (1 - e))
        s1 = s2 = s3 = 0
        tilt = 2 * alpha * ybar
        for value, square, weight in entries:
            spread = 1 + b * (square - tilt * value if ybar else square)
            resolvent = 1 / (spread / load + g)
            first = weight * resolvent
            second = first * resolvent
            s1, s2, s3 = s1 + first, s2 + second, s3 + second * spread
        norm = load + kappa * a * s1
        variance = kappa**2 * a * (s2 + tau * s3 / gain) + kappa * tau * load**2 / gain
        return kappa * sqrt(a) * s1 / norm, variance / norm**2

    return moments


def precise_limit(digits, **model):
    """An mpmath context, and α ↦ (m, ν) in it."""
    context = mpmath.MPContext()
    context.dps = digits
    return context, typed_limit(
        **model, number=lambda x: context.mpf(x.numerator) / x.denominator, sqrt=context.sqrt
    )


def random_model(rng):
    """Groups of entries at different scales, which is what makes several minima."""
    groups = rng.integers(1, 6)
    sizes = np.sort(10 ** rng.uniform(-1, 1.5, groups))
    values = [float(f"{x:.3g}") for x in sizes * rng.choice([-1, 1], groups)]
    counts = [int(np.clip(rng.uniform(5, 150) / x**2, 1, 500)) for x in sizes]
    counts.append(int(rng.integers(0, 300)))
    n = max(4, int(sum(counts) * 10 ** rng.uniform(-1, 1.5)))
    minus = int(np.clip(n * rng.uniform(0.02, 0.98), 1, n - 1))
    return {
        "values": [*values, 0],
        "counts": counts,
        "n": n if rng.random() < 0.5 else (minus, n - minus),
        "keep": round(rng.uniform(0.05, 0.95), 2),
        "ridge": float(f"{10 ** rng.uniform(-4, 1):.2g}"),
    }


def disagreement(model, best):
    """What a scan of 40,001 points over |α| ≤ 10⁵, and 60-digit arithmetic, hold against ``best``."""
    alphas = np.sinh(np.linspace(-1, 1, 40_001) * np.arcsinh(1e5))
    mean, variance = typed_limit(**model)(alphas)
    margins = mean / np.sqrt(variance)
    context, moments = precise_limit(60, **model)

    def margin(alpha):
        mean, variance = moments(context.mpf(alpha))
        return mean / context.sqrt(variance)

    if margins.max() > margin(best.alpha) * (1 + 1e-9):
        return f"α = {alphas[margins.argmax()]} is better"
    if abs(context.ncdf(-margin(best.alpha)) / best.error - 1) > 1e-12:
        return "the error is wrong"
    rises = np.diff(margins)
    clear = np.flatnonzero(np.abs(rises) > 1e-13 * margins[1:])
    turns = np.flatnonzero(np.diff(rises[clear] > 0))
    found = [(float(point.alpha), point.kind) for point in best.stationary_points]
    found = sorted({*found, *((-alpha, kind) for alpha, kind in found if best.tie == "sign")})
    if len(turns) != len(found):
        return f"the scan turns at {alphas[clear[turns]]}"
    for turn, (alpha, kind) in zip(turns, found, strict=True):
        if not alphas[clear[turn]] <= alpha <= alphas[clear[turn + 1] + 1]:
            return f"the scan does not turn at {alpha}"
        if kind != ("minimum" if rises[clear[turn]] > 0 else "maximum"):
            return f"{alpha} is no {kind}"
    for point in best.stationary_points:
        if point.alpha and point.enclosure:
            low, high = (context.diff(margin, context.mpf(end), h=1e-28) for end in point.enclosure)
            if not low * high < 0:
                return f"the slope has one sign on {point.enclosure}"
    return None


def single_size_optimum(digits, *, values, counts, n, keep, ridge):
    """The best α in closed form, for equal classes and k entries of one size μ, the rest being 0.

    With t = 1/(1 + α²(1 − ε)), the derivative of ν/m² has the sign of t²μ⁴(1 − ε)(1 − ε + kε) − (1 + γ + γδ)².
    """
    context = mpmath.MPContext()
    context.dps = digits
    size, e, g = (context.mpf(str(x)) for x in (values[0], keep, ridge))
    k, c = sum(counts[:-1]), context.mpf(sum(counts)) / n
    delta = (c - g - 1 + context.sqrt((c - g - 1) ** 2 + 4 * g * c)) / (2 * g)
    t = (1 + g + g * delta) / (size**2 * context.sqrt((1 - e) * (1 - e + k * e)))
    return context.sqrt(max(1 / t - 1, 0) / (1 - e))


def exact_ratio(values, counts, *, c, q, keep, ybar=0):
    """A ridge whose q is the rational one given, and ν/m² there as a rational function of a symbol α."""
    alpha, c, q, e = sp.Symbol("alpha"), sp.Rational(c), sp.Rational(q), sp.Rational(keep)
    load, tau, kappa = 1 + c * q, c * q * q, 1 - sp.Rational(ybar) ** 2
    ridge, gain = 1 / q - 1 / load, load**2 - tau
    x = sp.QQ.frac_field(alpha)(alpha)
    a, b = e / (1 + x * x * (1 - e)), (1 - e) / (1 + x * x * (1 - e))
    s1 = s2 = s3 = 0
    for value, count in zip(map(sp.Rational, values), counts, strict=True):
        spread = 1 + b * (value**2 - x * 2 * sp.Rational(ybar) * value)
        resolvent = 1 / (spread / load + ridge)
        first = resolvent * count * value**2
        s1, s2, s3 = s1 + first, s2 + first * resolvent, s3 + first * resolvent * spread
    return ridge, (s2 + s3 * tau / gain + tau * load**2 / (a * gain * kappa)) / s1**2
