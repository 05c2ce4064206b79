"""The order of candidates under a 2-norm, in 32-bit integers.

The difference of two squared distances is linear in the position, so ranking a candidate at the centres of
a cell's children takes one integer addition for each. Keys within `doubt` of each other prove nothing.
"""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.fast.tracers.knn.lists import WAYS, Ranking, Shortlist, quick_kth

_STEPS = np.arange(1 - WAYS, WAYS, 2, dtype=np.int32)[:, None, None]
# Keys stay within this of 0, and no bound on them reaches the padding.
_RANGE = 2**28
_PADDING = 13 * 2**27


class Planes:
    """Squared distances less that of each cell's first candidate, scaled, with the class in the low bits."""

    def __init__(
        self,
        sites: Floats,
        labels: Ints,
        real: Bools,
        classes: int,
        centres: Floats,
        step: Floats,
        rounding: float,
    ) -> None:
        """sites: (D, n, C), overwritten. step: (D, 2), whose columns lead from one child to the next."""
        label_values = 1 << (classes - 1).bit_length()
        self._label_mask = label_values - 1
        self._first = sites[:, :, 0].copy()
        sites -= self._first[:, :, None]
        away, squares = self._first - centres, np.einsum("inc,inc->nc", sites, sites)
        self._extent = np.sqrt(squares.max(axis=1))
        farthest = self._extent + np.sqrt((away**2).sum(axis=0)) + WAYS * np.abs(step).sum()
        error = 8 * farthest * (rounding + 8 * EPSILON * farthest) + 1e-280
        self._scale = _RANGE / (2 * self._extent * farthest + error)
        self._doubt = (error * self._scale).astype(np.int32) + 4 * WAYS * label_values

        squares += np.einsum("inc,in->nc", sites, 2 * away)
        self._planes = np.empty((3, *real.shape), dtype=np.int32)
        np.multiply(squares, self._scale[:, None], out=self._planes[0], casting="unsafe")
        slopes = (-step.T @ sites.reshape(len(sites), -1)).reshape(2, *real.shape)
        np.multiply(slopes, self._scale[:, None], out=self._planes[1:], casting="unsafe")
        # The padding repeats the first candidate, so its plane is 0 until it is lifted out of reach.
        self._planes &= -label_values
        self._planes[0] |= labels | ~real * np.int32(_PADDING)

    def shortlist(self, k: int, mapped: Floats, radius: float) -> Shortlist:
        """For children that reach `radius` from their (D, children, n) centres."""
        keys = _keys(self._planes)
        first_squares = ((mapped - self._first[:, None]) ** 2).sum(axis=0)

        def moved(key: Ints, sign: int) -> Ints:
            # Across a child, a difference of squared distances changes by at most 4 r (d + r), since each
            # distance d changes by r. It also changes by at most 4 r times the extent of the sites.
            distance = np.sqrt(np.maximum(first_squares + (key + self._doubt) / self._scale, 0))
            change = np.minimum(np.maximum(distance + sign * radius, radius), self._extent)
            change = np.minimum(change * (4 * radius * self._scale), 3 * _RANGE)
            return np.asarray(key + sign * (change.astype(np.int32) + 2 * self._doubt))

        if (bound := quick_kth(keys, k)) is not None:
            return Shortlist(keys <= moved(bound, 1)[..., None])
        ordered = np.sort(keys)
        most, least = moved(ordered[..., k - 1], 1), moved(np.minimum(ordered[..., k], _RANGE), -1)
        ranking = self._ranking(ordered[..., : k + 1], most - ordered[..., k - 1])
        return Shortlist(keys <= most[..., None], keys < least[..., None], ranking)

    def nearest(self, k: int) -> Ranking:
        """For children that are pixels."""
        if k > 1:
            keys = _keys(self._planes)
            keys.sort()
            return self._ranking(keys[..., : k + 1], self._doubt)
        keys = _keys(np.ascontiguousarray(self._planes.swapaxes(1, 2)))
        least = keys.min(axis=1)
        rivals = (keys <= (least + self._doubt)[:, None]).view(np.uint8).sum(axis=1, dtype=np.uint16)
        return Ranking(least.reshape(1, -1) & self._label_mask, rivals.reshape(1, -1) > 1)

    def _ranking(self, ordered: Ints, margin: Ints) -> Ranking:
        keys = np.ascontiguousarray(ordered.transpose(2, 0, 1))
        labels, close = keys[:-1].astype(np.int8) & self._label_mask, keys[1:] - keys[:-1] <= margin
        return Ranking(labels.reshape(len(close), -1), close.reshape(len(close), -1))


def _keys(planes: Ints) -> Ints:
    """The planes at the centres of the children, in the order of `Cells.split`."""
    constant, across, up = planes
    return np.asarray((up * _STEPS)[:, None] + (across * _STEPS + constant)).reshape(WAYS**2, *constant.shape)
