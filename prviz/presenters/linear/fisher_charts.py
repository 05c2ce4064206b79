"""Samples projected onto a direction, and how well each direction parts them."""

from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.samples import Samples
from prviz.core.plane.view import View
from prviz.document.state.styles import COLOURS, ClassStyle
from prviz.figures.curves import CURRENT, curve_plot
from prviz.figures.decisions import THRESHOLD
from prviz.figures.figure import Figure, LegendEntry, Plot, Series
from prviz.figures.marks import GREY, Areas, Fill, Lines, Mark, Scatter, Stroke
from prviz.figures.shapes import uprights

BAR = Fill(GREY, 0.4)


def projected_counts(samples: Samples, direction: Floats, threshold: float) -> tuple[Floats, Floats]:
    """The edges of the bins, of which one is at the threshold, and (M, bins) counts."""
    steps = samples.points @ direction - threshold
    width = np.ptp(steps) / np.clip(2 * len(steps) ** 0.5, 10, 40) or 1.0
    bins = np.floor(steps / width).astype(np.intp)
    counts = np.zeros((len(samples.classes), np.ptp(bins) + 1))
    np.add.at(counts, (samples.labels, bins - bins.min()), 1)
    return threshold + width * np.arange(bins.min(), bins.max() + 2), counts


def outlines(edges: Floats, heights: Floats) -> list[Floats]:
    """Of a histogram for each row, from its first bar to its last."""
    paths = []
    for row in heights:
        first, last = np.flatnonzero(row)[[0, -1]]
        tops = np.concatenate([[0], np.repeat(row[first : last + 1], 2), [0]])
        paths.append(np.column_stack([np.repeat(edges[first : last + 2], 2), tops]))
    return paths


def histogram_figure(
    samples: Samples, direction: Floats, threshold: float, styles: Sequence[ClassStyle]
) -> Figure:
    edges, counts = projected_counts(samples, direction, threshold)
    present, top = np.flatnonzero(samples.counts).tolist(), 1.08 * counts.max()
    marks: list[Mark] = []
    series, legend = [], []
    for index, path in zip(present, outlines(edges, counts[present]), strict=True):
        fill, stroke = BAR._replace(colour=styles[index].colour), Stroke(styles[index].colour, 1.0)
        marks += [Areas([path], fill), Lines([path], stroke)]
        series.append(Series(samples.classes[index], (edges[1:] + edges[:-1]) / 2, counts[index], stroke))
        legend.append(LegendEntry(samples.classes[index], fill))
    marks.append(uprights(np.array([threshold]), 0, top, THRESHOLD))
    plot = Plot(View(edges[0], edges[-1], 0, top), "Projection onto w", "Samples", marks)
    return Figure([plot], [*legend, LegendEntry("threshold", THRESHOLD)], series=series)


def criterion_figure(criterion: Callable[[Floats], Floats], direction: Floats, best: Floats) -> Figure:
    """For two features. Opposite directions are as good as each other, so half a turn shows them all."""
    now, peak = (np.degrees(np.arctan2(each[1], each[0])) % 180 for each in (direction, best))
    angles = np.union1d(np.linspace(0, 180, 721), [now, peak])
    directions = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    series = Series("Criterion J", angles, criterion(directions), Stroke(COLOURS[0], 2))
    here = Scatter(np.array([[now, criterion(direction)]]), [CURRENT])
    plot = curve_plot([series], "Angle of w from the first feature, in degrees", series.name, extras=[here])
    return Figure([plot], [LegendEntry("on the canvas", CURRENT)], series=[series])
