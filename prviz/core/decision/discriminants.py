"""Scores that are linear or quadratic in x. Their boundaries have equations, and are quick to trace."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import axis_spreads, class_means
from prviz.core.data.samples import Samples
from prviz.core.plane.conics import Conic, conic_kind
from prviz.core.plane.slicing import Plane, drawn_on

# This many spreads from the origin, an equation's terms cancel in about three of their printed digits.
_FAR, _FAR_FOR_A_LINE = 50, 1000
Terms = tuple[Floats, Floats, Floats]
"""Symmetric W (M, d, d), w (M, d) and w0 (M,)."""


class Expansion(NamedTuple):
    """score(centre + d) = value + gradient·d + d'·curvature·d, give or take `error`."""

    value: Floats  # (M, n)
    gradient: Floats  # (2, M, n)
    curvature: Floats  # (M, 2, 2)
    error: Floats  # (M, n)


class Discriminants(ABC):
    """g_i(x) = x'W_i x + w_i'x + w_i0, before the rule. `means` says where each class lies.

    `expand`, `frame` and `boundary` are for two features. Any more are first `sliced`.
    """

    means: Floats

    @abstractmethod
    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        """W (M, d, d), w (M, d) and w0 (M,), as a textbook writes them."""

    @abstractmethod
    def sliced(self, plane: Plane) -> "Discriminants":
        """The same scores as functions of the two coordinates of a plane."""

    @abstractmethod
    def expand(self, centres: Floats, half: Floats) -> Expansion:
        """The scores around each centre, with their rounding error within `half` of it."""

    @abstractmethod
    def frame(self, first: int, second: int) -> Floats:
        """A (2, 2) map from a unit step to a typical step among these two classes."""

    def boundary(self, first: int, second: int, offset: float, unit: float = 1.0) -> Conic:
        """Where score[first] - score[second] + offset is 0. `unit` is the size of a typical score."""
        centre = (self.means[first] + self.means[second]) / 2
        frame = self.frame(first, second)
        value, gradient, curvature, _ = self.expand(centre[None], np.zeros(2))
        # The share of a term that is only rounding. It grows with the distance of the data from the origin.
        noise = 1e-9 + 16 * EPSILON * (np.abs(np.linalg.inv(frame)) @ np.abs(centre)).sum()
        kind, side = conic_kind(
            (curvature[first] - curvature[second]) / unit,
            (gradient[:, first, 0] - gradient[:, second, 0]) / unit,
            (value[first, 0] - value[second, 0] + offset) / unit,
            frame,
            noise,
        )

        def difference(terms: Floats, negligible: float) -> tuple[float, ...]:
            """Terms that cancel to this share of their size become 0."""
            terms[first, 5] += offset
            result = terms[first] - terms[second]
            return tuple(np.where(np.abs(result) <= negligible * np.abs(terms[first]), 0.0, result).tolist())

        coefficients = difference(polynomials(*self.coefficients()), 1e-13)
        spread = np.hypot(*frame.T) + np.abs(self.means[first] - centre)
        far = np.abs(centre) > spread * (_FAR_FOR_A_LINE if kind == "line" else _FAR)
        if not far.any():
            return Conic(kind, coefficients, side=side)
        # The same equation about a round point near the data.
        origin = np.zeros(2)
        for axis in np.flatnonzero(far):
            origin[axis] = round(float(centre[axis]), -int(np.ceil(np.log10(spread[axis]))))
        value, gradient, curvature, _ = self.expand(origin[None], np.zeros(2))
        shifted = difference(polynomials(curvature, gradient[..., 0].T, value[:, 0]), noise)
        return Conic(kind, coefficients, (float(origin[0]), float(origin[1])), shifted, side)


class Linear(Discriminants):
    """g_i(x) = w_i'x + w_i0, with (M, d) `weights` and (M,) `biases`, for the classes of `samples`."""

    def __init__(self, weights: Floats, biases: Floats, samples: Samples) -> None:
        self.weights, self.biases, self._samples = weights, biases, samples
        self.means = class_means(samples)

    def scores(self, points: Floats) -> Floats:
        # Feature by feature, since a matrix product would round a point differently in each size of batch.
        terms = (weight[:, None] * values for weight, values in zip(self.weights.T, points.T, strict=True))
        return np.asarray(sum(terms) + self.biases[:, None])

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        return self._no_curvature(), self.weights, self.biases

    def sliced(self, plane: Plane) -> "Linear":
        biases = self.biases + self.weights @ plane.origin
        return Linear(self.weights @ plane.basis.T, biases, drawn_on(plane, self._samples))

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        gradient = np.repeat(self.weights.T[..., None], len(centres), axis=2)
        size = np.abs(self.weights) @ (np.abs(centres) + half).T + np.abs(self.biases[:, None])
        return Expansion(self.scores(centres), gradient, self._no_curvature(), 32 * EPSILON * size)

    def frame(self, first: int, second: int) -> Floats:
        return np.eye(2) * (np.abs(self._samples.points).max() or 1.0)

    def _no_curvature(self) -> Floats:
        return np.zeros((*self.weights.shape, self.weights.shape[1]))


def polynomials(quadratic: Floats, linear: Floats, constant: Floats) -> Floats:
    """(M, 6) coefficients of x², xy, y², x, y and 1."""
    return np.column_stack([quadratic[:, 0, 0], 2 * quadratic[:, 0, 1], quadratic[:, 1, 1], linear, constant])


class Quadratic(Discriminants):
    """g_i(x) = u'W_i u + w_i'u + w_i0 with u = x - `centre`, which keeps the digits of distant data.

    `sizes` are the terms as they would be if nothing in them had cancelled. They bound the rounding.
    """

    def __init__(
        self, terms: Terms, samples: Samples, centre: Floats | None = None, sizes: Terms | None = None
    ) -> None:
        self._terms, self._samples, self._sizes = terms, samples, sizes
        self._centre = np.zeros(len(samples.features)) if centre is None else centre

    @property
    def means(self) -> Floats:  # type: ignore[override]
        return class_means(self._samples)

    def coefficients(self) -> Terms:
        quadratic, linear, constant = _moved(self._terms, -self._centre)
        _, linear_size, constant_size = _moved(self._absolute(), np.abs(self._centre))
        return quadratic, without_noise(linear, linear_size), without_noise(constant, constant_size)

    def sliced(self, plane: Plane) -> "Quadratic":
        centre = plane.coordinates(self._centre)
        foot = plane.points(centre)
        terms = _along(_moved(self._terms, foot - self._centre), plane.basis)
        # A point of the plane is itself rounded, by a share of its distance from the origin.
        reach = np.abs(plane.origin) + np.abs(centre) @ np.abs(plane.basis) + np.abs(self._centre)
        sizes = _along(_moved(self._absolute(), reach), np.abs(plane.basis))
        return Quadratic(terms, drawn_on(plane, self._samples), centre, sizes)

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        steps = (centres - self._centre).T
        quadratic, linear, _ = self._terms
        gradient = (2 * quadratic @ steps + linear[..., None]).swapaxes(0, 1)
        size = _values(self._absolute(), np.abs(steps) + half[:, None])
        return Expansion(_values(self._terms, steps), gradient, quadratic, 256 * EPSILON * size)

    def frame(self, first: int, second: int) -> Floats:
        return np.diag(axis_spreads(self._samples.points))

    def _absolute(self) -> Terms:
        quadratic, linear, constant = self._terms
        return self._sizes or (np.abs(quadratic), np.abs(linear), np.abs(constant))


def without_noise(sums: Floats, sizes: Floats) -> Floats:
    """Sums whose parts, of these sizes in all, cancel to within rounding become 0."""
    return np.where(np.abs(sums) <= 16 * EPSILON * sizes, 0.0, sums)


def _values(terms: Terms, steps: Floats) -> Floats:
    """(M, n) at (d, n) steps from the centre."""
    quadratic, linear, constant = terms
    return np.asarray(((quadratic @ steps + linear[..., None]) * steps).sum(axis=1) + constant[:, None])


def _moved(terms: Terms, step: Floats) -> Terms:
    """The same function, about a centre that is one step on."""
    quadratic, linear, _ = terms
    return quadratic, linear + 2 * (quadratic @ step), _values(terms, step[:, None])[:, 0]


def _along(terms: Terms, basis: Floats) -> Terms:
    quadratic, linear, constant = terms
    return basis @ quadratic @ basis.T, linear @ basis.T, constant
