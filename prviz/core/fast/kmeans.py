"""The steps of `lloyd` in `clustering/kmeans.py`, for many points.

A point's margin is how much farther its second centre is than its nearest. It keeps its cluster until the
centres have moved far enough to use up that margin, so a step looks only at the few points in doubt.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches

# Squared distances that differ by this share are equal.
TIE = 1e-12

Nearest = Callable[[Floats, Floats], Ints]
"""The plain assignment of (N, l) points to centres, which settles the ties."""


class Run(NamedTuple):
    """steps: the centres, from the start on. errors: the squared error after each assignment and each move.

    labels: the last assignment. emptied: whether a cluster became empty on the way.
    """

    steps: list[Floats]
    errors: list[float]
    labels: Ints
    emptied: bool


def lloyd_with_margins(
    points: Floats,
    centres: Floats,
    origin: Floats,
    most_steps: int,
    nearest: Nearest,
    refill_empty: Callable[[Floats, Floats, Ints], bool],
) -> Run:
    columns, count = points.T, len(centres)
    offsets = columns - origin[:, None]
    labels, margins = assign_with_margins(columns, centres, nearest)
    sizes, sums = np.bincount(labels, minlength=count), _sums(offsets, labels, count)
    steps, gains, drift, emptied = [centres], list[float](), 0.0, False
    for _ in range(most_steps):
        centres = origin + sums / np.maximum(sizes, 1)[:, None]
        if not sizes.all():
            emptied = refill_empty(points, centres, labels)
        moves = ((centres - steps[-1]) ** 2).sum(axis=1)
        if not moves.any():
            break
        steps.append(centres)
        drift += np.sqrt(np.sort(moves)[-2:]).sum() * (1 + 1e-9)
        doubtful = np.flatnonzero(margins <= drift)
        assigned, fresh = assign_with_margins(columns.take(doubtful, axis=1), centres, nearest)
        margins[doubtful] = fresh + drift * (1 - 1e-12)
        changed = assigned != labels[doubtful]
        rows, new = doubtful[changed], assigned[changed]
        some, old = columns.take(rows, axis=1), labels[rows]
        gains += [sizes @ moves, (_squares(some, centres[old]) - _squares(some, centres[new])).sum()]
        sizes += np.bincount(new, minlength=count) - np.bincount(old, minlength=count)
        labels[rows] = new
        if len(rows) > len(labels) // 100 or emptied:
            sums = _sums(offsets, labels, count)
        else:
            sums += _sums(offsets[:, rows], new, count) - _sums(offsets[:, rows], old, count)
    # Adding the gains back onto the final error spares a pass over all points at each step.
    errors = np.cumsum([_squares(columns, steps[-1].take(labels, axis=0)).sum(), *gains[::-1]])[::-1]
    return Run(steps, errors.tolist(), labels, emptied)


def assign_with_margins(columns: Floats, centres: Floats, nearest: Nearest) -> tuple[Ints, Floats]:
    """For (l, N) points: the nearest centre of each, and a lower bound on its margin."""
    labels, margins = np.zeros(columns.shape[1], dtype=np.intp), np.empty(columns.shape[1])
    for part in batches(len(labels), 32_768 // len(columns)):
        some = columns[:, part]
        best, second = np.full((2, some.shape[1]), np.inf)
        for index, centre in enumerate(centres):
            squares = _squares(some, centre)
            np.maximum(labels[part], (squares < best) * index, out=labels[part])
            np.minimum(second, np.maximum(best, squares), out=second)
            np.minimum(best, squares, out=best)
        margins[part] = np.sqrt(second) * (1 - 2 * TIE) - np.sqrt(best)
    margins -= 8 * EPSILON * np.abs(centres).sum(axis=1).max()
    close = np.flatnonzero(margins <= 0)
    for part in batches(len(close), 8192 // len(columns)):
        labels[close[part]] = nearest(columns[:, close[part]].T, centres)
    return labels, margins


def _sums(offsets: Floats, labels: Ints, count: int) -> Floats:
    return np.column_stack([np.bincount(labels, axis, count) for axis in offsets]).astype(np.float64)


def _squares(columns: Floats, centres: Floats) -> Floats:
    """(N,) from (l, N) points to one centre, or to a centre each."""
    offsets = np.subtract(columns, np.atleast_2d(centres).T, order="C")
    return np.asarray(np.square(offsets, out=offsets).sum(axis=0))
