"""The plot of what would be imported."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.samples import Samples
from prviz.core.plane.view import View, view_of
from prviz.document.state.document import document_of
from prviz.figures.figure import Figure, LegendEntry, Plot
from prviz.figures.marks import MUTED, Marker
from prviz.figures.scatter import class_markers, marker_size
from prviz.scenes.legend import class_entries


def preview_figure(samples: Samples, test: Samples | None) -> Figure:
    """The two drawn features, or with one feature a strip for each class. Test samples are hollow."""
    classes = samples.classes if test is None else test.classes
    flat = Samples(_plane_points(samples), samples.labels, classes)
    document = document_of(flat)
    size, points = 0.8 * marker_size(len(samples)), flat.points
    marks = [class_markers(points, samples.labels, document.styles, size)]
    test_entries = []
    if test is not None:
        test_points = _plane_points(test)
        marks.append(class_markers(test_points, test.labels, document.styles, size, "hollow"))
        test_entries.append(LegendEntry("test sample", Marker(MUTED, "circle", 7, "hollow")))
        points = np.concatenate([points, test_points])
    view = view_of(points)
    if len(samples.features) > 1:
        x, y = (samples.features[index] for index in samples.drawn)
        plot = Plot(view, x, y, marks, equal_scales=document.equal_axes)
        return Figure([plot], class_entries(document) + test_entries)
    ticks = [(-1.0 * row, name) for row, name in enumerate(classes)]
    if (points[:, 1] > 0).any():
        ticks.append((1.0, "unlabelled"))
    rows = [row for row, _ in ticks]
    strips = View(view.x0, view.x1, min(rows) - 0.6, max(rows) + 0.6)
    return Figure([Plot(strips, samples.features[0], "", marks, y_ticks=ticks)], test_entries)


def _plane_points(samples: Samples) -> Floats:
    if len(samples.features) > 1:
        return samples.points[:, list(samples.drawn)]
    return np.column_stack([samples.points[:, 0], -samples.labels])
