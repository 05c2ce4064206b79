"""Labels that are not in the table: from a file of their own, or by blocks of rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prviz.core.basics.checks import MAX_CLASSES, PrvizError
from prviz.core.basics.wording import counted
from prviz.files.tables.guessing.columns import IDENTIFIER, LABEL_HEADING, counts_rows, declared_purpose
from prviz.files.tables.guessing.matrices import from_one_hot
from prviz.files.tables.loading import blaming, load_label_file
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.numerals import is_word
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import TEXT, Column, Role, Source


def add_labels(source: Source, recipe: Recipe) -> Source:
    """With one more column, if the recipe has `labels` or `blocks`."""
    if recipe.labels and recipe.blocks:
        raise PrvizError("The labels cannot come both from a file and from blocks of rows: leave one out.")
    if not (recipe.labels or recipe.blocks):
        return source
    if source.unread:
        where, fault = source.unread[0]
        raise PrvizError(
            f"{source.name}: Labels cannot be matched to the rows, since {where} is no sample ({fault}): "
            "correct or delete it."
        )
    if recipe.labels:
        return _with_label_file(source, recipe.labels, recipe)
    return _with_blocks(source, recipe.blocks or ())


def _with_blocks(source: Source, sizes: tuple[int, ...]) -> Source:
    if len(sizes) > MAX_CLASSES or min(sizes) < 1:
        raise PrvizError(f"Give the sizes of up to {MAX_CLASSES} blocks, each of at least one row.")
    if sum(sizes) != len(source.lines):
        raise PrvizError(
            f"The blocks add up to {counted(sum(sizes), 'row')}, but {source.name} has "
            f"{len(source.lines):,}: correct their sizes."
        )
    names = [str(number) for number in range(1, len(sizes) + 1)]
    return source.adding("block", names, sizes, Role.LABEL)


def _with_label_file(source: Source, path: Path, recipe: Recipe) -> Source:
    table = load_label_file(path)
    with blaming(path.name):
        labels = _label_column(table)
        if _starts_with_heading(labels, source):
            table = table.noting(f"Took {quoted(str(labels.cells[0]))} as the heading of the labels.")
            labels = replace(labels, cells=labels.cells[1:], numbers=labels.numbers[1:])
    count = len(labels.cells)
    fits_turned = count != len(source.lines) and count == len(source.stored)
    if fits_turned and recipe.transpose is None and source.transposed is not None and source.reload:
        source = source.reload(not source.transposed, recipe.variables)
        source = source.noting(f"Took the samples along the side that has {count:,}, as the labels do.")
    if count != len(source.lines):
        raise PrvizError(
            f"{path.name} has {counted(count, 'label')}, but {source.name} has "
            f"{counted(len(source.lines), 'row')}: give one label for each row."
        )
    _check_same_order(source, table)
    column = replace(labels, heading=path.name, role=Role.LABEL, stored=False)
    notes = (f"{path.name}: {note}" for note in table.notes)
    return replace(source, data=(*source.data, column)).noting(*notes)


def _label_column(table: Source) -> Column:
    if table.unread:
        raise PrvizError(f"It has no clear label on {table.unread[0][0]}: give one label a line.")
    columns = list(table.stored)
    if len(columns) > 1 and _numbers_rows(table):
        columns = columns[1:]
    named = [c for c in columns if c.role is Role.LABEL or LABEL_HEADING.fullmatch(c.heading)]
    if len(named) == 1 or len(columns) == 1:
        return (named or columns)[0]
    codes = from_one_hot(np.column_stack([column.numbers for column in columns]))
    if codes.ndim == 1 and len(codes) == len(table.lines):
        return Column("label", codes, codes.astype(float))
    raise PrvizError(f"Any of {listed(table.columns)} could be the label: keep one, or call it “label”.")


def _numbers_rows(table: Source) -> bool:
    return counts_rows(table.data[0]) or declared_purpose(table, 0) == IDENTIFIER


def _starts_with_heading(labels: Column, source: Source) -> bool:
    """A word that never comes again, if it is one too many or plainly no class."""
    first, is_spare = str(labels.cells[0]), len(labels.cells) == len(source.lines) + 1
    if is_spare and first == "0" and source.has_header and not labels.heading:
        return True  # pandas heads a nameless column so
    if labels.heading or len(labels.cells) < 2 or not is_word(first) or first in labels.cells[1:].tolist():
        return False
    above_numbers = not np.isnan(labels.numbers[1:]).any()
    return is_spare or above_numbers or bool(LABEL_HEADING.fullmatch(first))


def _check_same_order(source: Source, table: Source) -> None:
    """Labels go row for row, so identifiers that both files have must agree."""
    key = table.data[0]
    own = source.named(table.columns[0])
    if (
        len(table.data) == 1
        or own is None
        or not _numbers_rows(table)
        or not (key.heading or table.has_header)
    ):
        return
    theirs = source.data[own]
    differs = (key.numbers != theirs.numbers) & (key.cells.astype(TEXT) != theirs.cells.astype(TEXT))
    if differs.any():
        raise PrvizError(
            f"{table.name} and {source.name} differ in {quoted(table.columns[0])} at "
            f"{source.location(int(differs.argmax()))}: sort both files the same way."
        )
