"""The cells of k-means, for more centres than a classifier can have classes."""

from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.decision.rule import Rule
from prviz.core.models.scorer import Scorer
from prviz.core.plane.grid import Grid
from prviz.core.plane.slicing import Plane

_BLOCK = 6


@dataclass(frozen=True, eq=False)
class Cells(Scorer):
    """The nearest centre c is that with the largest c'x - |c|²/2. The rule plays no part.

    weights: (k, d). biases: (k,). Points are measured from `origin`, which keeps their digits.
    """

    weights: Floats
    biases: Floats
    origin: Floats

    def scores(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.weights.T + self.biases).T

    def decide(self, points: Floats, rule: Rule) -> Ints:
        nearest = [self.scores(points[part]).argmax(axis=0) for part in batches(len(points), 256)]
        return np.concatenate(nearest).astype(np.int16)

    def sliced(self, plane: Plane) -> "Cells":
        origin = plane.coordinates(self.origin)
        return Cells(self.weights @ plane.basis.T, self.scores(plane.points(origin[None]))[:, 0], origin)

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        """Cells are convex, so a block whose four corners are in one cell lies wholly in it."""
        rows, columns = np.mgrid[: grid.height + _BLOCK : _BLOCK, : grid.width + _BLOCK : _BLOCK]
        corners = self.decide(grid.points(columns.ravel(), rows.ravel()), rule).reshape(rows.shape)
        first = corners[:-1, :-1]
        whole = (first == corners[1:, :-1]) & (first == corners[:-1, 1:]) & (first == corners[1:, 1:])
        blocks = np.where(whole, first, -1)
        picture = blocks.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)[: grid.height, : grid.width]
        rows, columns = np.nonzero(picture < 0)
        picture[rows, columns] = self.decide(grid.points(columns, rows), rule)
        return picture


def cells_of(centres: Floats, unit: Floats) -> Cells:
    """Each feature is measured in its `unit`."""
    origin = np.median(centres, axis=0)
    scaled = (centres - origin) / unit
    return Cells(scaled / unit, -(scaled**2).sum(axis=1) / 2, origin)
