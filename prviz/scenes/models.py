"""The layers that one model puts on the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.models.model import Model
from prviz.core.plane.grid import Grid
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document
from prviz.figures.decisions import (
    BOUNDARY,
    Decider,
    boundaries_of,
    decision_picture,
    outlines_of,
    posterior_shading,
    region_areas,
    reject_areas,
)
from prviz.figures.figure import Resolution, SlowMarks
from prviz.figures.marks import DASHED, DOTTED, INK, MUTED, Areas, Fill, Lines, Mark, Scatter, Stroke
from prviz.figures.region_names import region_names
from prviz.figures.scatter import CROWD, in_ink, is_crowded, with_halos
from prviz.presenters.densities.contours import component_ellipses
from prviz.presenters.general.presenter import FamilyLayer, Presenter
from prviz.presenters.general.regions import regionless_notes
from prviz.presenters.table import presenter_of
from prviz.scenes.callouts import callout_paths
from prviz.scenes.hidden import masked, visible
from prviz.scenes.rings import has_rings, ring_marks
from prviz.scenes.samples import Group, count_in_sight

GHOST = Stroke(MUTED, 1.3, (2.5, 2.5))
ON_ALL = Stroke(MUTED, 1.8, (6.0, 1.5, 1.0, 1.5))
BAYES = Stroke(INK, 1.4, DASHED, opacity=0.85)
DISAGREEMENT = Fill(INK, 0.15)
TRUE_ELLIPSE = Stroke(MUTED, 1.6, DOTTED)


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
    analysis: Analysis, model: Model, groups: Sequence[Group], size: float, resolution: Resolution
) -> SlowMarks:
    space, slow = analysis.space, SlowMarks()
    document, presenter = space.drawn, presenter_of(model, space.plane)
    shown, styles = document.layers, document.styles
    if not len(model.rule.live):
        return slow
    in_view = count_in_sight(groups, resolution.view)
    crowded = is_crowded(in_view, resolution)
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

    lines, means = _class_marks(presenter, document, not analysis.compared, resolution)
    if in_view > CROWD:
        lines = in_ink(lines)
    own = own_marks(presenter, presenter.plane_layers(), document, resolution)
    lines += own.under
    means += own.over
    slow.notes += own.notes
    if analysis.bayes and "truth" in shown and model.fitted:
        bayes = Remembered(space.sliced(analysis.bayes))
        differing = outlines_of(_Disagreement(decider, bayes), resolution).rings.get(1, [])
        slow.under.append(Areas(differing, DISAGREEMENT))
        lines += truth_marks(analysis, resolution, bayes)
    if outlines and "boundaries" in shown:
        if model.rule.loss is not None:
            least_error = replace(flat, rule=replace(model.rule, loss=None, reject=None))
            lines.append(Lines(outlines_of(least_error, resolution).boundaries, GHOST))
        if analysis.on_all and not analysis.compared:
            lines.append(Lines(boundaries_of(analysis.on_all, space.plane, resolution), ON_ALL))
        intricate = model.scorer.ragged and in_view >= 1500
        boundary = Lines(outlines.boundaries, BOUNDARY._replace(width=1.0) if intricate else BOUNDARY)
        # Halos along an intricate boundary would hide the samples.
        lines += with_halos([boundary]) if crowded and not intricate else [boundary]
    if "names" in shown:
        markers = [group.points for group in groups] + [m.points for m in means if isinstance(m, Scatter)]
        paths = [path for mark in lines if isinstance(mark, Lines) for path in mark.paths]
        paths += callout_paths(analysis.document, resolution)
        picture, taken = decision_picture(decider, resolution), np.vstack([np.empty((0, 2)), *markers])
        lines += region_names(picture, document.classes, styles, taken, paths, resolution)

    ringed = []
    if has_rings(document, groups, in_view):
        ringed = ring_marks(analysis, model, resolution, size, faint=crowded)
    # A crowd of samples would bury the lines, and its rings would paint the wrong samples over.
    if crowded:
        slow.under += ringed
        slow.over += lines + with_halos(means)
    else:
        slow.under += lines
        slow.over += ringed + means
    return slow


def own_marks(
    presenter: Presenter, layers: Sequence[FamilyLayer], document: Document, resolution: Resolution
) -> SlowMarks:
    """What a presenter draws, without the hidden classes."""
    if "contours" not in document.layers:
        return SlowMarks()
    return _drawn(presenter, layers, document, resolution)


def _drawn(
    presenter: Presenter, layers: Sequence[FamilyLayer], document: Document, resolution: Resolution
) -> SlowMarks:
    slow, styles = SlowMarks(), masked(document.styles)
    for layer in layers:
        (slow.over if layer.over else slow.under).extend(visible(layer.draw(presenter, styles, resolution)))
    return slow


def _class_marks(
    presenter: Presenter, document: Document, labelled: bool, resolution: Resolution
) -> tuple[list[Mark], list[Mark]]:
    """The lines that describe the classes, and their means."""
    layers = presenter.class_layers(labelled=labelled and "percentages" in document.layers)
    slow = _drawn(presenter, [each for each in layers if each.key in document.layers], document, resolution)
    return slow.under, slow.over


def truth_marks(analysis: Analysis, resolution: Resolution, bayes: Decider) -> list[Mark]:
    truth, plane = analysis.truth, analysis.space.plane
    assert truth is not None
    drawn = truth.marginal(plane.weights, plane.origin) if plane else truth
    pairs = zip(drawn.mixtures, analysis.document.styles, strict=True)
    marks: list[Mark] = [
        component_ellipses(mixture, TRUE_ELLIPSE._replace(colour=style.colour), resolution.view)
        for mixture, style in pairs
        if not style.hidden
    ]
    return [*marks, Lines(outlines_of(bayes, resolution).boundaries, BAYES)]
