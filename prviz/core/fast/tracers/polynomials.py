"""Regions of polynomial scores of any degree.

On a plane each score is Σ c_ab u^a v^b, so two small matrix products give it at every pixel.
Why it is exact: the same sums of absolute values bound their rounding, and a pixel that this leaves in doubt
is decided as usual.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import UNSURE, certify
from prviz.core.linear.monomials import Monomials
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import Grid

_BATCH = 2**16


class PlanePolynomials:
    """(M, K) weights on the monomials, in the coordinates of a plane. u and v start among the samples."""

    def __init__(self, monomials: Monomials, weights: Floats, plane: Plane) -> None:
        self._origin = plane.coordinates(monomials.centre)
        start = (plane.points(self._origin) - monomials.centre) / monomials.unit
        steps = plane.basis / monomials.unit
        self._unit = 1 / np.maximum(np.abs(steps).max(axis=1), 1e-150)
        steps = steps * self._unit[:, None]
        self._degree = monomials.degree
        self._table = np.tensordot(weights, _multiplied_out(monomials, start, steps), 1)
        # A point of the plane is itself rounded, by a share of its distance from the origin.
        slip = (
            4 * EPSILON * (np.abs(plane.origin) + np.abs(self._origin) @ np.abs(plane.basis)) / monomials.unit
        )
        sizes, slipped = (
            np.tensordot(np.abs(weights), _multiplied_out(monomials, np.abs(start) + extra, np.abs(steps)), 1)
            for extra in (0, slip)
        )
        self._errors = (slipped - sizes + (128 + len(monomials)) * EPSILON * slipped).max(axis=0)

    def at(self, places: Floats) -> Floats:
        """(M, n) to within rounding."""
        across, up = self._powers(places[:, 0], 0), self._powers(places[:, 1], 1)
        return np.array([((across @ table) * up).sum(axis=1) for table in self._table])

    def bounds(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        """The least and the most of the (M, n) scores, row by row."""
        across, up = self._powers(xs, 0), self._powers(ys, 1)
        scores = (up @ self._table.swapaxes(1, 2) @ across.T).reshape(len(self._table), -1)
        errors = (np.abs(up) @ self._errors.T @ np.abs(across).T).ravel()
        return scores - errors, scores + errors

    def _powers(self, coordinates: Floats, axis: int) -> Floats:
        horizon = 10 ** (140 / self._degree)
        steps = np.clip((coordinates - self._origin[axis]) / self._unit[axis], -horizon, horizon)
        return np.vander(steps, self._degree + 1, increasing=True)

    def holds(self, grid: Grid) -> bool:
        """Whether the grid is so near the samples that no power of a coordinate is cut short."""
        ends = np.array([[grid.x0, grid.y0], [grid.x1, grid.y1]])
        return bool((np.abs(ends - self._origin) / self._unit).max() < 10 ** (130 / self._degree))


def polynomial_regions(
    grid: Grid, polynomials: PlanePolynomials, rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    columns, rows = np.arange(grid.width), np.arange(grid.height)
    xs, ys = grid.points(columns, 0 * columns)[:, 0], grid.points(0 * rows, rows)[:, 1]
    decisions = np.full((grid.height, grid.width), UNSURE, dtype=np.int8)
    for part in batches(grid.height, _BATCH // grid.width) if polynomials.holds(grid) else ():
        decisions[part] = certify(rule, *polynomials.bounds(xs, ys[part])).reshape(-1, grid.width)
    rows, columns = np.divmod(np.flatnonzero(decisions == UNSURE), grid.width)
    decisions[rows, columns] = decide(grid.points(columns, rows))
    return decisions


def _multiplied_out(monomials: Monomials, start: Floats, steps: Floats) -> Floats:
    """(K, a, b) the coefficient of u^a v^b in each monomial of z = start + u steps[0] + v steps[1]."""
    tables = np.zeros((len(monomials), monomials.degree + 1, monomials.degree + 1))
    tables[-1, 0, 0] = 1
    for products, earlier, features in monomials.products:
        constant, across, up = (each[features, None, None] for each in (start, *steps))
        tables[products] = tables[earlier] * constant
        tables[products, 1:] += tables[earlier, :-1] * across
        tables[products, :, 1:] += tables[earlier, :, :-1] * up
    return tables
