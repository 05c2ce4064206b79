"""What follows from scores being quadratic in x: fast regions and conic boundaries."""

from abc import abstractmethod
from functools import partial

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.decision.rule import Rule
from prviz.core.models.scorer import Scorer
from prviz.core.plane.conics import Conic, conic_kind
from prviz.core.plane.grid import Grid
from prviz.core.tracers.quadtree import certified_regions
from prviz.core.tracers.scanline import Expansion, scanline_regions

# Scanlines cost a pass for each pair of classes; past this many, cells are quicker.
_MOST_SCANLINE_CLASSES = 9
# This many spreads from the origin, an equation's terms cancel in about three of their printed digits.
_FAR, _FAR_FOR_A_LINE = 50, 1000


class QuadraticScorer(Scorer):
    means: Floats

    @abstractmethod
    def expand(self, centres: Floats, half: Floats) -> Expansion:
        """The scores around each centre, with their rounding error within `half` of it."""

    @abstractmethod
    def discriminants(self) -> tuple[Floats, Floats, Floats]:
        """W (M, 2, 2), w (M, 2) and w0 (M,) of x'Wx + w'x + w0, without the prior."""

    @abstractmethod
    def frame(self, first: int, second: int) -> Floats:
        """A (2, 2) map from a unit step to a typical step among these two classes."""

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        decide = partial(self.decide, rule=rule)
        if rule.log_weights is not None and rule.reject is None and len(rule.live) <= _MOST_SCANLINE_CLASSES:
            return scanline_regions(grid, rule, self.expand, decide)
        return certified_regions(grid, partial(self._certify, rule), decide)

    def boundary(self, first: int, second: int, offset: float) -> Conic:
        """Where score[first] - score[second] + offset is 0."""
        centre = (self.means[first] + self.means[second]) / 2
        frame = self.frame(first, second)
        value, gradient, curvature, _ = self.expand(centre[None], np.zeros(2))
        noise = 1e-9 + 16 * EPSILON * (np.abs(np.linalg.inv(frame)) @ np.abs(centre)).sum()
        kind = conic_kind(
            curvature[first] - curvature[second],
            gradient[:, first, 0] - gradient[:, second, 0],
            value[first, 0] - value[second, 0] + offset,
            frame,
            noise,
        )

        def difference(terms: Floats, noise: float) -> tuple[float, ...]:
            terms[first, 5] += offset
            result = terms[first] - terms[second]
            return tuple(np.where(np.abs(result) <= noise * np.abs(terms[first]), 0.0, result).tolist())

        coefficients = difference(polynomials(*self.discriminants()), 1e-13)
        spread = np.hypot(*frame.T) + np.abs(self.means[first] - centre)
        far = np.abs(centre) > spread * (_FAR_FOR_A_LINE if kind == "line" else _FAR)
        if not far.any():
            return Conic(kind, coefficients)
        x, y = (round(float(centre[i]), -int(np.ceil(np.log10(spread[i])))) * far[i] for i in (0, 1))
        value, gradient, curvature, _ = self.expand(np.array([[x, y]]), np.zeros(2))
        shifted = difference(polynomials(curvature, gradient[..., 0].T, value[:, 0]), noise)
        return Conic(kind, coefficients, (float(x), float(y)), shifted)

    def _certify(self, rule: Rule, centres: Floats, half: Floats) -> Ints:
        value, gradient, curvature, error = self.expand(centres, half)
        # Only differences decide, and the leader's own slope is most of every class's.
        leader = (value + rule.log_priors[:, None]).argmax(axis=0)
        slope = np.abs(gradient - gradient[:, None, leader, np.arange(len(leader))])
        bend = np.abs(curvature[:, None] - curvature) @ half @ half
        slack = slope[0] * half[0] + slope[1] * half[1] + bend[:, leader] + error
        return rule.certify(value - slack, value + slack)


def polynomials(quadratic: Floats, linear: Floats, constant: Floats) -> Floats:
    """(M, 6) coefficients of x², xy, y², x, y and 1."""
    return np.column_stack([quadratic[:, 0, 0], 2 * quadratic[:, 0, 1], quadratic[:, 1, 1], linear, constant])
