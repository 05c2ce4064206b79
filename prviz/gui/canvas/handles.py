"""What can be dragged on the canvas, other than samples."""

from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.densities.covariance import principal_axes
from prviz.core.models.line_curves import savings
from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis
from prviz.document.edits.clustering import place_centre
from prviz.document.edits.samples import move_drawn_samples
from prviz.document.edits.subspace import why_no_moving
from prviz.document.edits.truth import change_component
from prviz.document.state.document import Document
from prviz.document.state.settings import Component
from prviz.document.state.space import Space, drawn_features, space_of
from prviz.document.state.truth import component, listed_components
from prviz.figures.marks import INK
from prviz.figures.shapes import half_axes
from prviz.presenters.general.handle import Handle
from prviz.presenters.table import presenter_of
from prviz.scenes.clusters import shows_paths
from prviz.scenes.line import KNOB, MOST_NAMED_THRESHOLDS

_MOST_RESHAPED_COMPONENTS = 24
# A threshold that is dropped within so many pixels of where it was goes back there.
_SNAP = 3


def centre_handles(document: Document, analysis: Analysis) -> list[Handle]:
    """The starts of a clustering."""
    settings, space, clusters = document.clustering, space_of(document), analysis.clusters
    if not clusters or not shows_paths(clusters) or clusters.points.shape[1] != space.features:
        return []
    starts = np.array(settings.centres) if settings.start == "placed" else clusters.paths[0]
    return [
        Handle(place, "Move Centre", partial(_move_start, space, starts, index), style.colour)
        for index, (place, style) in enumerate(zip(space.places(starts), clusters.styles, strict=False))
    ]


def mean_handles(document: Document, analysis: Analysis) -> list[Handle]:
    """A fitted mean carries its class along."""
    model, means = analysis.model, analysis.model.scorer.means
    if means is None or not model.fitted or analysis.compared or "means" not in document.layers:
        return []
    of_components = any(len(mixture.weights) > 1 for mixture in model.scorer.mixtures or ())
    if of_components or why_no_moving(document) or analysis.document.classes != document.classes:
        return []
    places = analysis.space.places(means)
    return [
        Handle(places[index], "Move Class", partial(_move_class, index, places[index]), knob=False)
        for index in model.described
        if not document.styles[index].hidden
    ]


def presenter_handles(analysis: Analysis, view: View, pitch: Floats) -> list[Handle]:
    """They belong to the family's own marks."""
    if analysis.compared or analysis.space.is_line or "contours" not in analysis.document.layers:
        return []
    return presenter_of(analysis.model, analysis.space.plane).handles(view, pitch)


def threshold_handles(analysis: Analysis, pitch: Floats) -> list[Handle]:
    model = analysis.model
    if analysis.compared or not len(model.rule.live) or "boundaries" not in analysis.document.layers:
        return []
    if len(model.intervals.thresholds) > MOST_NAMED_THRESHOLDS:
        return []
    pairs = zip(model.intervals.thresholds.tolist(), model.rule_intervals.thresholds.tolist(), strict=True)
    return [
        Handle(
            np.array([at, KNOB]), "Move Threshold", partial(_move_threshold, index, home, pitch[0]), INK, True
        )
        for index, (at, home) in enumerate(pairs)
    ]


def truth_handles(document: Document, analysis: Analysis, pitch: Floats) -> list[Handle]:
    """Each true mean, and where every feature is drawn, the ends of its axes or its width."""
    drawn, parts = list(drawn_features(document)), listed_components(document)
    reshapes = len(drawn) == len(document.samples.features) and len(parts) <= _MOST_RESHAPED_COMPONENTS
    handles: list[Handle] = []
    for index, at, part in parts if drawn else ():
        if document.styles[index].left_out:
            continue
        colour, mean = document.styles[index].colour, np.array(part.mean)[drawn]
        covariance = np.array(part.covariance)[np.ix_(drawn, drawn)]
        if len(drawn) == 1:
            mean = np.append(mean, _peak(document, analysis, index, part.weight, covariance[0, 0]))
        handles.append(Handle(mean, "Move True Mean", partial(_move_mean, index, at, part, drawn), colour))
        if reshapes and len(drawn) == 1:
            shoulder = np.array([mean[0] + covariance[0, 0] ** 0.5, mean[1] * np.exp(-0.5)])
            handles.append(
                Handle(shoulder, "Change True Width", partial(_move_width, index, at, part), colour)
            )
        elif reshapes:
            for axis, step in enumerate(half_axes(covariance / np.outer(pitch, pitch))):
                move = partial(_move_axis, index, at, part, drawn, axis, pitch)
                handles.append(Handle(mean + step * pitch, "Reshape True Covariance", move, colour))
    return handles


def _peak(document: Document, analysis: Analysis, index: int, weight: float, variance: float) -> float:
    """Of one component's curve, or the top of the plot."""
    bayes = analysis.bayes
    if bayes is None or analysis.document.classes != document.classes:
        return 0.0
    factor = weight * bayes.rule.priors[index] * savings(bayes.rule)[index, index]
    return float(min(factor / np.sqrt(2 * np.pi * variance) / analysis.height, KNOB))


def _move_class(index: int, mean: Floats, document: Document, place: Floats) -> Document:
    rows = np.flatnonzero(document.samples.labels == index)
    return move_drawn_samples(document, rows, space_of(document).drawn.samples.points[rows] + (place - mean))


def _move_start(space: Space, starts: Floats, index: int, document: Document, place: Floats) -> Document:
    old, new = space.points(np.vstack([space.places(starts[[index]]), place]))
    return place_centre(document, starts, index, new + (starts[index] - old))


def _move_threshold(index: int, home: float, pixel: float, document: Document, place: Floats) -> Document:
    at = float(place[0])
    return document.but(moved_threshold=None if abs(at - home) <= _SNAP * pixel else (index, at))


def _move_mean(
    index: int, at: int, part: Component, drawn: list[int], document: Document, place: Floats
) -> Document:
    mean = np.array(part.mean)
    mean[drawn] = place[: len(drawn)]
    return change_component(document, index, at, part.but(mean=tuple(mean.tolist())))


def _move_width(index: int, at: int, part: Component, document: Document, place: Floats) -> Document:
    variance = float(f"{(place[0] - part.mean[0]) ** 2:.12g}")
    return change_component(document, index, at, part.but(covariance=((variance,),)))


def _move_axis(
    index: int,
    at: int,
    part: Component,
    drawn: list[int],
    axis: int,
    pitch: Floats,
    document: Document,
    place: Floats,
) -> Document:
    """The dragged axis follows the mouse, and the other stays square to it as seen on screen."""
    units, order, mean = np.outer(pitch, pitch), np.ix_(drawn, drawn), np.array(part.mean)
    other = principal_axes(np.array(part.covariance)[order] / units)[0][1 - axis]
    dragged = (place - mean[drawn]) / pitch
    if np.hypot(*dragged) < 2:
        raise PrvizError("An axis needs a length.")
    square = np.array([-dragged[1], dragged[0]]) / np.hypot(*dragged)
    covariance = (np.outer(dragged, dragged) + other * np.outer(square, square)) * units
    return change_component(document, index, at, component(part.weight, mean, covariance[order]))
