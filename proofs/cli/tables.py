"""Features and labels from a CSV, TSV, .npy or .npz file. Nothing is dropped or guessed in silence."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs.alpha.data.examples import MAX_CELLS, listing
from proofs.cli import spelling
from proofs.cli.cells import Cells, read_cells
from proofs.cli.delimited import choices, read_sheet
from proofs.cli.reading import NUMPY_FILE, read_text, reading
from proofs.errors import InputError

MAX_TEXT_BYTES = 300_000_000
MAX_ARRAY_BYTES = 10 * MAX_CELLS
LEAST_COUNTED_ROWS = 10
"""From this many rows on, a column of whole numbers that only ever rise is unlikely to be a measurement."""


@dataclass(frozen=True, eq=False)
class Table:
    """``notes`` tell the user of what was left out, or perhaps should be."""

    features: NDArray[Any]
    labels: NDArray[Any]
    notes: tuple[str, ...] = ()

    def of_classes(self, wanted: Sequence[str]) -> "Table":
        """The rows whose label is one of ``wanted``."""
        keys = np.array([spelling.label_key(str(label)) for label in self.labels.tolist()], dtype=object)
        rows = np.zeros(len(keys), dtype=bool)
        for name in wanted:
            if not (matches := keys == spelling.label_key(name)).any():
                present = listing(list(dict.fromkeys(self.labels.tolist())))
                raise InputError(f"--classes names {name!r}, but the labels are {present}.")
            rows |= matches
        return replace(self, features=self.features[rows], labels=self.labels[rows])


def read_table(
    path: Path,
    label: str,
    *,
    ignore: Sequence[str] = (),
    header: bool = True,
    decimal: str | None = None,
    skip_incomplete: bool = False,
) -> Table:
    """``label`` and ``ignore`` name columns, or the arrays of an .npz file. Numbers count them from 0."""
    if decimal not in (None, *spelling.MARKS):
        raise InputError(f"--decimal must be point or comma, not {decimal!r}.")
    if path.suffix.lower() in (".npy", ".npz"):
        if skip_incomplete:
            raise InputError("--skip-incomplete applies only to CSV and TSV files.")
        return _from_arrays(path, label, ignore)
    text = read_text(path, MAX_TEXT_BYTES, "CSV UTF-8, .npy or .npz")
    sheet = read_sheet(text, path.name, label, header=header)
    target, places = _split(sheet.names, label, ignore)
    cells = read_cells(sheet, places, target, decimal=decimal, skip_incomplete=skip_incomplete)
    return Table(cells.features, cells.labels, tuple(_notes(cells)))


def _notes(cells: Cells) -> Iterator[str]:
    if count := len(cells.skipped):
        plural = "s" * (count > 1)
        yield f"Left out {count:,} incomplete row{plural}, at line{plural} {listing(cells.skipped)}."
    if len(cells.features) < LEAST_COUNTED_ROWS:
        return
    opening = cells.features[:LEAST_COUNTED_ROWS]
    for place in np.flatnonzero((opening[1:] > opening[:-1]).all(axis=0)):
        column = cells.features[:, place]
        if (column[1:] > column[:-1]).all() and (column == column.round()).all():
            name = cells.names[place]
            yield (
                f"Column {name!r} rises like an identifier, and is used as a feature: "
                f"--ignore {shlex.quote(name)} leaves it out."
            )


def _place(names: Sequence[str], wanted: str, option: str) -> int:
    """A column by its exact name, else by its name in any case, else by its number."""
    wanted = wanted.strip()
    for fold in (str, str.casefold):
        places = [place for place, name in enumerate(names) if fold(name) == fold(wanted)]
        if len(places) > 1:
            raise InputError(f"{option} names {wanted!r}, and {len(places)} columns have that name.")
        if places:
            return places[0]
    if re.fullmatch(r"-?[0-9]{1,9}", wanted) and -len(names) <= int(wanted) < len(names):
        return int(wanted) % len(names)
    known = (
        f"one of {choices(names, wanted)}" if any(names) else f"a number from 0 to {len(names) - 1}, or -1"
    )
    raise InputError(f"{option} must be {known}, not {wanted!r}.")


def _split(names: Sequence[str], label: str, ignore: Sequence[str]) -> tuple[int, list[int]]:
    """The place of the labels, and those of the features."""
    target = _place(names, label, "--label")
    known = {name.casefold() for name in names}
    listed = [part for name in ignore for part in ([name] if name.casefold() in known else name.split(","))]
    left_out = {target, *(_place(names, name, "--ignore") for name in listed)}
    places = [place for place in range(len(names)) if place not in left_out]
    if not places:
        raise InputError("The file has no features besides the labels and what --ignore names.")
    return target, places


def _from_arrays(path: Path, label: str, ignore: Sequence[str]) -> Table:
    with reading(path, NUMPY_FILE, MAX_ARRAY_BYTES), path.open("rb") as file:
        loaded = np.load(file, allow_pickle=False)
        if not isinstance(loaded, np.ndarray):
            return _from_named(loaded, loaded.files, label, ignore)
    if loaded.dtype.names:
        return _from_named(loaded, loaded.dtype.names, label, ignore)
    if loaded.ndim != 2:
        raise InputError(f"{path.name} must hold a table of rows and columns, not shape {loaded.shape}.")
    target, places = _split([""] * loaded.shape[1], label, ignore)
    features = _finite(loaded[:, places], path.name, places)
    return Table(features, loaded[:, target])


def _from_named(arrays: Any, names: Sequence[str], label: str, ignore: Sequence[str]) -> Table:
    """Every other array is a feature or a block of features, with one row for each label."""
    target, places = _split(names, label, ignore)
    labels = np.atleast_1d(np.squeeze(arrays[names[target]]))
    if labels.ndim != 1 or not len(labels):
        raise InputError(f"The labels {names[target]!r} must be a list, not of shape {labels.shape}.")
    blocks = []
    for name in (names[place] for place in places):
        block = np.asarray(arrays[name])
        if block.shape[:1] != labels.shape:
            raise InputError(
                f"{name!r} has shape {block.shape}, not one row for each of the {len(labels):,} labels: "
                f"transpose it, or pass --ignore {name}."
            )
        block = block.reshape(len(labels), -1)
        blocks.append(_finite(block, repr(name), range(block.shape[1])))
    return Table(np.hstack(blocks), labels.astype(str) if labels.dtype.kind == "S" else labels)


def _finite(block: NDArray[Any], name: str, columns: Sequence[int]) -> NDArray[Any]:
    if block.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {block.dtype.name}, not real numbers: encode it, or use --ignore.")
    if not np.isfinite(block).all():
        row, column = np.argwhere(~np.isfinite(block))[0]
        raise InputError(f"{name} has a missing or infinite value in row {row}, column {columns[column]}.")
    return block
