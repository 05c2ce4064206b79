"""Linear or quadratic scores that are given by their coefficients."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import axis_spreads, class_means
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import Discriminants, Expansion
from prviz.core.plane.slicing import Plane, drawn_on

Terms = tuple[Floats, Floats, Floats]
"""Symmetric W (M, d, d), w (M, d) and w0 (M,)."""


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
