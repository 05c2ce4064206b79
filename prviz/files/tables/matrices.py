"""MATLAB and NumPy files: named arrays, and the ways they can make up a table."""

import io
import math
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_CLASSES
from prviz.core.basics.progress import Cancelled, checkpoint
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.source import (
    TEXT,
    Column,
    Role,
    Source,
    check_bytes,
    check_size,
    constant_column,
    spread,
    text_columns,
)
from prviz.files.tables.variables import LABEL_NAME, Arrays, Purpose, is_parameter, purposes


class _Way(NamedTuple):
    purpose: Purpose
    read: Callable[[], Source]


def read_matlab(content: bytes, sheet: str | None) -> Source:
    from scipy.io import loadmat

    try:
        _check_unpacked(content)
        checkpoint()
        variables = loadmat(io.BytesIO(content), simplify_cells=True)  # type: ignore[arg-type]
    except NotImplementedError:
        raise PrvizError("MATLAB 7.3 files cannot be read: save it again with save(…, '-v7').") from None
    except Exception as error:
        raise _damaged(error) from None
    named = {name: value for name, value in variables.items() if not name.startswith("__")}
    return _arrange(dict(_flattened("", named)), sheet)


def read_numpy(content: bytes, sheet: str | None) -> Source:
    variables, pickled = {}, []
    for name, member in _numpy_members(content):
        try:
            variables[name] = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
        except Exception as error:
            if "allow_pickle" not in str(error):
                raise _damaged(error) from None
            pickled.append(name)
    arrays = dict(_flattened("", variables))
    if not pickled:
        return _arrange(arrays, sheet)
    note = (
        f"Left out {listed(pickled)}: pickled objects are unsafe to open, so save arrays of numbers or text."
    )
    if not _arrangements(arrays):
        raise PrvizError(note)
    return _arrange(arrays, sheet).noting(note, doubtful=True)


def _numpy_members(content: bytes) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(b"PK"):
        yield "array", content
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".npy"):
                yield name.removesuffix(".npy"), archive.read(name)


def _damaged(error: Exception) -> Exception:
    """These readers raise errors of every type on a damaged file."""
    if isinstance(error, PrvizError | Cancelled):
        return error
    return PrvizError(f"It is damaged or cut short ({' '.join(str(error).split())[:100]}): save it again.")


def _check_unpacked(content: bytes) -> None:
    """Add up what the compressed variables of a MAT-file unpack to, a little at a time."""
    order = {b"IM": "<", b"MI": ">"}.get(content[126:128])
    offset, total = 128, 0
    while order and offset + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, offset)
        offset += 8
        if kind == 15:  # miCOMPRESSED
            stream, packed = zlib.decompressobj(), memoryview(content)[offset : offset + size]
            for start in range(0, len(packed), 16_384):
                total += len(stream.decompress(packed[start : start + 16_384]))
                check_bytes(total, " once unpacked")
        offset += size


def _flattened(name: str, value: object) -> Iterator[tuple[str, NDArray[Any]]]:
    """The vectors and matrices in a variable, also inside structs, cells and record arrays."""
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from _flattened(f"{name}.{field}" if name else field, inner)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        for field in value.dtype.names:
            yield from _flattened(field, value[field])
    elif isinstance(value, np.ndarray) and value.dtype == object:
        if all(isinstance(item, str | int | float) for item in value.flat):
            yield from _flattened(name, value.astype(str))
        elif value.size <= MAX_CLASSES:
            for position, item in enumerate(value.flat, 1):
                yield from _flattened(f"{name}{{{position}}}", item)
    elif (
        isinstance(value, np.ndarray)
        and value.dtype.kind in "biufUS"
        and value.squeeze().ndim in (1, 2)
        and value.size
    ):
        yield name, value.squeeze()


def _arrange(arrays: Arrays, sheet: str | None) -> Source:
    ways = _arrangements(arrays)
    if not ways:
        raise PrvizError("It holds no matrix of real numbers: save one with a sample in each row.")
    if sheet is not None and sheet not in ways:
        raise PrvizError(f"There is no variable {quoted(sheet)} to read: choose from {listed(ways)}.")
    chosen = sheet or next(iter(ways))
    held_out = max(ways, key=lambda name: ways[name].purpose)
    test_sheet = held_out if ways[held_out].purpose > Purpose.TRAINING else None
    source = replace(ways[chosen].read(), sheets=tuple(ways), sheet=chosen, test_sheet=test_sheet)
    if sheet is None and len(arrays) > 1:
        unused = any(not re.search(rf"(^| ){re.escape(name)}(,| |$)", chosen) for name in arrays)
        return source.noting(f"Read {quoted(chosen)} from the variables {listed(arrays)}.", doubtful=unused)
    return source


def _arrangements(arrays: Arrays) -> dict[str, _Way]:
    """Every table that the arrays can make, the likeliest first."""
    if len(arrays) > 1:
        arrays = {name: _from_one_hot(array) for name, array in arrays.items()}
    purpose = purposes(arrays)
    by_size = sorted(arrays.items(), key=lambda item: -item[1].size)
    matrices = {name: array for name, array in by_size if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    labels = [name for name, vector in vectors.items() if _could_be_labels(vector)]
    sampled = {name: m for name, m in matrices.items() if not is_parameter(name, matrices)} or matrices
    ways: dict[str, _Way] = {}
    for name, matrix in sampled.items():
        # A mean of two values fits the short side of every matrix, but labels nothing.
        fitting = [
            y
            for y in labels
            if len(vectors[y]) in matrix.shape and len(vectors[y]) >= min(max(matrix.shape), 5)
        ]
        for label in sorted(
            fitting,
            key=lambda y: (
                purpose[y] != purpose[name],
                not LABEL_NAME.search(y),
                -SequenceMatcher(None, name, y).ratio(),
            ),
        ):
            read = partial(_labelled, name, matrix, label, vectors[label])
            ways[f"{name} with labels {label}"] = _Way(purpose[name], read)
    kinds = {name: (min(matrix.shape), purpose[name]) for name, matrix in sampled.items()}
    for kind in dict.fromkeys(kinds.values()):
        group = {name: array for name, array in arrays.items() if kinds.get(name) == kind}
        if len(group) > 1:
            ways[f"one class each: {', '.join(group)}"] = _Way(kind[1], partial(_one_class_each, group))
    tables = [(purpose[name], -m.size, name, partial(_matrix_table, name, m)) for name, m in matrices.items()]
    for length in dict.fromkeys(map(len, vectors.values())):
        group = {name: vector for name, vector in vectors.items() if len(vector) == length}
        if sum(vector.dtype.kind in "iuf" for vector in group.values()) > 1:
            use, title = min(purpose[name] for name in group), f"columns {', '.join(group)}"
            tables.append((use, -length * len(group), title, partial(_side_by_side, group)))
    tables.sort(key=lambda table: table[:2])
    likeliest = dict(sorted(ways.items(), key=lambda item: item[1].purpose))
    return likeliest | {name: _Way(use, read) for use, _, name, read in tables}


def _could_be_labels(vector: NDArray[Any]) -> bool:
    values = spread(vector)
    repeats = len(values) < 5 or len(set(values)) < len(values)
    return repeats and (vector.dtype.kind != "f" or all(v.is_integer() or math.isnan(v) for v in values))


def _from_one_hot(array: NDArray[Any]) -> NDArray[Any]:
    """Targets coded as a single 1 for each sample become class numbers from 1. Other arrays stay."""
    if array.ndim != 2 or array.dtype.kind not in "biuf" or array.shape[0] == array.shape[1]:
        return array
    short_side = int(np.argmin(array.shape))
    if ((array == 0) | (array == 1)).all() and (array.sum(axis=short_side) == 1).all():
        return np.asarray(array.argmax(axis=short_side) + 1)
    return array


def _column(heading: str, values: NDArray[Any]) -> Column:
    check_size(len(values))
    if values.dtype.kind == "S":
        values = np.strings.decode(values, "utf-8", "backslashreplace")
    if values.dtype.kind == "U":
        return text_columns([heading], [np.strings.strip(values.astype(TEXT))])[0]
    return Column(heading, values, np.where(np.isfinite(values), values.astype(np.float64), np.nan))


def _table(columns: list[Column]) -> Source:
    return Source(tuple(columns), np.arange(1, len(columns[0].cells) + 1), ((0, "sample"),))


def _matrix_table(name: str, matrix: NDArray[Any], samples: int | None = None) -> Source:
    """Samples run along the longer side, unless their number is known."""
    turned = len(matrix) != (samples or max(matrix.shape))
    upright = matrix.T if turned else matrix
    check_size(*upright.shape)
    source = _table([_column("", values) for values in upright.T])
    if turned:
        note = f"{quoted(name)} is {matrix.shape[0]}×{matrix.shape[1]}, so each column was read as a sample."
        return source.noting(note)
    return source


def _labelled(name: str, matrix: NDArray[Any], label: str, labels: NDArray[Any]) -> Source:
    source = _matrix_table(name, matrix, len(labels))
    return replace(source, data=(*source.data, replace(_column(label, labels), role=Role.LABEL)))


def _one_class_each(matrices: Arrays) -> Source:
    parts = [matrix if len(matrix) >= matrix.shape[1] else matrix.T for matrix in matrices.values()]
    counts = [len(part) for part in parts]
    source = _matrix_table("", np.concatenate(parts))
    starts = np.cumsum([0, *counts]).tolist()
    return replace(
        source,
        data=(*source.data, constant_column("variable", list(matrices), counts, Role.ORIGIN)),
        lines=np.concatenate([np.arange(1, count + 1) for count in counts]),
        places=tuple((start, f"{name} sample") for start, name in zip(starts, matrices, strict=False)),
    )


def _side_by_side(vectors: Arrays) -> Source:
    return _table([_column(name, vector) for name, vector in vectors.items()])
