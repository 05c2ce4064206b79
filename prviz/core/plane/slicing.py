"""The plane of the picture, in a space of more than two features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.samples import Samples


@dataclass(frozen=True, eq=False)
class Plane:
    """The point (x, y) of the picture is origin + x basis[0] + y basis[1].

    A sample lies off the plane, and is drawn at weights (sample - origin). Both matrices are (2, d).
    """

    origin: Floats
    basis: Floats
    weights: Floats

    def points(self, coordinates: Floats) -> Floats:
        """From (n, 2) in the picture to (n, d)."""
        return np.asarray(self.origin + coordinates @ self.basis)

    def coordinates(self, points: Floats) -> Floats:
        """From (n, d) to (n, 2) in the picture."""
        return np.asarray((points - self.origin) @ self.weights.T)

    def through(self, point: Floats) -> "Plane":
        """The parallel plane that holds a point. Every sample is drawn where it was."""
        return Plane(point - self.coordinates(point) @ self.basis, self.basis, self.weights)


def plane_along(weights: Floats, centre: Floats, points: Floats) -> Plane:
    """The plane of a projection. A place in it is the least-squares guess at a point drawn there."""
    centred = points - centre
    basis = np.linalg.lstsq(centred @ weights.T, centred, rcond=None)[0]
    return Plane(centre, basis.astype(np.float64), weights)


def axis_plane(axes: Sequence[int], through: Floats) -> Plane:
    """Along two features, with the others held at their values in `through`."""
    basis, origin = np.zeros((2, len(through))), through.copy()
    basis[[0, 1], axes], origin[list(axes)] = 1, 0
    return Plane(origin, basis, basis)


def drawn_on(plane: Plane, samples: Samples) -> Samples:
    return replace(samples, points=plane.coordinates(samples.points), features=(), drawn=(0, 1))
