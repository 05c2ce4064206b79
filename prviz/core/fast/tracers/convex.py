"""Convex regions: the leaves of a decision tree, and the cells of k-means."""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.fast.bounds import UNSURE
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.plane.view import Grid

_BLOCK = 6
_CORNERS = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])


def box_regions(grid: Grid, children: Ints, features: Ints, thresholds: Floats, decisions: Ints) -> Ints:
    """With two features, each node parts the columns or the rows that its parent left it."""
    picture = np.empty((grid.height, grid.width), dtype=np.int8)
    xs, ys = grid.axes
    across, up = (1 if pitch > 0 else -1 for pitch in grid.pitch)
    waiting = [(0, xs[::across], ys[::up], picture[::up, ::across])]
    while waiting:
        node, xs, ys, box = waiting.pop()
        yes, no = children[node].tolist()
        if yes == node or not box.size:
            box[:] = decisions[node]
        elif features[node] == 0:
            cut = xs.searchsorted(thresholds[node], "right")
            waiting += [(yes, xs[:cut], ys, box[:, :cut]), (no, xs[cut:], ys, box[:, cut:])]
        else:
            cut = ys.searchsorted(thresholds[node], "right")
            waiting += [(yes, xs, ys[:cut], box[:cut]), (no, xs, ys[cut:], box[cut:])]
    return picture


def convex_regions(grid: Grid, leaves: Callable[[Floats], Ints], decisions: Ints) -> Ints:
    """On any slice a leaf is convex, so it holds every cell whose corners it holds."""

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        ends = leaves((centres + _CORNERS[:, None] * half).reshape(-1, 2)).reshape(4, -1)
        return np.where((ends == ends[0]).all(axis=0), decisions[ends[0]], np.int8(UNSURE))

    return certified_regions(grid, certify_cells, lambda points: decisions[leaves(points)])


def cell_regions(grid: Grid, decide: Callable[[Floats], Ints]) -> Ints:
    """Cells are convex, so a block whose four corners are in one cell lies wholly in it."""
    rows, columns = np.mgrid[: grid.height + _BLOCK : _BLOCK, : grid.width + _BLOCK : _BLOCK]
    corners = decide(grid.points(columns.ravel(), rows.ravel())).reshape(rows.shape)
    first = corners[:-1, :-1]
    whole = (first == corners[1:, :-1]) & (first == corners[:-1, 1:]) & (first == corners[1:, 1:])
    blocks = np.where(whole, first, -1)
    picture = blocks.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)[: grid.height, : grid.width]
    rows, columns = np.nonzero(picture < 0)
    picture[rows, columns] = decide(grid.points(columns, rows))
    return picture
