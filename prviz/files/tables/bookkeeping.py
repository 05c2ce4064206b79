"""Columns that keep track of the samples rather than measure them: identifiers, splits, folds and codes."""

import re

import numpy as np

from prviz.files.tables.source import Column, Source

LABEL_HEADING = re.compile(
    r"(class|label|target|species|category|group|cluster)(e?s|[ _.-]?(id|name|label|no\.?))?"
    r"|klasse|classe|clase|类别|類別|标签|標籤|分类|类",
    re.IGNORECASE,
)
_ID_HEADING = re.compile(
    r"(?i:(.*[ _.-])?id|index|idx|no\.?|nr\.?|#|row[ _.]?(names?)?|sample|unnamed: 0|[编序編学][号號]"
    r"|(sample|serial|case|patient|subject|record|row|id|sl?|sr)[ _.-]*(code[ _.-]?)?(number|num|no\.?|nr|#))"
    r"|.*[a-z]I[dD]"
)
# “Seed number” is a count, so these words mark an identifier only above numbers that do not repeat.
_SERIAL_WORD = re.compile(r"(?i:(\b|_)(no|nr|num|number|code|serial)|nummer|n[°º]|[#№号號])\.?$|[a-z]No$")
# A column called just “test” or “valid” is as often the outcome.
_SPLIT_HEADING = re.compile(
    r"(i[sn][ _.-]?)?(train(ing)?|hold[ _-]?out)([ _./-]?(set|flag|test))?"
    r"|i[sn][ _.-]?(test|val|validation)([ _.-]?set)?|test[ _.-]?(set|flag)|split|partition",
    re.IGNORECASE,
)
_SPLIT_VALUE = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|hold[ _-]?out", re.IGNORECASE)
_FOLD_HEADING = re.compile(r"((k|cv)[ _.-]?)?fold([ _.-]?(key|no\.?|number|index))?", re.IGNORECASE)
IDENTIFIER = "an identifier"
# In fewer rows than this, any pattern of values may be chance.
ENOUGH_ROWS = 10


def declared_purpose(source: Source, index: int) -> str | None:
    """What a column is for, where its heading or its words say so."""
    column = source.data[index]
    if column.has_fractions:
        return None
    is_pandas_index = index == 0 and source.has_header and not column.heading and column.is_numeric
    is_serial = _SERIAL_WORD.search(column.heading) and _hardly_repeats(column)
    if is_pandas_index or is_serial or _ID_HEADING.fullmatch(column.heading):
        return IDENTIFIER
    if _FOLD_HEADING.fullmatch(column.heading):
        return "a fold key"
    return "a split into training and test samples" if _is_split(column) else None


def purpose(source: Source, index: int, label: int | None = None) -> str | None:
    """What a column seems to be for, if it is no measurement. Its values count too."""
    column = source.data[index]
    if declared := declared_purpose(source, index):
        return declared
    if column.is_mostly_empty:
        return "a column that was seldom filled in"
    if column.has_fractions or not column.is_numeric:
        return None
    if column.heading.casefold() not in ("x", "y") and _numbers_the_rows(source, index):
        return IDENTIFIER
    if label is not None and is_recoding(source, index, label):
        return "a recoding of the label"
    if label is not None and LABEL_HEADING.fullmatch(column.heading) and column.class_count:
        return "another label"
    if _is_fold_key(source, index):
        return "a fold key"
    if not column.heading and len(column.numbers) > 2 and (column.numbers == 1).all():
        return "the constant of an augmented feature vector"
    return None


def suspected_purpose(source: Source, index: int) -> str | None:
    """On less proof, for a column that is drawn: a first one of whole numbers may be serial numbers."""
    column = source.data[index]
    is_serial = index == 0 and not column.has_fractions and _hardly_repeats(column)
    return IDENTIFIER if is_serial and len(source.lines) >= ENOUGH_ROWS else purpose(source, index)


def _hardly_repeats(column: Column) -> bool:
    numbers = column.numbers[~np.isnan(column.numbers)]
    return len(np.unique(numbers)) > 0.9 * len(numbers) > 0


def counts_rows(column: Column) -> bool:
    """Whether it holds row numbers: perhaps shuffled, with gaps, or starting again in each part."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    if len(numbers) < 3 or column.has_fractions:
        return False
    # So many measurements in so narrow a range would have repeated a value, 99 times in 100.
    is_crowded = len(numbers) >= ENOUGH_ROWS and len(numbers) ** 2 > 10 * np.ptp(numbers)
    never_repeats = len(np.unique(numbers)) == len(numbers)
    return bool((np.diff(numbers) == 1).mean() >= 0.8 or (is_crowded and never_repeats))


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


def _is_split(column: Column) -> bool:
    if not 0 < column.class_count <= 3:
        return False
    if _SPLIT_HEADING.fullmatch(column.heading):
        return True
    if column.is_numeric or column.classes is None:
        return False
    names = column.classes[0]
    return all(map(_SPLIT_VALUE.fullmatch, names)) and any("train" in name.lower() for name in names)


def _numbers_the_rows(source: Source, index: int) -> bool:
    """One of the first columns counts them, or the very first is nameless, with long serial numbers."""
    column = source.data[index]
    if len(source.lines) < ENOUGH_ROWS:
        return index == 0 and counts_rows(column)
    if index >= min(3, len(source.stored) - 1):
        return False
    # Sums of money are long too, but they are mostly round.
    is_long = ((column.numbers >= 10_000) & (column.numbers % 10 > 0)).mean() > 0.5
    dwarfs_the_next = (column.numbers > 100 * np.abs(source.data[index + 1].numbers)).mean() > 0.5
    is_serial = index == 0 and not column.heading and is_long and dwarfs_the_next and _hardly_repeats(column)
    return bool(is_serial) or counts_rows(column)


def _is_fold_key(source: Source, index: int) -> bool:
    """Of two nameless columns of codes beside the measurements, the one that is dealt out like cards."""
    if source.has_header or len(source.fractional) < 2 or len(source.stored) > len(source.fractional) + 3:
        return False
    whole = {i: c for i, c in enumerate(source.stored) if c.is_numeric and not c.has_fractions}
    codes = {i: c for i, c in whole.items() if 1 < c.class_count <= min(10, len(source.lines) // 3)}
    dealt = [i for i, c in codes.items() if (c.numbers[c.class_count :] == c.numbers[: -c.class_count]).all()]
    return len(codes) == 2 and dealt == [index]
