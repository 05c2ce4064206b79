"""A table from arrays whose roles are known, and which way round each matrix is."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from prviz.core.basics.checks import MAX_CLASSES, PrvizError
from prviz.files.tables.guessing.variables import Array, Arrays
from prviz.files.tables.names import heading_in, label_cell, listed, quoted
from prviz.files.tables.recipe import VariableRoles
from prviz.files.tables.source import MAX_COLUMNS, TEXT, Column, Role, Source, check_size, text_columns

# A wide matrix with more rows than this is more likely to hold samples of many features.
_MOST_FEATURE_ROWS = 16


def table_of(arrays: Arrays, roles: VariableRoles, transpose: bool | None) -> Source:
    if unknown := [name for name in roles if name not in arrays]:
        raise PrvizError(f"There is no variable {listed(unknown)}: choose from {listed(arrays)}.")
    features = {name: arrays[name] for name, role in roles.items() if role.kind == "features"}
    labels = {name: arrays[name] for name, role in roles.items() if role.kind == "label"}
    if len(features) + len(labels) < len(roles):
        if features or labels:
            raise PrvizError("Variables are either features and a label, or one class each: ignore some.")
        return _classes({name: arrays[name] for name in roles}, roles, transpose)
    if not features:
        raise PrvizError("No variable holds the samples: choose one as the features, or as a class.")
    if len(labels) > 1 or any(vector.ndim > 1 for vector in labels.values()):
        raise PrvizError(f"The label must be one vector, which {listed(labels)} is not: choose another.")
    return _side_by_side(features, labels, transpose)


def class_table(matrices: Arrays, classes: list[str] | None = None) -> Source:
    """Each matrix has a sample in a row, and by default it names its own class."""
    counts = [len(matrix) for matrix in matrices.values()]
    starts = np.cumsum([0, *counts]).tolist()
    return Source(
        tuple(_columns(np.concatenate(list(matrices.values())))),
        np.concatenate([np.arange(1, count + 1) for count in counts]),
        tuple((start, f"{name} sample") for start, name in zip(starts, matrices, strict=False)),
    ).adding("variable", list(map(label_cell, classes or matrices)), counts, Role.ORIGIN)


def is_transposed(matrix: Array, beside: Iterable[Array] = ()) -> bool:
    """A guess at whether samples are columns. Other classes `beside` it have as many features as it has."""
    rows, columns = matrix.shape
    if rows >= columns:
        return False
    if columns > MAX_COLUMNS:
        return True
    labels_in_column, labels_in_row = _has_label_column(matrix), _has_label_column(matrix.T)
    if labels_in_column != labels_in_row:
        return labels_in_row
    return rows <= _MOST_FEATURE_ROWS or any(len(m) == rows and m.shape[1] != columns for m in beside)


def from_one_hot(array: Array) -> Array:
    """Targets coded as a single 1 for each sample become class numbers from 1. Other arrays stay."""
    if array.ndim != 2 or array.dtype.kind not in "biuf" or array.shape[0] == array.shape[1]:
        return array
    short_side = int(np.argmin(array.shape))
    if ((array == 0) | (array == 1)).all() and (array.sum(axis=short_side) == 1).all():
        return np.asarray(array.argmax(axis=short_side) + 1)
    return array


def _has_label_column(matrix: Array) -> bool:
    """Whether the first or last column repeats a few whole numbers, among measurements with fractions."""
    if matrix.dtype.kind != "f" or len(matrix) < 4:
        return False

    def is_whole(values: Array) -> bool:
        return bool((np.floor(values) == values).all())

    most = min(len(matrix) // 2, MAX_CLASSES)
    edges = (matrix[:, 0], matrix[:, -1])
    return not is_whole(matrix) and any(is_whole(edge) and 1 < len(np.unique(edge)) <= most for edge in edges)


def _side_by_side(features: Arrays, labels: Arrays, transpose: bool | None) -> Source:
    vectors = [array for array in (labels | features).values() if array.ndim == 1]
    count = len(vectors[0]) if vectors else None
    columns, notes, transposed = [], [], None
    for name, array in (features | labels).items():
        if array.ndim == 1:
            columns.append(_column(name, array, Role.LABEL if name in labels else Role.UNKNOWN))
        else:
            transposed, note = _orientation(name, array, transpose, count)
            columns += _columns(array.T if transposed else array)
            notes += [note] if note else []
        count = count or len(columns[0].cells)
        if len(columns[-1].cells) != count:
            raise _mismatch("The numbers of samples differ", features | labels)
    source = Source(
        tuple(columns), np.arange(len(columns[0].cells)) + 1, ((0, "sample"),), transposed=transposed
    )
    # Two or three long rows are plainly features, and labels settle the matter.
    return source.noting(*notes, doubtful=bool(notes) and not vectors and len(columns) > 3)


def _classes(arrays: Arrays, roles: VariableRoles, transpose: bool | None) -> Source:
    """One variable for each class, and perhaps another for its test samples."""
    beside = [array for array in arrays.values() if array.ndim == 2]
    matrices, notes, transposed = {}, [], None
    for name, role in roles.items():
        array = arrays[name]
        if role.kind == "test" and (role.of not in roles or roles[role.of].kind != "class"):
            raise PrvizError(f"{quoted(name)} tests {quoted(role.of)}, which is not a class: change one.")
        if array.ndim == 1:  # one feature, or else one sample
            matrices[name] = array[None, :] if beside else array[:, None]
            continue
        transposed, note = _orientation(name, array, transpose, beside=beside)
        matrices[name] = array.T if transposed else array
        if note and min(array.shape) > 3:
            notes.append(note)
    if len({(matrix.shape[1], matrix.dtype.kind in "US") for matrix in matrices.values()}) > 1:
        raise _mismatch("The classes' features differ", arrays)
    source = class_table(matrices, [role.of or name for name, role in roles.items()])
    parts = ["test" if role.kind == "test" else "training" for role in roles.values()]
    if "test" in parts:
        source = source.adding("part", parts, list(map(len, matrices.values())), Role.SPLIT)
    return replace(source, transposed=transposed).noting(*notes[:1], doubtful=bool(notes))


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape))


def _mismatch(cause: str, arrays: Arrays) -> PrvizError:
    shapes = ", ".join(f"{quoted(name)} is {shape_text(array.shape)}" for name, array in arrays.items())
    return PrvizError(f"{cause} ({shapes}): transpose, or choose other variables.")


def _orientation(
    name: str, matrix: Array, chosen: bool | None, count: int | None = None, beside: Iterable[Array] = ()
) -> tuple[bool, str]:
    """Whether samples are columns, and a note if that may surprise. Other variables hold `count` samples."""
    shape = f"{quoted(name)} is {shape_text(matrix.shape)}"
    if chosen is not None:
        return chosen, ""
    if count is not None:
        return (
            (False, "") if len(matrix) == count else (True, f"{shape}, so each column was read as a sample.")
        )
    if is_transposed(matrix, beside):
        return True, f"{shape}, so each column was read as a sample: for rows, give --transpose no."
    if len(matrix) < matrix.shape[1]:
        return False, f"{shape}, and each row was read as a sample: for columns, give --transpose yes."
    return False, ""


def _columns(matrix: Array) -> list[Column]:
    check_size(*matrix.shape)
    if matrix.dtype.kind != "c":
        return [_column("", values) for values in matrix.T]
    parts = ([values.real, values.imag] if values.imag.any() else [values.real] for values in matrix.T)
    return [_column("", values) for pair in parts for values in pair]


def _column(heading: str, values: Array, role: Role = Role.UNKNOWN) -> Column:
    check_size(len(values))
    heading = heading_in(heading)
    if values.dtype.kind == "S":
        values = np.strings.decode(values, "utf-8", "backslashreplace")
    if values.dtype.kind == "U":
        return replace(text_columns([heading], [np.strings.strip(values.astype(TEXT))])[0], role=role)
    return Column(heading, values, np.where(np.isfinite(values), values.astype(np.float64), np.nan), role)
