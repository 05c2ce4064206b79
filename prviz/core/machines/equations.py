"""A machine whose kernel is of degree 1 or 2 has a line or a conic for its boundary."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import class_means
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import Discriminants, Expansion
from prviz.core.machines.sums import PowerSum, cancelling_sum
from prviz.core.plane.slicing import Plane, drawn_on


class MachineDiscriminants(Discriminants):
    """f / 2 for the first class of `pair`, and -f / 2 for the second."""

    def __init__(self, function: PowerSum, pair: tuple[int, int], samples: Samples) -> None:
        self._function, self._pair, self._samples = function, pair, samples
        self.means, self._shares = class_means(samples), np.zeros(len(samples.classes))
        self._shares[list(pair)] = 0.5, -0.5

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        function, shares = self._function, self._shares
        at_zero = function.offsets - function.slopes @ function.origin
        constant = cancelling_sum(
            np.append(function.weights * at_zero**function.degree, function.bias), 1e-13
        )
        steepness = function.weights * function.degree * at_zero ** (function.degree - 1)
        linear = cancelling_sum(steepness[:, None] * function.slopes)
        return shares[:, None, None] * self._curvature(), np.outer(shares, linear), shares * constant

    def sliced(self, plane: Plane) -> Discriminants:
        return MachineDiscriminants(self._function.sliced(plane), self._pair, drawn_on(plane, self._samples))

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        function, shares, degree = self._function, self._shares[:, None], self._function.degree
        bases = (centres - function.origin) @ function.slopes.T + function.offsets
        gradient = (function.weights * degree * bases ** (degree - 1)) @ function.slopes
        reach = (np.abs(centres) + np.abs(function.origin) + half) @ np.abs(function.slopes).T
        size = (reach + np.abs(function.offsets)) ** degree @ np.abs(function.weights) + abs(function.bias)
        return Expansion(
            shares * function.values(centres),
            shares * gradient.T[:, None],
            shares[..., None] * self._curvature(),
            np.abs(shares) * 32 * EPSILON * size,
        )

    def frame(self, first: int, second: int) -> Floats:
        spans = np.ptp(self._samples.points, axis=0)
        return np.diag(np.where(spans > 0, spans, spans.max() or 1.0))

    def _curvature(self) -> Floats:
        slopes, weights = self._function.slopes, self._function.weights
        if self._function.degree == 1:
            return np.zeros((slopes.shape[1], slopes.shape[1]))
        total, size = (weights * slopes.T) @ slopes, np.abs(weights * slopes.T) @ np.abs(slopes)
        return np.where(np.abs(total) <= 1e-11 * size, 0.0, total)
