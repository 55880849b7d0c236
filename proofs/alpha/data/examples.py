"""A user's features and labels, checked and turned into arrays."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs.errors import InputError, LimitError
from proofs.exact import as_array

Array = NDArray[np.float64]

MAX_CELLS = 100_000_000
MAX_RANK = 5_000
"""The limit on the smaller of the numbers of rows and of features, whose cube sets the time."""
MAX_MAGNITUDE = 1e30
"""Features, α and the ridge stay within this factor of 1, so that no product of them leaves the floats."""
MIN_CLASS_ROWS = 2


@dataclass(frozen=True, eq=False)
class Examples:
    """``features`` is (rows × features), and ``classes`` gives each row's index into the two ``labels``."""

    features: Array
    classes: NDArray[np.intp]
    labels: tuple[Any, Any]

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.classes)

    @cached_property
    def weights(self) -> Array:
        """Each row's share of an error that counts both classes equally."""
        return 0.5 / self.counts[self.classes]

    @cached_property
    def means(self) -> Array:
        """One row a class."""
        return np.stack([self.features[self.classes == k].mean(axis=0) for k in (0, 1)])

    @cached_property
    def feature_means(self) -> Array:
        means: Array = self.features.mean(axis=0)
        return means

    @cached_property
    def midpoint(self) -> Array:
        midpoint: Array = self.means.mean(axis=0)
        return midpoint

    @cached_property
    def targets(self) -> Array:
        """The labels as ±1, less their mean."""
        return 2.0 * self.classes - float(2 * self.classes.mean())


def checked_examples(X: Any, y: Any) -> Examples:
    features = _features(X)
    labels, classes = _two_classes(y, len(features))
    return Examples(features, classes, labels)


def listing(items: Sequence[Any], most: int = 5) -> str:
    """The first few of ``items``, for a message.

    >>> listing(["a", "b", 3], most=2)
    "'a', 'b' and 1 more"
    """
    shown = ", ".join(reprlib.repr(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or min(rows, columns) > MAX_RANK:
        raise LimitError(
            f"{rows:,} rows by {columns:,} features is past the limit of {MAX_CELLS:,} values with at most "
            f"{MAX_RANK:,} on the shorter side: take a sample of the rows, or fewer features."
        )


def _features(X: Any) -> Array:
    if hasattr(X, "toarray"):
        check_size(X.shape[0], X.shape[-1])
        X = X.toarray()
    table = as_array(X, "X")
    if table.ndim != 2 or not table.size:
        raise InputError(f"X must be a table of examples by features, not of shape {table.shape}.")
    check_size(*table.shape)
    names = list(getattr(X, "columns", range(table.shape[1])))
    if table.dtype.kind not in "biuf":
        table = np.column_stack([_numbers(column, name) for column, name in zip(table.T, names, strict=True)])
    features = np.array(table, dtype=float, order="C")
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        raise InputError(
            f"X has a missing or infinite value in row {row}, column {names[column]!r}: "
            "fill it in or remove the row."
        )
    low, high = features.min(axis=0), features.max(axis=0)
    if (low == high).all() and len(features) > 1:
        raise InputError("Every feature of X is constant, so nothing tells the classes apart.")
    largest = max(-low.min(), high.max())
    if largest and not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
        raise LimitError(
            f"The largest value in X has size {largest:.3g}, outside the limits of {1 / MAX_MAGNITUDE:g} "
            f"to {MAX_MAGNITUDE:g}: rescale the features."
        )
    return features


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA has no truth value
        return True
    except ValueError:  # nor has an array, which the caller then refuses
        return False


def _numbers(column: NDArray[Any], name: Any) -> Array:
    """A column of mixed types as floats, with NaN where a value is missing."""
    numbers = np.full(len(column), np.nan)
    # As a list, NumPy's times in nanoseconds would turn into integers.
    for row, value in enumerate(
        column.astype(str).tolist() if column.dtype.kind in "mM" else column.tolist()
    ):
        if _is_missing(value):
            continue
        try:
            numbers[row] = float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"Column {name!r} of X holds {reprlib.repr(value)} in row {row}, which is not a real number: "
                "encode the column as numbers or remove it."
            ) from None
    return numbers


def _two_classes(y: Any, rows: int) -> tuple[tuple[Any, Any], NDArray[np.intp]]:
    # NumPy would turn a NaN in a list of strings into the label "nan".
    column = np.array(y, dtype=object) if isinstance(y, list | tuple) else as_array(y, "y")
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"y must hold one label for each of the {rows:,} rows of X, not shape {column.shape}."
        )
    values = column.ravel().tolist()
    for row, value in enumerate(values):
        if _is_missing(value):
            raise InputError(f"The label in row {row} is missing: fill it in or remove the row.")
    try:
        labels = sorted(set(values), key=lambda label: (isinstance(label, str), label))
    except TypeError:
        raise InputError("The labels in y must be numbers or strings.") from None
    if len(labels) != 2:
        advice = ": merge them, or select two (--classes on the command line)" if len(labels) > 2 else ""
        raise InputError(
            f"The labels must form two classes, not {len(labels):,} ({listing(labels)}){advice}."
        )
    classes = np.array([value == labels[1] for value in values], dtype=np.intp)
    for label, count in zip(labels, np.bincount(classes), strict=True):
        if count < MIN_CLASS_ROWS:
            raise InputError(f"The class {label!r} has one row, and each needs at least {MIN_CLASS_ROWS}.")
    return (labels[0], labels[1]), classes
