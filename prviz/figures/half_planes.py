"""The parts of a picture on one side of straight lines."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.plane.view import View


def surroundings(view: View) -> Floats:
    """A polygon whose own edges are out of sight."""
    return np.asarray(view.centre + 1.1 * (view.corners - view.centre))


def cut(polygon: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The part of a convex polygon where a linear function is at most 0, and the two ends of the cut.

    heights: (n,) the function at the (n, 2) corners. Either result may be empty.
    """
    kept, ends = [], []
    for index in range(len(polygon)):
        start, end, before, after = polygon[index - 1], polygon[index], heights[index - 1], heights[index]
        if (before <= 0) != (after <= 0):
            ends.append(start + (end - start) * (before / (before - after)))
            kept.append(ends[-1])
        if after <= 0:
            kept.append(end)
    return np.reshape(kept, (-1, 2)), np.reshape(ends, (-1, 2))


def closed(polygon: Floats) -> Floats:
    return np.vstack([polygon, polygon[:1]])
