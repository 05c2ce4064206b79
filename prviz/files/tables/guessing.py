"""Which columns are the label and the features, when nobody has said."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from prviz.files.tables.bookkeeping import (
    LABEL_HEADING,
    MOST_CODES,
    apparent_purpose,
    declared_purpose,
    is_fold_key,
    is_pandas_index,
    is_recoding,
    is_written_whole,
)
from prviz.files.tables.source import Column, Role, Source, spread

_FEW_CLASSES = 4
_SMALL_NUMBER = 20  # as the coordinates of an exercise are
_QUANTITY = re.compile(r"[$€£<>~]? ?[+−-]?[0-9]")  # such as “12 cm”


class LabelGuess(NamedTuple):
    label: int | None
    certain: bool = True
    rivals: tuple[int, ...] = ()  # the other columns that could be the label


def guess_label(source: Source, taken: Collection[int]) -> LabelGuess:
    """The label among the columns not `taken` as features. One column of numbers must be left."""
    taken = set(taken)
    numeric = {i for i, column in enumerate(source.data) if _could_be_feature(column)} | taken
    free = {
        i: column
        for i, column in enumerate(source.data)
        if i not in taken and numeric != {i} and column.role not in (Role.IGNORED, Role.SPLIT)
    }
    origin = [i for i, column in free.items() if column.role is Role.ORIGIN]
    declared = [i for i, column in free.items() if column.role is Role.LABEL]
    named = [i for i, column in free.items() if LABEL_HEADING.fullmatch(column.heading)]
    if len(numeric) == 2:  # the “target” of a regression is the second coordinate
        named = [i for i in named if i not in numeric or (free[i].class_count and not free[i].has_fractions)]
    if declared or named:
        label = (declared or named)[-1]
        if origin and not free[label].class_count:
            return LabelGuess(origin[0])
        return _among(source, label, [] if declared else named)

    free = {i: column for i, column in free.items() if i not in origin and not declared_purpose(column)}
    measured = {i for i in numeric if not declared_purpose(source.data[i])} | taken
    words = _words(source, [i for i in free if i not in numeric], measured, bool(origin))
    codes = _codes(source, [i for i in free if i in numeric], measured)
    rows, last = len(source.lines), len(source.stored) - 1
    likely_codes = [i for i in codes if 1 < free[i].class_count <= MOST_CODES]
    outer_codes = [i for i in likely_codes if i in (0, last)]

    if varied := [i for i in words if 1 < free[i].class_count < rows]:
        return _among(source, last if last in varied else varied[0], varied + outer_codes)
    if len(measured) == 2 and not origin and not words and codes:
        if clear := [i for i in codes if _holds_class_numbers(free[i])]:
            return LabelGuess(clear[0], certain=False)
        return LabelGuess(None, not likely_codes, tuple(likely_codes))
    if len(measured) > 3 or words or origin:
        codes = [i for i in codes if free[i].class_count > 1]
    if codes and len(measured) > 2 and not (words and len(measured) > 3 and rows < 6):
        # Where many columns hold codes, as pixels do, those in the middle are no serious rivals.
        rivals = likely_codes if len(likely_codes) <= 3 else outer_codes
        guess = _among(source, _likeliest_code(source, codes, measured), rivals)
        return guess._replace(certain=len(codes) == 1 and not origin)
    return LabelGuess(next(iter(origin + words[::-1]), None), len(words) <= 1)


def guess_features(source: Source, label: int | None) -> list[int]:
    """The numeric columns, without those for bookkeeping as long as measurements are left."""
    numeric = [i for i, column in enumerate(source.data) if i != label and _could_be_feature(column)]
    undeclared = [i for i in numeric if not declared_purpose(source.data[i])]
    measurements = [i for i in undeclared if not apparent_purpose(source, i, label)]
    if len(measurements) >= 2:
        return measurements
    # To leave a single feature takes more proof: 1, 2, 3 may well be the x of an exercise.
    return [
        i for i in numeric if i in measurements or not _is_surely_bookkeeping(source, i, label)
    ] or numeric


def _is_surely_bookkeeping(source: Source, index: int, label: int | None) -> bool:
    column = source.data[index]
    declared = declared_purpose(column) or (index == 0 and is_pandas_index(source))
    if declared and len(source.numeric_columns) > 2 + (label is not None and source.data[label].is_numeric):
        return True
    recodes = label is not None and is_recoding(source, index, label)
    return bool(declared or recodes) and is_written_whole(column)


def _could_be_feature(column: Column) -> bool:
    return column.role is Role.UNKNOWN and column.is_numeric


def _among(source: Source, label: int, candidates: list[int]) -> LabelGuess:
    """A candidate that only recodes the label is no rival: it gives the same classes."""
    others = [i for i in sorted(candidates) if i != label and source.data[i].class_count > 1]
    rivals = tuple(i for i in others if not is_recoding(source, i, label))
    return LabelGuess(label, not rivals, rivals)


def _words(source: Source, texts: list[int], measured: set[int], has_origin: bool) -> list[int]:
    """The columns of text that could name classes. Names that never repeat cannot, but in a few rows."""
    too_many = max(len(source.lines), 6 if has_origin else 11)
    words = [i for i in texts if 0 < source.data[i].class_count < too_many]
    if len(measured) > 1:
        return words
    # Beside a single measurement, numbers with units are the second one.
    return [i for i in words if not all(_QUANTITY.match(str(cell)) for cell in spread(source.data[i].cells))]


def _codes(source: Source, numeric: list[int], measured: set[int]) -> list[int]:
    """The columns of few whole numbers that could stand for classes."""
    most = max(len(source.lines) // 2, 3)
    codes = [
        i for i in numeric if not source.data[i].has_fractions and 0 < source.data[i].class_count <= most
    ]
    if len(measured) <= 2:
        repeated = [i for i in codes if 3 * source.data[i].class_count <= len(source.lines)]
        return [i for i in repeated if any(_is_measurement(source.data[j]) for j in measured - {i})]
    if {column.heading.casefold() for column in source.data} >= {"x", "y"}:
        return [i for i in codes if source.data[i].heading.casefold() not in ("x", "y")]
    return codes


def _likeliest_code(source: Source, codes: list[int], measured: set[int]) -> int:
    last = len(source.stored) - 1
    # Where every column is of small whole numbers, as in a typed exercise, only its place marks a label.
    is_exercise = measured.isdisjoint(source.fractional) and 1 < source.data[last].class_count <= _FEW_CLASSES
    if last in codes and (len(measured) > 3 or is_exercise):
        return last
    return min(
        reversed(codes),
        key=lambda i: (is_fold_key(source, i), i not in (0, last), source.data[i].class_count),
    )


def _is_measurement(column: Column) -> bool:
    return column.has_fractions or bool((np.abs(column.numbers) > _SMALL_NUMBER).any())


def _holds_class_numbers(column: Column) -> bool:
    """A few that count from 0 or 1, or −1 and 1."""
    values = set(column.numbers[~np.isnan(column.numbers)].tolist())
    usual = ({-1, 1}, set(range(len(values))), set(range(1, len(values) + 1)))
    return 1 < len(values) <= _FEW_CLASSES and values in usual
