"""The sparse format of libsvm and SVMlight: a label, then `index:value` for each feature that is not 0."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_SPARSE_VALUES
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.names import quoted
from prviz.files.tables.numerals import to_number
from prviz.files.tables.source import TEXT, Column, Role, Source, check_size, text_columns

_PAIR = re.compile(r"([0-9]{1,9}):([^\s:]+)")
_LABEL = re.compile(r"[^:,;]+")
_HEADING = re.compile(r"feature ([0-9]+)")


def is_libsvm(lines: list[str]) -> bool:
    rows = [cells for _, cells in islice(_rows(lines), 20)]
    with_pairs = [cells for cells in rows if len(cells) > 1]
    fitting = [c for c in with_pairs if _LABEL.fullmatch(c[0]) and all(map(_pair, c[1:]))]
    return 2 * len(fitting) > len(with_pairs)


def read_libsvm(lines: list[str]) -> Source:
    numbers, labels, rows = [], [], []
    for number, (label, *cells) in _rows(lines):
        checkpoint(0.8 * number / len(lines))
        row = dict(filter(None, map(_pair, cells)))
        if len(row) < len(cells) or not _LABEL.fullmatch(label):
            raise PrvizError(
                f"Line {number} is not a label and then pairs like 3:0.5, each index once: "
                f"correct {quoted(lines[number - 1])}."
            )
        numbers.append(number)
        labels.append(label)
        rows.append(row)
    indices = set().union(*rows)
    first = min(*indices, 1)  # scikit-learn counts from 0
    width = max(indices) + 1 - first
    check_size(len(rows), width)
    if len(rows) * width > MAX_SPARSE_VALUES:
        raise PrvizError(
            f"With its zeros it is past the limit of {MAX_SPARSE_VALUES:,} values: use fewer rows."
        )
    table = np.zeros((width, len(rows)))
    for position, row in enumerate(rows):
        table[[index - first for index in row], position] = list(row.values())
    features = (Column(f"feature {index}", values, values) for index, values in enumerate(table, first))
    (label_column,) = text_columns(["label"], [np.array(labels, dtype=TEXT)])
    return Source((*features, replace(label_column, role=Role.LABEL)), np.array(numbers), sparse=True)


def with_absent_features(source: Source, names: Iterable[str]) -> Source:
    """A sparse file never mentions a feature that is 0 in all its rows."""
    zeros, present = np.zeros(len(source.lines)), set(source.columns)
    absent = [
        Column(name, zeros, zeros) for name in names if _HEADING.fullmatch(name) and name not in present
    ]
    end = source.columns.index("label")
    return replace(source, data=(*source.data[:end], *absent, *source.data[end:]))


def _rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        if cells := [cell for cell in line.partition("#")[0].split() if not cell.startswith("qid:")]:
            yield number, cells


def _pair(cell: str) -> tuple[int, float] | None:
    pair = _PAIR.fullmatch(cell)
    if pair is None or not math.isfinite(value := to_number(pair[2])):
        return None
    return int(pair[1]), value
