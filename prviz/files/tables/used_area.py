"""How far the values in a workbook's sheets reach.

The reader sets memory aside for the whole rectangle around a sheet's values, and aborts the process if it
cannot. The size that a sheet declares is no guide: it counts formatted empty cells, and may be missing.
"""

import io
import re
import zipfile
from functools import cache
from string import ascii_uppercase
from xml.parsers import expat

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint

_MAX_AREA = 30_000_000
_XLSX_SHEET = re.compile(r"xl/(worksheets/[^/]*|sheet[^/]*)\.xml", re.IGNORECASE)


def check_used_area(content: bytes) -> None:
    """For .xlsx and .ods, which are archives of XML."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            parser = expat.ParserCreate()
            if _XLSX_SHEET.fullmatch(name):
                parser.StartElementHandler = _XlsxCells().start
            elif name == "content.xml":
                parser.StartElementHandler = _OdsCells().start
            else:
                continue
            with archive.open(name) as part:
                while chunk := part.read(65_536):
                    checkpoint()
                    parser.Parse(chunk)


class _Area:
    """The rectangle around the cells added so far. Rows and columns count from 1."""

    def __init__(self) -> None:
        self._rows = self._columns = range(0)

    def add(self, row: int, column: int) -> None:
        if row in self._rows and column in self._columns:
            return
        self._rows, self._columns = _extended(self._rows, row), _extended(self._columns, column)
        if len(self._rows) * len(self._columns) > _MAX_AREA:
            raise PrvizError(
                f"A sheet has a value in cell {_column_letters(column)}{row}, which takes it past the limit "
                f"of {_MAX_AREA:,} cells: delete that value, or copy the table to a new workbook."
            )


class _XlsxCells:
    """A row or a cell that does not give its place follows the one before."""

    def __init__(self) -> None:
        self._area = _Area()
        self._row = self._column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "c" and "r" in attributes:
            letters = attributes["r"].rstrip("0123456789")
            self._row, self._column = int(attributes["r"][len(letters) :]), _column_number(letters)
        elif tag == "c":
            self._column += 1
        elif tag in ("v", "is"):  # a value, or text stored in the cell itself
            self._area.add(self._row, self._column)


class _OdsCells:
    """One element may stand for many equal rows or cells."""

    def __init__(self) -> None:
        self._area = _Area()
        self._first_row = self._last_row = self._column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._area, self._last_row = _Area(), 0
        elif tag == "table:table-row":
            self._first_row, self._column = self._last_row + 1, 0
            self._last_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            first_column = self._column + 1
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._area.add(self._first_row, first_column)
                self._area.add(self._last_row, self._column)


def _extended(span: range, position: int) -> range:
    if not span:
        return range(position, position + 1)
    return range(min(span.start, position), max(span.stop, position + 1))


@cache
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ascii_uppercase.index(letter) + 1
    return number


def _column_letters(number: int) -> str:
    letters = ""
    while number > 0:
        number, last = divmod(number - 1, 26)
        letters = ascii_uppercase[last] + letters
    return letters
