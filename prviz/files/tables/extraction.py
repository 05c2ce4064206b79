"""Taking samples from a `Source`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_CLASSES, MAX_COORDINATE, MAX_TABLE_FEATURES, MIN_RANGE
from prviz.core.data.projection import learn_projection
from prviz.core.data.resolution import check_each_range, check_widest_range
from prviz.core.data.samples import UNLABELLED, Samples, match_classes
from prviz.files.tables.bookkeeping import purpose
from prviz.files.tables.choosing import Columns, choose_columns
from prviz.files.tables.labelling import add_labels
from prviz.files.tables.layout import ColumnPlace, Layout
from prviz.files.tables.loading import blaming, load_files
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.notes import (
    axis_doubt,
    choice_notes,
    class_notes,
    label_as_feature_notes,
    label_doubt,
    number_notes,
    skipped_note,
)
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import Role, Source
from prviz.files.tables.splitting import split_by


@dataclass(frozen=True)
class Reading:
    samples: Samples
    skipped: int
    plain: bool  # one or two features and a label, and nothing that the user need confirm
    recipe: Recipe  # with the guesses filled in
    layout: Layout
    named_by_origin: bool  # the classes are named after files or variables, not by anything written in them
    test: Samples | None = None  # the rows that a split sets apart, indexed by the classes of `samples`
    validation: Bools | None = None  # which of `samples` that split keeps for validation
    doubt: str = ""  # the runners-up for the label and the axes; one of the notes starts with it


def read_tables(paths: Sequence[Path], recipe: Recipe) -> Reading:
    source = load_files(
        paths,
        sheet=recipe.sheet,
        encoding=recipe.encoding,
        transpose=recipe.transpose,
        variables=recipe.variables,
    )
    return extract(add_labels(source, recipe), recipe)


def projected(samples: Samples, method: str) -> Samples:
    """Onto two axes that are learned from all of them."""
    if method not in ("pca", "fisher"):
        raise PrvizError(f"{quoted(str(method))} is not a projection: use pca or fisher.")
    if method == "fisher":
        check_each_range(samples.points, MIN_RANGE)  # the discriminants standardise every feature
    note = (
        f"Projected {len(samples.features):,} features ({listed(samples.features)}) onto two axes: "
        "the classifier sees only those."
    )
    return replace(learn_projection(method, samples).of(samples), notes=(*samples.notes, note))


def extract(source: Source, recipe: Recipe) -> Reading:
    """Chooses columns and rows. The rest of the recipe took effect in `load_files` and `add_labels`."""
    with blaming(source.name):
        columns = choose_columns(source, recipe)
        axes_named = isinstance(recipe.features, tuple) or None not in (recipe.x, recipe.y)
        features_named = axes_named and recipe.features != "all"
        if recipe.label is None or not features_named:
            source = source.noting(*choice_notes(source, columns))
        if recipe.label is not None and not features_named:
            source = source.noting(*label_as_feature_notes(source, columns))
        doubts = {
            "--label": label_doubt(source, columns) if recipe.label is None else "",
            "--features": "" if features_named or recipe.x else axis_doubt(source, columns),
        }
        if doubt := " ".join(filter(None, doubts.values())):
            flags = " and ".join(flag for flag in doubts if doubts[flag])
            source = source.noting(
                f"{doubt} Choose with {flags}, or in Data › Import Samples.", doubtful=True
            )
        reading = read_columns(source, columns, recipe)
        return replace(reading, plain=reading.plain and _leaves_no_choice(source, columns), doubt=doubt)


def read_columns(source: Source, columns: Columns, recipe: Recipe) -> Reading:
    if len(columns.features) > MAX_TABLE_FEATURES:
        raise PrvizError(
            f"{len(columns.features):,} features are past the limit of {MAX_TABLE_FEATURES:,}: choose fewer, "
            "or transpose the table if its samples are columns."
        )
    kept = _complete_rows(source, columns.features)
    features, gap_notes = _with_others(source, columns, kept)
    doubts = list(number_notes(source, features))
    notes = [*source.notes, *gap_notes, *doubts]
    if skipped := source.unread_count + int((~kept).sum()):
        notes.append(skipped_note(source, columns.features, kept, skipped))
    split = None if columns.split is None else split_by(source, columns.split, kept, recipe.test_value)
    training = kept & ~split.is_test if split else kept
    classes, labels = _classes(source, columns.label, training)
    notes += class_notes(classes, labels)

    points = _values(source, features, training)
    check_widest_range(points)
    names, drawn = _feature_names(source, features), (0, 1)
    if len(set(columns.axes)) == 2:
        drawn = (features.index(columns.axes[0]), features.index(columns.axes[1]))

    test = None
    if split:
        test_classes, test_labels = _classes(source, columns.label, kept & split.is_test)
        test_points = _values(source, features, kept & split.is_test)
        test = match_classes(Samples(test_points, test_labels, test_classes, names, drawn=drawn), classes)
        notes.append(split.note)
        if unseen := test.classes[len(classes) :]:
            notes.append(f"No training sample is of {listed(unseen)}, so those test samples count as errors.")
        recipe = replace(recipe, test_value=split.test_value)

    label = None if columns.label is None else source.data[columns.label]
    troubled = source.doubtful or doubts or split or skipped * 10 > len(points)
    return Reading(
        Samples(points, labels, classes, names, tuple(notes), drawn),
        skipped,
        plain=label is not None and not troubled,
        recipe=_filled_in(recipe, source, columns),
        layout=_layout(source, features, columns.label),
        named_by_origin=label is not None and label.role is Role.ORIGIN and label.heading != "block",
        test=test,
        validation=split.is_validation[training] if split else None,
    )


def _leaves_no_choice(source: Source, columns: Columns) -> bool:
    unused = set(range(len(source.stored))) - {*columns.axes, columns.label}
    return not unused and not any(purpose(source, index) for index in columns.axes)


def _complete_rows(source: Source, features: Sequence[int]) -> Bools:
    kept = np.ones(len(source.lines), dtype=bool)
    for index in features:
        gaps = np.isnan(source.data[index].numbers)
        if gaps.all():
            raise PrvizError(f"{quoted(source.columns[index])} holds no numbers: choose another column.")
        kept &= ~gaps
    if not kept.any():
        raise PrvizError("No row has a number in every feature column: choose other columns.")
    return kept


def _values(source: Source, features: list[int], rows: Bools) -> Floats:
    return np.column_stack([source.data[index].numbers[rows] for index in features])


def _with_others(source: Source, columns: Columns, kept: Bools) -> tuple[list[int], list[str]]:
    """Every column that the samples hold, and the notes on those that they cannot."""
    if columns.others is None:
        return list(columns.features), []
    # A gap is NaN, which fails the comparison too.
    whole = {i for i in columns.others if (np.abs(source.data[i].numbers[kept]) <= MAX_COORDINATE).all()}
    features = sorted([*columns.features, *whole])
    if gapped := [source.columns[index] for index in columns.others if index not in whole]:
        return features, [f"Left out {listed(gapped)} for gaps: some rows have no usable number there."]
    return features, []


def _feature_names(source: Source, features: list[int]) -> tuple[str, ...]:
    if source.has_header or len(features) > 2 or len(source.numeric_columns) > 3:
        return tuple(source.data[index].heading or source.columns[index] for index in features)
    return ("x", "y")[: len(features)]


def _classes(source: Source, label: int | None, rows: Bools) -> tuple[tuple[str, ...], Ints]:
    if label is None:
        return (), np.full(rows.sum(), UNLABELLED)
    column = source.data[label]
    if column.classes is None:
        continuous = column.is_numeric and column.has_fractions
        cause = "is a continuous quantity, with" if continuous else "has"
        raise PrvizError(
            f"The label {quoted(source.columns[label])} {cause} more values than the limit of {MAX_CLASSES} "
            "classes: choose a column that names classes, or none."
        )
    classes, labels = column.classes[0], column.classes[1][rows]
    present = np.flatnonzero(np.bincount(labels + 1)[1:])
    renumbered = np.where(labels == UNLABELLED, UNLABELLED, np.searchsorted(present, labels))
    return tuple(classes[index] for index in present), renumbered


def _filled_in(recipe: Recipe, source: Source, columns: Columns) -> Recipe:
    axes = [source.columns[index] for index in columns.axes]
    return replace(
        recipe,
        x=axes[0],
        y=axes[1] if len(axes) == 2 else None,
        label="none" if columns.label is None else source.columns[columns.label],
        sheet=source.sheet,
        encoding=source.encoding,
    )


def _layout(source: Source, features: list[int], label: int | None) -> Layout:
    def place(index: int) -> ColumnPlace:
        return ColumnPlace(source.columns[index], index + 1)

    return Layout(
        tuple(map(place, features)),
        place(label) if label is not None and source.data[label].stored else None,
        len(source.stored),
        source.has_header,
        transposed=bool(source.transposed),
        labels_apart=any(column.role is Role.LABEL and not column.stored for column in source.data),
    )
