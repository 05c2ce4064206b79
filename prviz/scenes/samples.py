"""The samples that are in sight, as markers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.data.samples import UNLABELLED
from prviz.core.evaluation.schemes import Use
from prviz.core.plane.view import View
from prviz.document.state.choices import split_samples
from prviz.document.state.document import Document
from prviz.document.state.styles import ClassStyle
from prviz.figures.marks import MarkerKind, Scatter
from prviz.figures.scatter import class_markers, count_in_view

MARKER_KINDS: dict[Use, MarkerKind] = {Use.TRAINING: "solid", Use.VALIDATION: "pale", Use.TEST: "hollow"}


class Group(NamedTuple):
    """A label of -1 is no class, or one that only the test file has."""

    points: Floats
    labels: Ints
    use: Use = Use.TRAINING


def groups_in_sight(document: Document) -> list[Group]:
    """Of a drawn document, in the order of painting: test, validation and training samples."""
    if document.mode == "cluster":
        samples = document.samples
        return [Group(samples.points, samples.labels)] if "samples" in document.layers else []
    training, validation, test, _ = split_samples(document)
    groups = []
    if test is not None and "test" in document.layers:
        groups.append(
            Group(test.points, np.where(test.labels < len(document.styles), test.labels, -1), Use.TEST)
        )
    if validation is not None and "test" in document.layers:
        groups.append(Group(validation.points, validation.labels, Use.VALIDATION))
    if "samples" in document.layers:
        groups.append(Group(training.points, training.labels))
    if any(style.hidden for style in document.styles):
        groups = [_without_hidden(group, document.styles) for group in groups]
    return [group for group in groups if len(group.points)]


def not_hidden(labels: Ints, styles: Sequence[ClassStyle]) -> Bools:
    hidden = [index for index, style in enumerate(styles) if style.hidden]
    if any(style.left_out for style in styles):
        hidden.append(UNLABELLED)  # as the samples of a class that is left out are
    return np.isin(labels, hidden, invert=True)


def count_in_sight(groups: Sequence[Group], view: View) -> int:
    return sum(count_in_view(group.points, view) for group in groups)


def sample_markers(groups: Sequence[Group], styles: Sequence[ClassStyle], size: float) -> list[Scatter]:
    return [
        class_markers(group.points, group.labels, styles, size, MARKER_KINDS[group.use]) for group in groups
    ]


def _without_hidden(group: Group, styles: Sequence[ClassStyle]) -> Group:
    rows = np.flatnonzero(not_hidden(group.labels, styles))
    return Group(group.points.take(rows, axis=0), group.labels[rows], group.use)
