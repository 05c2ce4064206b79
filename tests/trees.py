"""Invented samples with no ties and no symmetry, and what scipy makes of them."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

_GROVES = {
    "oak": (14, (1, 5), [[1.5, 0.7], [0.7, 1.0]]),
    "elm": (18, (3.2, 4.2), [[1.0, -0.5], [-0.5, 1.6]]),
    "ash": (11, (3, 7), [[2.0, 0.2], [0.2, 0.6]]),
}


class Trees:
    """Overlapping classes of unequal size."""

    def __init__(self, *classes, seed=0):
        random, self.classes = np.random.default_rng(seed), np.array(classes)
        groves = [_GROVES[name] for name in classes]
        self.points = np.concatenate(
            [mean + random.normal(size=(n, 2)) @ np.linalg.cholesky(spread).T for n, mean, spread in groves]
        )
        self.names = np.repeat(classes, [count for count, _, _ in groves])
        self.samples = self.points, self.names

    def of(self, name):
        return self.points[self.names == name]

    def gaussian(self, name):
        return multivariate_normal(self.of(name).mean(axis=0), np.cov(self.of(name).T, bias=True))

    def weighted_densities(self, points):
        return np.column_stack(
            [(self.names == n).mean() * self.gaussian(n).pdf(points) for n in self.classes]
        )

    def posteriors(self, points):
        densities = self.weighted_densities(points)
        return densities / densities.sum(axis=1, keepdims=True)

    def decide(self, points):
        return self.classes[self.posteriors(points).argmax(axis=1)]


TWO, THREE = Trees("oak", "elm"), Trees("oak", "elm", "ash")


def assert_same_points(drawn, expected, tolerance=0.01):
    """In any order."""
    assert len(drawn) == len(expected) > 0
    distances = cdist(drawn, expected)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < tolerance
