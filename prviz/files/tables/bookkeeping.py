"""Columns that keep track of the samples rather than measure them: identifiers, splits, folds and codes."""

import re

import numpy as np

from prviz.files.tables.source import Column, Source, spread

LABEL_HEADING = re.compile(
    r"(class|label|target|species|category|group|cluster)(e?s|[ _.-]?(id|name|label|no\.?))?"
    r"|klasse|classe|clase|类别|類別|标签|標籤|分类|类",
    re.IGNORECASE,
)
_ID_HEADING = re.compile(
    r"(?i:(.*[ _.-])?id|index|idx|no\.?|nr\.?|#|row(names?)?|sample|unnamed: 0|编号|序号|編號|序號|学号"
    r"|(sample|serial|case|patient|subject|record|row|id|sl?|sr)[ _.-]*(code[ _.-]?)?(number|num|no\.?|nr|#))"
    r"|.*[a-z]I[dD]"
)
# A column called just “test” or “valid” is as often the outcome.
_SPLIT_HEADING = re.compile(
    r"(i[sn][ _.-]?)?(train(ing)?|hold[ _-]?out)([ _./-]?(set|flag|test))?"
    r"|i[sn][ _.-]?(test|val|validation)([ _.-]?set)?|test[ _.-]?(set|flag)|split|partition",
    re.IGNORECASE,
)
_SPLIT_VALUE = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|hold[ _-]?out", re.IGNORECASE)
_FOLD_HEADING = re.compile(r"((k|cv)[ _.-]?)?fold([ _.-]?(key|no\.?|number|index))?", re.IGNORECASE)
MOST_CODES = 10


def declared_purpose(column: Column) -> str | None:
    """What a column is for, where its heading or its words say so."""
    if _ID_HEADING.fullmatch(column.heading):
        return "an identifier"
    if _FOLD_HEADING.fullmatch(column.heading) and not column.has_fractions:
        return "a fold key"
    if _is_split(column):
        return "a split into training and test samples"
    return None


def apparent_purpose(source: Source, index: int, label: int | None) -> str | None:
    """What a numeric column seems to be for, by its values."""
    column = source.data[index]
    if column.has_fractions:
        return None
    if index == 0 and (counts_rows(column) or is_pandas_index(source) or _holds_serial_numbers(source)):
        return "an identifier"
    if label is not None and is_recoding(source, index, label):
        return "a recoding of the label"
    if label is not None and LABEL_HEADING.fullmatch(column.heading) and column.class_count:
        return "another label"
    if label in code_pair(source) and is_fold_key(source, index):
        return "a fold key"
    if not column.heading and len(column.numbers) > 2 and (column.numbers == 1).all():
        return "the constant of an augmented feature vector"
    return None


def counts_rows(column: Column) -> bool:
    """Whether it holds row numbers, perhaps with gaps, or starting again in each of several files."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    if len(numbers) < 3 or column.has_fractions:
        return False
    steps = np.diff(numbers)
    shuffled = len(numbers) > 9 and np.array_equal(np.sort(numbers), np.arange(len(numbers)) + numbers.min())
    return bool(shuffled or (steps == 1).mean() >= 0.8)


def is_pandas_index(source: Source) -> bool:
    """pandas leaves the cell above its index empty, however the rows were shuffled."""
    return source.has_header and not source.data[0].heading and not source.data[0].has_fractions


def is_recoding(source: Source, index: int, label: int) -> bool:
    """Whether two columns divide the rows in the same way, where that can hardly be chance."""
    column, other, rows = source.data[index], source.data[label], len(source.lines)
    if not 1 < column.class_count == other.class_count <= rows // 2:
        return False
    if column.classes is None or other.classes is None or (rows < 20 and not source.fractional):
        return False
    codes, labels = column.classes[1], other.classes[1]
    both = (codes >= 0) & (labels >= 0)
    return len(np.unique(codes[both] * other.class_count + labels[both])) == other.class_count


def code_pair(source: Source) -> tuple[int, ...]:
    """Two nameless columns of codes beside the measurements: nothing says which of them is the label."""
    if source.has_header or len(source.fractional) < 2 or len(source.stored) > len(source.fractional) + 3:
        return ()
    whole = [i for i, column in enumerate(source.stored) if column.is_numeric and not column.has_fractions]
    codes = [i for i in whole if 1 < source.data[i].class_count <= min(MOST_CODES, len(source.lines) // 3)]
    return tuple(codes) if len(codes) == 2 else ()


def is_fold_key(source: Source, index: int) -> bool:
    """Folds are dealt out in turn, like cards."""
    if index not in code_pair(source):
        return False
    numbers, period = source.data[index].numbers, source.data[index].class_count
    return np.array_equal(numbers[period:], numbers[:-period])


def is_written_whole(column: Column) -> bool:
    """Nobody writes an identifier or a flag as 1.0, but prviz writes every feature so."""
    if column.cells.dtype.kind in "biuf":
        return not column.has_fractions
    return not any(mark in cell for cell in spread(column.cells) for mark in ".e")


def _is_split(column: Column) -> bool:
    if column.has_fractions or not 0 < column.class_count <= 3:
        return False
    if _SPLIT_HEADING.fullmatch(column.heading):
        return True
    if column.is_numeric or column.classes is None:
        return False
    names = column.classes[0]
    return all(map(_SPLIT_VALUE.fullmatch, names)) and any("train" in name.lower() for name in names)


def _holds_serial_numbers(source: Source) -> bool:
    """A nameless first column of long numbers that hardly repeat, and that dwarf the measurements."""
    first, *others = (column.numbers[~np.isnan(column.numbers)] for column in source.stored)
    if source.has_header or len(first) < 10 or first.min() < 10_000 or len(others) < 3:
        return False
    dwarfs = all(100 * np.median(np.abs(other)) < np.median(first) for other in others if len(other))
    # Sums of money are long too, but they are mostly round.
    return dwarfs and len(np.unique(first)) > 0.9 * len(first) and bool((first % 10 > 0).mean() > 0.5)
