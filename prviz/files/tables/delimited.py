"""Splitting lines of text into cells, and finding out what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.grid import Row, find_table, is_data
from prviz.files.tables.names import COMMENT_MARKS
from prviz.files.tables.numerals import is_number
from prviz.files.tables.source import Source
from prviz.files.tables.typed import find_blocks, has_blocks, without_brackets

_BLANKS, _WIDE_BLANKS = "blanks", "wide blanks"
_CELL_PATTERNS = {
    _BLANKS: re.compile(r'"([^"]*)"(?!\S)|(\S+)'),
    _WIDE_BLANKS: re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)'),  # a single blank belongs to the cell
}
# The comma comes last, since it may be the decimal mark between any of the others.
_FAMILIES = ((";",), ("|",), ("；",), ("，",), ("\t", _BLANKS, _WIDE_BLANKS), (",",))
_SEPARATING_COMMA = re.compile(r"([0-9],|,(?=[0-9])|^,|,$)(?![^(]*\))")  # not the one in N(0,1)


def read_delimited(lines: list[str], transpose: bool | None) -> Source:
    lines = without_brackets(lines)
    if announced := re.fullmatch(r'"?sep=([^"])"?', lines[0].strip(" ")):  # Excel's hint
        separator, lines = announced[1], ["", *lines[1:]]
    else:
        separator = _find_separator(lines)
    find = find_blocks if has_blocks(lines) else find_table
    return find(split_rows(lines, separator), gaps_show=separator not in _CELL_PATTERNS, transpose=transpose)


def split_rows(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Row]:
    texts = _with_progress(lines, start)
    if separator in _CELL_PATTERNS:
        for number, line in enumerate(texts, start + 1):
            yield number, _split(line, separator)
        return
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    number = start + 1
    try:
        for cells in reader:
            # A cell may span lines, but not take in whole rows.
            if start + reader.line_num > number and any("\n" in c and c.count(separator) > 1 for c in cells):
                raise csv.Error
            yield number, list(map(str.strip, cells))
            number = start + reader.line_num + 1
    except csv.Error:
        raise PrvizError(
            f"Line {number} has a quotation mark that is never closed, or an overlong cell: correct it."
        ) from None


def _with_progress(lines: Sequence[str], start: int) -> Iterator[str]:
    for index in range(start, len(lines)):
        if index % 256 == 0:
            checkpoint(0.8 * index / len(lines))
        line = lines[index]
        # A lone quotation mark in a comment must not open a cell.
        yield "\n" if line.startswith(COMMENT_MARKS) and line.count('"') % 2 else line + "\n"


def _split(line: str, separator: str) -> list[str]:
    if separator == _BLANKS and '"' not in line:
        return line.split()
    if separator in _CELL_PATTERNS:
        return [(inside or bare).strip() for inside, bare in _CELL_PATTERNS[separator].findall(line)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _find_separator(lines: list[str]) -> str:
    sample = [line[:2000] for line in lines[:100] + lines[100 :: len(lines) // 100 + 1] if line.strip()]
    bare = [line for line in sample if not line.lstrip().startswith(COMMENT_MARKS)]
    return _best_separator(bare) or _best_separator(sample) or ","


def _best_separator(sample: list[str]) -> str | None:
    """The first kind of separator that finds numbers on most lines, in the form that splits them evenly."""
    scores = _scores(sample, 2)
    most = max(found for found, _ in scores.values())
    if 4 * most < len(sample):
        single = _scores(sample, 1)
        most_single = max(found for found, _ in single.values())
        if most_single > 5 * most and 2 * most_single >= len(sample):
            scores, most = single, most_single
    family = next(family for family in _FAMILIES if any(2 * scores[one][0] >= most for one in family))
    return max(family, key=lambda separator: scores[separator][1]) if most else None


def _scores(sample: list[str], numbers: int) -> dict[str, tuple[int, int]]:
    return {separator: _score(sample, separator, numbers) for family in _FAMILIES for separator in family}


def _score(sample: list[str], separator: str, numbers: int) -> tuple[int, int]:
    """How many lines split into data, and how many of them, with the header, have the same width."""
    checkpoint()
    rows = [cells for line in sample if any(cells := _split(line, separator))]
    data = [cells for cells in rows if is_data(cells, numbers)]
    if separator in _CELL_PATTERNS:
        data = [row for row in data if all(is_number(c) for c in row if _SEPARATING_COMMA.search(c))]
    if not data:
        return 0, 0
    width, count = Counter(map(len, data)).most_common(1)[0]
    first = rows.index(data[0])
    if first > 0 and len(rows[first - 1]) == width:
        count += 1
    return len(data), count
