"""Upper bounds on the Bayes error and on the nearest-neighbour limits, and the rules of thumb."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.covariance import whitening
from prviz.core.truth.approximation import Approximation
from prviz.core.truth.distribution import Distribution


class GaussianBounds(NamedTuple):
    """P_B <= chernoff <= bhattacharyya. `exponent` is Chernoff's s, the power of the first class."""

    chernoff: float
    bhattacharyya: float
    exponent: float
    at: Callable[[Floats], Floats]
    """The bound for any exponents from 0 to 1."""


def gaussian_bounds(truth: Distribution) -> GaussianBounds | None:
    """The integral of (P_1 p_1)^s (P_2 p_2)^(1-s), at its least and at s = 1/2. None unless two Gaussians."""
    live = np.flatnonzero(truth.priors)
    mixtures = [truth.mixtures[index] for index in live]
    if [len(mixture.weights) for mixture in mixtures] != [1, 1]:
        return None
    first, second = (mixture.covariances[0] for mixture in mixtures)
    gap = mixtures[0].means[0] - mixtures[1].means[0]
    log_first, log_second = np.log(truth.priors[live])

    def log_bounds(s: Floats) -> Floats:
        blends = whitening(np.multiply.outer(1 - s, first) + np.multiply.outer(s, second))
        spreads = (1 - s) * _log_determinant(whitening(first)) + s * _log_determinant(whitening(second))
        distances = s * (1 - s) / 2 * ((blends @ gap) ** 2).sum(axis=1) + spreads - _log_determinant(blends)
        return np.asarray(s * log_first + (1 - s) * log_second - distances)

    # The logarithm is convex in s, so the least lies within a step of the best so far.
    best = 0.5
    for step in 32.0 ** -np.arange(1, 9):
        trials = np.clip(best + step * np.arange(-32, 33), 0, 1)
        best = float(trials[log_bounds(trials).argmin()])
    chernoff, bhattacharyya = np.exp(log_bounds(np.array([best, 0.5]))).tolist()
    return GaussianBounds(chernoff, bhattacharyya, best, lambda s: np.exp(log_bounds(s)))


def cover_hart_bound(bayes_error: Approximation, class_count: int) -> Approximation:
    """P_NN <= P_B (2 - M P_B / (M - 1)), for two classes or more."""
    return _of(lambda p: p * (2 - class_count * p / (class_count - 1)), bayes_error)


def twice(bayes_error: Approximation) -> Approximation:
    """P_NN <= 2 P_B. They are close only if the error is small at every x, which a small P_B does not say."""
    return _of(lambda p: 2 * p, bayes_error)


def knn_bound(bayes_error: Approximation, nn_limit: Approximation, k: int) -> Approximation:
    """P_kNN <= P_B + sqrt(2 P_NN / k), for two classes and odd k."""
    return _of(lambda p, nn: p + math.sqrt(2 * nn / k), bayes_error, nn_limit)


def three_nn_rule_of_thumb(bayes_error: Approximation) -> Approximation:
    """P_3NN is about P_B + 3 P_B², for two classes, if the error is small at every x."""
    return _of(lambda p: p + 3 * p**2, bayes_error)


def _of(formula: Callable[..., float], *errors: Approximation) -> Approximation:
    """Its uncertainty is how far it moves when the errors move by theirs, down or up."""
    low, value, high = (
        formula(*(max(each + side * each.uncertainty, 0) for each in errors)) for side in (-1, 0, 1)
    )
    return Approximation(value, max(abs(value - low), abs(high - value)))


def _log_determinant(triangles: Floats) -> Floats:
    return np.asarray(np.log(triangles.diagonal(axis1=-2, axis2=-1)).sum(axis=-1))
