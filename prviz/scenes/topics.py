"""Marks on the canvas what a term of a worked decision is about."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.contours import trace_levels
from prviz.core.densities.mixture import Mixture
from prviz.core.models.line_curves import decision_curves
from prviz.document.analysis.analysis import Analysis
from prviz.figures.figure import Resolution
from prviz.figures.marks import Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.shapes import ellipse
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Topic

_MOST_RINGS = 500


def topic_marks(
    analysis: Analysis, topics: Sequence[Topic], point: Floats, resolution: Resolution
) -> list[Mark]:
    """It may be slow."""
    space, samples = analysis.space, analysis.model.samples
    marks: list[Mark] = []
    for topic in topics:
        if topic.kind == "part":
            presenter = presenter_of(analysis.model, space.plane)
            marks += presenter.part_marks(analysis.document.styles, topic.label, resolution.view)
            continue
        colour = analysis.document.styles[topic.label].colour
        glow, ring = Stroke(colour, 7, opacity=0.45), Marker(colour, "circle", 18, "hollow")
        density = presenter_of(analysis.model).density_terms(topic.label)
        if topic.ends is not None:
            start, ends = space.places(point[None])[0], space.places(topic.ends[:_MOST_RINGS])
            marks += [Lines([np.array([start, end]) for end in ends], glow), Scatter(ends, [ring])]
        elif topic.kind == "density" and density is not None:
            marks.append(Lines(_density_paths(analysis, topic.label, density, point, resolution), glow))
        else:
            rows = np.flatnonzero(samples.labels == topic.label)
            marks.append(Scatter(space.places(samples.points[rows[:: len(rows) // _MOST_RINGS + 1]]), [ring]))
    return marks


def _density_paths(
    analysis: Analysis, label: int, density: Mixture, point: Floats, resolution: Resolution
) -> list[Floats]:
    """The class's curve with one feature, and otherwise its contour through the point."""
    space, view = analysis.space, resolution.view
    if space.is_line:
        x = np.linspace(view.x0, view.x1, resolution.width)
        curves = decision_curves(analysis.model, x)
        return [] if curves is None else [np.column_stack([x, curves[label] / analysis.height])]
    place, drawn = space.places(point[None]), density.sliced(space.plane) if space.plane else density
    if len(drawn.weights) > 1:
        return trace_levels(drawn, drawn.log_density(place).tolist(), resolution.grid())[0]
    distance = drawn.components.squared_distances(place)[0, 0] ** 0.5
    return [ellipse(drawn.means[0], drawn.covariances[0], distance, view)]
