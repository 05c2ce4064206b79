"""Where on a contour a label hides no sample."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.figures.figure import Resolution

# In pixels. A label keeps clear of whatever lies within this many cells of its own.
_CELL, _REACH = np.array([6.0, 4.0]), np.array([3, 2])
_LEAST_LABELLED_PIXELS = 44
_PLACES_TRIED = 48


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
