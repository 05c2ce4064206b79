"""Regions by certified cells: a cell is filled only when bounds prove one decision all over it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.arrays import Bools, Floats, Ints
from prviz.core.decision import UNSURE
from prviz.core.progress import batches
from prviz.core.regions.grid import Grid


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


class Mosaic:
    """The decisions of a grid, filled in cell by cell."""

    def __init__(self, grid: Grid, top_size: int = 64) -> None:
        self.grid, self._top_size = grid, top_size
        self._shape = (-(-grid.height // top_size), -(-grid.width // top_size))
        self._pixels = np.empty((self._shape[0] * top_size, self._shape[1] * top_size), dtype=np.int8)

    def top_cells(self) -> Cells:
        rows, columns = np.indices(self._shape).reshape(2, -1)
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
        """UNSURE may be filled in too, since smaller cells will cover it."""
        height, width = self._pixels.shape
        if cells.size == 1:
            self._pixels.ravel()[cells.rows * width + cells.columns] = decisions
        else:
            blocks = self._pixels.reshape(height // cells.size, cells.size, width // cells.size, cells.size)
            blocks[cells.rows, :, cells.columns, :] = decisions[:, None, None]

    def decisions(self) -> Ints:
        return np.ascontiguousarray(self._pixels[: self.grid.height, : self.grid.width])


def certified_regions(
    grid: Grid, certify: Callable[[Floats, Floats], Ints], decide: Callable[[Floats], Ints]
) -> Ints:
    """`certify` takes cell centres and their half size, and gives decisions or UNSURE."""
    mosaic = Mosaic(grid)
    cells = mosaic.top_cells()
    while cells.size > 1 and len(cells.rows):
        centres, half = mosaic.centres(cells), mosaic.half(cells)
        decisions = np.concatenate([certify(centres[part], half) for part in batches(len(centres), 8192)])
        mosaic.fill(cells, decisions)
        cells = cells.pick(decisions == UNSURE).split(2)
        cells = cells.pick(mosaic.inside(cells))
    mosaic.fill(cells, decide(mosaic.centres(cells)))
    return mosaic.decisions()
