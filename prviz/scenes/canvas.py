"""The canvas as a figure: the samples at once, and whatever needs a fit as slow marks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import View, view_of
from prviz.document.analysis import Analysis, Compared, training_confusion
from prviz.document.choices import compared_methods, drawn_samples, side_by_side, split_samples
from prviz.document.document import Document
from prviz.figures.decisions import outlines_of
from prviz.figures.figure import Figure, LegendEntry, Plot, Resolution, SlowMarks
from prviz.figures.marks import GREY, INK, Label, Lines, Mark, Marker, Scatter
from prviz.figures.scatter import CROWD, class_markers, count_in_view, marker_size
from prviz.presenters.table import presenter_of
from prviz.reports.evaluation import error_rate_phrase
from prviz.scenes.clusters import cluster_marks
from prviz.scenes.legend import OVERLAY_STROKES, canvas_legend
from prviz.scenes.models import model_marks, truth_marks

_SHORT_SCHEME_NAMES = {"hold-out": "hold-out", "test-file": "test", "k-fold": "CV", "leave-one-out": "LOO"}
_CAPTION = (190, 34)  # about its size in pixels


class TabMarks(NamedTuple):
    """What a tab adds to the canvas. `slow_marks` are made like a plot's own."""

    marks: Sequence[Mark] = ()
    legend: Sequence[LegendEntry] = ()
    slow_marks: Callable[[Resolution], list[Mark]] | None = None


def plot_count(document: Document) -> int:
    return len(compared_methods(document)) if side_by_side(document) else 1


def canvas_figure(
    document: Document, view: View, analysis: Analysis | None, tab_marks: TabMarks | None = None
) -> Figure:
    """Quick to make. The slow marks are those of `analysis`, which during a drag is a moment behind."""
    tab_marks = tab_marks or TabMarks()
    titles = [method.title for method in compared_methods(document)] if side_by_side(document) else [""]
    in_view = sum(count_in_view(each.points, view) for each in drawn_samples(document))
    size = marker_size(in_view) * (0.72 if len(titles) > 2 else 1)

    def slow_marks(index: int, resolution: Resolution) -> SlowMarks:
        result = SlowMarks()
        if analysis and plot_count(analysis.document) == len(titles):
            result = _analysis_marks(analysis, index, size, resolution)
        if tab_marks.slow_marks:
            result.under += tab_marks.slow_marks(resolution)
        result.over += tab_marks.marks
        return result

    marks, (x, y) = _sample_marks(document, size), document.samples.features
    plots = [
        Plot(view, x, y, marks, partial(slow_marks, index), title, document.equal_axes)
        for index, title in enumerate(titles)
    ]
    return Figure(
        plots, [*canvas_legend(document, in_view), *tab_marks.legend] if "legend" in document.layers else ()
    )


def query_marks(analysis: Analysis, point: Floats, resolution: Resolution) -> list[Mark]:
    """The point that is being explained, with what decides it."""
    return [
        *presenter_of(analysis.model).point_marks(analysis.document.styles, point, resolution),
        Scatter(point[None], [Marker(INK, "circle", 8)]),
        Label("x", point[None], anchor=(-0.4, 1.2), small=False),
    ]


def home_view(document: Document) -> View:
    """All the samples, and the bulk of the true distributions."""
    points = [document.samples.points]
    if document.test is not None and document.scheme.kind == "test-file":
        points.append(document.test.points)
    for each in document.truth.classes if document.truth else ():
        for part in each.components:
            reach = 2.8 * np.sqrt(np.diag(part.covariance))
            points.append(part.mean + np.array([-reach, reach]))
    if document.probe is not None and document.mode == "classify" and (len(points) > 1 or len(points[0])):
        points.append(np.array([document.probe]))
    if document.mode == "cluster" and document.clustering.start == "placed":
        points.append(np.reshape(document.clustering.centres, (-1, 2)))
    return view_of(np.concatenate(points))


def _sample_marks(document: Document, size: float) -> list[Mark]:
    if document.mode == "cluster":
        # The layers draw them in colour; these dots show an edit before the clustering catches up.
        return [Scatter(document.samples.points, [Marker(GREY, "circle", size * 0.45)])]
    training, hollow, _ = split_samples(document)
    marks: list[Mark] = [class_markers(training.points, training.labels, document.styles, size)]
    if hollow is not None:
        labels = np.where(hollow.labels < len(document.styles), hollow.labels, -1)
        marks.insert(0, class_markers(hollow.points, labels, document.styles, size, "hollow"))
    return marks


def _analysis_marks(analysis: Analysis, index: int, size: float, resolution: Resolution) -> SlowMarks:
    if analysis.clusters:
        return cluster_marks(analysis.clusters, analysis.document.layers, size, resolution)
    if not analysis.compared:
        return model_marks(analysis, analysis.model, size, True, resolution)
    if not side_by_side(analysis.document):
        return _overlaid(analysis, resolution)
    compared = analysis.compared[index]
    slow = model_marks(analysis, compared.model, size, False, resolution)
    slow.notes = [f"{compared.method.title}: {note}" for note in slow.notes]
    lines = caption(compared, analysis.document.scheme, quick=bool(resolution.draft))
    view = resolution.view
    right, top = _emptiest_corner(analysis.document.samples.points, resolution)
    corner = np.array([[view.x1 if right else view.x0, view.y1 if top else view.y0]])
    for row, line in enumerate(lines if top else reversed(lines)):
        slow.over.append(Label(line, corner, anchor=(right, -1.02 * row if top else 1 + 1.02 * row)))
    return slow


def _emptiest_corner(points: Floats, resolution: Resolution) -> tuple[bool, bool]:
    """Whether a caption goes at the right, and at the top."""
    view, points = resolution.view, points[:: len(points) // 2000 + 1]
    x, y = ((points[view.contains(points)] - view.corners[0]) / view.span).T

    def covered(corner: tuple[bool, bool]) -> int:
        across, up = np.abs(x - corner[0]) * resolution.width, np.abs(y - corner[1]) * resolution.height
        return int(((across < _CAPTION[0]) & (up < _CAPTION[1])).sum())

    return min([(False, False), (True, False), (False, True), (True, True)], key=covered)


def caption(compared: Compared, scheme: Scheme, quick: bool) -> list[str]:
    """A compared model's size and errors, in short. A quick answer leaves out what takes long."""
    model = compared.model
    if not model.samples.counts.any():
        return []
    size = presenter_of(model).size() if model.fitted else "nothing is fitted"
    lines = [size] if size else []
    if quick and len(model.samples) > CROWD:
        return lines
    errors = [f"training error {error_rate_phrase(training_confusion(model))}"]
    if compared.judged:
        errors.append(f"{_SHORT_SCHEME_NAMES[scheme.kind]} {error_rate_phrase(compared.judged)}")
    # With their reject rates, two errors would not fit on one line.
    return [*lines, ", ".join(errors)] if model.rule.reject is None else [*lines, *errors]


def _overlaid(analysis: Analysis, resolution: Resolution) -> SlowMarks:
    slow = SlowMarks()
    if analysis.bayes and "truth" in analysis.document.layers:
        slow.under += truth_marks(analysis, resolution, analysis.bayes)
    for compared, stroke in zip(analysis.compared, OVERLAY_STROKES, strict=False):
        slow.over.append(Lines(outlines_of(compared.model, resolution).boundaries, stroke))
    return slow
