"""Reading a test file as the training file was read."""

from dataclasses import replace
from pathlib import Path

from prviz.core.basics.errors import PrvizError
from prviz.document.state.settings import Layout
from prviz.files.tables.bookkeeping import LABEL_HEADING
from prviz.files.tables.choosing import Columns
from prviz.files.tables.extraction import Reading, read_columns
from prviz.files.tables.guessing import rank_labels
from prviz.files.tables.labelling import add_labels
from prviz.files.tables.libsvm import with_absent_features
from prviz.files.tables.loading import blaming
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.notes import choice_notes
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import Column, Source


def extract_like(source: Source, layout: Layout, labels: Path | None = None) -> Reading:
    """With the columns of the training file. `labels` has the test file's own."""
    source = add_labels(_turned_like(source, layout), Recipe(labels=labels, transpose=False))
    with blaming(source.name):
        if source.sparse:
            source = with_absent_features(source, [column.name for column in layout.features])
        by_heading = source.has_header and layout.has_header
        features, label = _by_heading(source, layout) if by_heading else _by_position(source, layout)
        is_guess = label is None or not by_heading
        if labels:
            label = len(source.data) - 1
        elif label is None:
            label = _stand_in_label(source, layout, features)
        columns = Columns(features, features[:2], label)
        if is_guess:
            source = source.noting(*choice_notes(source, columns))
        reading = read_columns(source, columns)
    # Classes that were given by name are never paired with files by their order.
    return replace(reading, named_by_origin=reading.named_by_origin and not layout.labels_apart)


def _turned_like(source: Source, layout: Layout) -> Source:
    """The same way round as the training file, unless it fits better as it is."""
    if source.transposed in (None, layout.transposed) or source.reload is None:
        return source
    if layout.has_header and source.has_header and source.named(layout.features[0].name) is not None:
        return source
    width_if_turned = len(source.lines) + int(source.has_header)
    if abs(len(source.stored) - layout.column_count) < abs(width_if_turned - layout.column_count):
        return source
    if source.variable_roles and any(role.kind == "label" for role in source.variable_roles.values()):
        return source  # its labels have shown which way round it is
    return source.reload(layout.transposed, None)


def _by_heading(source: Source, layout: Layout) -> tuple[list[int], int | None]:
    features = []
    for column in layout.features:
        if (index := source.named(column.name)) is None:
            raise PrvizError(
                f"It has no column {quoted(column.name)}, which the training data use: "
                f"rename one of {listed(source.columns)}."
            )
        features.append(index)
    return features, source.named(layout.label.name) if layout.label else None


def _by_position(source: Source, layout: Layout) -> tuple[list[int], int | None]:
    features = [column.position - 1 for column in layout.features]
    label = layout.label.position - 1 if layout.label else None
    extra = len(source.stored) - layout.column_count
    own = rank_labels(source)[0]
    if own is not None and not source.data[own].stored:
        own = None
    plain = own is not None and _plainly_labels(source.data[own])
    if extra == 0:
        if label is None or own is None or own not in features or not plain:
            return features, label
        others = [index for index in range(len(source.stored)) if index != own]
        return [others[_without(index, label)] for index in features], own
    # The column that it lacks must be the label. Two columns of numbers are then x and y, whatever they hold.
    if extra == -1 and label is not None and (own is None or (len(source.stored) == 2 and not plain)):
        return [_without(index, label) for index in features], None
    if extra == 1 and label is None and own is not None:
        return [index if index < own else index + 1 for index in features], own
    raise PrvizError(
        f"It has {len(source.stored)} columns and the training data had {layout.column_count}: "
        "give both the same columns, or a header with the same names."
    )


def _without(index: int, removed: int) -> int:
    """Where a column is once another has gone."""
    return index - 1 if index > removed else index


def _plainly_labels(column: Column) -> bool:
    return not column.is_numeric or bool(LABEL_HEADING.fullmatch(column.heading))


def _stand_in_label(source: Source, layout: Layout, features: list[int]) -> int | None:
    """A table that merely lacks the label must not have some other column promoted to it."""
    width_with_label = layout.column_count + 1 if layout.labels_apart else layout.column_count
    if len(source.stored) >= width_with_label:
        return rank_labels(source, features)[0]
    return len(source.stored) if len(source.data) > len(source.stored) else None
