"""JSON: records, rows, the layouts of pandas' `to_json`, or named arrays like those of a MATLAB file."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.evaluation.schemes import Use
from prviz.files.tables.guessing.grid import Row, build_table, find_table
from prviz.files.tables.guessing.variables import LeftOut, Struct, named_uses
from prviz.files.tables.names import COMMENT_MARKS, label_cell
from prviz.files.tables.numerals import cell_text
from prviz.files.tables.source import Role, Source, check_size

_BLANKS = re.compile(rf"(?:\s|(?:{'|'.join(COMMENT_MARKS)}).*)*+")  # and comments, outside the values
_OPENING = re.compile(_BLANKS.pattern + r'(?:(?P<object>(?:\[\s*)?\{\s*")|\[\s*\[)')


def read_json(text: str, transpose: bool | None) -> Source | Struct | None:
    """None if it is not JSON."""
    if not (opening := _OPENING.match(text)):
        return None
    try:
        value = _decoded(text)
        if isinstance(value, dict):
            return _named(value)
        if _are_records(value):
            return _records(value)
        return find_table(_rows(value), counted="row", transpose=transpose)
    except json.JSONDecodeError as error:
        if not opening["object"]:  # Python prints lists of rows much as JSON does
            return None
        raise PrvizError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}: correct it."
        ) from None
    except RuntimeError:  # nested too deeply for Python, or for numpy
        raise PrvizError(
            "It is JSON that holds no table: save a list with a record for each sample."
        ) from None


def _decoded(text: str) -> Any:
    """Several values, one after another, make a list: that is JSON Lines."""

    def number(numeral: str) -> float:
        checkpoint()  # which also gives the window's thread its turn
        return float(numeral)

    decoder, values, end = json.JSONDecoder(parse_float=number, parse_int=number), [], 0
    while (end := _BLANKS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = decoder.raw_decode(text, end)
        values.append(value)
    return values[0] if len(values) == 1 else values


def _named(members: dict[str, Any]) -> Source | Struct:
    values = list(members.values())
    if isinstance(members.get("columns"), list) and isinstance(members.get("data"), list):
        return build_table(list(map(cell_text, members["columns"])), _rows(members["data"]), counted="row")
    if groups := {name: value for name, value in members.items() if _are_records(value)}:
        return _groups(groups)
    if _are_records(values) and all(value.keys() == values[0].keys() for value in values):
        # pandas puts either the headings or the row numbers outside.
        outer, inner = ((all(map(str.isdecimal, keys)), len(keys)) for keys in (members, values[0]))
        if outer > inner:
            return _records(values)
        if not any(isinstance(cell, list | dict) for cell in values[0].values()):
            return _records([{name: column[row] for name, column in members.items()} for row in values[0]])
    return {name: _as_arrays(value) for name, value in members.items()}


def _groups(groups: dict[str, list[dict[str, Any]]]) -> Source:
    """Lists of like records are classes, or the parts for training and testing."""
    fields = max(groups.values(), key=len)[0].keys()
    groups = {name: records for name, records in groups.items() if records[0].keys() == fields}
    source = _records([record for records in groups.values() for record in records])
    if len(groups) == 1:
        return source
    role = Role.SPLIT if Use.TEST in named_uses(groups).values() else Role.ORIGIN
    return source.adding("list", list(map(label_cell, groups)), list(map(len, groups.values())), role)


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _records(records: list[dict[str, Any]]) -> Source:
    headings: dict[str, str] = {}
    for record in records:
        checkpoint()
        headings.update(_cells("", record))
        check_size(len(records), len(headings))

    def rows() -> Iterator[list[str]]:
        for record in records:
            checkpoint()
            cells = dict(_cells("", record))
            yield [cells.get(heading, "") for heading in headings]

    return build_table(list(headings), enumerate(rows(), 1), counted="record")


def _rows(rows: list[object]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        checkpoint()
        yield number, [cell for _, cell in _cells("", row)]


def _cells(heading: str, value: object) -> Iterator[tuple[str, str]]:
    """A list or an object inside a record gives a column for each of its values."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _cells(f"{heading} {key}".strip(), inner)
    else:
        yield heading, cell_text(value)


def _as_arrays(value: object) -> object:
    if isinstance(value, dict):
        return {name: _as_arrays(inner) for name, inner in value.items()}
    if not isinstance(value, list):
        return value
    array = np.array(value, dtype=object)
    if any(isinstance(item, list | dict) for item in array.flat):
        return LeftOut("is not a list of equally long rows: correct it")
    if all(isinstance(item, float | None) for item in array.flat):
        return array.astype(float)
    return np.array(list(map(cell_text, array.flat))).reshape(array.shape)
