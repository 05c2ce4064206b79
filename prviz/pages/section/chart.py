"""The section: weighted densities and posteriors along a line, with the areas of error shaded."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.decision.rule import REJECTED
from prviz.core.models.model import Model
from prviz.core.models.section import CrossSection
from prviz.core.plane.view import View
from prviz.document.state.document import Document
from prviz.figures.figure import Figure, LegendEntry, Plot, Series, SlowMarks
from prviz.figures.marks import (
    GREY,
    INK,
    Areas,
    Fill,
    Label,
    Lines,
    Mark,
    Marker,
    Scatter,
    Stroke,
)
from prviz.figures.notation import Notation
from prviz.figures.shapes import uprights
from prviz.presenters.general.decisions import REJECT_FILL, THRESHOLD
from prviz.scenes.line.figure import (
    ERROR_OPACITY,
    EXTRA,
    OPTIMUM,
    THRESHOLD_ENTRY,
    bands,
    error_rings,
    extra_rings,
)

SECTION_LINE = Stroke(INK, 1.4, (6, 2))
_MOST_QUICK_CURVES = 8


class Ruler(NamedTuple):
    """How places on the line are numbered: by x or y where it runs along an axis, else by distance."""

    name: str
    start: float
    length: float

    def position(self, along: Floats) -> Floats:
        return self.start + along * self.length

    def along(self, position: float) -> float:
        return (position - self.start) / self.length


def ruler_for(ends: Floats, features: tuple[str, ...]) -> Ruler:
    step = ends[1] - ends[0]
    for axis in (0, 1):
        if abs(step[1 - axis]) <= 1e-12 * abs(step[axis]):
            return Ruler(features[axis], float(ends[0, axis]), float(step[axis]))
    return Ruler("Distance along the line", 0.0, float(np.hypot(*step)))


def section_figure(document: Document, model: Model, cut: CrossSection, ruler: Ruler) -> Figure:
    x, names, styles = ruler.position(cut.along), document.classes, document.styles
    classes = model.rule.live.tolist()
    strokes = {index: Stroke(styles[index].colour, 2) for index in classes}
    legend = [LegendEntry(names[index], stroke) for index, stroke in strokes.items()]
    legend.append(THRESHOLD_ENTRY)
    moved = bool((cut.best != cut.decided).any())
    plots, series = [], []

    def add_plot(curves: Floats | None, y_label: str, top: float, shading: list[Mark]) -> None:
        marks = [*bands(x, cut.decided, styles, 0, top), *shading]
        if curves is not None:
            for index, stroke in strokes.items():
                series.append(Series(f"{y_label}, {names[index]}", x, curves[index], stroke))
                marks.append(Lines([np.column_stack([x, curves[index]])], stroke))
        thresholds = [
            uprights(ruler.position(places), 0, top, stroke)
            for places, stroke in ((cut.thresholds, OPTIMUM), (cut.placed, THRESHOLD))
        ]
        view = View(x.min(), x.max(), 0, top)
        plot = Plot(view, ruler.name, y_label, [*marks, *thresholds], y_ticks=[] if curves is None else None)
        if len(classes) > _MOST_QUICK_CURVES:
            plot = replace(plot, marks=thresholds, slow_marks=lambda _: SlowMarks({"curves": marks}))
        plots.append(plot)

    if cut.densities is not None:
        shading: list[Mark] = []
        for index in classes:
            rings = error_rings(x, cut.decided, cut.densities[index], costs=1 - np.eye(len(names))[index])
            shading.append(Areas(rings, Fill(styles[index].colour, ERROR_OPACITY)))
        legend.append(
            LegendEntry("error", Fill(GREY, ERROR_OPACITY)).in_colours([styles[i].colour for i in classes])
        )
        if extra := extra_rings(x, cut.decided, cut.best, cut.densities):
            shading.append(Areas(extra, EXTRA))
            legend.append(LegendEntry("extra error", EXTRA))
        name = Notation(power=cut.power).title("Prior × density")
        add_plot(cut.densities, name, 1.08 * max(cut.densities.max(), 1e-50), shading)
    add_plot(cut.posteriors, "Decision" if cut.posteriors is None else "Posterior", 1.04, [])
    if moved:
        legend.append(LegendEntry("before the move" if cut.densities is None else "optimum", OPTIMUM))
    if REJECTED in cut.decided:
        legend.append(LegendEntry("rejected", REJECT_FILL))
    return Figure(plots, legend, columns=1, series=series)


def section_line_marks(ends: Floats, start: Floats, cut: CrossSection) -> list[Mark]:
    """The line on the canvas, with its thresholds."""
    thresholds = ends[0] + cut.placed[:, None] * (ends[1] - ends[0])
    return [
        Lines([ends], SECTION_LINE),
        Scatter(thresholds, [Marker(INK, "diamond", 7)]),
        Label("start", start[None], anchor=(-0.2, -0.3)),
    ]
