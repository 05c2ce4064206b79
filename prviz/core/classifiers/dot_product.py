"""The largest dot product of x with a class's mean: g_i(x) = m_i'x."""

from collections.abc import Iterator, Mapping

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import class_means
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import Linear
from prviz.core.decision.rule import TIE, Rule, Score, Verdict
from prviz.core.fast.bounds import clear_verdict
from prviz.core.models.classifier import Classifier
from prviz.core.models.scorer import Scorer


class _DotProducts(Linear):
    """The scores are m_i'x less m_1'x. That changes no decision, and keeps the digits of distant data."""

    def __init__(self, samples: Samples) -> None:
        means = class_means(samples)
        differences = means - means[samples.counts > 0][0]
        # Means that differ only by rounding stay tied.
        differences[np.abs(differences) <= 4 * EPSILON * np.abs(samples.points).max()] = 0
        super().__init__(differences, np.zeros(len(means)), samples)

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        return self._no_curvature(), self.means, self.biases


class DotProductScorer(Scorer):
    means: Floats
    discriminants: Linear

    def __init__(self, samples: Samples) -> None:
        self._samples, self.discriminants = samples, _DotProducts(samples)
        self.means = self.discriminants.means
        self.parameters = {"means": self.means[samples.counts > 0].size}

    def scores(self, points: Floats) -> Floats:
        return self.discriminants.scores(points)

    def leave_one_out(self, rules: Mapping[int, Rule]) -> Iterator[Verdict]:
        counts, first = self._samples.counts, np.flatnonzero(self._samples.counts)[0]
        for index, rule in rules.items():
            rows = np.flatnonzero(self._samples.labels == index)
            points = self._samples.points[rows]
            scores = self.scores(points)
            # Its own mean moves away from it.
            scores[index] -= ((points - self.means[index]) * points).sum(axis=1) / (counts[index] - 1)
            scores -= scores[first]
            # A near tie may be an exact one that rounding has broken, which only a refit keeps.
            second, best = np.sort(scores[rule.live], axis=0)[[-min(2, len(rule.live)), -1]]
            clear = best - second > 100 * TIE * np.abs(self.means).max() * np.abs(points).sum(axis=1)
            yield clear_verdict(rows[clear], scores[:, clear], rule)


DOT_PRODUCT = Classifier(
    "dot-product",
    "Dot product",
    "Takes the mean with the largest dot product with x, so it depends on the origin",
    DotProductScorer,
    Score.MARGIN,
)
