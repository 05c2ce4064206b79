"""The sentences that say what reading a table guessed or left out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from prviz.core.basics.arrays import Bools, Ints
from prviz.core.basics.limits import MAX_CLASSES
from prviz.core.basics.wording import counted
from prviz.core.data.labels import natural_key
from prviz.core.data.samples import UNLABELLED
from prviz.files.tables.bookkeeping import ENOUGH_ROWS, IDENTIFIER, hardly_repeats, purpose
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
    left_out = {index: found for index in unused if (found := purpose(source, index, columns.label))}
    for index, found in islice(left_out.items(), 8):
        yield f"Left out {_spelled(source, index)}, which looks like {found}."
    if columns.label is None and len(unused) == 1 and not left_out and source.data[unused[0]].classes is None:
        yield f"As the label, {_spelled(source, unused[0])} would be past the limit of {MAX_CLASSES} classes."


def label_doubt(source: Source, columns: Columns) -> str:
    """Names the runners-up of a label that was guessed. It is empty if there are none."""
    others = _either(source, [index for index in columns.other_labels if index is not None])
    if columns.label is None:
        return others and f"Nothing was taken as the label, but {others} could be."
    label = _spelled(source, columns.label)
    if others:
        or_none = ", or there may be none" if None in columns.other_labels else ""
        return f"The label could be {others} instead of {label}{or_none}."
    return f"There may be no label, although {label} was taken as one." if columns.other_labels else ""


def axis_doubt(source: Source, columns: Columns) -> str:
    """Of axes that were guessed. A first column of whole numbers that do not repeat may be serial numbers."""
    for index in columns.axes if len(source.lines) >= ENOUGH_ROWS else ():
        column = source.data[index]
        found = purpose(source, index, columns.label)
        if found or (index == 0 and not column.has_fractions and hardly_repeats(column)):
            doubt = f"The feature {_spelled(source, index)} may be {found or IDENTIFIER}"
            if columns.other_axis is None:
                return f"{doubt}."
            return f"{doubt}, so {_spelled(source, columns.other_axis)} could be drawn instead."
    return ""


def label_as_feature_notes(source: Source, columns: Columns) -> Iterator[str]:
    """Where the label was named and the features were guessed."""
    rivals = sorted(set(columns.features).intersection(columns.other_labels))
    if others := _either(source, rivals):
        yield f"The features include {others}, which could have been the label: choose them with --features."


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


def _either(source: Source, indices: list[int]) -> str:
    names = [_spelled(source, index) for index in indices[:4]]
    return " or ".join(names + [f"{len(indices) - 4} more"] * (len(indices) > 4))


def _spelled(source: Source, index: int) -> str:
    return quoted(source.columns[index]) if source.data[index].heading else source.columns[index]
