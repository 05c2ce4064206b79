"""Text formats that declare which column is the label: ARFF, KEEL, Orange, libsvm and SVMlight."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from prviz.core.basics.checks import MAX_SPARSE_VALUES, PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted
from prviz.files.tables.guessing.columns import LABEL_HEADING
from prviz.files.tables.guessing.grid import Row, build_table, with_flags
from prviz.files.tables.names import ROLE_FLAGS, quoted
from prviz.files.tables.numerals import to_number
from prviz.files.tables.readers.text import split_rows
from prviz.files.tables.source import TEXT, Column, Role, Source, check_size, text_columns

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
# A quotation mark opens a value only at its start, so the one in O'Neil does not hide a comment.
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,])(?:{_QUOTED})|[^%])*")
_WEIGHT = re.compile(r"(,\s*|\s)\{\s*[0-9.eE+-]+\s*\}$")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S+)( +|$))*")
_PAIR = re.compile(r"([0-9]{1,9}):([^\s:]+)")
_LABEL = re.compile(r"[^:,;]+")
_HEADING = re.compile(r"feature ([0-9]+)")


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def read_arff(lines: list[str]) -> Source:
    """scipy's reader knows neither KEEL's additions nor names outside ASCII."""
    kinds: list[tuple[str, str]] = []
    outputs: list[str] = []
    weighted: list[int] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if attribute := _ATTRIBUTE.match(line):
            kinds.append((_unquoted(attribute[1]), attribute[2].casefold()))
        elif line.casefold().startswith("@output"):
            outputs = _uncommented(line).replace(",", " ").split()[1:]
        elif line.casefold().startswith("@data") and kinds:
            rows = _arff_rows(lines, number, weighted)
            break
    else:
        raise PrvizError(
            "Its header lacks the @attribute or @data lines: it may be cut short, so save it again."
        )
    nominal = [name for name, kind in kinds if kind.startswith("{")]
    labels = outputs or list(filter(LABEL_HEADING.fullmatch, nominal)) or nominal
    flags = []
    for name, kind in kinds:
        words = set() if kind.startswith(("real", "numeric", "integer")) else {"discrete"}
        flags.append({"class"} if name in labels[-1:] else words)
    source = with_flags(build_table([name for name, _ in kinds], rows), flags)
    if weighted:
        return source.noting(
            f"Ignored the weights of {counted(len(weighted), 'row')}: every sample counts once."
        )
    return source


def _arff_rows(lines: list[str], start: int, weighted: list[int]) -> Iterator[Row]:
    """The numbers of the lines that end in a weight, such as {2}, are added to `weighted`."""
    for number, line in enumerate(map(str.strip, lines[start:]), start + 1):
        if number % 256 == 0:
            checkpoint(0.8 * number / len(lines))
        if line.startswith("{"):
            raise PrvizError(f"Line {number} is sparse ARFF: save the data as ordinary ARFF or as CSV.")
        line = _uncommented(line)
        if weight := _WEIGHT.search(line):
            weighted.append(number)
            line = line[: weight.start()]
        if line:
            values = _VALUE.findall(line) if "," in line else re.findall(rf"{_QUOTED}|\S+", line)
            yield number, [_unquoted(value.strip()) for value in values]


def _uncommented(line: str) -> str:
    if "%" not in line:
        return line
    return str(_BEFORE_COMMENT.findall(line)[0]).rstrip()


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1]).strip()
    return "?" if value == "<null>" else value


def is_orange(lines: list[str]) -> bool:
    if len(lines) < 4 or "\t" not in lines[0]:
        return False
    types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[1:3])
    typed = sum(kind in _ORANGE_TYPES for kind in types) > 1
    return typed and all(map(_ORANGE_FLAGS.fullmatch, flags))


def read_orange(lines: list[str]) -> Source:
    headings, types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[:3])
    padding = [""] * len(headings)
    declared = []
    for _, kind, flag in zip(headings, types + padding, flags + padding, strict=False):
        words = {ROLE_FLAGS.get(word, word) for word in flag.split() if "=" not in word}
        # Any other type, or a list of the values, is not a measurement.
        declared.append(words if kind in ("c", "continuous", "") else words | {"discrete"})
    rows = (row for row in split_rows(lines, "\t", start=3) if any(row[1]))
    return with_flags(build_table(headings, rows, gaps_show=True), declared)


def is_libsvm(lines: list[str]) -> bool:
    rows = [cells for _, cells in islice(_libsvm_rows(lines), 20)]
    with_pairs = [cells for cells in rows if len(cells) > 1]
    fitting = [c for c in with_pairs if _LABEL.fullmatch(c[0]) and all(map(_pair, c[1:]))]
    return 2 * len(fitting) > len(with_pairs)


def read_libsvm(lines: list[str]) -> Source:
    """A label, then `index:value` for each feature that is not 0."""
    numbers, labels, rows = [], [], []
    for number, (label, *cells) in _libsvm_rows(lines):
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


def _libsvm_rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        if cells := [cell for cell in line.partition("#")[0].split() if not cell.startswith("qid:")]:
            yield number, cells


def _pair(cell: str) -> tuple[int, float] | None:
    pair = _PAIR.fullmatch(cell)
    if pair is None or not math.isfinite(value := to_number(pair[2])):
        return None
    return int(pair[1]), value
