"""Regions by certified cells: a cell is filled only when bounds prove one decision all over it."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.fast.bounds import UNSURE
from prviz.core.plane.view import Grid


class Cells(NamedTuple):
    """Squares of `size` pixels, counted in their own size from the grid's corner."""

    columns: Ints
    rows: Ints
    size: int

    def pick(self, which: Bools | Ints | slice) -> "Cells":
        return Cells(self.columns[which], self.rows[which], self.size)

    def split(self, ways: int) -> "Cells":
        """ways² children each. All first children come first, then all second ones."""
        down, across = np.divmod(np.arange(ways * ways)[:, None], ways)
        columns, rows = self.columns * ways + across, self.rows * ways + down
        return Cells(columns.ravel(), rows.ravel(), self.size // ways)


class Quadtree:
    """The decisions of a grid, filled in by cells that split `ways` by `ways`, which is 2 or 4."""

    def __init__(self, grid: Grid, top_size: int, ways: int) -> None:
        self.grid, self._top_size, self._ways = grid, top_size, ways
        self._fills: dict[int, list[tuple[Cells, Ints]]] = defaultdict(list)

    def top_cells(self) -> Cells:
        rows, columns = np.indices(self._shape(self._top_size)).reshape(2, -1)
        return Cells(columns, rows, self._top_size)

    def inside(self, cells: Cells) -> Bools:
        return (cells.columns * cells.size < self.grid.width) & (cells.rows * cells.size < self.grid.height)

    def centres(self, cells: Cells) -> Floats:
        middle = (cells.size - 1) / 2
        return self.grid.points(cells.columns * cells.size + middle, cells.rows * cells.size + middle)

    def half(self, cells: Cells) -> Floats:
        """How far a cell's pixel centres reach from its own centre."""
        return np.asarray(np.abs(self.grid.pitch) * (cells.size - 1) / 2 + self.grid.rounding)

    def fill(self, cells: Cells, decisions: Ints) -> None:
        """The cells or their parents lie inside. UNSURE may be filled in, if smaller cells will cover it."""
        self._fills[cells.size].append((cells, decisions))

    def decisions(self) -> Ints:
        size, ways = self._top_size, self._ways
        picture = np.zeros(self._shape(size), dtype=np.int8)
        while True:
            for cells, decisions in self._fills[size]:
                picture.ravel()[cells.rows * picture.shape[1] + cells.columns] = decisions
            height, width = self._shape(size)
            picture = picture[:height, :width]
            if size == 1:
                return np.ascontiguousarray(picture)
            # Multiplying by 0x0101 repeats a byte many times faster than np.repeat does.
            wider = picture.view(np.uint8) * np.ones(ways, dtype=np.uint8).view(f"u{ways}")
            picture, size = wider.view(np.int8).repeat(ways, axis=0), size // ways

    def _shape(self, size: int) -> tuple[int, int]:
        return -(-self.grid.height // size), -(-self.grid.width // size)


def certified_regions(
    grid: Grid, certify_cells: Callable[[Floats, Floats], Ints], decide: Callable[[Floats], Ints]
) -> Ints:
    """`certify_cells` takes cell centres and their half size, and gives decisions or UNSURE."""
    quadtree = Quadtree(grid, 64, 2)
    cells = quadtree.top_cells()
    while cells.size > 1 and len(cells.rows):
        centres, half = quadtree.centres(cells), quadtree.half(cells)
        decisions = np.concatenate(
            [certify_cells(centres[part], half) for part in batches(len(centres), 8192)]
        )
        quadtree.fill(cells, decisions)
        cells = cells.pick(decisions == UNSURE).split(2)
        cells = cells.pick(quadtree.inside(cells))
    quadtree.fill(cells, decide(quadtree.centres(cells)))
    return quadtree.decisions()
