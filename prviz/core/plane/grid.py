"""A rectangle of the plane, divided into pixels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import EPSILON, Floats


@dataclass(frozen=True)
class Grid:
    """Column 0 is at x0 and row 0 at y0."""

    x0: float
    x1: float
    y0: float
    y1: float
    width: int
    height: int

    @property
    def pitch(self) -> Floats:
        """The signed size of a pixel."""
        return np.array([(self.x1 - self.x0) / self.width, (self.y1 - self.y0) / self.height])

    @property
    def rounding(self) -> Floats:
        """How far floating point may put a pixel centre from its ideal place."""
        largest = np.array([max(abs(self.x0), abs(self.x1)), max(abs(self.y0), abs(self.y1))])
        return np.asarray(4 * EPSILON * (largest + 64 * np.abs(self.pitch)))

    @property
    def axes(self) -> tuple[Floats, Floats]:
        """The x of each column, and the y of each row."""
        steps = np.arange(max(self.width, self.height))
        xs, ys = self.points(steps, steps).T
        return xs[: self.width], ys[: self.height]

    def points(self, columns: NDArray[Any], rows: NDArray[Any]) -> Floats:
        """(n, 2) pixel centres; fractional indices lie between them."""
        # Each coordinate is contiguous, which halves the cost of the arithmetic that follows.
        points = np.empty((2, len(columns)))
        points[0] = self.x0 + (columns + 0.5) * (self.x1 - self.x0) / self.width
        points[1] = self.y0 + (rows + 0.5) * (self.y1 - self.y0) / self.height
        return points.T

    def all_points(self) -> Floats:
        """Every pixel centre, row by row."""
        rows, columns = np.divmod(np.arange(self.width * self.height), self.width)
        return self.points(columns, rows)

    def padded(self, pixels: int) -> "Grid":
        dx, dy = self.pitch * pixels
        width, height = self.width + 2 * pixels, self.height + 2 * pixels
        return Grid(self.x0 - dx, self.x1 + dx, self.y0 - dy, self.y1 + dy, width, height)
