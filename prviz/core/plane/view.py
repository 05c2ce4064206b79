"""The rectangle of the plane that a plot shows, the parts of a line in it, and its grid of pixels."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import EPSILON, Bools, Floats
from prviz.core.basics.checks import MAX_COORDINATE


class View(NamedTuple):
    x0: float = -5.0
    x1: float = 5.0
    y0: float = -4.0
    y1: float = 4.0

    @property
    def centre(self) -> Floats:
        return np.array([(self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2])

    @property
    def span(self) -> Floats:
        return np.array([self.x1 - self.x0, self.y1 - self.y0])

    @property
    def corners(self) -> Floats:
        return np.array([[self.x0, self.y0], [self.x1, self.y0], [self.x1, self.y1], [self.x0, self.y1]])

    def contains(self, points: Floats) -> Bools:
        x, y = points[:, 0], points[:, 1]
        return (x >= self.x0) & (x <= self.x1) & (y >= self.y0) & (y <= self.y1)

    def shifted(self, offset: Floats) -> "View":
        return centred_view(self.centre + offset, self.span)

    def zoomed(self, anchor: Floats, factors: Floats | float) -> "View":
        """The anchor keeps its place. A zoom past what floating point can show does nothing."""
        span = self.span * factors
        if (span < _least_span(self.centre)).any() or span.max() > 4 * MAX_COORDINATE:
            return self
        return centred_view(anchor + (self.centre - anchor) * factors, span)

    def with_equal_scales(self, width: float, height: float) -> "View":
        """Widened in one direction, so that circles are round in a plot of this size."""
        size = np.array([width, height])
        return centred_view(self.centre, size * (self.span / size).max())


def centred_view(centre: Floats, span: Floats) -> View:
    centre = np.clip(centre, -MAX_COORDINATE, MAX_COORDINATE)
    half = np.clip(span, _least_span(centre), 1e3 * MAX_COORDINATE) / 2
    (x0, y0), (x1, y1) = (centre - half).tolist(), (centre + half).tolist()
    return View(x0, x1, y0, y1)


def view_of(points: Floats, margin: float = 0.08) -> View:
    if not len(points):
        return View()
    low, high = (np.array([end(points[:, 0]), end(points[:, 1])]) for end in (np.min, np.max))
    centre, span = (low + high) / 2, high - low
    flat = span < _least_span(centre)
    span[flat] = span[~flat].max(initial=0) or min(np.abs(centre).max(), 4.0) or 4.0
    return centred_view(centre, span * (1 + 2 * margin))


def _least_span(centre: Floats) -> Floats:
    return np.maximum(np.abs(centre) * 1e-12, 1e-55)


def parts_within(path: Floats, view: View) -> list[Floats]:
    low, high = view.corners[[0, 2]]
    starts, steps = path[:-1], np.diff(path, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        to_low, to_high = (low - starts) / steps, (high - starts) / steps
    enter = np.fmin(to_low, to_high).max(axis=1, initial=0)
    leave = np.fmax(to_low, to_high).min(axis=1, initial=1)
    shown = np.flatnonzero(enter < leave)
    if not len(shown):
        return []
    breaks = np.flatnonzero((np.diff(shown) > 1) | (enter[shown[1:]] > 0)) + 1
    return [
        np.vstack(
            [starts[run[0]] + enter[run[0]] * steps[run[0]], starts[run] + leave[run, None] * steps[run]]
        )
        for run in np.split(shown, breaks)
    ]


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
