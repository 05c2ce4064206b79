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
from prviz.core.basics.progress import Cancelled, checkpoint
from prviz.files.tables.containers import Contents
from prviz.files.tables.names import label_cell, listed, quoted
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
from prviz.files.tables.variables import LABEL_NAME, Arrays, Purpose, is_parameter, owners, purposes

_ELEMENT = re.compile(r"\([0-9]+\)")  # of a struct array, as in w(2).data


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
    contents = Contents()
    contents.add("", named)
    return _arrange(contents, sheet)


def read_numpy(content: bytes, sheet: str | None) -> Source:
    variables, pickled = {}, []
    for name, member in _numpy_members(content):
        try:
            variables[name] = np.lib.format.read_array(io.BytesIO(member), allow_pickle=False)
        except Exception as error:
            if "allow_pickle" not in str(error):
                raise _damaged(error) from None
            pickled.append(name)
    contents = Contents()
    contents.add("", variables)
    if not pickled:
        return _arrange(contents, sheet)
    note = (
        f"Left out {listed(pickled)}: pickled objects are unsafe to open, so save arrays of numbers or text."
    )
    if not _arrangements(contents):
        raise PrvizError(note)
    return _arrange(contents, sheet).noting(note, doubtful=True)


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


def _arrange(contents: Contents, sheet: str | None) -> Source:
    arrays, ways = contents.arrays, _arrangements(contents)
    if not ways:
        raise PrvizError("It holds no matrix of real numbers: save one with a sample in each row.")
    if sheet is not None and sheet not in ways:
        raise PrvizError(f"There is no variable {quoted(sheet)} to read: choose from {listed(ways)}.")
    chosen = sheet or next(iter(ways))
    held_out = max(ways, key=lambda name: ways[name].purpose)
    test_sheet = held_out if ways[held_out].purpose > Purpose.TRAINING else None
    source = replace(ways[chosen].read(), sheets=tuple(ways), sheet=chosen, test_sheet=test_sheet)
    if sheet is None and len(arrays) > 1:
        used = set(re.split(",? ", chosen))
        unused = any(name not in used and _ELEMENT.sub("", name) not in used for name in arrays)
        return source.noting(f"Read {quoted(chosen)} from the variables {listed(arrays)}.", doubtful=unused)
    return source


def _arrangements(contents: Contents) -> dict[str, _Way]:
    """Every table that the arrays can make, the likeliest first."""
    arrays = contents.arrays
    if len(arrays) > 1:
        arrays = {name: _from_one_hot(array) for name, array in arrays.items()}
    purpose = purposes([*arrays, *contents.class_sets])
    by_size = sorted(arrays.items(), key=lambda item: -item[1].size)
    matrices = {name: array for name, array in by_size if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    sampled = {name: m for name, m in matrices.items() if not is_parameter(name, matrices)} or matrices
    ways, unlikely = _labelled_ways(sampled, vectors, purpose)
    for name, classes in contents.class_sets.items():
        ways[f"one class each: {name}"] = _Way(purpose[name], partial(_one_class_each, classes))
    kinds = {name: (min(m.shape), purpose[name]) for name, m in sampled.items() if not _ELEMENT.search(name)}
    for kind in dict.fromkeys(kinds.values()):
        group = {name: _upright(array) for name, array in arrays.items() if kinds.get(name) == kind}
        if len(group) > 1:
            ways[f"one class each: {', '.join(group)}"] = _Way(kind[1], partial(_one_class_each, group))
    tables = [(purpose[name], -m.size, name, partial(_matrix_table, name, m)) for name, m in matrices.items()]
    for group in _column_groups(vectors, purpose):
        use, size = min(purpose[name] for name in group), sum(map(len, group.values()))
        tables.append((use, -size, f"columns {', '.join(group)}", partial(_side_by_side, group)))
    tables.sort(key=lambda table: table[:2])
    likeliest = dict(sorted(ways.items(), key=lambda item: item[1].purpose))
    return likeliest | {name: _Way(use, read) for use, _, name, read in tables} | unlikely


def _labelled_ways(
    matrices: Arrays, vectors: Arrays, purpose: dict[str, Purpose]
) -> tuple[dict[str, _Way], dict[str, _Way]]:
    """Each matrix with the labels that fit it: the likely pairs, and those that are read only on request."""
    fitted = {
        label: [name for name, matrix in matrices.items() if _fits(vector, matrix)]
        for label, vector in vectors.items()
        if _could_be_labels(vector)
    }
    likely, unlikely = {}, {}
    for name, matrix in matrices.items():
        for label in sorted(
            (y for y in fitted if name in fitted[y]),
            key=lambda y: (
                purpose[y] != purpose[name],
                not LABEL_NAME.search(y),
                -SequenceMatcher(None, name, y).ratio(),
            ),
        ):
            title = f"{name} with labels {label}"
            way = _Way(purpose[name], partial(_labelled, name, matrix, label, vectors[label]))
            # An element of a struct array whose labels are all the same is one class among others.
            is_one_class = _ELEMENT.search(label) and len(np.unique(vectors[label])) == 1
            if name in owners(label, fitted[label], purpose) and not is_one_class:
                likely[title] = way
            else:
                unlikely[title] = way
    return likely, unlikely


def _fits(labels: NDArray[Any], matrix: NDArray[Any]) -> bool:
    """A mean of two values fits the short side of every matrix, but labels nothing."""
    return len(labels) in matrix.shape and len(labels) >= min(max(matrix.shape), 5)


def _column_groups(vectors: Arrays, purpose: dict[str, Purpose]) -> Iterator[Arrays]:
    """Vectors of one length, with those for testing kept apart if they make a table of their own."""
    for length in dict.fromkeys(map(len, vectors.values())):
        group = {name: vector for name, vector in vectors.items() if len(vector) == length}
        parts = [{name: group[name] for name in group if purpose[name] == use} for use in Purpose]
        tables = list(filter(_has_two_features, parts))
        if len(tables) > 1:
            yield from tables
        elif _has_two_features(group):
            yield group


def _has_two_features(vectors: Arrays) -> bool:
    return sum(vector.dtype.kind in "iuf" for vector in vectors.values()) > 1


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


def _upright(matrix: NDArray[Any]) -> NDArray[Any]:
    return matrix if len(matrix) >= matrix.shape[1] else matrix.T


def _one_class_each(matrices: Arrays) -> Source:
    """Each matrix has a sample in a row."""
    counts = [len(matrix) for matrix in matrices.values()]
    source = _matrix_table("", np.concatenate(list(matrices.values())), sum(counts))
    starts = np.cumsum([0, *counts]).tolist()
    return replace(
        source,
        data=(
            *source.data,
            constant_column("variable", list(map(label_cell, matrices)), counts, Role.ORIGIN),
        ),
        lines=np.concatenate([np.arange(1, count + 1) for count in counts]),
        places=tuple((start, f"{name} sample") for start, name in zip(starts, matrices, strict=False)),
    )


def _side_by_side(vectors: Arrays) -> Source:
    return _table([_column(name, vector) for name, vector in vectors.items()])
