"""The density of a mixture of Gaussians, and the scorer with one such density for each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prviz.core.arrays import Floats
from prviz.core.classifiers.base import Scorer
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.covariance import Moments
from prviz.core.progress import batches

# Arrays of this many numbers stay in the processor's cache.
BATCH = 32_768


@dataclass(frozen=True, eq=False)
class Mixture:
    """weights: (K,), adding up to 1. means: (K, 2). covariances: (K, 2, 2)."""

    weights: Floats
    means: Floats
    covariances: Floats

    @cached_property
    def components(self) -> GaussianScorer:
        return GaussianScorer(Moments(self.means, self.covariances))

    @cached_property
    def log_weights(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.weights)

    @property
    def mean(self) -> Floats:
        return np.asarray(self.means[0] + self.weights @ (self.means - self.means[0]))

    def log_terms(self, points: Floats) -> Floats:
        """(K, n): the log of each component's weight times its density."""
        return self.components.log_densities(points) + self.log_weights[:, None]

    def log_density(self, points: Floats) -> Floats:
        parts = batches(len(points), BATCH // len(self.weights))
        return np.concatenate([normalise(self.log_terms(points[part])) for part in parts])


class MixtureScorer(Scorer):
    """Its scores are true log densities."""

    means: Floats

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        self.mixtures = tuple(mixtures)
        self.means = np.array([mixture.mean for mixture in self.mixtures])

    def scores(self, points: Floats) -> Floats:
        return np.array([mixture.log_density(points) for mixture in self.mixtures])


def normalise(log_terms: Floats) -> Floats:
    """The log of the sum down each column. It overwrites the terms with their shares of that sum."""
    top = log_terms.max(axis=0)
    log_terms -= top
    # The exponential is many times slower where it underflows.
    np.exp(np.maximum(log_terms, -300, out=log_terms), out=log_terms)
    total = log_terms.sum(axis=0)
    log_terms /= total
    return np.asarray(top + np.log(total))
