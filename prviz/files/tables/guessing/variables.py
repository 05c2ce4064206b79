"""The vectors and matrices inside saved variables, such as structs and cells, and what their names say."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.checks import MAX_CLASSES, MAX_SPARSE_VALUES
from prviz.core.data.names import class_name
from prviz.core.evaluation.schemes import Use

Struct = dict[str, Any]
Array = NDArray[Any]
Arrays = dict[str, Array]
LABEL_NAME = re.compile(
    r"label|class|target|group|species|(?<![a-z])t(?![a-z])|^t(t[re]|val)|(?<![a-z])y(?!ear)", re.IGNORECASE
)
_CENTRES = re.compile(r"(?<![a-z])(mu|means?|cent(re|er|roid)s?)(?![a-z])", re.IGNORECASE)
_MOST_CENTRES = 16
_MEMBER_SUFFIX = re.compile(r"[0-9_{}]+$|(?<=[a-z_])[A-Z]$")
# Xtest, y_te, dataVal and X_valid are held out; fastest, date, oval and valid are not.
_PREFIX = r"(?<![a-z])(?:[xyt]|data|labels?)?"
_TEST = re.compile(rf"(?i:(?<![a-z])(?:[a-z]|data|labels?)?test|{_PREFIX}te(?![a-z]))|(?<=[a-z])Test")
_VALIDATION = re.compile(
    rf"(?i:validation|(?<=[_xy])(?:valid|eval)|{_PREFIX}val(?![a-z]))|(?<=[a-z])Val(?!ue)"
)
_NAME_FIELD = re.compile(r"name|title", re.IGNORECASE)


class LeftOut(NamedTuple):
    """In place of a value that cannot be read. `why` follows the variable's name in a sentence."""

    why: str
    holds_numbers: bool = True


@dataclass
class Contents:
    """`arrays` are named as in MATLAB. `class_sets` has, for a struct array, each class's samples in rows."""

    arrays: Arrays = field(default_factory=dict)
    class_sets: dict[str, Arrays] = field(default_factory=dict)
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    _sparse_values: int = 0

    def add(self, name: str, value: object) -> None:
        if isinstance(value, LeftOut):
            self.left_out[name] = value
        elif hasattr(value, "toarray"):
            self._add_sparse(name, value)
        elif isinstance(value, dict):
            for key, inner in value.items():
                self.add(f"{name}.{key}" if name else key, inner)
        elif isinstance(value, list):  # how scipy gives a struct array, or a cell that starts with a struct
            if all(isinstance(item, dict) and item.keys() == value[0].keys() for item in value):
                self._add_struct_array(name, value)
            else:
                self._add_cell(name, value)
        elif isinstance(value, np.ndarray) and value.dtype.names:
            for key in value.dtype.names:
                self.add(key, value[key])
        elif isinstance(value, np.ndarray) and value.dtype == object:
            if all(map(_is_single, value.flat)):
                self.add(name, _as_text(list(value.flat)).reshape(value.shape))
            else:
                self._add_cell(name, list(value.flat))
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biufcUS" and value.size > 1:
            self._add_array(name, value.squeeze())

    def _add_array(self, name: str, array: Array) -> None:
        if array.ndim > 2:
            self.add(name, LeftOut(f"has {array.ndim} dimensions: reshape it to have a sample in each row"))
        else:
            self.arrays[name] = array.real if array.dtype.kind == "c" and not array.imag.any() else array

    def _add_sparse(self, name: str, matrix: Any) -> None:
        if self._sparse_values + math.prod(matrix.shape) > MAX_SPARSE_VALUES:
            why = f"is past the limit of {MAX_SPARSE_VALUES:,} values with its zeros: save a part of it"
            return self.add(name, LeftOut(why))
        self._sparse_values += math.prod(matrix.shape)
        if matrix.format == "csc":
            matrix.check_format()  # a damaged index would be written out of bounds
        return self.add(name, matrix.toarray())

    def _add_cell(self, name: str, items: list[Any]) -> None:
        if len(items) <= MAX_CLASSES:
            for position, item in enumerate(items, 1):
                self.add(f"{name}{{{position}}}", item)
        else:
            self.add(name, LeftOut(f"is a cell of {len(items):,} arrays: join them into one matrix"))

    def _add_struct_array(self, name: str, elements: list[Struct]) -> None:
        fields = {key: [element[key] for element in elements] for key in elements[0]}
        if all(_is_one_for_each_sample(values) for values in fields.values()):
            for key, values in fields.items():
                self.add(f"{name}.{key}", _stacked(values))
        elif len(elements) <= MAX_CLASSES:
            names = [f"{name}({position})" for position in range(1, len(elements) + 1)]
            for each, element in zip(names, elements, strict=True):
                self.add(each, element)
            classes = _class_names(fields) or names
            # Elements called “train” and “test” are parts of the data, not classes.
            if set(named_uses(classes).values()) == {Use.TRAINING}:
                for title, matrices in _sample_matrices(name, fields).items():
                    self.class_sets[title] = dict(zip(classes, matrices, strict=True))


def matlab_object(kind: str) -> LeftOut:
    return LeftOut(f"is of the type “{kind}”: save it as a matrix, or as a cell of texts", kind == "table")


def squeezed(array: Array) -> object:
    """As scipy gives a MATLAB array: with no side of length 1, and a single value on its own."""
    return array.item() if array.size == 1 else array.squeeze()


def cell_array(items: list[object], shape: tuple[int, ...]) -> object:
    """The items go down the columns."""
    if len(items) > 1 and all(isinstance(item, dict) for item in items):
        return items
    return squeezed(np.fromiter(items, dtype=object).reshape(shape, order="F"))


def struct_array(fields: dict[str, list[Any]]) -> object:
    """Each field has a value for every element."""
    elements = [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]
    return elements if len(elements) > 1 else next(iter(elements), {})


def _is_single(item: object) -> bool:
    """One number or text, or none: MATLAB's '' and [] are empty arrays."""
    return isinstance(item, str | int | float) or (isinstance(item, np.ndarray) and item.size == 0)


def _is_numeric(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.dtype.kind in "biuf" and item.ndim <= 2


def _as_text(items: list[Any]) -> Array:
    return np.array([str(item) if np.size(item) else "" for item in items], dtype=str)


def _is_one_for_each_sample(values: list[Any]) -> bool:
    """Whether a field holds single values, or feature vectors: samples run along the longer side."""
    if all(map(_is_single, values)):
        return True
    if not all(_is_numeric(value) and value.ndim == 1 for value in values):
        return False
    return len(set(map(len, values))) == 1 and len(values[0]) < len(values)


def _stacked(values: list[Any]) -> Array:
    if any(isinstance(value, str) for value in values):
        return _as_text(values)
    return np.array([value if np.size(value) else np.nan for value in values])


def _class_names(fields: dict[str, list[Any]]) -> list[str] | None:
    """From a field such as `name` or `label` that tells the elements apart, with one value in each."""
    for key in [*filter(_NAME_FIELD.search, fields), *filter(LABEL_NAME.search, fields)]:
        spellings = [set(map(class_name, np.ravel(value).tolist())) for value in fields[key]]
        names = [name for spelling in spellings if len(spelling) == 1 for name in spelling if name]
        if len(set(names)) == len(spellings):
            return names
    return None


def _sample_matrices(name: str, fields: dict[str, list[Any]]) -> dict[str, list[Array]]:
    """For each field that holds samples, a matrix from every element. Failing that, vectors side by side."""
    numeric = {key: values for key, values in fields.items() if all(map(_is_numeric, values))}
    found = {}
    for key, values in sorted(numeric.items(), key=lambda item: -sum(value.size for value in item[1])):
        matrices = {f"{key}{position}": value for position, value in enumerate(values) if value.ndim == 2}
        if not all(is_parameter(each, matrices) for each in matrices) and (upright := _upright(values)):
            found[f"{name}.{key}"] = upright
    if found:
        return found
    vectors = {key: values for key, values in numeric.items() if all(value.ndim == 1 for value in values)}
    lengths = {key: list(map(len, values)) for key, values in vectors.items()}
    longest = max(lengths.values(), key=sum, default=None)
    columns = [key for key in vectors if lengths[key] == longest]
    if len(columns) < 2:
        return {}
    elements = zip(*(vectors[key] for key in columns), strict=True)
    return {", ".join(f"{name}.{key}" for key in columns): list(map(np.column_stack, elements))}


def _upright(values: list[Array]) -> list[Array] | None:
    """Each with a sample in a row. The largest shows the layout: a small class may be wider than long."""
    largest = max(values, key=np.size)
    width, turned = min(largest.shape), len(largest) < largest.shape[-1]
    matrices = [np.atleast_2d(value.T if turned else value) for value in values]
    matrices = [matrix if matrix.size else np.empty((0, width)) for matrix in matrices]
    return matrices if all(matrix.shape[1] == width for matrix in matrices) else None


def named_uses(names: Collection[str]) -> dict[str, Use]:
    """Beside a name with “train” in it, “test” or “val” anywhere in another is enough."""
    split = any("train" in name.lower() for name in names)

    def use(name: str) -> Use:
        lower = name.lower()
        if "train" in lower:
            return Use.TRAINING
        if _TEST.search(name) or (split and "test" in lower):
            return Use.TEST
        if _VALIDATION.search(name) or (split and re.search("val(?!ue)", lower)):
            return Use.VALIDATION
        return Use.TRAINING

    return {name: use(name) for name in names}


def is_parameter(name: str, matrices: Arrays) -> bool:
    """A covariance, a loss matrix, or the means or centres that are often saved beside the samples."""
    matrix = matrices[name]
    length = max(matrix.shape)
    if min(matrix.shape) == length:
        # Beside w1 and w2, a square w3 is a small class.
        families = {_family(other) for other, array in matrices.items() if len(set(array.shape)) > 1}
        return np.array_equal(matrix, matrix.T) or _family(name) not in families
    longest = max(max(array.shape) for array in matrices.values())
    return length <= min(_MOST_CENTRES, longest // 2) and bool(_CENTRES.search(name))


def _family(name: str) -> str:
    return _MEMBER_SUFFIX.sub("", name)
