"""The error of the nearest-neighbour vote with unlimited samples."""

import math
from itertools import combinations_with_replacement

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import batches
from prviz.core.truth.approximation import Approximation
from prviz.core.truth.distribution import Distribution
from prviz.core.truth.lattice import GROUPS, lattice, node_count

_MOST_TALLIES = 6_000


def knn_limit(truth: Distribution, k: int) -> Approximation:
    """In the limit the neighbours are at x itself, so their classes are k draws from the posterior there."""
    live = np.flatnonzero(truth.priors)
    if len(live) == 1:
        return Approximation(0.0)
    tallies = None if len(live) == 2 else _tallies(len(live), k)
    wrong, total, unseen = np.zeros(GROUPS), np.zeros(GROUPS), 0.0
    for _, masses, groups in lattice(truth, node_count(truth) // 2):
        joint = np.maximum(masses[live] * truth.priors[live, None], 1e-300)
        posteriors = joint / joint.sum(axis=0)
        wins = _two_class_wins(posteriors, k) if tallies is None else _wins(posteriors, tallies)
        wrong += np.bincount(groups, (joint * ((1 - np.eye(len(live))) @ wins)).sum(axis=0), GROUPS)
        total += np.bincount(groups, joint.sum(axis=0), GROUPS)
        unseen = max(unseen, joint.sum(axis=0).max() / GROUPS)
    return Approximation.mean_of(wrong / total, unseen)


def _two_class_wins(posteriors: Floats, k: int) -> Floats:
    from scipy.special import betainc

    # The binomial tail. An even k, whose ties go either way, does no better than k - 1.
    majority = (k + 1) // 2
    return np.asarray(betainc(majority, majority, posteriors))


def _tallies(class_count: int, k: int) -> Floats:
    """Every way that k votes can fall, a row each."""
    if math.comb(k + class_count - 1, class_count - 1) > _MOST_TALLIES:
        raise PrvizError(f"With {class_count} classes, k = {k:,} has too many outcomes: use a smaller k.")
    votes = combinations_with_replacement(range(class_count), k)
    return np.array([np.bincount(vote, minlength=class_count) for vote in votes], dtype=np.float64)


def _wins(posteriors: Floats, tallies: Floats) -> Floats:
    """(M, n) the chance that each class wins. Tied classes are equally likely to have the nearest sample."""
    from scipy.special import gammaln

    log_ways = gammaln(tallies[0].sum() + 1) - gammaln(tallies + 1).sum(axis=1, keepdims=True)
    leaders = tallies == tallies.max(axis=1, keepdims=True)
    spoils = leaders.T / leaders.sum(axis=1)
    parts = batches(posteriors.shape[1], 262_144 // len(tallies))
    log_chances = (log_ways + tallies @ np.log(posteriors[:, part]) for part in parts)
    return np.hstack([spoils @ np.exp(np.maximum(logs, -700)) for logs in log_chances])
