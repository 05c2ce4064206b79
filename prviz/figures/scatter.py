"""Samples as markers."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.plane.view import View
from prviz.document.state.styles import ClassStyle
from prviz.figures.marks import GREY, Marker, MarkerKind, Scatter

# With more samples than this in view, shapes and rings would hide each other, so samples are dots.
CROWD = 8_000


def count_in_view(points: Floats, view: View) -> int:
    """Estimated from a part of a large set."""
    step = len(points) // 20_000 + 1
    return int(view.contains(points[::step]).sum()) * step


def marker_size(count: int) -> float:
    return float(
        np.round(2 * np.interp(np.log10(max(count, 1)), [2, 2.6, 3.3, 3.9, 5], [9, 7.5, 5.5, 4, 2])) / 2
    )


def class_markers(
    points: Floats,
    labels: Ints,
    styles: Sequence[ClassStyle],
    size: float,
    kind: MarkerKind = "solid",
) -> Scatter:
    """A label of -1 takes the last marker, which is grey."""
    markers = [Marker(style.colour, style.shape, size, kind) for style in styles]
    return Scatter(points, [*markers, Marker(GREY, "circle", size * 0.9, kind)], labels)


def rings(points: Floats, decisions: Ints, styles: Sequence[ClassStyle], size: float, faint: bool) -> Scatter:
    """Rings around samples, in the colour of the class that each was given."""
    return Scatter(
        points,
        [Marker(style.colour, "circle", size * 1.9 + 1, "faint" if faint else "hollow") for style in styles],
        decisions,
    )
