"""The density of a mixture of Gaussians, and the scorer with one such density for each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.decision.rule import Rule
from prviz.core.densities.contours import mass_levels, trace_levels
from prviz.core.densities.covariance import Moments
from prviz.core.models.scorer import Scorer
from prviz.core.plane.grid import Grid
from prviz.core.tracers.quadtree import certified_regions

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

    def log_density_table(self, xs: Floats, ys: Floats, lowest: float = -np.inf) -> Floats:
        """(len(ys), len(xs)) log densities. Those far below `lowest` need only stay below it."""
        points = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
        return self.log_density(points).reshape(len(ys), len(xs))


class DensityScorer(Scorer):
    """One mixture for each class. Its scores are true log densities."""

    means: Floats

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        self.mixtures = tuple(mixtures)
        self.means = np.array([mixture.mean for mixture in self.mixtures])

    def scores(self, points: Floats) -> Floats:
        return np.array([mixture.log_density(points) for mixture in self.mixtures])

    def density_contours(self, index: int, masses: Sequence[float], grid: Grid) -> list[list[Floats]]:
        """For each mass, the polylines around the densest part of a class that holds that probability."""
        mixture = self.mixtures[index]
        return trace_levels(mixture, mass_levels(mixture, masses), grid)

    def level_contours(self, index: int, log_density: float, grid: Grid) -> list[Floats]:
        return trace_levels(self.mixtures[index], [log_density], grid)[0]


class MixtureScorer(DensityScorer):
    """For mixtures of few components, each with a shape of its own."""

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        return certified_regions(grid, partial(self._certify, rule), partial(self.decide, rule=rule))

    @cached_property
    def _pooled(self) -> Mixture:
        """The components of all classes in one list."""
        fields = zip(*((each.weights, each.means, each.covariances) for each in self.mixtures), strict=True)
        return Mixture(*(np.concatenate(field) for field in fields))

    def _certify(self, rule: Rule, centres: Floats, half: Floats) -> Ints:
        pooled, sizes = self._pooled, [len(mixture.weights) for mixture in self.mixtures]
        log_priors, ends = np.repeat(rule.log_priors, sizes)[:, None], np.cumsum(sizes)[:-1]
        decisions = []
        for part in batches(len(centres), 2 * BATCH // sum(sizes)):
            value, gradient, curvature, error = pooled.components.expand(centres[part], half)
            value += pooled.log_weights[:, None]
            # Taking the leading component's slope and bend from all of them changes no decision.
            leader = (value + log_priors).argmax(axis=0)
            slope = np.abs(gradient - gradient[:, None, leader, np.arange(len(leader))])
            leaders, which = _distinct(leader, len(value))
            bend = np.abs(curvature[:, None] - curvature[leaders]) @ half @ half
            slack = slope[0] * half[0] + slope[1] * half[1] + bend[:, which] + error
            bounds = np.stack([value - slack, value + slack], axis=1)
            low, high = np.stack([normalise(terms) for terms in np.split(bounds, ends)], axis=1)
            decisions.append(rule.certify(low, high))
        return np.concatenate(decisions)


def _distinct(indices: Ints, count: int) -> tuple[Ints, Ints]:
    """As np.unique with its inverse, without the cost of sorting."""
    used = np.bincount(indices, minlength=count) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[indices]


def normalise(log_terms: Floats) -> Floats:
    """The log of the sum down each column. It overwrites the terms with their shares of that sum."""
    top = log_terms.max(axis=0)
    log_terms -= top
    # The exponential is many times slower where it underflows.
    np.exp(np.maximum(log_terms, -300, out=log_terms), out=log_terms)
    total = log_terms.sum(axis=0)
    log_terms /= total
    return np.asarray(top + np.log(total))
