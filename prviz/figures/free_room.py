"""Which parts of a plot are still empty. Lengths are in logical pixels, from the plot's top left corner."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints

_FINEST_CELL, _MOST_CELLS = 2.0, 500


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
