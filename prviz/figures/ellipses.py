"""Contours of one Gaussian, accurate at any zoom."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.covariance import principal_axes, whitening
from prviz.core.plane.view import View

_CORNERS = 145
_FULL_TURN = np.linspace(-np.pi, np.pi, _CORNERS)


def mass_within(distance: float) -> float:
    """The probability inside a Mahalanobis distance, in two dimensions."""
    return float(-np.expm1(-(distance**2) / 2))


def ellipse(mean: Floats, covariance: Floats, distance: float, view: View | None = None) -> Floats:
    return np.asarray(ellipses(mean, covariance, [distance], view)[0])


def ellipses(mean: Floats, covariance: Floats, distances: Sequence[float], view: View | None) -> Floats:
    """Points at each Mahalanobis distance. From outside, only the arc that faces the view is drawn."""
    matrix, angles = whitening(covariance), _FULL_TURN
    if view is not None and not view.contains(mean[None])[0]:
        u, v = matrix @ (np.vstack([view.centre, view.corners]) - mean).T
        turns = np.angle((u[1:] + 1j * v[1:]) / (u[0] + 1j * v[0]))
        angles = np.arctan2(v[0], u[0]) + np.linspace(turns.min(), turns.max(), _CORNERS)
    x = np.cos(angles) / matrix[0, 0]
    y = (np.sin(angles) - matrix[1, 0] * x) / matrix[1, 1]
    return np.asarray(mean + np.multiply.outer(distances, np.column_stack([x, y])))


def half_axes(covariance: Floats) -> Floats:
    """(2, 2): the principal axes as rows, each one standard deviation long."""
    variances, directions = principal_axes(covariance)
    return np.asarray(directions * np.sqrt(variances)[:, None])
