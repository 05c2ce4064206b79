"""The largest dot product of x with a class's mean: g_i(x) = m_i'x."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.moments import class_means
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import Linear
from prviz.core.decision.rule import Rule, Score
from prviz.core.models.classifier import Classifier
from prviz.core.models.scorer import Scorer


class _DotProducts(Linear):
    """The scores drop the part that all classes share, and lose their units by dividing by `unit`.

    Ties are then judged alike at every scale, and means that differ only by rounding stay tied.
    """

    def __init__(self, samples: Samples) -> None:
        means, size = class_means(samples), float(np.abs(samples.points).max()) or 1.0
        differences = means - means[samples.counts > 0][0]
        spread = max(float(np.abs(differences[samples.counts > 0]).max()), 1e-3 * size * np.sqrt(EPSILON))
        differences[np.abs(differences) <= 4 * EPSILON * size] = 0
        self.unit = spread * size
        super().__init__(differences / spread / size, np.zeros(len(means)), samples)

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        return self._no_curvature(), self.means, self.biases


class DotProductScorer(Scorer):
    means: Floats
    discriminants: _DotProducts

    def __init__(self, samples: Samples) -> None:
        self.discriminants = _DotProducts(samples)
        self.means = self.discriminants.means
        self.parameters = {"means": self.means[samples.counts > 0].size}

    def scores(self, points: Floats) -> Floats:
        return self.discriminants.scores(points)

    def evidence(self, scores: Floats, rule: Rule) -> Floats:
        return super().evidence(scores * self.discriminants.unit, rule)


DOT_PRODUCT = Classifier(
    "dot-product",
    "Dot product",
    "Takes the mean with the largest dot product with x, so it depends on the origin",
    DotProductScorer,
    Score.MARGIN,
)
