"""Which parts of a plot are still empty, so that a label there hides nothing.

Lengths are in logical pixels, from the plot's top left corner.
"""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.figures.figure import Resolution

_FINEST_CELL, _MOST_CELLS = 2.0, 500
# In pixels. A label keeps clear of whatever lies within this many cells of its own.
_CELL, _REACH = np.array([6.0, 4.0]), np.array([3, 2])
_LEAST_LABELLED_PIXELS = 44
_PLACES_TRIED = 48


def points_along(paths: Sequence[Floats], step: float) -> Floats:
    """Points on polylines, at most about `step` apart. The lines must have been cut to about the plot."""
    paths = [path for path in paths if len(path) > 1]
    if not paths:
        return np.empty((0, 2))
    starts = np.vstack([path[:-1] for path in paths])
    chords = np.vstack([np.diff(path, axis=0) for path in paths])
    counts = np.clip(np.nan_to_num(np.hypot(*chords.T)) / step + 1, 1, 4000).astype(np.intp)
    chord = np.repeat(np.arange(len(starts)), counts)
    shares = (np.arange(len(chord)) - (np.cumsum(counts) - counts)[chord]) / counts[chord]
    return np.asarray(starts[chord] + shares[:, None] * chords[chord])


class Occupancy:
    """Counts the cells of a plot that are in use, in any box at once."""

    def __init__(self, width: float, height: float, points: Floats) -> None:
        self._cell = max(_FINEST_CELL, max(width, height) / _MOST_CELLS)
        self._shape = (np.array([width, height]) / self._cell).astype(np.intp) + 1
        inside = ((points >= 0) & (points <= (width, height))).all(axis=1)
        used = np.zeros(self._shape + 1, dtype=np.intp)
        used[*(points[inside] / self._cell + 1).astype(np.intp).T] = 1
        self._sums = used.cumsum(axis=0).cumsum(axis=1)

    def count(self, centres: Floats, half: Floats) -> Ints:
        """(n,) for boxes that reach `half` to either side of their centres."""
        left, top = np.clip((centres - half) / self._cell, 0, self._shape).astype(np.intp).T
        right, bottom = np.clip((centres + half) / self._cell + 1, 0, self._shape).astype(np.intp).T
        sums = self._sums
        return np.asarray(sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top])


class LabelRoom:
    def __init__(self, obstacles: Floats, resolution: Resolution) -> None:
        size = np.array([resolution.width, resolution.height])
        self._pitch = resolution.view.span / size
        self._origin = resolution.view.corners[0] - 2 * _REACH * _CELL * self._pitch
        self._last = (size / _CELL).astype(np.intp) + 3 * _REACH
        self._taken = np.zeros(self._last + _REACH + 1, dtype=bool)
        columns, rows = self._cells(obstacles)[..., None, None]
        across, down = (np.arange(-reach, reach + 1) for reach in _REACH)
        self._taken[columns + across[:, None], rows + down] = True

    def places_on(self, path: Floats, centre: Floats, outward: Floats) -> Floats:
        """The free corners of a contour, best first."""
        corners = path[:: len(path) // _PLACES_TRIED + 1]
        x, y = ((corners - centre) / self._pitch).T
        if max(x.max() - x.min(), y.max() - y.min()) < _LEAST_LABELLED_PIXELS:
            return path[:0]
        # Text is wide, so labels crowd each other least above or below the centre.
        merit = np.cos(np.arctan2(y, x) - np.arctan2(1 if outward[1] >= 0 else -1, np.sign(outward[0]) / 2))
        corners = corners[(-merit).argsort()]
        return np.asarray(corners[~self._taken[*self._cells(corners)]])

    def _cells(self, points: Floats) -> Ints:
        """(2, n). Points out of sight gather just beyond the edges."""
        cells = (points - self._origin) / (self._pitch * _CELL)
        return np.asarray(np.minimum(np.maximum(cells, _REACH), self._last).T, dtype=np.intp)
