"""The vote of the k nearest neighbours.

With k_i votes for class i, which has N_i samples, the estimate of p(x|i) is k_i / (N_i V), where V is the
volume of the ball. V is the same for all classes, so k_i / N_i is the likelihood. Under the priors
N_i / N the posterior is then the plain share of the votes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.decision.rule import Rule, Verdict, log_shares


class Neighbours(NamedTuple):
    """For each of n points, C samples near it, among which are all that vote there. The arrays are (C, n).

    copies: 1, except where one row stands for a heap of identical samples.
    rounding: (n,) the doubt in each point's position.
    """

    rows: Ints
    labels: Ints
    distances: Floats
    copies: Floats
    rounding: Floats

    def tolerance(self, distance: Floats) -> Floats:
        """Distances this close are equal: 0.3 - 0.2 and 0.2 - 0.1 must tie, as they do on paper."""
        return self.rounding + 8 * EPSILON * distance

    def sorted(self) -> "Neighbours":
        """The nearest first."""
        order = self.distances.argsort(axis=0, kind="stable")
        return self._pick((order, np.arange(order.shape[1])))

    def nearest(self, k: int) -> "Neighbours":
        """Of sorted ones, as many as it takes to have all that are as near as the k-th."""
        radius = self.distances[k - 1]
        count = (self.distances <= radius + self.tolerance(radius)).any(axis=1).sum()
        return self._pick(slice(count))

    def _pick(self, at: slice | tuple[Ints, Ints]) -> "Neighbours":
        return Neighbours(self.rows[at], self.labels[at], self.distances[at], self.copies[at], self.rounding)


@dataclass(frozen=True, eq=False)
class Vote:
    """class_sizes: (M,), the N_i. by_distance: a vote counts 1 / distance instead of 1.

    Several samples may lie at the k-th distance. They all vote, so that the order of the rows never matters,
    or with `share_ties` they share the votes that are left, so that exactly k are cast.
    """

    k: int
    class_sizes: Ints
    by_distance: bool = False
    share_ties: bool = False

    def cast(self, near: Neighbours) -> Floats:
        """(C, n) the vote of each neighbour."""
        radius = _kth_smallest(near.distances, self.k)
        tolerance = near.tolerance(radius)
        votes = (near.distances <= radius + tolerance) * near.copies
        if self.share_ties:
            nearer = near.distances < radius - tolerance
            tied = np.where(nearer, 0, votes)
            votes_left = self.k - nearer.sum(axis=0)
            votes = nearer + votes_left * tied / tied.sum(axis=0)
        if self.by_distance:
            # A sample at the point itself has an infinite weight, so only such samples count.
            touching = near.distances <= tolerance
            weights = np.where(touching.any(axis=0), touching, 1 / np.where(touching, 1, near.distances))
            votes = votes * weights
        return np.asarray(votes)

    def count(self, near: Neighbours, votes: Floats) -> Floats:
        """(M, n) the k_i: the sum of the votes for each class."""
        classes, points = len(self.class_sizes), votes.shape[1]
        cells = near.labels * points + np.arange(points)
        totals = np.bincount(cells.ravel(), votes.ravel(), classes * points)
        return totals.reshape(classes, points).astype(np.float64, copy=False)

    def log_likelihoods(self, totals: Floats) -> Floats:
        """(M, n) ln(k_i / N_i)."""
        return log_shares(totals / np.maximum(self.class_sizes, 1)[:, None])

    def scores(self, near: Neighbours) -> Floats:
        return self.log_likelihoods(self.count(near, self.cast(near)))

    def verdict(self, rows: Ints, near: Neighbours, rule: Rule) -> Verdict:
        """The decisions of the rule. A tied vote goes to the tied class that has the nearest sample."""
        votes = self.cast(near)
        scores = self.log_likelihoods(self.count(near, votes))
        decisions = rule.decide(scores, tie_break=lambda tied: self._nearer_classes(near, votes, tied))
        return Verdict(rows, decisions, scores, rule)

    def _nearer_classes(self, near: Neighbours, votes: Floats, tied: Ints) -> Floats:
        """(M, tied) for each class, how many others have a voter clearly nearer than its own nearest."""
        distances, voting = near.distances[:, tied], votes[:, tied] > 0
        nearest = np.full((len(self.class_sizes), len(tied)), np.inf)
        cells = near.labels[:, tied] * len(tied) + np.arange(len(tied))
        np.minimum.at(nearest.ravel(), cells[voting], distances[voting])
        radius = np.where(voting, distances, 0).max(axis=0)
        tolerance = near._replace(rounding=near.rounding[tied]).tolerance(radius)
        return np.asarray((nearest[:, None] > nearest + tolerance).sum(axis=1), dtype=np.float64)


def _kth_smallest(distances: Floats, k: int) -> Floats:
    if k == 1:
        return np.asarray(distances.min(axis=0))
    by_point = distances.T.copy()  # sorting is quicker along memory
    by_point.sort()
    return by_point[:, k - 1].copy()
