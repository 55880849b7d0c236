"""Plain ridge fits on masked data, sharing no code with the package, and data sets to try them on."""

import numpy as np


def plain_weights(X, y, kept, *, keep, ridge, alpha):
    """``y`` is 0 or 1."""
    masked = np.where(kept, X, alpha)
    scaled = (masked - masked.mean(axis=0)) / np.sqrt(keep + np.mean(np.square(alpha)) * keep * (1 - keep))
    n, p = X.shape
    return np.linalg.solve(scaled.T @ scaled / n + ridge * np.eye(p), scaled.T @ (2.0 * y - 1) / n)


def midpoint(X, y):
    return (X[y == 0].mean(axis=0) + X[y == 1].mean(axis=0)) / 2


def balanced_error(scores, y):
    wrong = (scores > 0) != y
    return (wrong[y == 0].mean() + wrong[y == 1].mean()) / 2


def held_out_error(train, test, *, keep, ridge, alpha, seed, draws):
    """The mean over ``draws`` masks, which depend on ``seed`` alone."""
    (X, y), rng = train, np.random.default_rng(seed)
    clean = test[0] - midpoint(X, y)
    weights = (
        plain_weights(X, y, rng.random(X.shape) < keep, keep=keep, ridge=ridge, alpha=alpha)
        for _ in range(draws)
    )
    return np.mean([balanced_error(clean @ w, test[1]) for w in weights])


def cross_validated_alpha(X, y, *, keep, ridge, seed=0, passes=10, folds=5):
    """The best of 21 values across the feature means, by repeated stratified cross-validation."""
    rng = np.random.default_rng(seed)
    alphas = np.append(0, np.quantile(X.mean(axis=0), np.linspace(0, 1, 20)))
    totals = np.zeros(len(alphas))
    for _ in range(passes):
        fold = np.empty(len(y), dtype=int)
        for label in (0, 1):
            fold[y == label] = rng.permutation(np.sum(y == label)) % folds
        for out in (fold == k for k in range(folds)):
            inside, labels = X[~out], y[~out]
            kept, clean = rng.random(inside.shape) < keep, X[out] - midpoint(inside, labels)
            for index, alpha in enumerate(alphas):
                w = plain_weights(inside, labels, kept, keep=keep, ridge=ridge, alpha=alpha)
                totals[index] += balanced_error(clean @ w, y[out])
    return alphas[totals.argmin()]


def bundled_tasks():
    """{name: (X, y)}, from the data that ships with scikit-learn, with y of 0 or 1."""
    from sklearn import datasets

    def pair(X, y, first, second):
        wanted = (y == first) | (y == second)
        return X[wanted], (y[wanted] == second).astype(int)

    digits, wine = datasets.load_digits(return_X_y=True), datasets.load_wine(return_X_y=True)
    return {
        **{f"digits {a} and {b}": pair(*digits, a, b) for a, b in [(3, 8), (1, 8), (5, 9), (4, 9), (2, 7)]},
        "digits 0–4 and 5–9": (digits[0], (digits[1] > 4).astype(int)),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "wine 0 and 1": pair(*wine, 0, 1),
        "wine 1 and 2": pair(*wine, 1, 2),
    }


def split(X, y, seed):
    """100 rows of each class to train on, or 60% of a smaller class, and the rest to test on."""
    rng = np.random.default_rng(seed)
    train = np.zeros(len(y), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(y == label)
        train[rng.permutation(rows)[: min(100, len(rows) * 3 // 5)]] = True
    return (X[train], y[train]), (X[~train], y[~train])
