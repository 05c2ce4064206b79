import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from prviz.core.basics.checks import PrvizError
from prviz.files.tables import load_test_files

OLD, NEW = [[9, 9, "z"], [8, 8, "z"]], [[1, 2, "a"], [3, 4, "b"]]


def as_rows(cells):
    return list(map(tuple, cells))


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def book_of(**sheets):
    """Each sheet is its state and its rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, (state, cells) in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = state
        for row in cells:
            sheet.append(row)
    return book


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


def without(pattern, content):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return archive({name: re.sub(pattern, b"", packed.read(name)) for name in packed.namelist()})


def ods_row(*numbers):
    cells = "".join(f'<table:table-cell office:value-type="float" office:value="{n}"/>' for n in numbers)
    return f"<table:table-row>{cells}</table:table-row>"


def ods(**sheets):
    """Each sheet is its style, shown or hidden, and its rows as XML."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "style")
    )
    styles = "".join(
        f'<style:style style:name="{name}" style:family="table">'
        f'<style:table-properties table:display="{display}"/></style:style>'
        for name, display in (("shown", "true"), ("hidden", "false"))
    )
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{style}">{cells}</table:table>'
        for name, (style, cells) in sheets.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_on_request(read, rows, notes, state):
    content = saved(book_of(old=(state, OLD), new=("visible", NEW)))
    assert rows(read(content)) == as_rows(NEW)
    assert "hides: “old”" in notes(read(content))
    assert rows(read(content, sheet="old")) == as_rows(OLD)


def test_a_hidden_sheet_with_the_only_table_is_read_with_a_note(read, rows, notes):
    reading = read(saved(book_of(about=("visible", [["Leaves"]]), old=("hidden", OLD))))
    assert (rows(reading), reading.plain) == (as_rows(OLD), False)
    assert "hidden sheet “old”" in notes(reading)


def test_a_hidden_sheet_is_not_the_test_set(write):
    path = write(saved(book_of(new=("visible", NEW), test=("hidden", OLD))))
    assert load_test_files([path]).sheet == "new"


def test_a_hidden_ods_sheet_is_left_aside(read, rows):
    assert rows(read(ods(old=("hidden", ods_row(9, 9)), new=("shown", ods_row(1, 2))))) == [(1, 2, None)]


def test_a_formatted_empty_cell_takes_no_room(read, rows):
    book = book_of(new=("visible", NEW))
    book["new"]["XFD1048576"].font = Font(bold=True)
    assert rows(read(saved(book))) == as_rows(NEW)


@pytest.mark.parametrize("value", [1, "note"])
@pytest.mark.parametrize("left_out", [rb"<dimension [^>]*>", rb"<pageMargins [^>]*>"])
def test_a_far_value_is_refused_whatever_size_the_sheet_declares(read, value, left_out):
    book = book_of(new=("visible", NEW))
    book["new"]["XFD1048576"] = value
    with pytest.raises(PrvizError, match="value in cell XFD1048576"):
        read(without(left_out, saved(book)))


def test_cells_that_give_no_place_are_counted(read):
    book = book_of(new=("visible", [list(range(40))]))
    book["new"]["A1000000"] = 1
    with pytest.raises(PrvizError, match="value in cell A1000000"):
        read(without(rb' r="[A-Z]+[0-9]+"', saved(book)))


def test_only_values_count_in_an_ods_sheet(read, rows):
    gap = '<table:table-cell table:number-columns-repeated="16383"/>'
    table = f'{ods_row(1, 2)}<table:table-row table:number-rows-repeated="1048574">{gap}</table:table-row>'
    assert rows(read(ods(new=("shown", table)))) == [(1, 2, None)]
    far = ods_row(7).replace("<table:table-row>", f"<table:table-row>{gap}")
    with pytest.raises(PrvizError, match="value in cell XFD1048576"):
        read(ods(new=("shown", table + far)))


def test_a_damaged_sheet_is_refused(read):
    with pytest.raises(PrvizError, match="damaged"):
        read(without(rb"</c>", saved(book_of(new=("visible", NEW)))))
