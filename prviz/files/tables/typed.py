"""Samples as they are typed from a textbook or pasted from a program: in brackets, or in blocks by class."""

import re
from collections.abc import Iterable, Iterator

from prviz.files.tables.grid import Row, is_data
from prviz.files.tables.numerals import is_number

_LIST_ROW = re.compile(r"[\[(][^;]*[\])][,;]?")  # as Python prints one
_MATRIX_ROW = re.compile(r"(\w+ *= *)?\[?[^;]*[0-9.],? +[^;]*[0-9][^;]*(;|\];?)")  # as MATLAB takes one
_ASSIGNMENT = re.compile(r"^\w+ *= *")
_PAIR = re.compile(r"([^(),;\t]*?)[\s,:=]*\(([^(),]+),([^(),]+)\)[\s,:]*([^(),;\t]*)")
_BLOCK_TITLE = re.compile(r"[#% ]*((?:class|group|cluster) *(?:[0-9]+| [a-z]\b)) *:?[\s,;]*", re.IGNORECASE)


def without_brackets(lines: list[str]) -> list[str]:
    opening = [line.strip() for line in lines[:20] if line.strip() and not _BLOCK_TITLE.fullmatch(line)]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(len(line) < 400 and bool(pattern.fullmatch(line)) for line in opening) > len(opening)

    if mostly(_LIST_ROW) or mostly(_MATRIX_ROW):
        return [_ASSIGNMENT.sub("", line.strip()).lstrip("[(").rstrip("]),;") for line in lines]
    return list(map(_pair_as_cells, lines)) if mostly(_PAIR) else lines


def has_blocks(lines: list[str]) -> bool:
    """Whether titles such as “Class 1” divide the rows."""
    titled = any(map(_BLOCK_TITLE.fullmatch, lines[:20]))
    return titled and len({title[1] for title in map(_BLOCK_TITLE.fullmatch, lines) if title}) > 1


def labelled_by_block(rows: Iterable[Row]) -> Iterator[Row]:
    name = ""
    for line, cells in rows:
        if title := _BLOCK_TITLE.fullmatch(" ".join(cells)):
            name = title[1]
        elif any(cells):
            yield line, [*cells, name if is_data(cells) else "class"]


def _pair_as_cells(line: str) -> str:
    pair = _PAIR.fullmatch(line.strip()) if len(line) < 400 else None
    if not pair or not is_number(pair[2].strip()):
        return line
    return ",".join(filter(None, pair.groups()))
