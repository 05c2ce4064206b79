"""Which columns are the label, the features and the IDs, when nobody has said."""

import re
from collections.abc import Collection

import numpy as np

from prviz.files.tables.source import Column, Role, Source

LABEL_HEADING = re.compile(
    r"(class|label|target|species|category|group|cluster)(e?s|[ _.-]?(id|name|label|no\.?))?"
    r"|klasse|classe|clase|类别|類別|标签|標籤|分类|类",
    re.IGNORECASE,
)
_ID_HEADING = re.compile(
    r"(?i:(.*[ _.-])?id|index|idx|no\.?|nr\.?|#|row(names?)?|sample|unnamed: 0|编号|序号|編號|序號|学号)"
    r"|.*[a-z]I[dD]"
)
_AXIS_HEADINGS = {"x", "y"}
_FEW_CLASSES = 4


def guess_label(source: Source, taken: Collection[int]) -> tuple[int | None, bool]:
    """The label among the columns not `taken` as features, and whether it is beyond doubt."""
    numeric = {i for i, column in enumerate(source.data) if _could_be_feature(column)} | set(taken)
    free = {i: c for i, c in enumerate(source.data) if i not in taken and len(numeric - {i}) >= 2}
    free = {i: c for i, c in free.items() if c.role is not Role.IGNORED}
    declared = [i for i, column in free.items() if column.role is Role.LABEL]
    named = [i for i, column in free.items() if LABEL_HEADING.fullmatch(column.heading)]
    origin = [i for i, column in free.items() if column.role is Role.ORIGIN]
    if declared or named:
        best = (declared or named)[-1]
        return (origin[0] if origin and _class_count(free[best]) == 0 else best), True

    rows, last = len(source.lines), len(source.stored) - 1
    free = {i: c for i, c in free.items() if i not in origin and not _ID_HEADING.fullmatch(c.heading)}
    words = [i for i, column in free.items() if i not in numeric and _class_count(column)]
    # Names that never repeat are IDs, unless there are only a few rows.
    words = [i for i in words if _class_count(free[i]) < max(rows, 6 if origin else 11)]
    varied = [i for i in words if 1 < _class_count(free[i]) < rows]
    if varied:
        return (last if last in varied else varied[0]), len(varied) == 1

    measured = {i for i in numeric if not _ID_HEADING.fullmatch(source.data[i].heading)} | set(taken)
    headings = [column.heading.casefold() for column in source.data]
    codes = [
        i
        for i, column in free.items()
        if i in numeric
        and len(measured) > 2
        and not (set(headings) >= _AXIS_HEADINGS and headings[i] in _AXIS_HEADINGS)
        and not column.has_fractions
        and 0 < _class_count(column) <= max(rows // 2, 3)
    ]
    if len(measured) > 3 or words or origin:
        codes = [i for i in codes if _class_count(free[i]) > 1]
    if codes and not (words and len(measured) > 3 and rows < 6):
        fewest = min(reversed(codes), key=lambda i: (i not in (0, last), _class_count(free[i])))
        # Where every column is of small whole numbers, as in a typed exercise, only its place marks a label.
        whole = not any(source.data[i].has_fractions for i in measured)
        at_end = last in codes and (
            len(measured) > 3 or (whole and 1 < _class_count(free[last]) <= _FEW_CLASSES)
        )
        return (last if at_end else fewest), len(codes) == 1 and not origin
    return next(iter(origin + words[::-1]), None), len(words) <= 1


def guess_features(source: Source, label: int | None) -> list[int]:
    """The numeric columns, without the IDs as long as two are left."""
    numeric = [i for i, column in enumerate(source.data) if i != label and _could_be_feature(column)]
    unnamed = [i for i in numeric if not _ID_HEADING.fullmatch(source.data[i].heading)]
    uncounted = [i for i in unnamed if i > 0 or not (_counts_rows(source.data[0]) or _has_index(source))]
    varied = [i for i in uncounted if not _is_all_ones(source.data[i])]
    return next((found for found in (varied, uncounted, unnamed) if len(found) >= 2), numeric)


def plainly_labels(column: Column) -> bool:
    return not column.is_numeric or bool(LABEL_HEADING.fullmatch(column.heading))


def looks_like_id(column: Column) -> bool:
    return bool(_ID_HEADING.fullmatch(column.heading)) or _counts_rows(column)


def _could_be_feature(column: Column) -> bool:
    return column.role is Role.UNKNOWN and column.is_numeric


def _has_index(source: Source) -> bool:
    """pandas leaves the cell above its index empty, however the rows were shuffled."""
    return source.has_header and not source.data[0].heading and not source.data[0].has_fractions


def _is_all_ones(column: Column) -> bool:
    """As in an augmented feature vector."""
    return not column.heading and len(column.numbers) > 2 and bool((column.numbers == 1).all())


def _class_count(column: Column) -> int:
    """Zero also where there are too many."""
    return len(column.classes[0]) if column.classes else 0


def _counts_rows(column: Column) -> bool:
    """Whether it holds row numbers, perhaps with gaps, or starting again in each of several files."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    if len(numbers) < 3 or column.has_fractions:
        return False
    steps = np.diff(numbers)
    shuffled = len(numbers) > 9 and np.array_equal(np.sort(numbers), np.arange(len(numbers)) + numbers.min())
    return bool(shuffled or (steps == 1).mean() >= 0.8)
