"""Samples as they are typed from a textbook or pasted from a program: in brackets, or in blocks by class."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.files.tables.grid import Row, find_table, is_comment, is_data
from prviz.files.tables.numerals import is_number, is_word
from prviz.files.tables.source import Role, Source, constant_column

_LONGEST_TYPED_LINE = 400
_LIST_ROW = re.compile(r"[\[(][^;]*[\])][,;]?")  # as Python prints one
_PAIR = re.compile(r"([^(),;|\t]*)[\s,]*\(([^(),]+),([^(),]+)\)[\s,:]*([^(),;|\t]*)")
_BLOCK_TITLE = re.compile(
    r"[#% ]*((?:class|group|cluster) *(?:[+-]?[0-9]+| [a-z]\b)) *:?[\s,;]*", re.IGNORECASE
)


def without_brackets(lines: list[str]) -> list[str]:
    opening = [line.strip() for line in lines[:20] if line.strip() and not _BLOCK_TITLE.fullmatch(line)]

    def mostly(fits: Callable[[str], object]) -> bool:
        fitting = [line for line in opening if len(line) < _LONGEST_TYPED_LINE and fits(line)]
        return 2 * len(fitting) > len(opening)

    if mostly(_LIST_ROW.fullmatch) or mostly(_is_matrix_row):
        return [line.strip().lstrip("[(").rstrip("]),;") for line in lines]
    return [",".join(_pair(line)) or line for line in lines] if mostly(_pair) else lines


def has_blocks(lines: list[str]) -> bool:
    """Whether titles such as “Class 1” divide the rows."""
    titled = any(map(_BLOCK_TITLE.fullmatch, lines[:20]))
    return titled and len({title[1] for title in map(_BLOCK_TITLE.fullmatch, lines) if title}) > 1


def find_blocks(rows: Iterable[Row], *, gaps_show: bool, transpose: bool | None) -> Source:
    """The table, with one more column that names each row's block. Other text below rows ends a block."""
    if transpose:
        raise PrvizError("Blocks under class titles cannot be transposed: put one sample in a row.")
    names = {0: ""}  # by the line where each block starts

    def untitled() -> Iterator[Row]:
        has_rows = False
        for line, cells in rows:
            if title := _BLOCK_TITLE.fullmatch(" ".join(cells)):
                names[line], has_rows = title[1], False
                continue
            if is_data(cells) or (cells and is_number(cells[0])):
                has_rows = True
            elif has_rows and cells and (is_word(cells[0]) or is_comment(cells)):
                names[line], has_rows = "", False
            yield line, cells

    source = find_table(untitled(), gaps_show=gaps_show, transpose=transpose)
    if source.transposed:
        return source
    counts = np.diff(np.searchsorted(source.lines, list(names)), append=len(source.lines)).tolist()
    blocks = constant_column("block", list(names.values()), counts, Role.ORIGIN)
    return replace(source, data=(*source.data, blocks))


def _is_matrix_row(line: str) -> bool:
    """As MATLAB takes one."""
    row = line.lstrip("[").removesuffix(";")
    cells = row.rstrip("]").replace(", ", " ").split()
    return line.endswith((";", "]")) and ";" not in row and is_data(cells)


def _pair(line: str) -> list[str]:
    """The cells of `A: (2, 6)` or `(2, 6) A`, and none for any other line."""
    pair = _PAIR.fullmatch(line.strip()) if len(line) < _LONGEST_TYPED_LINE else None
    if not pair or not is_number(pair[2].strip()) or is_data(f"{pair[1]} {pair[4]}".split()):
        return []
    return list(filter(None, [pair[1].rstrip(" :="), *pair.groups()[1:]]))
