"""Large tables of counts in fixed-width type. Qt takes a second to lay out a table of 4,000 cells."""

import html

from prviz.core.basics.wording import text_width
from prviz.reports.blocks import Block, Table

_MOST_CELLS, _MOST_COLUMNS = 400, 12


def is_dense(block: Block) -> bool:
    return (
        isinstance(block, Table)
        and len(block.header) > _MOST_COLUMNS
        and len(block.header) * len(block.rows) > _MOST_CELLS
        and all(isinstance(cell, str) for row in (block.header, *block.rows) for cell in row)
    )


def dense_html(table: Table, mark: str) -> str:
    rows = [list(map(str, row)) for row in (table.header, *table.rows)]
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]

    def cell_of(text: str, row: int, column: int) -> str:
        content, padding = html.escape(text), " " * (widths[column] - text_width(text))
        if (row, column) in table.links:
            content = f'<a href="{table.links[row, column]}">{content}</a>'
        content = padding + content if column else content + padding
        if (row, column) in table.marked:
            return f'<span style="background-color: {mark}">{content}</span>'
        return content

    header, *lines = (
        " ".join(cell_of(text, row, column) for column, text in enumerate(cells))
        for row, cells in enumerate(rows, -1)
    )
    return "\n".join([f"<pre><b>{header}</b>", *lines]) + "</pre>"
