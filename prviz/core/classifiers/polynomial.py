"""What the linear discriminants share: scores g_i(x) = w_i'a, where a holds the monomials of x."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples, present_classes
from prviz.core.decision.discriminants import Discriminants, Linear, Quadratic
from prviz.core.decision.rule import Rule
from prviz.core.fast.tracers.polynomials import PlanePolynomials, polynomial_regions
from prviz.core.linear.monomials import Monomials, term_count
from prviz.core.models.options import Number
from prviz.core.models.scorer import Scorer
from prviz.core.plane.slicing import Plane, axis_plane
from prviz.core.plane.view import Grid

MAX_DEGREE = 10
_MOST_SWEPT_TERMS = 300
_BATCH = 2**19


class PolynomialScorer(Scorer):
    """vectors: (V, K), with a row of weights for each class that has samples.

    Two classes have only one row. It is the positive class's, and the other scores 0.
    """

    def __init__(self, samples: Samples, monomials: Monomials, vectors: Floats) -> None:
        self.samples, self.monomials, self.vectors = samples, monomials, vectors
        self.present = present_classes(samples)
        self.weights = np.zeros((len(samples.classes), len(monomials)))
        self.weights[self.present[: len(vectors)]] = vectors
        # Only differences between the scores matter, so one class's weights are not free.
        free = len(self.present) - 1
        self.parameters = {"weights": free * (len(monomials) - 1), "bias" if free == 1 else "biases": free}
        self.discriminants = self._discriminants()

    @cached_property
    def raw_weights(self) -> Floats:
        """(M, K) on the monomials of the features as they are."""
        return self.monomials.raw_weights(self.weights)

    def scores(self, points: Floats) -> Floats:
        scores = np.zeros((len(self.weights), len(points)))
        for part in batches(len(points), _BATCH // len(self.monomials)):
            # Term by term, since a matrix product would round a point differently in each size of batch.
            for weights, inputs in zip(self.weights.T, self.monomials.of(points[part]).T, strict=True):
                scores[:, part] += weights[:, None] * inputs
        return scores

    def sliced(self, plane: Plane) -> Scorer:
        return _Slice(self, plane)

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        if self.discriminants:
            return super().regions(grid, rule)
        polynomials = PlanePolynomials(self.monomials, self.weights, axis_plane((0, 1), np.zeros(2)))
        return polynomial_regions(grid, polynomials, rule, partial(self.decide, rule=rule))

    def _discriminants(self) -> Discriminants | None:
        centre, unit = self.monomials.centre, self.monomials.unit
        linear, biases = self.weights[:, : len(unit)] / unit, self.weights[:, -1]
        if self.monomials.degree == 1:
            return Linear(linear, self.raw_weights[:, -1], self.samples)
        if self.monomials.degree > 2:
            return None
        upper = np.zeros((len(linear), len(unit), len(unit)))
        upper[:, *np.triu_indices(len(unit))] = self.weights[:, len(unit) : -1]
        quadratic = (upper + upper.swapaxes(1, 2)) / 2 / unit / unit[:, None]
        return Quadratic((quadratic, linear, biases), self.samples, centre)


class _Slice(Scorer):
    """It scores by polynomials of two variables, which is quick however many features there are."""

    def __init__(self, whole: PolynomialScorer, plane: Plane) -> None:
        self._whole, self._plane = whole, plane
        self._polynomials = PlanePolynomials(whole.monomials, whole.weights, plane)
        if whole.discriminants:
            self.discriminants = whole.discriminants.sliced(plane)

    def scores(self, points: Floats) -> Floats:
        return self._polynomials.at(points)

    def decide(self, points: Floats, rule: Rule) -> Ints:
        parts = batches(len(points), _BATCH // len(self._plane.origin))
        return np.concatenate([self._whole.decide(self._plane.points(points[part]), rule) for part in parts])

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        if self.discriminants:
            return super().regions(grid, rule)
        return polynomial_regions(grid, self._polynomials, rule, partial(self.decide, rule=rule))


def _swept_degrees(samples: Samples) -> Sequence[float]:
    return [1, *(each for each in range(2, 9) if term_count(samples, each) <= _MOST_SWEPT_TERMS)]


DEGREE = Number(
    "degree",
    "Degree",
    "Uses every product of the features up to this degree: 1 gives lines, and 2 conics",
    default=1,
    low=1,
    high=MAX_DEGREE,
    slider=range(1, MAX_DEGREE + 1),
    sweep=_swept_degrees,
)
