"""The decision function of an SVM, f(x) = Σ c_s K(x_s, x) + b, where c_s = α_s t_s."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.plane.slicing import Plane

_BATCH = 2**16
# Smaller factors would multiply to denormal numbers, which are a hundred times slower.
LEAST_EXPONENT = -300.0
_LARGEST_POWER = 1e200
_CANCELLED = 1e-11


@dataclass(frozen=True, eq=False)
class KernelSum(ABC):
    weights: Floats
    bias: float

    @abstractmethod
    def kernels(self, points: Floats) -> Floats:
        """(n, S), a column for each term."""

    @abstractmethod
    def sliced(self, plane: Plane) -> "KernelSum":
        """The same function of the two coordinates of a plane."""

    def values(self, points: Floats) -> Floats:
        # A matrix product would round a point differently in each size of batch.
        parts = batches(len(points), _BATCH // max(len(self.weights), 1))
        sums = [np.einsum("ns,s->n", self.kernels(points[part]), self.weights) for part in parts]
        return np.asarray(np.concatenate(sums) + self.bias)


@dataclass(frozen=True, eq=False)
class GaussianSum(KernelSum):
    """K(x_s, x) = exp(-γ |x - x_s|²). On a slanted slice, `stretch` takes x to where distances are true."""

    centres: Floats
    gamma: float
    stretch: Floats | None = None

    def kernels(self, points: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        seen = points if self.stretch is None else points @ self.stretch
        return self.bell(cdist(seen, self.centres, "sqeuclidean"))

    def sliced(self, plane: Plane) -> "GaussianSum":
        """A kernel off the plane is the same bell on it, only lower."""
        across, triangle = np.linalg.qr(plane.basis.T)
        offsets = self.centres - plane.origin
        on_plane = offsets @ across
        heights = self.bell(np.square(offsets - on_plane @ across.T).sum(axis=1))
        return GaussianSum(self.weights * heights, self.bias, on_plane, self.gamma, triangle.T)

    def bell(self, squares: Floats) -> Floats:
        np.minimum(squares, -LEAST_EXPONENT / self.gamma, out=squares)
        squares *= -self.gamma
        return np.exp(squares, out=squares)


@dataclass(frozen=True, eq=False)
class PowerSum(KernelSum):
    """K(x_s, x) = (a_s'(x - origin) + o_s)^degree, with `slopes` a and `offsets` o."""

    slopes: Floats
    offsets: Floats
    degree: int
    origin: Floats

    def kernels(self, points: Floats) -> Floats:
        bases = np.einsum("nd,sd->ns", np.subtract(points, self.origin, order="C"), self.slopes)
        bases += self.offsets
        if np.abs(bases).max(initial=0) > self.largest_base:  # so far away, only the direction matters
            bases /= np.maximum(np.abs(bases).max(axis=1, keepdims=True) / self.largest_base, 1)
        powers = bases
        for _ in range(self.degree - 1):  # many times quicker than np.power
            powers = powers * bases
        return np.asarray(powers)

    def sliced(self, plane: Plane) -> "PowerSum":
        origin = plane.coordinates(self.origin)
        offsets = self.offsets + self.slopes @ (plane.points(origin) - self.origin)
        return replace(self, slopes=self.slopes @ plane.basis.T, offsets=offsets, origin=origin)

    def terms(self) -> tuple[Floats, Floats, Floats]:
        """Up to degree 2, f is u'Wu + w'u + w0 with u = x - origin. These are W, w and w0."""
        slopes, weights, offsets, degree = self.slopes, self.weights, self.offsets, self.degree
        bends, sizes = (weights * slopes.T) @ slopes, np.abs(weights * slopes.T) @ np.abs(slopes)
        return (
            np.where((degree == 2) & (np.abs(bends) > _CANCELLED * sizes), bends, 0.0),
            cancelling_sum((degree * weights * offsets ** (degree - 1))[:, None] * slopes),
            cancelling_sum(np.append(weights * offsets**degree, self.bias)),
        )

    @property
    def largest_base(self) -> float:
        return float(_LARGEST_POWER ** (1 / self.degree))


def cancelling_sum(terms: Floats, negligible: float = _CANCELLED) -> Floats:
    """Down the first axis. What rounding leaves of a 0 would read as a term of the equation."""
    total = terms.sum(axis=0)
    return np.where(np.abs(total) <= negligible * np.abs(terms).sum(axis=0), 0.0, total)
