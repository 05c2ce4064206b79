"""The ways in which the variables of a MATLAB or NumPy file can make up a table, the likeliest first.

A way gives a role to each variable that it uses.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import filterfalse

import numpy as np

from prviz.core.basics.checks import PrvizError
from prviz.core.evaluation.schemes import Use
from prviz.files.tables.guessing.matrices import class_table, from_one_hot, is_transposed, table_of
from prviz.files.tables.guessing.variables import (
    LABEL_NAME,
    Array,
    Arrays,
    Contents,
    is_parameter,
    named_uses,
)
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.recipe import Recipe, VariableRole, VariableRoles
from prviz.files.tables.source import Source, spread

_ELEMENT = re.compile(r"\([0-9]+\)")  # of a struct array, as in w(2).data
_ROLE_WORD = re.compile(r"labels?|class(es)?|targets?|data|features?|(?<![a-z])[xyt]|[_.]")
_FEATURES, _LABEL, _CLASS = VariableRole("features"), VariableRole("label"), VariableRole("class")


def arrange(contents: Contents, recipe: Recipe) -> Source:
    """The recipe's `sheet` is the title of one of the ways, and its `variables` make up another."""
    # A complex vector is points in the plane, and so a matrix of one column.
    arrays = {
        name: a[:, None] if a.ndim == 1 and a.dtype.kind == "c" else a for name, a in contents.arrays.items()
    }
    if len(arrays) > 1:
        arrays = {name: from_one_hot(array) for name, array in arrays.items()}
    sheet, uses = recipe.sheet, named_uses([*arrays, *contents.class_sets])
    ways = {_title(way): way for way in _ways(arrays, contents.class_sets, uses)}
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
    roles = ways[chosen] if recipe.variables is None else recipe.variables
    class_set = next((contents.class_sets[name] for name in roles if name in contents.class_sets), None)
    if class_set is None:
        source = table_of(arrays, roles, recipe.transpose)
    elif recipe.transpose is None:
        source, roles = class_table(class_set), {}
    else:
        raise PrvizError("The samples of a struct array run along its longer side: leave out --transpose.")
    held_out = max(ways, key=lambda title: _use(ways[title], uses))
    source = replace(
        source,
        sheets=tuple(ways),
        sheet=chosen,
        test_sheet=held_out if _use(ways[held_out], uses) > Use.TRAINING else None,
        variables={name: array.shape for name, array in arrays.items()},
        variable_roles=roles or None,
    )
    if sheet is None and recipe.variables is None and len(arrays) > 1:
        used = set(re.split(",? ", chosen))
        unused = any(name not in used and _ELEMENT.sub("", name) not in used for name in arrays)
        source = source.noting(f"Read {quoted(chosen)} from the variables {listed(arrays)}.", doubtful=unused)
    if complex_names := [name for name in roles if arrays[name].dtype.kind == "c"]:
        source = source.noting(
            f"Took the real and imaginary parts of {listed(complex_names)} as separate features."
        )
    return source.noting(*left_out, doubtful=bool(left_out))


def _title(way: VariableRoles) -> str:
    if _LABEL in way.values():
        return " with labels ".join(way)
    kind = "one class each: " if _CLASS in way.values() else "columns " if len(way) > 1 else ""
    return kind + ", ".join(way)


def _use(way: VariableRoles, uses: dict[str, Use]) -> Use:
    return min(uses[name] for name, role in way.items() if role != _LABEL)


def _ways(arrays: Arrays, class_sets: Iterable[str], uses: dict[str, Use]) -> list[VariableRoles]:
    """Those that give classes come first, then the largest. Among either, training comes before testing."""
    by_size = sorted(arrays.items(), key=lambda item: -item[1].size)
    matrices = {name: array for name, array in by_size if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    sampled = {name: m for name, m in matrices.items() if not is_parameter(name, matrices)} or matrices

    def feature_count(name: str) -> int:
        return int(sampled[name].shape[0 if is_transposed(sampled[name], sampled.values()) else 1])

    labelled, unlikely = _labelled_ways(sampled, vectors, uses)
    labelled += [{name: _CLASS} for name in class_sets]
    for alike in _groups(
        filterfalse(_ELEMENT.search, sampled), lambda name: (feature_count(name), uses[name])
    ):
        labelled.append({name: _CLASS for name in arrays if name in alike})
    tables = [{name: _FEATURES} for name in matrices]
    tables += [dict.fromkeys(names, _FEATURES) for names in _column_groups(vectors, uses)]
    labelled.sort(key=lambda way: _use(way, uses))
    tables.sort(key=lambda way: (_use(way, uses), -sum(arrays[name].size for name in way)))
    return [*labelled, *tables, *unlikely] or list(_ways_of_one_feature(vectors, uses))


def _groups(names: Iterable[str], key: Callable[[str], object]) -> list[list[str]]:
    """Those of two or more names that have the same key."""
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _ways_of_one_feature(vectors: Arrays, uses: dict[str, Use]) -> Iterator[VariableRoles]:
    """A vector with names beside it, or one vector for each class, or a vector alone."""
    for group in _groups(sorted(vectors, key=uses.__getitem__), uses.get):
        if len({len(vectors[name]) for name in group}) == 1:
            yield dict.fromkeys(group, _FEATURES)
        elif len(measured := [name for name in group if _could_be_class(name, vectors[name])]) > 1:
            yield dict.fromkeys(measured, _CLASS)
    for name in sorted(vectors, key=lambda name: (uses[name], -len(vectors[name]))):
        yield {name: _FEATURES}


def _could_be_class(name: str, vector: Array) -> bool:
    """A shorter vector is rather a mean or the priors."""
    return vector.dtype.kind in "iuf" and len(vector) >= 5 and not _ELEMENT.search(name)


def _column_groups(vectors: Arrays, uses: dict[str, Use]) -> Iterator[list[str]]:
    """Vectors of one length, with those for testing kept apart if they make a table of their own."""

    def has_two_features(names: list[str]) -> bool:
        return sum(vectors[name].dtype.kind in "iuf" for name in names) > 1

    for group in filter(has_two_features, _groups(vectors, lambda name: len(vectors[name]))):
        tables = list(filter(has_two_features, _groups(group, uses.get)))
        yield from tables if len(tables) > 1 else [group]


def _labelled_ways(
    matrices: Arrays, vectors: Arrays, uses: dict[str, Use]
) -> tuple[list[VariableRoles], list[VariableRoles]]:
    """Each matrix with the labels that fit it: the likely pairs, and those that are read only on request."""
    fitted = {
        label: [name for name, matrix in matrices.items() if _fits(vector, matrix)]
        for label, vector in vectors.items()
        if _could_be_labels(vector)
    }
    likely: list[VariableRoles] = []
    unlikely: list[VariableRoles] = []
    for name in matrices:
        for label in sorted(
            (y for y in fitted if name in fitted[y]),
            key=lambda y: (
                uses[y] != uses[name],
                not LABEL_NAME.search(y),
                -SequenceMatcher(None, name, y).ratio(),
            ),
        ):
            # An element of a struct array whose labels are all the same is one class among others.
            is_one_class = _ELEMENT.search(label) and len(np.unique(vectors[label])) == 1
            is_likely = name in _owners(label, fitted[label], uses) and not is_one_class
            (likely if is_likely else unlikely).append({name: _FEATURES, label: _LABEL})
    return likely, unlikely


def _owners(label: str, matrices: list[str], uses: dict[str, Use]) -> list[str]:
    """Of the matrices that these labels fit, those they are named for: `Xval` for `yval`, `X2` for `y2`."""
    same_use = [name for name in matrices if uses[name] == uses[label]] or matrices
    subject = _ROLE_WORD.sub("", label.lower())
    return [name for name in same_use if _ROLE_WORD.sub("", name.lower()) == subject] or same_use


def _fits(labels: Array, matrix: Array) -> bool:
    """A mean of two values fits the short side of every matrix, but labels nothing."""
    return len(labels) in matrix.shape and len(labels) >= min(max(matrix.shape), 5)


def _could_be_labels(vector: Array) -> bool:
    values = spread(vector)
    repeats = len(values) < 5 or len(set(values)) < len(values)
    return repeats and (vector.dtype.kind != "f" or all(v.is_integer() or math.isnan(v) for v in values))
