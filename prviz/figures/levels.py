"""Lines along which a smooth function of the plane has given values."""

from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.figures.figure import Resolution
from prviz.figures.marks import Label

_STEP_PIXELS = 4
_MOST_NODES = 60_000
# How far along a line, as shares of its length, its label is tried.
_LABEL_PLACES = (0.1, 0.9, 0.2, 0.8, 0.35, 0.65, 0.5)


def level_lines(
    function: Callable[[Floats], Floats], levels: Sequence[float], resolution: Resolution
) -> list[list[list[Floats]]]:
    """`function` takes (n, 2) places to (F, n) values. The result has paths for each row and each level."""
    from contourpy import LineType, contour_generator

    grid = resolution.grid(_STEP_PIXELS, _MOST_NODES).padded(1)
    places = grid.all_points()
    xs, ys = places[: grid.width, 0], places[:: grid.width, 1]
    lines = []
    for row in function(places):
        tracer = contour_generator(xs, ys, row.reshape(len(ys), len(xs)), line_type=LineType.Separate)
        lines.append([[np.asarray(path, dtype=np.float64) for path in tracer.lines(at)] for at in levels])
    return lines


def line_label(text: str, paths: Sequence[Floats], colour: str) -> list[Label]:
    """On the longest path, towards an end, where there are few samples."""
    if not paths:
        return []
    path = max(paths, key=len)
    path = path if path[0, 1] >= path[-1, 1] else path[::-1]
    return [Label(text, path[(np.array(_LABEL_PLACES) * len(path)).astype(int)], colour)]
