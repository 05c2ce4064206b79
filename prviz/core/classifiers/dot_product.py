"""The largest dot product of x with a class's mean."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import QuadraticScorer
from prviz.core.densities.covariance import class_moments
from prviz.core.models.scorer import Classifier
from prviz.core.tracers.scanline import Expansion


class DotProductScorer(QuadraticScorer):
    def __init__(self, samples: Samples) -> None:
        self.means = class_moments(samples, "shared-spherical").means
        used = self.means[samples.counts > 0]
        self._unit = float(np.abs(samples.points).max()) or 1.0
        # Scores drop the part that all classes share and lose their units, so that ties are judged alike
        # at every scale. Means that differ only by rounding stay tied.
        spread = max(float(np.abs(used - used[0]).max()), 1e-3 * self._unit * np.sqrt(EPSILON))
        differences = self.means - used[0]
        differences[np.abs(differences) <= 4 * EPSILON * self._unit] = 0
        self._slopes = differences / spread / self._unit

    def scores(self, points: Floats) -> Floats:
        return np.asarray(self._slopes[:, :1] * points[:, 0] + self._slopes[:, 1:] * points[:, 1])

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        gradient = np.repeat(self._slopes.T[..., None], len(centres), axis=2)
        error = 32 * EPSILON * np.abs(self._slopes) @ (np.abs(centres) + half).T
        return Expansion(self.scores(centres), gradient, np.zeros((len(self.means), 2, 2)), error)

    def discriminants(self) -> tuple[Floats, Floats, Floats]:
        return np.zeros((len(self.means), 2, 2)), self.means, np.zeros(len(self.means))

    def frame(self, first: int, second: int) -> Floats:
        return np.eye(2) * self._unit


DOT_PRODUCT = Classifier(
    "dot-product",
    "Dot product",
    "Takes the mean with the largest dot product with x, so it depends on the origin",
    DotProductScorer,
    takes_rule=False,
    has_posteriors=False,
    has_contours=False,
)
