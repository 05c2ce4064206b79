"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.grid import NoTable, Row, find_table
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.numerals import cell_text
from prviz.files.tables.source import Source
from prviz.files.tables.used_area import check_used_area

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_TEST_SHEET = re.compile(r"\s*test(ing)?[ _-]?(set|data|samples|points)?\s*|测试集?", re.IGNORECASE)


def read_workbook(content: bytes, sheet: str | None, transpose: bool | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if content.startswith(b"PK"):
        check_used_area(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        hidden = [name for name in book.sheet_names if name not in visible]
        sheets = (*visible, *hidden)
        if sheet is not None and sheet not in sheets:
            raise PrvizError(f"There is no sheet {quoted(sheet)}: choose from {listed(sheets)}.")
        found = _first_table(book, visible if sheet is None else [sheet], transpose)
        if found is None and sheet is None:
            found = _first_table(book, hidden, transpose)
    except CalamineError as error:
        raise PrvizError(
            f"It cannot be read as a workbook ({error}): save it again as .xlsx or CSV, with no password."
        ) from None
    if found is None:
        raise NoTable
    if sheet is None:
        found = _noting_choice(found, str(found.sheet), visible, hidden)
    return replace(found, sheets=sheets, test_sheet=next(filter(_TEST_SHEET.fullmatch, visible), None))


def _first_table(book: "CalamineWorkbook", sheets: list[str], transpose: bool | None) -> Source | None:
    """A single column of numbers comes last, since a sheet of remarks often has one."""
    narrow = None
    for name in sheets:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            source = find_table(_rows(sheet), counted="row", transpose=transpose)
        except NoTable:
            continue
        if len(source.numeric_columns) > 1:
            return replace(source, sheet=name)
        if narrow is None or len(source.lines) > len(narrow.lines):
            narrow = replace(source, sheet=name)
    return narrow


def _noting_choice(source: Source, name: str, visible: list[str], hidden: list[str]) -> Source:
    if name in hidden:
        note = f"Read the hidden sheet {quoted(name)}, since no visible one holds a table of numbers."
        return source.noting(note, doubtful=True)
    if len(visible) > 1:
        reason = "the first that holds a table of numbers"
        if name == visible[0]:
            reason = f"the first of {len(visible)}"
        source = source.noting(f"Read the sheet {quoted(name)}, {reason}.", doubtful=True)
    if hidden:
        source = source.noting(f"Left aside what the workbook hides: {listed(hidden)}.")
    return source


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.end is None:
        return
    for number, values in enumerate(sheet.iter_rows(), 1):
        if number % 256 == 0:
            checkpoint(0.8 * number / (sheet.end[0] + 1))
        yield number, list(map(cell_text, values))
