"""The canvas as a figure: the samples at once, and whatever needs a fit as slow layers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted, percent
from prviz.core.plane.view import View, view_of
from prviz.document.analysis import (
    Analysis,
    compared_methods,
    drawn_samples,
    parameter_counts,
    split_samples,
    training_confusion,
    truth_decides,
)
from prviz.document.clusters import LINKAGES
from prviz.document.document import Document
from prviz.figures.cluster_layers import PATH, cluster_layers, cluster_styles
from prviz.figures.decisions import REJECT_FILL, outlines_of
from prviz.figures.densities import COMPONENT, CONTOUR_WIDTH, MEAN_SIZE
from prviz.figures.figure import Figure, Key, Layers, Plot, Resolution
from prviz.figures.marks import DASHED, DOTTED, GREY, INK, MUTED, Label, Lines, Look, Mark, Markers, Stroke
from prviz.figures.model_layers import BAYES, DISAGREEMENT, GHOST, TRUE_ELLIPSE, model_layers, truth_marks
from prviz.figures.scatter import CROWD, class_markers, count_in_view, marker_size

# Each differs from the others in colour and in dashes, and none takes the colours of the first two classes.
OVERLAY_STROKES = tuple(
    Stroke(colour, 2.0, dashes)
    for colour, dashes in zip(
        (INK, "#009e73", "#5e3fbe", "#ee3377", "#8c510a", "#33bbbb", "#999933", "#882255", MUTED),
        ((), DASHED, DOTTED, (5, 1.5, 1, 1.5), (2, 2), (8, 2), (1, 1), (5, 1.5, 1, 1.5, 1, 1.5), (3, 5)),
        strict=True,
    )
)
_SHORT_SCHEME_NAMES = {"hold-out": "hold-out", "test-file": "test", "k-fold": "CV", "leave-one-out": "LOO"}
_CAPTION = (190, 34)  # about its size in pixels

LazyAnalysis = Callable[[], Analysis]


class Extras(NamedTuple):
    """What a tab adds to the canvas. `layer` is slow, like a plot's own layers."""

    marks: Sequence[Mark] = ()
    keys: Sequence[Key] = ()
    layer: Callable[[Resolution], list[Mark]] | None = None


def plot_count(document: Document) -> int:
    return 1 if document.comparison.show == "overlay" else max(len(compared_methods(document)), 1)


def canvas_figure(
    document: Document, view: View, analysis: LazyAnalysis, extras: Extras | None = None
) -> Figure:
    """Quick to make: `analysis` is called only by the layers."""
    methods, extras = compared_methods(document), extras or Extras()
    side_by_side = bool(methods) and document.comparison.show != "overlay"
    in_view = sum(count_in_view(each.points, view) for each in drawn_samples(document))
    size = marker_size(in_view) * (0.72 if side_by_side and len(methods) > 2 else 1)
    marks = _sample_marks(document, size)

    def plot(own_layers: Callable[[Resolution], Layers], title: str = "") -> Plot:
        def layers(resolution: Resolution) -> Layers:
            result = own_layers(resolution)
            result.under += extras.layer(resolution) if extras.layer else []
            result.over += extras.marks
            return result

        return Plot(view, *document.samples.features, marks, layers, title, document.equal_axes)

    if side_by_side:
        plots = [
            plot(partial(_compared, analysis, index, size), each.title) for index, each in enumerate(methods)
        ]
    else:
        plots = [plot(partial(_overlaid, analysis) if methods else partial(_single, analysis, size))]
    return Figure(plots, [*_legend(document, in_view), *extras.keys] if "legend" in document.layers else ())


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
        return [Markers(document.samples.points, [Look(GREY, "circle", size * 0.45)])]
    training, hollow, _ = split_samples(document)
    marks: list[Mark] = [class_markers(training.points, training.labels, document.styles, size)]
    if hollow is not None:
        labels = np.where(hollow.labels < len(document.styles), hollow.labels, -1)
        marks.insert(0, class_markers(hollow.points, labels, document.styles, size, "hollow"))
    return marks


def _single(analysis: LazyAnalysis, size: float, resolution: Resolution) -> Layers:
    result = analysis()
    if result.clusters:
        return cluster_layers(result.clusters, result.document.layers, size, resolution)
    return model_layers(result, result.model, size, True, resolution)


def _compared(analysis: LazyAnalysis, index: int, size: float, resolution: Resolution) -> Layers:
    result = analysis()
    layers = model_layers(result, result.compared[index], size, False, resolution)
    lines = comparison_figures(result, index, quick=bool(resolution.draft))
    view = resolution.view
    right, top = _emptiest_corner(result.document.samples.points, resolution)
    corner = np.array([[(view.x0, view.x1)[right], (view.y0, view.y1)[top]]])
    for row, line in enumerate(lines if top else reversed(lines)):
        layers.over.append(Label(line, corner, anchor=(right, -1.02 * row if top else 1 + 1.02 * row)))
    return layers


def _emptiest_corner(points: Floats, resolution: Resolution) -> tuple[bool, bool]:
    """Whether a caption goes at the right, and at the top."""
    view, points = resolution.view, points[:: len(points) // 2000 + 1]
    x, y = ((points[view.contains(points)] - view.corners[0]) / view.span).T

    def covered(corner: tuple[bool, bool]) -> int:
        across, up = np.abs(x - corner[0]) * resolution.width, np.abs(y - corner[1]) * resolution.height
        return int(((across < _CAPTION[0]) & (up < _CAPTION[1])).sum())

    return min([(False, False), (True, False), (False, True), (True, True)], key=covered)


def comparison_figures(analysis: Analysis, index: int, quick: bool) -> list[str]:
    """A compared model's size and errors, in short. A quick answer leaves out what takes long."""
    model, kind = analysis.compared[index], analysis.document.scheme.kind
    if not model.samples.counts.any():
        return []
    parameters = sum(parameter_counts(model).values())
    size = (
        counted(parameters, "parameter") if parameters else f"keeps {counted(len(model.samples), 'sample')}"
    )
    if quick and len(model.samples) > CROWD:
        return [size]
    errors = f"training error {percent(training_confusion(model).error_rate)}"
    affordable = not quick or (model.scorer.moments is not None and len(model.samples) < 1000)
    if kind != "training" and affordable and (judged := analysis.judged(index)):
        errors += f", {_SHORT_SCHEME_NAMES[kind]} {percent(judged.error_rate)}"
    return [size, errors]


def _overlaid(analysis: LazyAnalysis, resolution: Resolution) -> Layers:
    result, layers = analysis(), Layers()
    if result.bayes and "truth" in result.document.layers:
        layers.under += truth_marks(result, resolution, result.bayes)
    for model, stroke in zip(result.compared, OVERLAY_STROKES, strict=False):
        layers.over.append(Lines(outlines_of(model, resolution).boundaries, stroke))
    return layers


def class_keys(document: Document) -> list[Key]:
    samples = document.samples
    keys = [
        Key(name, Look(s.colour, s.shape)) for name, s in zip(samples.classes, document.styles, strict=True)
    ]
    return keys + [Key("unlabelled", Look(GREY))] * bool(samples.counts.sum() < len(samples))


def _legend(document: Document, in_view: int) -> list[Key]:
    if document.mode == "cluster":
        return _cluster_legend(document)
    samples, shown, method = document.samples, document.layers, document.method
    keys = class_keys(document)
    if document.scheme.kind == "hold-out" or (document.scheme.kind == "test-file" and document.test):
        keys.append(Key("test sample (hollow)", Look(MUTED, "circle", 7, "hollow")))
    methods = compared_methods(document)
    by_truth = truth_decides(document) and not methods
    against_truth = document.truth is not None and "truth" in shown and not by_truth
    if against_truth:
        keys += [Key("Bayes boundary", BAYES), Key("true ellipse", TRUE_ELLIPSE)]
    if methods and document.comparison.show == "overlay":
        return keys + [
            Key(each.title, stroke) for each, stroke in zip(methods, OVERLAY_STROKES, strict=False)
        ]
    if against_truth:
        keys.append(Key("differs from Bayes", DISAGREEMENT))
    if "means" in shown and (by_truth or any(each.kind.has_means for each in methods or [method])):
        keys.append(Key("mean", Look(GREY, "cross", MEAN_SIZE - 2, "bold")))
    if document.truth is not None and by_truth:
        mixed = any(len(each.components) > 1 for each in document.truth.classes)
    else:
        mixed = any(each.classifier == "mixture" for each in methods or [method])
    if "means" in shown and mixed:
        keys.append(Key("component", COMPONENT))
    if "contours" in shown and (by_truth or any(each.kind.has_contours for each in methods or [method])):
        keys.append(Key("39.3, 86.5, 98.9% of a density", Stroke(GREY, CONTOUR_WIDTH)))
    if "misclassified" in shown and in_view <= CROWD and (len(samples) or not by_truth):
        keys.append(Key("misclassified (ring: decided class)", Look(MUTED, "circle", 14, "hollow")))
    ruled = [each for each in methods or [method] if each.kind.takes_rule or by_truth]
    if "regions" in shown and any(each.reject is not None for each in ruled):
        keys.append(Key("rejected", REJECT_FILL))
    if "boundaries" in shown and any(each.loss is not None for each in ruled):
        keys.append(Key("minimum-error boundary", GHOST))
    return keys


def _cluster_legend(document: Document) -> list[Key]:
    styles = cluster_styles(document.clustering.k)
    keys = [
        Key(f"Cluster {n}" if len(styles) < 7 else str(n), Look(s.colour, s.shape))
        for n, s in enumerate(styles, 1)
    ]
    if "means" in document.layers and document.clustering.method not in LINKAGES:
        keys += [
            Key("start", Look(INK, "circle", 9, "hollow")),
            Key("path", PATH),
            Key("centre", Look(GREY, "cross", MEAN_SIZE - 2, "bold")),
        ]
    return keys
