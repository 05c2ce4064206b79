"""The layers of the classic figure of one feature. Heights are shares of the analysis's `height`."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number, with_minus
from prviz.core.data.samples import Samples, as_one_class
from prviz.core.decision.rule import REJECTED
from prviz.core.models.intervals import Intervals
from prviz.core.models.line_curves import curve_places, decision_curves, histogram, savings
from prviz.core.models.model import Model
from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Layer
from prviz.document.state.styles import ClassStyle
from prviz.figures.decisions import REJECT_FILL, THRESHOLD
from prviz.figures.figure import Resolution, SlowMarks
from prviz.figures.marks import (
    DASHED,
    GREY,
    INK,
    MUTED,
    Areas,
    Fill,
    Label,
    Lines,
    Mark,
    Marker,
    Scatter,
    Stroke,
)
from prviz.figures.region_names import interval_names
from prviz.figures.scatter import with_halos
from prviz.figures.shapes import uprights
from prviz.figures.thresholds import OPTIMUM
from prviz.presenters.densities.contours import mean_mark
from prviz.presenters.table import presenter_of
from prviz.scenes.line_errors import error_marks
from prviz.scenes.models import BAYES, ON_ALL, TRUE_ELLIPSE, own_marks
from prviz.scenes.rings import has_rings, ring_marks
from prviz.scenes.samples import Group, count_in_sight

TOP = 1.32
KNOB = 1.09
"""The height of a threshold's handle, where its line ends."""
POSTERIOR = Stroke(GREY, 1.4, DASHED)
TERM = Stroke(GREY, 1.0, opacity=0.55)
HISTOGRAM = Fill(GREY, 0.2)
MOST_NAMED_THRESHOLDS = 8
_AXIS = Stroke(MUTED, 1.0)
_MOST_TERMS = 200
_NAME_HEIGHT = 1.1
_SMALL_MARKER = 6


def line_marks(
    analysis: Analysis, model: Model, groups: Sequence[Group], size: float, resolution: Resolution
) -> SlowMarks:
    document, view, slow = analysis.space.drawn, resolution.view, SlowMarks()
    shown, styles = document.layers, document.styles
    if not len(model.rule.live):
        return slow
    truth = analysis.bayes if model.fitted and "truth" in shown else None
    x = curve_places(model, view.x0, view.x1, resolution.width // (resolution.draft or 1) + 2)
    if truth:
        x = np.union1d(x, curve_places(truth, view.x0, view.x1, 50))

    slow.under += interval_marks(model.intervals, styles, shown, view)
    if len(model.samples) and ("histogram" in shown or not model.has_densities):
        factors = model.rule.priors * savings(model.rule).diagonal() / analysis.height
        slow.under += _bars(model.samples, factors, styles)
    if "contours" in shown:
        # The areas end at the thresholds, and would give them away.
        decided = shown & {"regions", "boundaries"}
        areas, labels = error_marks(analysis, model, truth, x, view) if decided else ([], [])
        slow.under += [*areas, *_terms(analysis, model, x), *_curves(analysis, model, x, Stroke(width=2))]
        slow.over += labels
    if truth:
        slow.under += true_curves(analysis, truth, x)
    if model.classifier.has_posteriors and ("shading" in shown or not model.has_densities):
        slow.under += _posteriors(model, styles, x)
    presenter = presenter_of(model)
    own = own_marks(presenter, presenter.line_layers(), document, resolution)
    slow.under += own.under
    slow.over += own.over
    if "boundaries" in shown:
        if model.moved:
            slow.under.append(uprights(model.rule_intervals.thresholds, view.y0, KNOB, OPTIMUM))
        if analysis.on_all and not analysis.compared:
            slow.under.append(uprights(analysis.on_all.intervals.thresholds, view.y0, KNOB, ON_ALL))
        slow.over += _threshold_labels(model.intervals.thresholds)
    if "names" in shown:
        slow.over += interval_names(model.intervals, document.classes, styles, _NAME_HEIGHT, resolution)
    crowded = size < _SMALL_MARKER
    if "means" in shown and (means := model.scorer.means) is not None:
        classes = [index for index in model.described if not styles[index].hidden]
        crosses = [mean_mark(np.append(means[index], 0), styles[index].colour) for index in classes]
        slow.over += with_halos(crosses) if crowded else crosses
    if has_rings(document, groups, count_in_sight(groups, view)):
        slow.over += ring_marks(analysis, model, resolution, size, faint=crowded)
    return slow


def axis_line(view: View) -> Lines:
    return Lines([np.array([[view.x0, 0], [view.x1, 0]])], _AXIS)


def interval_marks(
    intervals: Intervals, styles: Sequence[ClassStyle], shown: frozenset[Layer], view: View
) -> list[Mark]:
    """The regions as bands, and the thresholds between them."""
    fences = np.clip([view.x0, *intervals.thresholds, view.x1], view.x0, view.x1)
    marks: list[Mark] = []
    for decision in np.unique(intervals.decisions).tolist() if "regions" in shown else ():
        runs = np.flatnonzero((intervals.decisions == decision) & (fences[1:] > fences[:-1]))
        bands = [View(fences[run], fences[run + 1], view.y0, view.y1).corners for run in runs]
        fill = (
            REJECT_FILL._replace(opacity=0.4) if decision == REJECTED else Fill(styles[decision].colour, 0.09)
        )
        marks.append(Areas([band[[0, 1, 2, 3, 0]] for band in bands], fill))
    if "boundaries" in shown:
        thin = len(intervals.thresholds) > MOST_NAMED_THRESHOLDS
        stroke = THRESHOLD._replace(width=1.0, opacity=0.4) if thin else THRESHOLD
        marks.append(uprights(intervals.thresholds, view.y0, KNOB, stroke))
    return marks


def true_curves(analysis: Analysis, bayes: Model, x: Floats) -> list[Mark]:
    return [*_curves(analysis, bayes, x, TRUE_ELLIPSE), uprights(bayes.intervals.thresholds, 0, KNOB, BAYES)]


def pooled_histogram(analysis: Analysis) -> list[Mark]:
    """Of all the samples, whatever their classes."""
    return _bars(
        as_one_class(analysis.space.seen.samples),
        np.array([1 / analysis.height]),
        [ClassStyle(GREY, "circle")],
    )


def line_query_marks(analysis: Analysis, point: Floats, view: View) -> list[Mark]:
    """The point that is being explained, with the height of each curve there."""
    model, styles = analysis.model, analysis.document.styles
    marks: list[Mark] = [uprights(point, view.y0, 1, Stroke(INK, 1.0, DASHED))]
    if not len(model.rule.live):
        return marks
    if (ends := presenter_of(model).reach(point)) is not None:
        marks.append(Areas([View(ends[0], ends[1], view.y0, 0).corners], Fill(INK, 0.12)))
    if (curves := decision_curves(model, point)) is not None:
        for index in _in_sight(model, styles):
            place = np.array([[point[0], curves[index, 0] / analysis.height]])
            marks.append(Scatter(place, [Marker(styles[index].colour, "circle", 8, "bold")]))
    return marks


def _in_sight(model: Model, styles: Sequence[ClassStyle]) -> list[int]:
    return [index for index in model.rule.live.tolist() if not styles[index].hidden]


def _curves(analysis: Analysis, model: Model, x: Floats, stroke: Stroke) -> list[Mark]:
    if (curves := decision_curves(model, x)) is None:
        return []
    styles = analysis.document.styles
    return [
        Lines([_path(x, curves[index] / analysis.height)], stroke._replace(colour=styles[index].colour))
        for index in _in_sight(model, styles)
    ]


def _terms(analysis: Analysis, model: Model, x: Floats) -> list[Mark]:
    """The kernels or components that add up to each curve."""
    presenter, styles, marks = presenter_of(model), analysis.document.styles, list[Mark]()
    factors = model.rule.priors * savings(model.rule).diagonal() / analysis.height
    for index in _in_sight(model, styles):
        terms = presenter.density_terms(index)
        if terms is not None and 1 < len(terms.weights) <= _MOST_TERMS:
            heights = factors[index] * np.exp(terms.log_terms(x[:, None]))
            paths = [_path(x[each > 1e-4], each[each > 1e-4]) for each in heights if (each > 1e-4).any()]
            marks.append(Lines(paths, TERM._replace(colour=styles[index].colour)))
    return marks


def _posteriors(model: Model, styles: Sequence[ClassStyle], x: Floats) -> list[Mark]:
    """They have a scale of their own, at the right."""
    posteriors = model.posteriors(x[:, None])
    marks: list[Mark] = [
        Lines([_path(x, posteriors[:, index])], POSTERIOR._replace(colour=styles[index].colour))
        for index in _in_sight(model, styles)
    ]
    for level in (0.5, 1.0):
        marks.append(Label(f"posterior {level:g}", np.array([[x[-1], level]]), MUTED, (1, 1.05)))
        marks.append(Lines([np.array([[x[0], level], [x[-1], level]])], Stroke(MUTED, 1.0, opacity=0.25)))
    return marks


def _bars(samples: Samples, factors: Floats, styles: Sequence[ClassStyle]) -> list[Mark]:
    edges, heights = histogram(samples, factors)
    marks: list[Mark] = []
    for row, style in zip(heights, styles, strict=True):
        if style.hidden:
            continue
        outline = _path(np.repeat(edges, 2), np.concatenate([[0], np.repeat(row, 2), [0]]))
        marks += [
            Areas([outline], HISTOGRAM._replace(colour=style.colour)),
            Lines([outline], TERM._replace(colour=style.colour)),
        ]
    return marks


def _threshold_labels(thresholds: Floats) -> list[Mark]:
    if len(thresholds) > MOST_NAMED_THRESHOLDS:
        return []
    return [
        Label(with_minus(number(at, 4)), np.array([[at, KNOB], [at, KNOB + 0.05]]), anchor=(0.5, 1.5))
        for at in thresholds.tolist()
    ]


def _path(x: Floats, heights: Floats) -> Floats:
    return np.column_stack([x, np.minimum(heights, 100)])
