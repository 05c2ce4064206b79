"""Plane geometry in pixels that Qt does slowly or only for some outputs."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.plane.clipping import parts_within
from prviz.core.plane.view import View


def clipped(path: Floats, width: float, height: float) -> list[Floats]:
    """The parts of a polyline near a plot. Qt would otherwise dash its way along a million pixels."""
    if path.min() > -4 * width and path.max() < 4 * (width + height):
        return [path]
    return parts_within(path, View(-50, width + 50, -50, height + 50))


def hatching(rings: Sequence[Floats], spacing: float, degrees: float) -> Floats:
    """(n, 2, 2) parallel segments inside closed rings. Qt's hatch brushes ignore the output's resolution."""
    starts = np.concatenate(rings)
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    begin, end = starts @ (sine, cosine) / spacing, ends @ (sine, cosine) / spacing
    first = np.ceil(np.minimum(begin, end)).astype(np.intp)
    counts = np.ceil(np.maximum(begin, end)).astype(np.intp) - first
    edge = np.repeat(np.arange(len(starts)), counts)
    line = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    along = (line - begin[edge]) / (end[edge] - begin[edge])
    crossings = starts[edge] + along[:, None] * (ends[edge] - starts[edge])
    return np.asarray(crossings[np.lexsort((crossings @ (cosine, -sine), line))].reshape(-1, 2, 2))
