"""From a recipe to the columns and the test rows that it means, with guesses for whatever it leaves open."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools
from prviz.core.basics.checks import PrvizError
from prviz.core.basics.wording import counted
from prviz.files.tables.guessing.columns import LABEL_HEADING, rank_features, rank_labels
from prviz.files.tables.names import label_in, listed, quoted
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import Role, Source

_TEST = re.compile(r"test|hold[ _-]?out", re.IGNORECASE)
_VALIDATION = re.compile(r"val|dev", re.IGNORECASE)
_VALIDATION_VALUE = re.compile(r"val(id(ation|ate)?)?|dev", re.IGNORECASE)
_YES = re.compile(r"1|t|true|y|yes", re.IGNORECASE)
_NO = re.compile(r"0|f|false|n|no", re.IGNORECASE)


@dataclass(frozen=True)
class ChosenColumns:
    """Indices into a source's columns."""

    features: Sequence[int]  # a row needs a number in each
    axes: Sequence[int]  # the one or two of them that are drawn
    label: int | None
    others: Sequence[int] | None = None  # features too, if they have no gaps
    split: int | None = None
    other_labels: Sequence[int | None] = ()  # the likeliest labels that were not taken; None is no label
    other_axes: Sequence[int] = ()  # the features that are not drawn, the best first


def choose_columns(source: Source, recipe: Recipe) -> ChosenColumns:
    split = source.index_of(Role.SPLIT) if recipe.split is None else source.find(recipe.split)
    if split is not None:
        source = source.marking(split, Role.SPLIT)
    axes = [None if name is None else source.find(name) for name in (recipe.x, recipe.y)]
    features = _listed_features(source, recipe)
    taken = [*features, *(index for index in axes if index is not None)]

    labels = rank_labels(source, taken)
    label = labels[0] if recipe.label is None else _named_label(source, recipe)
    if label is not None and label in taken:
        raise PrvizError(f"{quoted(source.columns[label])} is both a feature and the label: change one.")
    if split is not None and split in (*taken, label):
        raise PrvizError(
            f"{quoted(source.columns[split])} is the split, so it can be nothing else: change one."
        )

    measurements = _measurements(source, label, labels[0])
    if label is None and recipe.label and (origin := source.index_of(Role.ORIGIN)) is not None:
        # With no column as the label, several files are still one class each.
        label = origin if source.data[origin].heading == "file" and source.data[origin].classes else None
    if recipe.features == "all":
        features = sorted(measurements)
    if not (taken or measurements):
        raise PrvizError(f"A column of numbers is needed besides the label: check {listed(source.columns)}.")
    if outside := [index for index in axes if features and index is not None and index not in features]:
        raise PrvizError(
            f"{quoted(source.columns[outside[0]])} is to be drawn, but it is not among the features "
            f"({listed(source.columns[index] for index in features)}): add it, or draw one of them."
        )
    drawn = _filled(axes, features if isinstance(recipe.features, tuple) else measurements)
    features = features or drawn

    others = None
    if recipe.keep_others:
        offered = measurements if recipe.others is None else map(source.find, recipe.others)
        others = sorted(set(offered) - {*features, label, split})
    other_axes = [index for index in measurements if index not in drawn]
    return ChosenColumns(features, drawn, label, others, split, [i for i in labels if i != label], other_axes)


def _listed_features(source: Source, recipe: Recipe) -> list[int]:
    if not isinstance(recipe.features, tuple):
        return []
    features = [source.find(name) for name in recipe.features]
    if not features:
        raise PrvizError("No column is a feature: choose at least one.")
    if len(set(features)) < len(features):
        repeated = source.columns[Counter(features).most_common(1)[0][0]]
        raise PrvizError(f"{quoted(repeated)} is among the features twice: name each once.")
    return features


def _named_label(source: Source, recipe: Recipe) -> int | None:
    if str(recipe.label).casefold() in ("none", ""):
        return None
    label = source.find(str(recipe.label))
    if (recipe.labels or recipe.blocks) and label != len(source.data) - 1:
        raise PrvizError(
            f"The labels cannot come both from {quoted(source.columns[label])} and from outside the table: "
            "leave one out."
        )
    return label


def _measurements(source: Source, label: int | None, likeliest: int | None) -> list[int]:
    if label is None and likeliest is not None:
        # Reading without labels does not turn the class codes into a measurement, unless they are the only y.
        measurements = rank_features(source, likeliest)
        if len(measurements) > 1 or LABEL_HEADING.fullmatch(source.data[likeliest].heading):
            return measurements
    return rank_features(source, label)


def _filled(axes: list[int | None], candidates: list[int]) -> list[int]:
    """The axes that were chosen, and the first candidates for the rest, as far as there are any."""
    spare = (index for index in candidates if index not in axes)
    filled = [next(spare, None) if index is None else index for index in axes]
    return [index for index in filled if index is not None]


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
