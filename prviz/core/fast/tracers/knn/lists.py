"""Cells of the picture, each with a list of the samples that could vote somewhere in it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import Bools, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.fast.tracers.quadtree import Cells

# A cell has this many children along each side.
WAYS = 4
# Padding with this many candidates costs as much as starting another batch.
_MOST_PADDING = 6_000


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
