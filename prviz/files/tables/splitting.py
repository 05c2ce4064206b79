"""A column that sets test and validation samples apart from the training samples."""

import re
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted
from prviz.files.tables.names import label_in, listed, quoted
from prviz.files.tables.source import Source

_TEST = re.compile(r"test|hold[ _-]?out", re.IGNORECASE)
_VALIDATION = re.compile(r"val|dev", re.IGNORECASE)
_VALIDATION_VALUE = re.compile(r"val(id(ation|ate)?)?|dev", re.IGNORECASE)
_YES = re.compile(r"1|t|true|y|yes", re.IGNORECASE)
_NO = re.compile(r"0|f|false|n|no", re.IGNORECASE)


class Split(NamedTuple):
    is_test: Bools  # for each row of the source
    is_validation: Bools
    test_value: str
    note: str


def split_by(source: Source, index: int, kept: Bools, test_value: str | None) -> Split:
    """Rows with a value such as “val” are for validation. Those with any other, or none, are for training."""
    column, name = source.data[index], quoted(source.columns[index])
    if column.classes is None:
        raise PrvizError(f"{name} has too many values for a split: choose a column such as train or fold.")
    values, codes = column.classes
    counts = {value: int((kept & (codes == code)).sum()) for code, value in enumerate(values)}
    value = _guess_test_value(column.heading, counts) if test_value is None else label_in(test_value)
    if value is None or not 0 < counts.get(value, 0) < kept.sum():
        raise PrvizError(
            f"{name} must set some rows apart for testing, but not all: its values are "
            f"{listed(values) or 'empty'}. Choose another value or another column."
        )
    validation = [other for other in values if other != value and _VALIDATION_VALUE.fullmatch(other)]
    is_validation = np.isin(codes, [values.index(other) for other in validation])
    if counts[value] + (kept & is_validation).sum() == kept.sum():
        validation, is_validation = [], np.zeros_like(is_validation)  # or none would be left to fit
    others = listed(other for other in values if other not in (value, *validation)) or "empty"
    note = f"Took the {counted(counts[value], 'row')} where {name} is {quoted(value)} as test samples, "
    if validation:
        note += f"the {(kept & is_validation).sum():,} where it is {listed(validation)} for validation, "
    note += f"and the rest ({others}) as training samples."
    return Split(np.asarray(codes == values.index(value)), is_validation, value, note)


def _guess_test_value(heading: str, counts: dict[str, int]) -> str | None:
    """The one that says so, or that answers a heading such as `is_train`; otherwise the rarest."""
    tests = [_TEST.match, _VALIDATION.match]
    if "train" in heading.lower():
        tests.append(_NO.fullmatch)
    elif _TEST.search(heading) or _VALIDATION.search(heading):
        tests.append(_YES.fullmatch)
    for says_test in tests:
        if found := next(filter(says_test, counts), None):
            return found
    return min(reversed(counts), key=lambda value: counts[value], default=None)
