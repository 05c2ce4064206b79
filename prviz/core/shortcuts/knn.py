"""The votes for many k from one neighbour search, also with each sample left out of its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.classifiers.knn import NeighbourScorer
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.densities.covariance import mean_and_scatter, whitening
from prviz.core.models.scorer import Scorer
from prviz.core.neighbours.metrics import Metric, fit_metric
from prviz.core.neighbours.vote import BATCH, Ballot, Electorate
from prviz.core.shortcuts.downdates import clearly_healthy, scatters_without

_FIXED_METRICS = ("euclidean", "manhattan", "chebyshev")
_KEPT_ENTRIES = {"standardised": np.eye(2), "mahalanobis": np.ones((2, 2))}


class Vote(NamedTuple):
    rows: Ints
    k: int
    voters: Electorate
    ballot: Ballot
    rule: Rule

    def decisions(self) -> Ints:
        return self.voters.decide(self.ballot, self.rule)

    def scores(self) -> Floats:
        return self.voters.log_share(self.voters.tally(self.ballot.candidates, self.ballot.weights))


def votes_for_each_k(scorer: Scorer, points: Floats, ks: Sequence[int], rule: Rule) -> Iterator[Vote]:
    """The scorer was fitted with the largest k."""
    assert isinstance(scorer, NeighbourScorer)
    voters = scorer.voters
    places = voters.metric.place(points)
    for rows, widest in voters.ballots(points):
        yield from _recount(voters, rows, places[:, rows], widest.candidates, ks, rule)


def left_out_votes(
    samples: Samples, metric: str, weighted: bool, ks: Sequence[int], rules: Mapping[int, Rule]
) -> Iterator[Vote]:
    """What refits without each sample would give. `rules` has the rule without one sample of each class.

    Rows get no vote where only a true refit can tell: all of them, if the metric is learned.
    """
    if max(ks) >= len(samples) or metric not in (*_FIXED_METRICS, *_KEPT_ENTRIES):
        return
    voters = Electorate(samples, fit_metric(metric, samples), max(ks) + 1, weighted)
    places = voters.metric.place(samples.points)
    known, changes = _metric_changes(samples.points, metric, voters.metric)
    stretch = np.ones(len(samples))
    if changes is not None:
        # A 2 by 2 matrix stretches one direction at most this much more than another.
        (a, b), (c, d) = changes.transpose(1, 2, 0)
        turning, flipping = np.hypot(a + d, b - c), np.hypot(a - d, b + c)
        stretch = (turning + flipping) / (turning - flipping) * (1 + 1e-9)
    for index, rule in rules.items():
        members = np.flatnonzero(known & (samples.labels == index))
        for rows, candidates in _search(voters, places, members, stretch):
            fold = _Folds(voters, samples.counts, index, None if changes is None else changes[rows])
            # The sample itself, or a copy of it that stands for no others, gives up its place.
            itself = (voters.distances(places[:, rows], candidates) == 0) & (
                voters.labels[candidates] == index
            )
            if voters.copies is not None:
                itself &= voters.copies[candidates] == 1
            candidates[itself.argmax(axis=0), np.arange(len(rows))] = voters.size
            yield from _recount(fold, rows, places[:, rows], candidates, ks, rule)


class _Folds(Electorate):
    """The voters as samples of one class see them: one fewer of that class, and each with its own metric."""

    def __init__(self, voters: Electorate, counts: Ints, index: int, changes: Floats | None) -> None:
        vars(self).update(vars(voters))
        self.log_counts = voters.log_counts.copy()
        self.log_counts[index] = np.log(counts[index] - 1)
        self.changes = changes

    def distances(self, places: Floats, candidates: Ints) -> Floats:
        if self.changes is None:
            return super().distances(places, candidates)
        real = candidates < self.size
        du, dv = np.where(real, self.places[:, candidates] - places[:, None], 0)
        (a, b), (c, d) = self.changes.transpose(1, 2, 0)
        return np.where(real, self.metric.length(a * du + b * dv, c * du + d * dv), np.inf)


def _metric_changes(points: Floats, name: str, metric: Metric) -> tuple[Bools, Floats | None]:
    """The rows whose own metric is known, and (n, 2, 2) maps from the places of `metric` to theirs."""
    if name in _FIXED_METRICS:
        return np.ones(len(points), dtype=bool), None
    mean, scatter = mean_and_scatter(points)
    covariances = scatters_without(scatter, points - mean, len(points)) / (len(points) - 1)
    covariances *= _KEPT_ENTRIES[name]
    known = clearly_healthy(covariances, scatter / len(points), np.abs(mean))
    changes = np.tile(np.eye(2), (len(points), 1, 1))
    changes[known] = whitening(covariances[known]) @ np.linalg.inv(metric.matrix)
    # The tolerance for ties is that of `metric`, so it holds only for a metric much like it.
    return known & (np.abs(changes - np.eye(2)).max(axis=(1, 2)) < 0.25), changes


def _search(
    voters: Electorate, places: Floats, pending: Ints, stretch: Floats
) -> Iterator[tuple[Ints, Ints]]:
    """Rows with (C, n) candidates, among which are all that could vote after the metric is stretched."""
    width = voters.k + 4
    while len(pending):
        width, unfinished = min(width, voters.size), []
        for part in batches(len(pending), BATCH // width):
            rows = pending[part]
            distances, candidates = voters.nearest(places[:, rows], list(range(1, width + 1)))
            radius = distances[voters.k - 1] * stretch[rows]
            reach = radius + 4 * voters.tolerance(places[:, rows], radius)
            complete = (distances[-1] > reach) | (width == voters.size)
            unfinished.append(rows[~complete])
            yield rows[complete], candidates[:, complete]
        pending, width = np.concatenate(unfinished), 2 * width


def _recount(
    voters: Electorate, rows: Ints, places: Floats, candidates: Ints, ks: Sequence[int], rule: Rule
) -> Iterator[Vote]:
    if not len(rows):
        return
    order = voters.distances(places, candidates).argsort(axis=0)
    candidates = np.take_along_axis(candidates, order, axis=0)
    distances = voters.distances(places, candidates)
    for k in ks:
        checkpoint()
        rank = min(k, voters.k)
        reach = distances[rank - 1] + voters.tolerance(places, distances[rank - 1])
        width = (distances <= reach).any(axis=1).sum()
        yield Vote(rows, k, voters, voters.ballot(places, candidates[:width], rank), rule)
