"""Four well-known facts about dropout, derived here and written with the public names alone.

This file is also the pattern for a catalog of one's own.
"""

import sympy as sp

from proofs import E, Entry, Source, Var, gaussian, mask

SOURCE = Source(authors="dropout-proofs", title="Well-known facts about dropout, derived in this project")

rho, mu, sigma = sp.symbols("rho mu sigma")
n, d = sp.symbols("n d", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
X, x, y, w, v, p = (sp.IndexedBase(name, real=True) for name in ("X", "x", "y", "w", "v", "p"))
r, z = mask("r", keep=rho), gaussian("z")
b = mask("b", keep=p)


def features(term: sp.Expr) -> sp.Expr:
    return sp.Sum(term, (j, 1, d))


def examples(term: sp.Expr) -> sp.Expr:
    return sp.Sum(term, (i, 1, n))


def equal(lhs: sp.Expr, rhs: sp.Expr) -> sp.Basic:
    return sp.Eq(lhs, rhs, evaluate=False)


dropout_loss = E(examples((y[i] - features(r[i, j] * X[i, j] * w[j] / rho)) ** 2))
clean_loss = examples((y[i] - features(X[i, j] * w[j])) ** 2)

# An input with mean μ and variance σ². Only these two moments enter, so a Gaussian stands for any law.
unit = mu + sigma * z[j]
# d inputs that share the component z₀, so that any two have the covariance τ².
tau = sp.Symbol("tau")
correlated = unit + tau * z[0]

ENTRIES = (
    Entry(
        id="applications/regression-penalty",
        title="Dropout is a weighted ridge penalty",
        source=SOURCE,
        statement="In linear regression with inverted dropout on the features, and a fresh mask for each "
        "example, the mean squared loss is the clean loss plus a ridge penalty that weighs each "
        "coefficient by the squared norm of its column.",
        claim=equal(
            dropout_loss, clean_loss + (1 - rho) / rho * features(w[j] ** 2 * examples(X[i, j] ** 2))
        ),
        expected="proved",
    ),
    Entry(
        id="applications/regression-plain-ridge",
        title="Dropout as a plain ridge penalty",
        source=SOURCE,
        statement="A tempting shortcut: the penalty is n(1−ρ)/ρ times ‖w‖², whatever the data. That needs every "
        "column to have a mean square of 1.",
        claim=equal(dropout_loss, clean_loss + n * (1 - rho) / rho * features(w[j] ** 2)),
        expected="refuted",
        corrected_by="applications/regression-penalty",
    ),
    Entry(
        id="applications/inverted-moments",
        title="Mean and variance of inverted dropout",
        source=SOURCE,
        statement="Dividing each mask by its keep probability leaves the mean of a weighted sum as it was, at "
        "the price of a variance that grows without bound as ρ falls.",
        claim=sp.And(
            equal(E(features(r[j] * w[j] * x[j] / rho)), features(w[j] * x[j])),
            equal(Var(features(r[j] * w[j] * x[j] / rho)), (1 - rho) / rho * features(w[j] ** 2 * x[j] ** 2)),
        ),
        expected="proved",
    ),
    Entry(
        id="applications/fast-dropout",
        title="The mean and variance of fast dropout",
        source=SOURCE,
        statement="Fast dropout replaces a masked sum by the Gaussian with its mean and variance. These are the "
        "two moments, for a keep probability pⱼ that may differ by input.",
        claim=sp.And(
            equal(E(features(b[j] * w[j] * x[j])), features(p[j] * w[j] * x[j])),
            equal(Var(features(b[j] * w[j] * x[j])), features(p[j] * (1 - p[j]) * w[j] ** 2 * x[j] ** 2)),
        ),
        expected="proved",
    ),
    Entry(
        id="applications/fast-dropout-deep",
        title="Fast dropout with random inputs",
        source=SOURCE,
        statement="In a deeper layer the inputs are random too. If they are independent, with means xⱼ and "
        "standard deviations vⱼ, their own variance passes through the kept masks and adds to the masks'.",
        claim=equal(
            Var(features(b[j] * w[j] * (x[j] + v[j] * z[j]))),
            features(w[j] ** 2 * (p[j] * (1 - p[j]) * x[j] ** 2 + p[j] * v[j] ** 2)),
        ),
        expected="proved",
    ),
    Entry(
        id="applications/variance-shift",
        title="Variance shift before batch normalization",
        source=SOURCE,
        statement="Batch normalization records a unit's variance in training, with inverted dropout on, and "
        "applies it at test time, with dropout off. For a unit of mean μ and variance σ², the recorded "
        "variance is too large by (1−ρ)/ρ times the unit's second moment.",
        claim=equal(Var(r[j] * unit / rho) - Var(unit), (1 - rho) / rho * (sigma**2 + mu**2)),
        expected="proved",
    ),
    Entry(
        id="applications/variance-shift-layer",
        title="Variance shift through a linear layer",
        source=SOURCE,
        statement="Put a linear layer between the dropout and the normalization, with d inputs of mean μ, "
        "variance σ²+τ² and pairwise covariance τ². The shift grows with the sum of the squared weights "
        "only, while the test variance also holds the square of their sum; so a wide layer of aligned "
        "weights dilutes it.",
        claim=sp.And(
            equal(
                Var(features(r[j] * w[j] * correlated / rho)) - Var(features(w[j] * correlated)),
                (1 - rho) / rho * (sigma**2 + tau**2 + mu**2) * features(w[j] ** 2),
            ),
            equal(
                Var(features(w[j] * correlated)),
                sigma**2 * features(w[j] ** 2) + tau**2 * features(w[j]) ** 2,
            ),
        ),
        expected="proved",
    ),
)
