"""Gaussian Bayes, and the two distance classifiers that are special cases of it."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import QuadraticScorer
from prviz.core.densities.covariance import MODES, Moments, class_moments, whitening, widening_notes
from prviz.core.densities.flat import line_for
from prviz.core.models.options import Choice, Flag, Number
from prviz.core.models.scorer import Classifier
from prviz.core.tracers.scanline import Expansion

# In standard deviations. Squares stay finite within it.
_FARTHEST = 1e140


class GaussianScorer(QuadraticScorer):
    """ln p(x|i) = -1/2 (x - m_i)' S_i^-1 (x - m_i) - 1/2 ln|S_i| - ln 2π."""

    moments: Moments

    def __init__(self, moments: Moments, notes: tuple[str, ...] = ()) -> None:
        self.moments, self.means, self.notes = moments, moments.means, notes
        self.whitening = whitening(moments.covariances)
        self.precisions = self.whitening.transpose(0, 2, 1) @ self.whitening
        self.log_peaks = np.log(np.diagonal(self.whitening, axis1=1, axis2=2)).sum(axis=1) - np.log(2 * np.pi)
        self.shared = bool((moments.covariances == moments.covariances[0]).all())

    def whitened(self, points: Floats) -> tuple[Floats, Floats]:
        """Two (M, n) arrays: each point's place relative to each mean, in standard deviations."""
        dx, dy = points[:, 0] - self.means[:, :1], points[:, 1] - self.means[:, 1:]
        matrix = self.whitening[..., None]
        u, v = matrix[:, 0, 0] * dx, matrix[:, 1, 0] * dx + matrix[:, 1, 1] * dy
        return u.clip(-_FARTHEST, _FARTHEST, out=u), v.clip(-_FARTHEST, _FARTHEST, out=v)

    def squared_distances(self, points: Floats) -> Floats:
        """(M, n) squared Mahalanobis distances."""
        u, v = self.whitened(points)
        return u * u + v * v

    def log_densities(self, points: Floats) -> Floats:
        return np.asarray(self.log_peaks[:, None] - self.squared_distances(points) / 2)

    def scores(self, points: Floats) -> Floats:
        scores = self.log_densities(points)
        if self.shared and len(far := np.flatnonzero(scores.max(axis=0) < -1e3)):
            # Far out, the common quadratic term would drown the linear one that decides.
            nearest = scores[:, far].argmax(axis=0)
            u, v = (axis[nearest, np.arange(len(far))] for axis in self.whitened(points[far]))
            du, dv = self.whitened(self.means[nearest])
            scores[:, far] = -du * (u + du / 2) - dv * (v + dv / 2)
        return scores

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        u, v = self.whitened(centres)
        matrix = self.whitening[..., None]
        gradient = -np.array([matrix[:, 0, 0] * u + matrix[:, 1, 0] * v, matrix[:, 1, 1] * v])
        reach = np.abs(self.whitening) @ (np.abs(centres.T - self.means[..., None]) + half[:, None])
        error = 32 * EPSILON * ((reach**2).sum(axis=1) + np.abs(self.log_peaks[:, None]) + 10)
        return Expansion(self.log_peaks[:, None] - (u * u + v * v) / 2, gradient, -self.precisions / 2, error)

    def discriminants(self) -> tuple[Floats, Floats, Floats]:
        linear = np.einsum("mij,mj->mi", self.precisions, self.means)
        return -self.precisions / 2, linear, self.log_densities(np.zeros((1, 2)))[:, 0]

    def frame(self, first: int, second: int) -> Floats:
        return np.linalg.inv(whitening(self.moments.covariances[[first, second]].mean(axis=0))).astype(float)


class NearestMeanScorer(GaussianScorer):
    def discriminants(self) -> tuple[Floats, Floats, Floats]:
        """The textbook's m'x - |m|²/2, free of the variance that only the posteriors need."""
        return np.zeros_like(self.precisions), self.means, -(self.means**2).sum(axis=1) / 2


def _fit_bayes(samples: Samples, covariance: str, unbiased: bool, shrinkage: float) -> GaussianScorer:
    line, notes = line_for(samples, MODES[covariance].shape)
    moments = class_moments(line.project(samples) if line else samples, covariance, unbiased, shrinkage)
    if line:
        covariances = line.covariances(moments.covariances, moments.covariances.min())
        moments = Moments(class_moments(samples, covariance).means, covariances, moments.widened)
    return GaussianScorer(moments, notes + widening_notes(samples, covariance, moments))


def _fit_mahalanobis(samples: Samples, unbiased: bool, shrinkage: float) -> GaussianScorer:
    return _fit_bayes(samples, "shared", unbiased, shrinkage)


def _fit_nearest_mean(samples: Samples) -> GaussianScorer:
    # The variance plays no part in the decision, so widening it is not worth a note.
    return NearestMeanScorer(_fit_bayes(samples, "shared-spherical", False, 0.0).moments)


COVARIANCE = Choice(
    "covariance",
    "Covariance",
    "Which covariance matrices the classes may have",
    "full",
    {name: mode.alias or name.capitalize() for name, mode in MODES.items()},
)
UNBIASED = Flag("unbiased", "Divide by N − 1", "Divide the scatter by N − 1 instead of N (shared: by N − M)")
SHRINKAGE = Number("shrinkage", "Shrinkage", "Blend each covariance towards a circle", 0.0, 0.0, 1.0)

GAUSSIAN = Classifier(
    "gaussian",
    "Gaussian Bayes",
    "Fits a Gaussian to each class and takes the largest posterior",
    _fit_bayes,
    (COVARIANCE, UNBIASED, SHRINKAGE),
)
MAHALANOBIS = Classifier(
    "mahalanobis",
    "Minimum Mahalanobis distance",
    "Takes the nearest mean, measured with the shared covariance",
    _fit_mahalanobis,
    (UNBIASED, SHRINKAGE),
    takes_rule=False,
)
NEAREST_MEAN = Classifier(
    "nearest-mean",
    "Nearest mean",
    "Takes the nearest mean by Euclidean distance",
    _fit_nearest_mean,
    takes_rule=False,
)
