"""The votes from one neighbour search, with each sample left out of its own.

A standardised or Mahalanobis metric changes a little without the sample. That change is applied to the
distances, and the search reaches far enough to hold every sample that it could bring near.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Bools, Floats
from prviz.core.basics.progress import checkpoint
from prviz.core.data.moments import mean_and_scatter
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule, Verdict
from prviz.core.densities.covariance import restrict, whitening
from prviz.core.fast.leave_one_out.downdates import clearly_healthy, scatters_without
from prviz.core.neighbours.metrics import PLAIN_NORMS, Metric, fit_metric
from prviz.core.neighbours.search import NeighbourSearch
from prviz.core.neighbours.vote import Vote

_SHAPES = {"standardised": "diagonal", "mahalanobis": "full"}
# A matrix for each sample may take this many numbers in all.
_MOST_ENTRIES = 20_000_000


def left_out_neighbours(
    samples: Samples, metric: str, vote: Vote, rules: Mapping[int, Rule]
) -> Iterator[Verdict]:
    """`rules` has the rule without one sample of each class. A learned metric gives no verdicts."""
    can_change = metric in _SHAPES and samples.points.size * len(samples.features) <= _MOST_ENTRIES
    if vote.k >= len(samples) or not (metric in PLAIN_NORMS or can_change):
        return
    search = NeighbourSearch(samples, fit_metric(metric, samples), vote.k + 1)
    mapped = search.metric.map(samples.points)
    known, changes = _metric_changes(samples.points, metric, search.metric)
    stretch = np.ones(len(samples)) if changes is None else np.linalg.cond(changes) * (1 + 1e-9)
    for index, rule in rules.items():
        members = np.flatnonzero(known & (samples.labels == index))
        fewer = samples.counts - (np.arange(len(samples.classes)) == index)
        for which, candidates in search.candidates(mapped[:, members], stretch[members]):
            rows = members[which]
            near = search.neighbours(mapped[:, rows], candidates)
            # The sample itself, or a copy of it that stands for no others, gives up its place.
            itself = (near.distances == 0) & (near.labels == index) & (near.copies == 1)
            if changes is None:
                distances = near.distances.copy()
            else:
                offsets = search.mapped[:, candidates] - mapped[:, None, rows]
                distances = search.metric.length(*np.einsum("nij,jcn->icn", changes[rows], offsets))
            distances[itself.argmax(axis=0), np.arange(len(rows))] = np.inf
            checkpoint()
            voters = near._replace(distances=distances).sorted().nearest(vote.k)
            yield replace(vote, class_sizes=fewer).verdict(rows, voters, rule)


def _metric_changes(points: Floats, name: str, metric: Metric) -> tuple[Bools, Floats | None]:
    """The rows whose own metric is known, and (n, d, d) maps from the space of `metric` to theirs."""
    if name in PLAIN_NORMS:
        return np.ones(len(points), dtype=bool), None
    mean, scatter = mean_and_scatter(points)
    covariances = scatters_without(scatter, points - mean, len(points)) / (len(points) - 1)
    covariances = restrict(covariances, _SHAPES[name])
    known = clearly_healthy(covariances, scatter / len(points), np.abs(mean))
    changes = np.tile(np.eye(len(mean)), (len(points), 1, 1))
    changes[known] = whitening(covariances[known]) @ np.linalg.inv(metric.matrix)
    # The tolerance for ties is that of `metric`, so it holds only for a metric much like it.
    return known & (np.abs(changes - np.eye(len(mean))).max(axis=(1, 2)) < 0.25), changes
