"""What follows from scores being quadratic in x: fast regions and conic boundaries."""

from abc import abstractmethod
from functools import partial

import numpy as np

from prviz.core.arrays import EPSILON, Floats, Ints
from prviz.core.classifiers.base import Scorer
from prviz.core.conics import Conic, conic_kind
from prviz.core.decision import Rule
from prviz.core.regions.grid import Grid
from prviz.core.regions.quadtree import certified_regions
from prviz.core.regions.scanline import Expansion, scanline_regions

# Scanlines cost a pass for each pair of classes; past this many, cells are quicker.
_MOST_SCANLINE_CLASSES = 9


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
        terms = polynomials(*self.discriminants())
        terms[first, 5] += offset
        difference = terms[first] - terms[second]
        difference[np.abs(difference) <= 1e-13 * np.abs(terms[first])] = 0
        return Conic(kind, tuple((difference + 0.0).tolist()))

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
