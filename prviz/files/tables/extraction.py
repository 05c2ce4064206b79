"""Taking samples from a `Source`, and saying what was guessed or left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_CLASSES, MIN_RANGE
from prviz.core.data.labels import natural_key
from prviz.core.data.projection import Projection, fisher_discriminants, principal_components
from prviz.core.data.resolution import check_each_range, check_widest_range
from prviz.core.data.samples import UNLABELLED, Samples
from prviz.files.tables.grid import SUMMARY
from prviz.files.tables.guessing import guess_features, guess_label, looks_like_id, plainly_labels
from prviz.files.tables.layout import ColumnPlace, Layout
from prviz.files.tables.loading import blaming, load_files
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.numerals import MISSING
from prviz.files.tables.source import Role, Source


@dataclass(frozen=True)
class Recipe:
    """The user's choices; None means guess. A column is a name or a position from 1."""

    x: str | None = None
    y: str | None = None
    label: str | None = None  # "none" reads the points unlabelled
    sheet: str | None = None
    encoding: str | None = None
    project: str | None = None  # "pca" or "fisher", of every feature column: x and y then play no part


@dataclass(frozen=True)
class Reading:
    samples: Samples
    skipped: int
    plain: bool  # two features and a label, and nothing that the user need confirm
    recipe: Recipe
    layout: Layout
    named_by_origin: bool  # the classes are named after files or variables, not by anything written in them


def read_tables(paths: Sequence[Path], recipe: Recipe) -> Reading:
    return extract(load_files(paths, sheet=recipe.sheet, encoding=recipe.encoding), recipe)


def extract(source: Source, recipe: Recipe) -> Reading:
    """The recipe's sheet and encoding are not looked at: they took effect when `source` was loaded."""
    with blaming(source.name):
        if recipe.project not in (None, "pca", "fisher"):
            raise PrvizError(f"{quoted(str(recipe.project))} is not a projection: use pca or fisher.")
        axes = [None, None] if recipe.project else [recipe.x, recipe.y]
        chosen = [None if axis is None else source.find(str(axis)) for axis in axes]
        taken = [index for index in chosen if index is not None]
        if recipe.label is None:
            label, certain = guess_label(source, taken)
        else:
            label = None if str(recipe.label).casefold() == "none" else source.find(str(recipe.label))
            certain = True
        if label in taken:
            raise PrvizError(f"{quoted(source.columns[label])} is both a feature and the label: change one.")

        # Reading without labels does not turn the class codes into a measurement.
        usual = guess_label(source, taken)[0] if label is None else label
        candidates = guess_features(source, usual)
        spare = [index for index in candidates if index not in taken]
        if len(taken) + len(spare) < 2:
            raise PrvizError(
                f"Two columns of numbers are needed besides the label: check {listed(source.columns)}."
            )
        features = candidates if recipe.project else [spare.pop(0) if i is None else i for i in chosen]

        notes = []
        if recipe.label is None or (None in chosen and not recipe.project):
            notes = list(_guess_notes(source, features, label, recipe))
        reading = _read(source, features, label, recipe.project, notes)
        only_these = len(source.stored) == 2 + (label is not None and label < len(source.stored))
        suspect = any(looks_like_id(source.data[index]) for index in features)
        return replace(reading, plain=reading.plain and certain and only_these and not suspect)


def extract_like(source: Source, layout: Layout) -> Reading:
    """Read a test file with the columns and the projection of the training file."""
    with blaming(source.name):
        notes = []
        if source.has_header and layout.has_header:
            found = [source.named(place.name) for place in layout.features]
            if None in found:
                absent = quoted(layout.features[found.index(None)].name)
                raise PrvizError(
                    f"It has no column {absent}, which the training data use: "
                    f"rename one of {listed(source.columns)}."
                )
            features = [index for index in found if index is not None]
            label = source.named(layout.label.name) if layout.label else None
        else:
            features, label = _by_position(source, layout)
        if label is None or not (source.has_header and layout.has_header):
            label = _stand_in_label(source, layout, features) if label is None else label
            notes = list(_guess_notes(source, features, label, Recipe()))
        return _read(source, features, label, layout.projection, notes)


def _stand_in_label(source: Source, layout: Layout, features: list[int]) -> int | None:
    """A table that merely lacks the label must not have some other column promoted to it."""
    if len(source.stored) >= layout.column_count:
        return guess_label(source, features)[0]
    return len(source.stored) if len(source.data) > len(source.stored) else None


def _by_position(source: Source, layout: Layout) -> tuple[list[int], int | None]:
    features = [place.position - 1 for place in layout.features]
    label = layout.label.position - 1 if layout.label else None
    extra = len(source.stored) - layout.column_count
    own = guess_label(source, [])[0]
    own = own if own is not None and own < len(source.stored) else None
    if extra == 0:
        if label is None or own not in features or not plainly_labels(source.data[own]):
            return features, label
        others = [index for index in range(len(source.stored)) if index != own]
        return [others[index - (index > label)] for index in features], own
    if extra == -1 and label is not None and own is None:
        return [index - (index > label) for index in features], None
    if extra == 1 and label is None and own is not None:
        return [index + (index >= own) for index in features], own
    raise PrvizError(
        f"It has {len(source.stored)} columns and the training data had {layout.column_count}: "
        "give both the same columns, or a header with the same names."
    )


def _read(
    source: Source, features: list[int], label: int | None, project: str | Projection | None, notes: list[str]
) -> Reading:
    for index in features:
        if np.isnan(source.data[index].numbers).all():
            raise PrvizError(f"{quoted(source.columns[index])} holds no numbers: choose another column.")
    values = np.column_stack([source.data[index].numbers for index in features])
    kept = np.isnan(values).sum(axis=1) == 0
    if not kept.any():
        raise PrvizError("No row has a number in every feature column: choose other columns.")
    classes, labels = _classes(source, label, kept)
    skipped = source.unread_count + int((~kept).sum())
    doubts = list(_number_notes(source, features))
    notes = [*source.notes, *notes, *doubts]
    if skipped:
        notes.append(_skipped_note(source, features, kept, skipped))
    notes += _class_notes(classes, labels)

    points = values[kept]
    check_widest_range(points)
    projection = _fitted(project, points, labels) if isinstance(project, str) else project
    columns = [source.columns[index] for index in features]
    if projection:
        points, names = projection.apply(points), projection.names
        notes.append(
            f"Projected {len(features)} features ({listed(columns)}) onto {names[0]} and {names[1]}: "
            "the classifier sees only these two axes."
        )
    elif source.has_header or len(source.numeric_columns) > 3:
        x, y = (source.data[index].heading or source.columns[index] for index in features)
        names = (x, y)
    else:
        names = ("x", "y")

    stored_label = label is not None and label < len(source.stored)
    layout = Layout(
        tuple(ColumnPlace(source.columns[index], index + 1) for index in features),
        ColumnPlace(source.columns[label], label + 1) if label is not None and stored_label else None,
        len(source.stored),
        source.has_header,
        projection,
    )
    recipe = Recipe(
        None if projection else columns[0],
        None if projection else columns[1],
        "none" if label is None else source.columns[label],
        source.sheet,
        source.encoding,
        projection.method if projection else None,
    )
    plain = label is not None and not (source.doubtful or doubts or projection or skipped * 10 > len(points))
    named_by_origin = label is not None and not stored_label and source.data[label].heading != "block"
    samples = Samples(points, labels, classes, names, tuple(notes))
    return Reading(samples, skipped, plain, recipe, layout, named_by_origin)


def _fitted(method: str, values: Floats, labels: Ints) -> Projection:
    if method == "pca":
        return principal_components(values)
    check_each_range(values, MIN_RANGE)  # the discriminants standardise every feature
    return fisher_discriminants(values, labels)


def _classes(source: Source, label: int | None, kept: Bools) -> tuple[tuple[str, ...], Ints]:
    if label is None:
        return (), np.full(kept.sum(), UNLABELLED)
    column = source.data[label]
    if column.classes is None:
        continuous = column.is_numeric and column.has_fractions
        cause = "is a continuous quantity, with" if continuous else "has"
        raise PrvizError(
            f"The label {quoted(source.columns[label])} {cause} more values than the limit of {MAX_CLASSES} "
            "classes: choose a column that names classes, or none."
        )
    classes, labels = column.classes[0], column.classes[1][kept]
    present = np.flatnonzero(np.bincount(labels + 1)[1:])
    renumbered = np.where(labels == UNLABELLED, UNLABELLED, np.searchsorted(present, labels))
    return tuple(classes[index] for index in present), renumbered


def _guess_notes(source: Source, features: list[int], label: int | None, recipe: Recipe) -> Iterator[str]:
    def spelled(index: int) -> str:
        return quoted(source.columns[index]) if source.data[index].heading else source.columns[index]

    if label is None:
        labelled = "no column as the label"
    elif source.data[label].role is Role.ORIGIN:
        labelled = f"each {source.data[label].heading} as one class"
    else:
        labelled = f"{spelled(label)} as the label"
    if recipe.project or len(features) > 2:
        yield f"Took {labelled}."
        return
    others = [
        name for i, name in enumerate(source.columns[: len(source.stored)]) if i not in (*features, label)
    ]
    unused = f"; not used: {listed(others)}" if others else ""
    yield f"Took {spelled(features[0])} as x, {spelled(features[1])} as y and {labelled}{unused}."
    if label is None and recipe.label is None:
        for index, column in enumerate(source.data):
            if (
                index not in features
                and column.classes is None
                and not looks_like_id(column)
                and len(others) == 1
            ):
                yield f"As the label, {spelled(index)} would be past the limit of {MAX_CLASSES} classes."


def _number_notes(source: Source, features: list[int]) -> Iterator[str]:
    for index in features:
        column = source.data[index]
        if column.doubt:
            row = int(np.argmax(column.cells == column.doubt))
            yield (
                f"Read {quoted(column.doubt)} ({source.place(row)}) as {column.numbers[row]:g}: if that is "
                "wrong, save the file with decimal points and no thousands separators."
            )


def _skipped_note(source: Source, features: list[int], kept: Bools, skipped: int) -> str:
    faults = list(source.unread)
    for row in np.flatnonzero(~kept)[:5].tolist():
        index = next(i for i in features if np.isnan(source.data[i].numbers[row]))
        cell, name = str(source.data[index].cells[row]), quoted(source.columns[index])
        fault = f"no value for {name}" if cell.casefold() in MISSING else f"{quoted(cell)} is not a number"
        faults.append((source.place(row), fault))
    faults.sort(key=lambda fault: natural_key(fault[0]))
    shown = ", ".join(f"{place} ({fault})" for place, fault in faults[:5])
    return f"Skipped {skipped:,} row{'s' * (skipped > 1)}: {shown}{' and others' * (skipped > 5)}."


def _class_notes(classes: tuple[str, ...], labels: Ints) -> Iterator[str]:
    folded = [name.casefold() for name in classes]
    if alike := [name for name in classes if folded.count(name.casefold()) > 1]:
        yield f"The labels {listed(alike)} differ only by case and were kept as separate classes."
    if gaps := [name for name in classes if name.casefold() in ("na", "n/a", "#n/a", "null")]:
        yield f"Took {listed(gaps)} as a class: leave the cell empty for a point with no label."
    sizes = np.bincount(labels + 1, minlength=len(classes) + 1)[1:]
    if lone := [
        name for name, size in zip(classes, sizes, strict=True) if size == 1 and SUMMARY.fullmatch(name)
    ]:
        yield f"Took {listed(lone)} as a class of one sample: delete its row if it sums up the others."
    if classes and (count := int((labels == UNLABELLED).sum())):
        yield f"{count:,} {'rows have' if count > 1 else 'row has'} no label."
