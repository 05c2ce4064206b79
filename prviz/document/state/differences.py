"""How one set of samples differs from another, so that a step of history costs only what it changed."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.data.samples import Samples

_Array = NDArray[Any]
_NO_ROWS = np.arange(0)


class _Patch(NamedTuple):
    """New values for some cells of an array, by flat index. With no `cells`, `values` is the whole array."""

    cells: Ints | None
    values: _Array


class Difference(NamedTuple):
    """What turns one `Samples` into another, the target."""

    names: Samples
    """The target without its rows."""
    length: int
    gaps: Ints
    """The rows of the longer of the two that the shorter lacks."""
    points: _Patch
    labels: _Patch

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.gaps, *self.points, *self.labels) if array is not None)

    def applied_to(self, source: Samples) -> Samples:
        return replace(
            self.names,
            points=self._patched(source.points, self.points),
            labels=self._patched(source.labels, self.labels),
        )

    def _patched(self, source: _Array, patch: _Patch) -> _Array:
        if patch.cells is None:
            return patch.values
        array = _resized(source, self.gaps, self.length)
        if len(patch.cells):
            array = array.copy()
            array.put(patch.cells, patch.values)
        return array


def difference(source: Samples, target: Samples, gaps: Ints | None = None) -> Difference:
    """`gaps` are the same in both directions, so those of the opposite difference save a search."""
    gaps = _find_gaps(source.points, target.points) if gaps is None else gaps
    points, labels = _patch(source.points, target.points, gaps), _patch(source.labels, target.labels, gaps)
    return Difference(without_rows(target), len(target), gaps, points, labels)


def without_rows(samples: Samples) -> Samples:
    # A slice would keep the whole array alive.
    return replace(samples, points=samples.points[:0].copy(), labels=samples.labels[:0].copy())


def _patch(source: _Array, target: _Array, gaps: Ints) -> _Patch:
    if (source.dtype, source.shape[1:]) == (target.dtype, target.shape[1:]):
        differs = _bits(_resized(source, gaps, len(target))) != _bits(target)
        if 2 * np.count_nonzero(differs) <= target.size:  # a cell costs its index as well as its value
            return _Patch(np.flatnonzero(differs), target[differs])
    return _Patch(None, target)


def _resized(array: _Array, gaps: Ints, length: int) -> _Array:
    """Without the rows at `gaps`, or with zeros there, whichever gives `length` rows."""
    if len(array) == length:
        return array
    kept = np.ones(max(len(array), length), dtype=bool)
    kept[gaps] = False
    if len(array) > length:
        return array.compress(kept, axis=0)
    longer = np.zeros((length, *array.shape[1:]), dtype=array.dtype)
    longer[kept] = array
    return longer


def _find_gaps(one: Floats, other: Floats) -> Ints:
    """The rows that were added or removed. A wrong guess only makes the patches larger."""
    if len(one) == len(other):
        return _NO_ROWS
    # The sum of a row's bits stands for the row.
    short, long = sorted((_bits(points).sum(axis=1) for points in (one, other)), key=len)
    count = len(long) - len(short)
    # Only the part between the rows that both begin with and both end with needs a search.
    start = np.append(short != long[: len(short)], True).argmax()
    end = len(short) - np.append((short != long[count:])[start:][::-1], True).argmax()
    remaining = iter(short[start:end].tolist())
    gaps, wanted = [], next(remaining, None)
    for row, key in enumerate(long[start : end + count].tolist(), int(start)):
        if key == wanted:
            wanted = next(remaining, None)
        else:
            gaps.append(row)
    return np.array(gaps[:count])


def _bits(array: _Array) -> _Array:
    """As bits, 0 and -0 differ."""
    return array.view(f"u{array.itemsize}")
