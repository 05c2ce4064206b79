"""Marks on the canvas what a term of a worked decision is about."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.document.analysis.analysis import Analysis
from prviz.figures.figure import Resolution
from prviz.figures.marks import Lines, Mark, Marker, Scatter, Stroke
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Topic
from prviz.scenes.canvas import class_scene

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
            scene = class_scene(analysis.document, space, analysis)
            marks.append(Lines(scene.density_paths(analysis, topic.label, density, point, resolution), glow))
        else:
            rows = np.flatnonzero(samples.labels == topic.label)
            marks.append(Scatter(space.places(samples.points[rows[:: len(rows) // _MOST_RINGS + 1]]), [ring]))
    return marks
