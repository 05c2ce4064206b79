"""Cells of the picture, each with a list of the samples that could vote somewhere in it.

The first lists are read from a histogram of the samples over the picture. Where a box of its buckets holds k
samples, no pixel at its middle has a voter farther away than its corners. That bounds a margin around each
cell, and the samples within it are a few slices of the samples sorted by bucket.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import Bools, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.fast.tracers.quadratic import runs
from prviz.core.fast.tracers.quadtree import Cells
from prviz.core.neighbours.search import NeighbourSearch
from prviz.core.plane.view import Grid

# A cell has this many children along each side.
WAYS = 4
# Padding with this many candidates costs as much as starting another batch.
_MOST_PADDING = 6_000
# A bucket is WAYS pixels wide. This many more surround the picture, and the outermost hold all beyond.
_APRON = 12
_RINGS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 88, 120])
# Narrowing a cell's list leaves a sample on those of about this many children.
_OVERLAP = 7


class Lists(NamedTuple):
    """The candidates of all cells, laid end to end."""

    cells: Cells
    lengths: Ints
    candidates: Ints


class Ranking(NamedTuple):
    """(k, children * n): the classes of the nearest in order, and whether each could swap with the next."""

    labels: Ints
    close: Bools

    def pick(self, which: Ints) -> "Ranking":
        return Ranking(self.labels.take(which, axis=1), self.close.take(which, axis=1))


class Shortlist(NamedTuple):
    """(children, n, C): the candidates that could vote in each child, and those known to vote all over it."""

    possible: Bools
    certain: Bools | None = None
    ranking: Ranking | None = None


class Batch(NamedTuple):
    """(n, C) candidates. A row is padded with its first one, and `real` is False there."""

    cells: Cells
    candidates: Ints
    real: Bools

    def handed_down(self, children: Cells, which: Ints, chosen: Bools) -> Lists:
        """Lists for the children numbered `which`, each with a row of `chosen` among its parent's."""
        count, width = self.candidates.shape
        found, rows = np.flatnonzero(chosen), np.arange(len(which) + 1)
        ends = found.searchsorted(rows * width)
        lengths = ends[1:] - ends[:-1]
        found += ((which % count - rows[:-1]) * width).repeat(lengths)
        return Lists(children.pick(which), lengths, self.candidates.take(found))


def joined(parts: list[Cells]) -> Cells:
    columns, rows = (np.concatenate([part[axis] for part in parts]) for axis in (0, 1))
    return Cells(columns, rows, parts[0].size)


def batched(parts: list[Lists], size: int, least_width: int) -> Iterator[Batch]:
    """Equal cells, in batches of about `size` candidates whose lists are about as long."""
    cells = joined([part.cells for part in parts])
    lengths = np.concatenate([part.lengths for part in parts])
    widest = lengths.max(initial=least_width)
    candidates = np.concatenate([*(part.candidates for part in parts), np.zeros(widest, dtype=np.intp)])
    windows = np.lib.stride_tricks.sliding_window_view(candidates, widest)
    starts = lengths.cumsum() - lengths
    # Short integers are sorted by radix, and a list too long for them gets a batch to itself anyway.
    order = np.minimum(lengths, 2**16 - 1).astype(np.uint16).argsort(kind="stable")[::-1]
    while len(order):
        checkpoint()
        width = max(int(lengths[order[0]]), least_width)
        padding = (lengths[order[0]] - lengths[order[: size // width + 1]]).cumsum()
        count = padding.searchsorted(_MOST_PADDING)
        which, order = order[:count], order[count:]
        lists, real = windows[starts[which], :width], np.arange(width) < lengths[which, None]
        np.copyto(lists, lists[:, :1].copy(), where=~real)
        yield Batch(cells.pick(which), lists, real)


def quick_kth(values: NDArray[Any], k: int) -> NDArray[Any] | None:
    """A close upper bound on the k-th smallest along the last axis, or None if sorting is as quick."""
    if k == 1:
        return np.asarray(values.min(axis=-1))
    width = max(64, 8 * k)
    if (folds := values.shape[-1] // width) < 3:
        return None
    minima = values[..., : folds * width].reshape(*values.shape[:-1], folds, width).min(axis=-2)
    return np.sort(minima)[..., k - 1]


class Buckets:
    """`order` sorts the samples by bucket, and the candidates of `lists` are positions in that order."""

    def __init__(self, grid: Grid, search: NeighbourSearch, rounding: float) -> None:
        self._width, self._height = (-(-side // WAYS) + 2 * _APRON for side in (grid.width, grid.height))
        size, (x, y), metric = grid.pitch * WAYS, search.points.T, search.metric
        inset = 0.5 / WAYS  # of the outermost pixel centres in their bucket
        reaches = (_RINGS + 1 - inset) * metric.radius(np.abs(size)) * (1 + 1e-9) + 4 * rounding
        with np.errstate(over="ignore"):
            columns = np.clip((x - grid.x0) / size[0] + _APRON, 0, self._width - 1).astype(np.uint16)
            rows = np.clip((y - grid.y0) / size[1] + _APRON, 0, self._height - 1).astype(np.uint16)
            margins = (np.hypot(*np.linalg.inv(metric.matrix).T) / np.abs(size))[:, None] * [*reaches, np.inf]
        self._margins = np.ceil(np.minimum(margins - inset, self._width + self._height)).astype(np.intp)
        self.order = np.lexsort((columns, rows))
        counts = np.bincount(rows * np.intp(self._width) + columns, minlength=self._width * self._height)
        self._starts = np.append(0, counts.cumsum())
        self._sums = np.zeros((self._height + 1, self._width + 1), dtype=np.int32)
        self._sums[1:, 1:] = counts.reshape(-1, self._width).cumsum(axis=1).cumsum(axis=0)
        self._rungs = {WAYS: self._rungs_holding(search.k)}

    def worth_splitting(self, cells: Cells) -> Bools:
        """Whether the children's lists come cheaper from the buckets than from their parent's."""
        if cells.size <= WAYS**2:
            return np.zeros(len(cells.rows), dtype=bool)
        children = self._count(self._boxes(cells.split(WAYS))).reshape(WAYS**2, len(cells.rows)).sum(axis=0)
        own = self._count(self._boxes(cells, with_margin=False))
        return np.asarray(children < self._count(self._boxes(cells)) + _OVERLAP * own)

    def lists(self, cells: Cells) -> Lists:
        left, right, bottom, top = boxes = self._boxes(cells)
        rows = runs(bottom, top - bottom) * self._width
        begin, end = (self._starts[rows + side.repeat(top - bottom)] for side in (left, right))
        return Lists(cells, self._count(boxes), runs(begin, end - begin))

    def _rungs_holding(self, k: int) -> Ints:
        """For each bucket of the picture, the index of the first of _RINGS within which lie k samples."""
        sums = np.pad(self._sums[1:-1, 1:-1], _RINGS[-1], mode="edge")
        height, width = self._height - 2 * _APRON, self._width - 2 * _APRON
        rungs = np.zeros((height, width), dtype=np.int8)
        for rings in _RINGS:
            low, high = _RINGS[-1] + _APRON - 1 - rings, _RINGS[-1] + _APRON + rings
            bands = (
                sums[high : high + height, low : high + width] - sums[low : low + height, low : high + width]
            )
            rungs += bands[:, -width:] - bands[:, :width] < k
        return rungs

    def _highest_rungs(self, size: int) -> Ints:
        if size not in self._rungs:
            finer = self._highest_rungs(size // WAYS)
            for axis in (0, 1):
                finer = np.maximum.reduceat(finer, np.arange(0, finer.shape[axis], WAYS), axis)
            self._rungs[size] = finer
        return self._rungs[size]

    def _boxes(self, cells: Cells, with_margin: bool = True) -> Ints:
        """(4, n) left, right, bottom and top, in buckets. A cell outside the picture gets an empty box."""
        span, rungs = cells.size // WAYS, self._highest_rungs(cells.size)
        inside = (cells.rows < rungs.shape[0]) & (cells.columns < rungs.shape[1])
        across, up = self._margins[:, rungs[cells.rows * inside, cells.columns * inside]] * with_margin
        left, bottom = cells.columns * span + _APRON, cells.rows * span + _APRON
        boxes = np.maximum([left - across, left + span + across, bottom - up, bottom + span + up], 0)
        return np.asarray(np.minimum(boxes, [[self._width]] * 2 + [[self._height]] * 2) * inside)

    def _count(self, boxes: Ints) -> Ints:
        (left, right, bottom, top), sums = boxes, self._sums
        return np.asarray(sums[top, right] - sums[top, left] - sums[bottom, right] + sums[bottom, left])
