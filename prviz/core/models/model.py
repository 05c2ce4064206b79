"""A fitted classifier together with its decision rule."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, Ints, as_floats, as_points
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_COORDINATE, check_size
from prviz.core.data.named_axes import in_feature_order
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import REJECTED, Rule, Score
from prviz.core.models.classifier import Classifier
from prviz.core.models.options import Value
from prviz.core.models.scorer import Scorer
from prviz.core.plane.conics import Conic, no_boundary
from prviz.core.plane.grid import Grid

# Beyond this, only a point's direction from the data still matters.
_HORIZON = 1e10 * MAX_COORDINATE
# Scores have a floor, which must not show as a posterior of 3e-300 for a class with no vote.
_LEAST_POSTERIOR = 1e-250


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `prviz.fit` returns. Public: `predict`, `posteriors`, `regions`, `boundary` and `notes`."""

    samples: Samples
    classifier: Classifier
    options: Mapping[str, Value]
    scorer: Scorer
    rule: Rule
    notes: tuple[str, ...]
    provisional: bool = False
    """Warm-started from an earlier fit during a gesture, so it depends on more than the samples."""
    fitted: bool = True
    """False for the Bayes rule of a truth, which is given."""

    def __repr__(self) -> str:
        return f"<Model: {self.classifier.name} {dict(self.options)}, classes {list(self.samples.classes)}>"

    def predict(self, points: ArrayLike) -> Ints:
        """(m,) class indices. -1 is rejected, or undecided because no class can win."""
        return self.decide(self._checked(points)).astype(np.intp)

    def posteriors(self, points: ArrayLike) -> Floats:
        """(m, M) probabilities of the classes."""
        if not self.classifier.has_posteriors:
            raise PrvizError(f"The {self.classifier.name} classifier has no posteriors: use predict.")
        posteriors = self.rule.posteriors(self.scorer.scores(self._checked(points))).T
        return np.where(posteriors < _LEAST_POSTERIOR, 0.0, posteriors)

    def regions(self, x_range: Sequence[float], y_range: Sequence[float], size: Sequence[int]) -> Ints:
        """(h, w) int8: `predict` at the pixel centres for size = (w, h), with row 0 at y_range[0]."""
        ranges = as_floats([x_range, y_range], "ranges")
        if ranges.shape != (2, 2) or (ranges[:, 0] == ranges[:, 1]).any() or np.abs(ranges).max() > _HORIZON:
            raise PrvizError(f"Each range must be two different numbers within ±{_HORIZON:g}, as in (0, 1).")
        (x0, x1), (y0, y1) = ranges.tolist()
        return self.decide_grid(Grid(x0, x1, y0, y1, *check_size(size)))

    def boundary(self, first: int, second: int) -> Conic:
        """Where two classes are equally good decisions, priors and loss included."""
        classes = self.samples.classes
        valid = all(
            isinstance(index, numbers.Integral) and 0 <= index < len(classes) for index in (first, second)
        )
        if not valid or first == second:
            raise PrvizError(f"A boundary needs two different class indices below {len(classes)}.")
        if first not in self.rule.live or second not in self.rule.live:
            return no_boundary(int(first in self.rule.live) - int(second in self.rule.live))
        discriminants, offsets = self.scorer.discriminants, self.rule.log_weights
        if discriminants is None:
            raise PrvizError(f"The boundary of {self.classifier.name} is no conic: use regions to trace it.")
        if offsets is not None:
            return discriminants.boundary(first, second, offsets[first] - offsets[second])
        if len(self.rule.live) > 2:
            raise PrvizError("With this loss matrix the boundary is no conic: use regions to trace it.")
        for_first, for_second = self.stakes(first, second)
        if max(for_first, for_second) >= 0:
            return no_boundary(np.sign(for_first - for_second))
        # Both mistakes cost less than being right, so the sides are exchanged.
        return discriminants.boundary(second, first, np.log(-for_second) - np.log(-for_first))

    def stakes(self, first: int, second: int) -> tuple[float, float]:
        """For each of two classes, its factor in the rule times the extra loss of deciding the other."""
        factors, costs = np.exp(self.rule.log_factors), self.rule.costs
        return (
            float(factors[first] * (costs[first, second] - costs[first, first])),
            float(factors[second] * (costs[second, first] - costs[second, second])),
        )

    def decide(self, points: Floats) -> Ints:
        return self.scorer.decide(points, self.rule)

    def decide_grid(self, grid: Grid) -> Ints:
        if not len(self.rule.live):
            return np.full((grid.height, grid.width), REJECTED, dtype=np.int8)
        return self.scorer.regions(grid, self.rule)

    @property
    def described(self) -> list[int]:
        """The classes that have a density. A prior of 0 does not take it away."""
        return [i for i, count in enumerate(self.samples.counts) if count or self.rule.priors[i]]

    @property
    def parameters(self) -> dict[str, int]:
        """How many numbers were fitted, by what they describe. Empty if the classifier does not say."""
        counts = dict(self.scorer.parameters)
        if counts and self.classifier.takes_rule and self.classifier.score is Score.LIKELIHOOD:
            counts["priors"] = len(self.described) - 1
        return counts

    def weighted_densities(self, points: Floats) -> Floats | None:
        """(M, n) P_i p(x|i), if the classifier has densities."""
        logs = self.scorer.log_densities(points)
        return None if logs is None else np.exp(logs) * self.rule.priors[:, None]

    @cached_property
    def training_decisions(self) -> Ints:
        return self.decide(self.samples.points)

    def _checked(self, points: ArrayLike) -> Floats:
        """A caller's points, with their columns in the order of the features, and within the horizon."""
        array = as_points(in_feature_order(points, self.samples.features), len(self.samples.features))
        if array.size and np.abs(array).max() > _HORIZON:
            return np.asarray(array / np.maximum(np.abs(array).max(axis=1, keepdims=True) / _HORIZON, 1))
        return array
