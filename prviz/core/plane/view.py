"""The rectangle of the plane that a plot shows."""

from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools, Floats
from prviz.core.basics.limits import MAX_COORDINATE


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
