"""The layers that one model puts on the canvas."""

from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.models.model import Model
from prviz.core.plane.grid import Grid
from prviz.document.analysis import Analysis
from prviz.document.choices import drawn_samples
from prviz.figures.decisions import (
    BOUNDARY,
    Decider,
    outlines_of,
    posterior_shading,
    region_areas,
    reject_areas,
)
from prviz.figures.densities import component_ellipses
from prviz.figures.figure import Resolution, SlowMarks
from prviz.figures.marks import DASHED, DOTTED, INK, MUTED, Areas, Fill, Lines, Mark, Stroke
from prviz.figures.scatter import CROWD, class_markers, count_in_view, rings
from prviz.presenters.table import presenter_of
from prviz.reports.regions import regionless_notes

GHOST = Stroke(MUTED, 1.3, (2.5, 2.5))
BAYES = Stroke(INK, 1.4, DASHED, opacity=0.85)
DISAGREEMENT = Fill(INK, 0.15)
TRUE_ELLIPSE = Stroke(MUTED, 1.6, DOTTED)
_PIXELS_FOR_A_SAMPLE = 400


class Remembered:
    """A decider that keeps its last picture, which several layers need."""

    def __init__(self, decider: Decider) -> None:
        self.decide, self._decider = decider.decide, decider
        self._last: tuple[Grid, Ints] | None = None

    def decide_grid(self, grid: Grid) -> Ints:
        if self._last is None or self._last[0] != grid:
            self._last = grid, self._decider.decide_grid(grid)
        return self._last[1]


@dataclass(frozen=True)
class _Disagreement:
    one: Remembered
    other: Remembered

    def decide(self, points: Floats) -> Ints:
        return np.asarray(self.one.decide(points) != self.other.decide(points), dtype=np.int8)

    def decide_grid(self, grid: Grid) -> Ints:
        return np.asarray(self.one.decide_grid(grid) != self.other.decide_grid(grid), dtype=np.int8)


def model_marks(
    analysis: Analysis, model: Model, size: float, labelled: bool, resolution: Resolution
) -> SlowMarks:
    space, slow = analysis.space, SlowMarks()
    document, presenter = space.drawn, presenter_of(model, space.plane)
    shown, styles = document.layers, document.styles
    if not len(model.rule.live):
        return slow
    in_view = sum(count_in_view(each.points, resolution.view) for each in drawn_samples(document))
    flat = space.sliced(model)
    decider = Remembered(flat)
    outlines = outlines_of(decider, resolution) if shown & {"regions", "boundaries"} else None

    shaded = "shading" in shown and model.classifier.has_posteriors
    if shaded:
        slow.under.append(posterior_shading(flat, styles, resolution))
    if outlines and "regions" in shown:
        if not shaded:
            slow.under += region_areas(outlines, styles)
        slow.under += reject_areas(outlines)
    if outlines:
        slow.notes += regionless_notes(flat, resolution.view, outlines.rings.keys(), space.is_slice)

    axes, means = presenter.means(styles, resolution) if "means" in shown else ([], [])
    contours, labels = presenter.contours(styles, resolution) if "contours" in shown else ([], [])
    lines = _visible_on(in_view, axes + contours)
    if labelled:
        lines += labels
    if analysis.bayes and "truth" in shown and model.fitted:
        bayes = Remembered(space.sliced(analysis.bayes))
        differing = outlines_of(_Disagreement(decider, bayes), resolution).rings.get(1, [])
        slow.under.append(Areas(differing, DISAGREEMENT))
        lines += truth_marks(analysis, resolution, bayes)
    if outlines and "boundaries" in shown:
        if model.rule.loss is not None:
            least_error = replace(flat, rule=replace(model.rule, loss=None, reject=None))
            lines.append(Lines(outlines_of(least_error, resolution).boundaries, GHOST))
        intricate = model.scorer.ragged and in_view >= 1500
        lines.append(Lines(outlines.boundaries, BOUNDARY._replace(width=1.0) if intricate else BOUNDARY))

    # A crowd of samples would bury the lines, and its rings would paint the wrong samples over.
    crowded = in_view > resolution.width * resolution.height / _PIXELS_FOR_A_SAMPLE or in_view > CROWD / 4
    ringed, covered = list[Mark](), list[Mark]()
    if "misclassified" in shown and in_view <= CROWD:
        ringed, covered = misclassified_marks(analysis, model, resolution, size, faint=crowded)
    if crowded:
        slow.under += ringed
        slow.over += covered + lines + means
    else:
        slow.under += lines
        slow.over += ringed + covered + means
    return slow


def truth_marks(analysis: Analysis, resolution: Resolution, bayes: Decider) -> list[Mark]:
    truth, plane = analysis.truth, analysis.space.plane
    assert truth is not None
    drawn = truth.marginal(plane.weights, plane.origin) if plane else truth
    pairs = zip(drawn.mixtures, analysis.document.styles, strict=True)
    marks: list[Mark] = [
        component_ellipses(mixture, TRUE_ELLIPSE._replace(colour=style.colour), resolution.view)
        for mixture, style in pairs
    ]
    return [*marks, Lines(outlines_of(bayes, resolution).boundaries, BAYES)]


def _visible_on(count: int, marks: list[Mark]) -> list[Mark]:
    """On a crowd of dots, a line in their own colour would vanish."""
    return [
        replace(mark, stroke=mark.stroke._replace(colour=INK))
        if count > CROWD and isinstance(mark, Lines)
        else mark
        for mark in marks
    ]


def misclassified_marks(
    analysis: Analysis, model: Model, resolution: Resolution, size: float, faint: bool
) -> tuple[list[Mark], list[Mark]]:
    """The rings, and the wrong samples that a right one in the same place might cover."""
    document, marks, covered = analysis.space.drawn, list[Mark](), list[Mark]()
    for samples, seen in zip(drawn_samples(document), drawn_samples(analysis.space.seen), strict=True):
        rows = np.flatnonzero(resolution.view.contains(samples.points) & (samples.labels >= 0))
        points, labels = samples.points[rows], samples.labels[rows]
        decisions = model.decide(seen.points[rows])
        wrong = (decisions != labels) & (decisions >= 0)
        marks.append(rings(points[wrong], decisions[wrong], document.styles, size, faint))
        if samples is document.samples and document.scheme.kind != "hold-out":
            places = points @ (1, 1j)
            hidden = np.flatnonzero(wrong)[np.isin(places[wrong], places[~wrong])]
            covered.append(class_markers(points[hidden], labels[hidden], document.styles, size))
    return marks, covered
