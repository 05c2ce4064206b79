"""A report made fit to paste into a spreadsheet: names stay text, and numbers stay numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from prviz.files.tables.names import label_cell
from prviz.reports.blocks import Block, Cell, Formula, Heading, Math, Piece, Quantity, Sentence, Table
from prviz.reports.rendering import as_html, as_tabbed_text, as_text

# A number and then a word, as in “-1 against 1”, is no formula.
_STARTS_FORMULA = re.compile(r"\s*[=+@-](?![0-9.]+ [a-z])")
_STARTS_CELL = re.compile(r"[\t\r\n]")


def pasteable(blocks: Sequence[Block]) -> QMimeData:
    content, guarded = QMimeData(), for_pasting(blocks)
    content.setText(as_text(guarded))
    content.setHtml(as_html(guarded))
    return content


def copy_table(table: Table, report: Sequence[Block] = ()) -> None:
    """Its plain text has tabs, so that it stays a table. A `report` is pasted wherever HTML is taken."""
    content, (guarded,) = QMimeData(), for_pasting([table])
    assert isinstance(guarded, Table)
    content.setText(as_tabbed_text(guarded))
    content.setHtml(as_html(for_pasting(report or [table])))
    QGuiApplication.clipboard().setMimeData(content)


def for_pasting(blocks: Sequence[Block]) -> list[Block]:
    result: list[Block] = []
    for block in blocks:
        match block:
            case Heading():
                result.append(replace(block, text=inert(block.text)))
            case Sentence():
                result.append(replace(block, content=_inert_cell(block.content)))
            case Formula():
                result.append(block)
            case Table():
                header, *rows = ([_table_cell(cell) for cell in row] for row in (block.header, *block.rows))
                result.append(Table(header, rows, block.marked))
    return result


def inert(text: str) -> str:
    """Text that a spreadsheet will not run, guarded as in a CSV file."""
    text = _STARTS_CELL.sub(" ", text)
    return label_cell(text) if _STARTS_FORMULA.match(text) else text


def _table_cell(cell: Cell) -> Cell:
    # Typeset with a true minus or a power of ten, a number would arrive as text.
    match cell:
        case Math(parts=(Quantity() as quantity,)) if math.isfinite(quantity.amount):
            return quantity.written()
    return _inert_cell(cell)


def _inert_cell(cell: Cell) -> Cell:
    pieces: tuple[Piece, ...] = cell if isinstance(cell, tuple) else (cell,)
    return tuple(inert(piece) if isinstance(piece, str) else piece for piece in pieces)
