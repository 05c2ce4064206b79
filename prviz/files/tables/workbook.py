"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.files.tables.grid import NoTable, Row, find_table
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.numerals import AMBIGUOUS
from prviz.files.tables.source import Source

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_MAX_AREA = 30_000_000
_TEST_SHEET = re.compile(r"\s*test(ing)?[ _-]?(set|data|samples|points)?\s*|测试集?", re.IGNORECASE)
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+([0-9]+):([A-Z]+)([0-9]+)"')


def read_workbook(content: bytes, sheet: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(b"PK"):
        _check_area(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            raise PrvizError(f"There is no sheet {quoted(sheet)}: choose from {listed(sheets)}.")
        for position, name in enumerate(sheets if sheet is None else [sheet]):
            try:
                source = find_table(_rows(book.get_sheet_by_name(name)), counted="row")
            except NoTable:
                continue
            if sheet is None and len(sheets) > 1:
                reason = (
                    "the first that holds a table of numbers" if position else f"the first of {len(sheets)}"
                )
                source = source.noting(f"Read the sheet {quoted(name)}, {reason}.", doubtful=True)
            test_sheet = next(filter(_TEST_SHEET.fullmatch, sheets), None)
            return replace(source, sheets=sheets, sheet=name, test_sheet=test_sheet)
    except CalamineError as error:
        raise PrvizError(
            f"It cannot be read as a workbook ({error}): save it again as .xlsx or CSV, with no password."
        ) from None
    raise NoTable


def _check_area(content: bytes) -> None:
    """The reader sets memory aside for every cell up to the last used one, and aborts if it cannot."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                used = _DIMENSION.search(part.read(4096))
            if used:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(used[2])))
                if columns * (int(used[3]) - int(used[1]) + 1) > _MAX_AREA:
                    raise PrvizError(
                        f"A sheet reaches to cell {(used[2] + used[3]).decode()}, past the limit of "
                        f"{_MAX_AREA:,} cells: copy the table to a new workbook."
                    )


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.end is None:
        return
    for number, values in enumerate(sheet.iter_rows(), 1):
        if number % 256 == 0:
            checkpoint(0.8 * number / (sheet.end[0] + 1))
        yield number, list(map(_text, values))


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    # A stored 1.234 must never be taken for a thousand and more.
    return text + "0" if AMBIGUOUS.fullmatch(text) else text
