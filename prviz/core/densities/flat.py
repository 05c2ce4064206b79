"""Samples that all lie on one line.

The direction across the line says nothing about the class, so it must not change any posterior. A density is
therefore fitted to the one coordinate along the line, and then given the same width across it as every other
class. That common factor cancels in Bayes' rule.
"""

from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import axis_spreads, mean_and_scatter, summed_scatter
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import WIDENED_SPREAD, principal_axes

# The digits of a file that was rounded leave about this much across a line, for each unit along it.
_THINNESS = 1e-6
# A Gaussian more than this many times wider than long would lose the digits of its length.
_WIDEST = 1e4


@dataclass(frozen=True, eq=False)
class Line:
    """The rows of `axes` are unit vectors: along the line, and across it. `width` is a standard deviation."""

    origin: Floats
    axes: Floats
    width: float

    @property
    def slanted(self) -> bool:
        return bool(np.abs(self.axes).min() > 1e-14)  # cos 90° comes out as 6e-17

    def coordinates(self, points: Floats) -> Floats:
        """(n, 2): how far along the line each point is, and how far off it."""
        x, y = (points - self.origin).T[..., None]
        return np.asarray(x * self.axes[:, 0] + y * self.axes[:, 1])

    def project(self, samples: Samples) -> Samples:
        """The same samples with one feature."""
        return replace(samples, points=self.coordinates(samples.points)[:, :1])

    def points(self, along: Floats) -> Floats:
        """From (n, 1) coordinates on the line back to the plane."""
        return np.asarray(self.origin + along * self.axes[0])

    def width_beside(self, shortest: float) -> float:
        """The width for all classes, given the least standard deviation that any has along the line."""
        return min(self.width, _WIDEST * shortest)

    def covariances(self, variances: Floats, least: float) -> Floats:
        """(K, 2, 2) from (K, 1, 1) variances along the line. `least` is the least variance of any class."""
        along, across = self.axes
        width = self.width_beside(least**0.5)
        return np.asarray(variances * np.outer(along, along) + width**2 * np.outer(across, across))


def common_line(samples: Samples) -> Line | None:
    """The line that all the labelled samples lie on. None if they fill the plane, or are all one point."""
    if _fill_the_plane(samples.points[:16]):
        return None
    mean, scatter = mean_and_scatter(samples.points)
    spreads = np.sqrt(scatter.diagonal() / len(samples))
    rounding = 2 * EPSILON * (np.abs(mean) + 4 * spreads)
    varies = spreads > rounding
    if not varies.any():
        return None
    axes = principal_axes(scatter)[1] if varies.all() else np.array([varies, ~varies], dtype=np.float64)
    across = axes[1]

    # Healthy classes that lie very far apart are thin only beside the gap between them, so each feature is
    # measured against the spread within the classes.
    within = summed_scatter(samples, np.flatnonzero(samples.counts))
    allowed = np.abs(across) @ (_THINNESS * np.sqrt(np.diag(within) / len(samples)) + 2 * rounding)
    if np.std((samples.points - mean) @ across) > allowed:
        return None
    # In proportion to the line's length, but narrower where a feature in small units leaves no room for that.
    length, room = np.hypot(*spreads), np.sqrt(2) * np.hypot(*(across * axis_spreads(samples.points)))
    width = np.clip(room, length / 100, length)
    return Line(mean, axes, WIDENED_SPREAD * width)


def line_for(samples: Samples, shape: str) -> tuple[Line | None, tuple[str, ...]]:
    """The line along which to fit covariances of this shape, if there is one, and what to say of it."""
    line = common_line(samples)
    if line is None:
        return None, ()
    slanted_diagonal = line.slanted and shape == "diagonal"
    if len(samples) <= 2:  # any two points are on a line, which is not worth a note
        return (None if slanted_diagonal else line), ()
    if slanted_diagonal:
        return None, (
            "All samples lie on one line, so a diagonal covariance counts the same evidence twice.",
        )
    return line, ("All samples lie on one line, so only the place along it decides. The width is for show.",)


def _fill_the_plane(points: Floats) -> bool:
    """A glance that settles nearly every case: whether the points are far from any line."""
    offsets = points - points[0]
    (xx, xy), (_, yy) = (offsets.T @ offsets).tolist()
    return bool(min(xx, yy) > (1e-9 * np.abs(points[0]).max()) ** 2 and xy * xy < 0.999 * xx * yy)
