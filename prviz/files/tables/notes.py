"""The sentences that say what reading a table guessed or left out."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from prviz.core.basics.arrays import Bools, Ints
from prviz.core.basics.limits import MAX_CLASSES
from prviz.core.basics.wording import counted
from prviz.core.data.labels import natural_key
from prviz.core.data.samples import UNLABELLED
from prviz.files.tables.bookkeeping import apparent_purpose, declared_purpose
from prviz.files.tables.choosing import Columns
from prviz.files.tables.grid import SUMMARY
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.numerals import MISSING
from prviz.files.tables.source import Role, Source


def choice_notes(source: Source, columns: Columns) -> Iterator[str]:
    used = {*columns.features, *(columns.others or ()), columns.label, columns.split}
    unused = [index for index in range(len(source.stored)) if index not in used]
    took = f"Took {_features_taken(source, columns)} and {_label_taken(source, columns.label)}"
    if unused:
        yield f"{took}; not used: {listed(unused, partial(_spelled, source))}."
    else:
        yield f"{took}."
    for index in unused:
        column = source.data[index]
        purpose = declared_purpose(column)
        if not purpose and column.is_numeric:
            purpose = apparent_purpose(source, index, columns.label)
        if purpose:
            yield f"Left out {_spelled(source, index)}, which looks like {purpose}."
        elif columns.label is None and len(unused) == 1 and column.classes is None:
            yield f"As the label, {_spelled(source, index)} would be past the limit of {MAX_CLASSES} classes."


def label_doubt(source: Source, columns: Columns) -> str:
    """Empty if there is none."""
    if not columns.rivals:
        return ""
    rivals = " or ".join(_spelled(source, index) for index in columns.rivals[:4])
    if len(columns.rivals) > 4:
        rivals += f" or {len(columns.rivals) - 4} more"
    if columns.label is None:
        return f"Nothing was taken as the label, but {rivals} could be."
    return f"The label could be {rivals} instead of {_spelled(source, columns.label)}."


def number_notes(source: Source, features: Sequence[int]) -> Iterator[str]:
    doubtful = [source.data[index] for index in features if source.data[index].doubt]
    for column in doubtful[:3]:
        row = int(np.argmax(column.cells == column.doubt))
        yield (
            f"Read {quoted(str(column.doubt))} ({source.place(row)}) as {column.numbers[row]:g}: if that is "
            "wrong, save the file with decimal points and no thousands separators."
        )
    if len(doubtful) > 3:
        yield f"The same doubt holds for {counted(len(doubtful) - 3, 'more column')}."


def skipped_note(source: Source, features: Sequence[int], kept: Bools, skipped: int) -> str:
    faults = list(source.unread)
    for row in np.flatnonzero(~kept)[:5].tolist():
        index = next(i for i in features if np.isnan(source.data[i].numbers[row]))
        cell, name = str(source.data[index].cells[row]), quoted(source.columns[index])
        fault = f"no value for {name}" if cell.casefold() in MISSING else f"{quoted(cell)} is not a number"
        faults.append((source.place(row), fault))
    faults.sort(key=lambda fault: natural_key(fault[0]))
    shown = ", ".join(f"{place} ({fault})" for place, fault in faults[:5])
    if skipped > 5:
        return f"Skipped {skipped:,} rows: {shown} and others."
    return f"Skipped {counted(skipped, 'row')}: {shown}."


def class_notes(classes: tuple[str, ...], labels: Ints) -> Iterator[str]:
    folded = [name.casefold() for name in classes]
    if alike := [name for name in classes if folded.count(name.casefold()) > 1]:
        yield f"The labels {listed(alike)} differ only by case and were kept as separate classes."
    if gaps := [name for name in classes if name.casefold() in ("na", "n/a", "#n/a", "null")]:
        yield f"Took {listed(gaps)} as a class: leave the cell empty for a point with no label."
    sizes = np.bincount(labels + 1, minlength=len(classes) + 1)[1:]
    lone = [name for name, size in zip(classes, sizes, strict=True) if size == 1]
    if summaries := list(filter(SUMMARY.fullmatch, lone)):
        yield f"Took {listed(summaries)} as a class of one sample: delete its row if it sums up the others."
    if classes and (count := int((labels == UNLABELLED).sum())):
        yield f"{counted(count, 'row has', 'rows have')} no label."


def _features_taken(source: Source, columns: Columns) -> str:
    spell = partial(_spelled, source)
    if len(columns.features) > 2:
        return f"{len(columns.features):,} features ({listed(columns.features, spell)})"
    if len(columns.axes) == 1:
        return f"{spell(columns.axes[0])} as the only feature"
    return f"{spell(columns.axes[0])} as x, {spell(columns.axes[1])} as y"


def _label_taken(source: Source, label: int | None) -> str:
    if label is None:
        return "no column as the label"
    if source.data[label].role is Role.ORIGIN:
        return f"each {source.data[label].heading} as one class"
    return f"{_spelled(source, label)} as the label"


def _spelled(source: Source, index: int) -> str:
    return quoted(source.columns[index]) if source.data[index].heading else source.columns[index]
