"""The ways in which the variables of a MATLAB or NumPy file can make up a table, the likeliest first."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.errors import PrvizError
from prviz.files.tables.containers import Contents
from prviz.files.tables.matrices import class_table, from_one_hot, is_transposed, table_of
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.source import Source, spread
from prviz.files.tables.variables import (
    LABEL_NAME,
    Arrays,
    Purpose,
    VariableRole,
    VariableRoles,
    is_parameter,
    owners,
    purposes,
)

_ELEMENT = re.compile(r"\([0-9]+\)")  # of a struct array, as in w(2).data
_FEATURES, _LABEL, _CLASS = VariableRole("features"), VariableRole("label"), VariableRole("class")


class _Way(NamedTuple):
    purpose: Purpose
    roles: VariableRoles
    struct_array: Arrays | None = None  # instead of roles: the samples of each class, in rows


def arrange(
    contents: Contents, sheet: str | None, roles: VariableRoles | None, transpose: bool | None
) -> Source:
    """`sheet` names one of the ways, and `roles` make up another."""
    # A complex vector is points in the plane, and so a matrix of one column.
    arrays = {
        name: a[:, None] if a.ndim == 1 and a.dtype.kind == "c" else a for name, a in contents.arrays.items()
    }
    if len(arrays) > 1:
        arrays = {name: from_one_hot(array) for name, array in arrays.items()}
    ways = _ways(arrays, contents.class_sets)
    unread = sorted(contents.left_out.items(), key=lambda item: not item[1].holds_numbers)
    left_out = [f"Left out {quoted(name)}, which {each.why}." for name, each in unread[:3]]
    # Where the samples were left out, the vectors that remain are only their labels.
    has_matrix = any(array.ndim == 2 for array in arrays.values())
    if unread and (not ways or (unread[0][1].holds_numbers and not has_matrix and sheet is None)):
        raise PrvizError(f"The variable {quoted(unread[0][0])} {unread[0][1].why}.")
    if not ways:
        raise PrvizError("It holds no matrix of numbers: save one with a sample in each row.")
    if sheet is not None and sheet not in ways:
        raise PrvizError(f"There is no variable {quoted(sheet)} to read: choose from {listed(ways)}.")

    chosen = sheet or next(iter(ways))
    way = ways[chosen] if roles is None else _Way(Purpose.TRAINING, roles)
    if way.struct_array is None:
        source = table_of(arrays, way.roles, transpose)
    elif transpose is None:
        source = class_table(way.struct_array)
    else:
        raise PrvizError("The samples of a struct array run along its longer side: leave out --transpose.")
    held_out = max(ways, key=lambda name: ways[name].purpose)
    source = replace(
        source,
        sheets=tuple(ways),
        sheet=chosen,
        test_sheet=held_out if ways[held_out].purpose > Purpose.TRAINING else None,
        variables={name: array.shape for name, array in arrays.items()},
        variable_roles=way.roles or None,
    )
    if sheet is None and roles is None and len(arrays) > 1:
        used = set(re.split(",? ", chosen))
        unused = any(name not in used and _ELEMENT.sub("", name) not in used for name in arrays)
        source = source.noting(f"Read {quoted(chosen)} from the variables {listed(arrays)}.", doubtful=unused)
    if complex_names := [name for name in way.roles if arrays[name].dtype.kind == "c"]:
        source = source.noting(
            f"Took the real and imaginary parts of {listed(complex_names)} as separate features."
        )
    return source.noting(*left_out, doubtful=bool(left_out))


def _ways(arrays: Arrays, class_sets: dict[str, Arrays]) -> dict[str, _Way]:
    purpose = purposes([*arrays, *class_sets])
    by_size = sorted(arrays.items(), key=lambda item: -item[1].size)
    matrices = {name: array for name, array in by_size if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    sampled = {name: m for name, m in matrices.items() if not is_parameter(name, matrices)} or matrices
    labelled, unlikely = _labelled_ways(sampled, vectors, purpose)
    for name, classes in class_sets.items():
        labelled[f"one class each: {name}"] = _Way(purpose[name], {}, classes)
    kinds = {
        name: (len(matrix) if is_transposed(matrix, sampled.values()) else matrix.shape[1], purpose[name])
        for name, matrix in sampled.items()
        if not _ELEMENT.search(name)
    }
    for kind in dict.fromkeys(kinds.values()):
        if len(group := [name for name in arrays if kinds.get(name) == kind]) > 1:
            labelled |= _one_class_each(group, kind[1])

    tables = {name: _Way(purpose[name], {name: _FEATURES}) for name in matrices}
    for columns in _column_groups(vectors, purpose):
        tables |= _side_by_side(columns, purpose)

    def rank(name: str) -> tuple[Purpose, int]:
        return tables[name].purpose, -sum(arrays[variable].size for variable in tables[name].roles)

    ways = dict(sorted(labelled.items(), key=lambda item: item[1].purpose))
    ways |= {name: tables[name] for name in sorted(tables, key=rank)}
    return (ways | unlikely) or _ways_of_one_feature(vectors, purpose)


def _ways_of_one_feature(vectors: Arrays, purpose: dict[str, Purpose]) -> dict[str, _Way]:
    """A vector with names beside it, or one vector for each class, or a vector alone."""
    ways: dict[str, _Way] = {}
    for use in Purpose:
        group = {name: vector for name, vector in vectors.items() if purpose[name] == use}
        if len(group) > 1 and len(set(map(len, group.values()))) == 1:
            ways |= _side_by_side(group, purpose)
        elif len(measured := [name for name in group if _could_be_class(name, group[name])]) > 1:
            ways |= _one_class_each(measured, use)
    by_length = sorted(vectors, key=lambda name: (purpose[name], -len(vectors[name])))
    return ways | {name: _Way(purpose[name], {name: _FEATURES}) for name in by_length}


def _could_be_class(name: str, vector: NDArray[Any]) -> bool:
    """A shorter vector is rather a mean or the priors."""
    return vector.dtype.kind in "iuf" and len(vector) >= 5 and not _ELEMENT.search(name)


def _one_class_each(names: list[str], use: Purpose) -> dict[str, _Way]:
    return {f"one class each: {', '.join(names)}": _Way(use, dict.fromkeys(names, _CLASS))}


def _side_by_side(names: Iterable[str], purpose: dict[str, Purpose]) -> dict[str, _Way]:
    roles = dict.fromkeys(names, _FEATURES)
    return {f"columns {', '.join(roles)}": _Way(min(purpose[name] for name in roles), roles)}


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
    for name in matrices:
        for label in sorted(
            (y for y in fitted if name in fitted[y]),
            key=lambda y: (
                purpose[y] != purpose[name],
                not LABEL_NAME.search(y),
                -SequenceMatcher(None, name, y).ratio(),
            ),
        ):
            title = f"{name} with labels {label}"
            way = _Way(purpose[name], {name: _FEATURES, label: _LABEL})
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
