"""A text file of nothing but labels, which need hold no number."""

import re

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.files.tables.delimited import read_delimited, split_rows
from prviz.files.tables.numerals import is_number
from prviz.files.tables.source import TEXT, Source, text_columns

_IN_A_ROW = re.compile(r"""[^\s,;\[\]"']+""")


def read_label_lines(lines: list[str]) -> Source:
    """One label a line, or all on one line. Several cells on each line are an ordinary table."""
    rows = [
        (line, cells)
        for line, cells in split_rows(lines, ",")
        if lines[line - 1].strip() and not cells[0].startswith("# ")
    ]
    if not rows:
        raise PrvizError("It holds no labels: give one a line.")
    if len(rows) == 1:
        line, cells = rows[0]
        rows = [(line, [cell]) for cell in _in_one_row(lines[line - 1], cells)]
    elif 2 * sum(_has_several_cells(cells) for _, cells in rows) > len(rows):
        return read_delimited(lines, transpose=None)
    labels = np.array([",".join(cells) for _, cells in rows], dtype=TEXT)
    return Source(text_columns([""], [labels]), np.array([line for line, _ in rows]))


def _in_one_row(text: str, cells: list[str]) -> list[str]:
    if len(cells) > 1 and not text.lstrip().startswith("["):
        return cells
    return _IN_A_ROW.findall(text) or cells


def _has_several_cells(cells: list[str]) -> bool:
    """Blanks are part of a name like “class 1”, but not after a number."""
    first, *rest = cells[0].split() or [""]
    return len(cells) > 1 or ";" in cells[0] or "\t" in cells[0] or (bool(rest) and is_number(first))
