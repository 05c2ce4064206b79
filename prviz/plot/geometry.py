"""Plane geometry in pixels that Qt does slowly or only for some outputs."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats


def clipped(path: Floats, width: float, height: float) -> list[Floats]:
    """The parts of a polyline near a plot. Qt would otherwise dash its way along a million pixels."""
    low, high = -50.0, np.array([width, height]) + 50
    if path.min() > -4 * width and path.max() < 4 * (width + height):
        return [path]
    starts, steps = path[:-1], np.diff(path, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        to_low, to_high = (low - starts) / steps, (high - starts) / steps
    enter = np.fmin(to_low, to_high).max(axis=1, initial=0)
    leave = np.fmax(to_low, to_high).min(axis=1, initial=1)
    shown = np.flatnonzero(enter < leave)
    if not len(shown):
        return []
    breaks = np.flatnonzero((np.diff(shown) > 1) | (enter[shown[1:]] > 0)) + 1
    return [
        np.vstack(
            [starts[run[0]] + enter[run[0]] * steps[run[0]], starts[run] + leave[run, None] * steps[run]]
        )
        for run in np.split(shown, breaks)
    ]


def hatching(rings: Sequence[Floats], spacing: float) -> Floats:
    """(n, 2, 2) diagonal segments inside closed rings. Qt's hatch brushes ignore the output's resolution."""
    starts = np.concatenate(rings)
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    begin, end = starts.sum(axis=1) / spacing, ends.sum(axis=1) / spacing
    first = np.ceil(np.minimum(begin, end)).astype(np.intp)
    counts = np.ceil(np.maximum(begin, end)).astype(np.intp) - first
    edge = np.repeat(np.arange(len(starts)), counts)
    line = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    along = (line - begin[edge]) / (end[edge] - begin[edge])
    crossings = starts[edge] + along[:, None] * (ends[edge] - starts[edge])
    return np.asarray(crossings[np.lexsort((crossings[:, 0], line))].reshape(-1, 2, 2))
