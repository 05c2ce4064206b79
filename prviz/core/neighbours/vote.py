"""The vote among neighbours. Every sample as near as the k-th takes part, so row order never matters."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.neighbours.metrics import Metric

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

# Arrays of this many numbers stay in the processor's cache.
BATCH = 65_536
_NO_VOTE = 1e-300
_HASH = np.uint64(0x9E3779B97F4A7C15)


class Ballot(NamedTuple):
    """C candidates for each of n points. `weights` is 0 for those that do not vote."""

    candidates: Ints
    distances: Floats
    weights: Floats
    tolerance: Floats


class Electorate:
    """The samples that may vote. Index `size` is a stand-in at infinity that pads lists of candidates."""

    def __init__(self, samples: Samples, metric: Metric, k: int, weighted: bool) -> None:
        self.metric, self.k, self.weighted = metric, k, weighted
        self.class_count = len(samples.classes)
        self.log_counts = np.log(np.maximum(samples.counts, 1))[:, None]
        self.rows, copies = _fold_duplicates(samples, k)
        self.size = len(self.rows)
        self.points = samples.points if copies is None else samples.points.take(self.rows, axis=0)
        self.places = np.hstack([metric.place(self.points), [[np.inf], [np.inf]]])
        self.labels = np.append(samples.labels[self.rows], 0)
        self.copies = None if copies is None else np.append(copies, 0.0)

    @cached_property
    def tree(self) -> "cKDTree":
        return build_tree(self.places[:, :-1])

    def nearest(self, places: Floats, ranks: list[int]) -> tuple[Floats, Ints]:
        """(ranks, n) distances and indices."""
        workers = -1 if places.shape[1] * ranks[-1] > 20_000 else 1
        distances, indices = self.tree.query(places.T, ranks, p=self.metric.norm, workers=workers)
        return np.asarray(distances).T, np.asarray(indices).T

    def tolerance(self, places: Floats, radius: Floats) -> Floats:
        """Distances this close are equal: 0.3 - 0.2 and 0.2 - 0.1 must tie."""
        return self.metric.rounding(places) + 8 * EPSILON * radius

    def ballots(self, points: Floats, k: int | None = None) -> Iterator[tuple[Ints, Ballot]]:
        """The indices of some points and their ballot, until every point has had one."""
        k = k or self.k
        places = np.clip(self.metric.place(points), -1e150, 1e150)
        pending, width = np.arange(len(points)), k + 1
        while len(pending):
            width = min(width, self.size)
            unfinished = []
            for part in batches(len(pending), 4 * BATCH // width):
                which = pending[part]
                distances, candidates = self.nearest(places[:, which], list(range(1, width + 1)))
                reach = distances[k - 1] + 2 * self.tolerance(places[:, which], distances[k - 1])
                complete = (distances[-1] > reach) | (width == self.size)
                unfinished.append(which[~complete])
                # In index order, weights add up to the same bits however the candidates were found.
                candidates = (
                    np.sort(candidates[:, complete], axis=0) if self.weighted else candidates[:, complete]
                )
                yield which[complete], self.ballot(places[:, which[complete]], candidates, k)
            pending, width = np.concatenate(unfinished), 2 * width + 8

    def distances(self, places: Floats, candidates: Ints) -> Floats:
        return self.metric.length(
            self.places[0][candidates] - places[0], self.places[1][candidates] - places[1]
        )

    def ballot(self, places: Floats, candidates: Ints, k: int | None = None) -> Ballot:
        """places: (2, ...). candidates: (C, ...), which broadcast against them."""
        distances = self.distances(places, candidates)
        radius = smallest(distances, k or self.k)
        tolerance = self.tolerance(places, radius)
        weights = (distances <= radius + tolerance).astype(np.float64)
        if self.weighted:
            # A sample at the point itself outvotes all others.
            touching = distances <= tolerance
            weights = np.where(touching.any(axis=0), touching, weights / np.where(touching, 1, distances))
        if self.copies is not None:
            weights *= self.copies[candidates]
        return Ballot(candidates, distances, weights, tolerance)

    def tally(self, candidates: Ints, weights: Floats) -> Floats:
        """(M, n) sums of the weights by class."""
        count = weights[0].size
        slots = self.labels[candidates] * count + np.arange(count).reshape(weights.shape[1:])
        totals = np.bincount(slots.ravel(), weights.ravel(), self.class_count * count)
        return totals.reshape(self.class_count, count).astype(np.float64, copy=False)

    def log_share(self, votes: Floats) -> Floats:
        """ln(k_i / N_i), with a floor under 0 so that priors decide where only barred classes vote."""
        return np.asarray(np.log(np.maximum(votes, _NO_VOTE)) - self.log_counts * (votes > 0))

    def decide(self, ballot: Ballot, rule: Rule) -> Ints:
        def nearest_voter_ranks(tied: Ints) -> Floats:
            shape, width = ballot.distances.shape, len(ballot.distances)
            where: Any = (slice(None), *np.unravel_index(tied, shape[1:]))
            labels = self.labels[np.broadcast_to(ballot.candidates, shape)[where]]
            distances = np.where(ballot.weights[where] > 0, ballot.distances[where], np.inf)
            nearest = np.full((self.class_count, len(tied)), np.inf)
            columns = np.tile(np.arange(len(tied)), width)
            np.minimum.at(nearest.ravel(), labels.ravel() * len(tied) + columns, distances.ravel())
            # A class ranks by how many others are clearly nearer, so that equal distances stay tied.
            clearly = nearest[:, None] > nearest + ballot.tolerance.ravel()[tied]
            return np.asarray(clearly.sum(axis=1), dtype=np.float64)

        return rule.decide(self.log_share(self.tally(ballot.candidates, ballot.weights)), nearest_voter_ranks)


def build_tree(places: Floats) -> "cKDTree":
    from scipy.spatial import cKDTree  # a third of a second that the first window need not wait for

    return cKDTree(places.T, balanced_tree=False)


def smallest(values: Floats, rank: int) -> Floats:
    """The rank-th smallest along the first axis, counted from 1."""
    if rank > len(values):
        return np.full(values.shape[1:], np.inf)
    if rank == 1:
        return np.asarray(values.min(axis=0))
    lanes = np.moveaxis(values, 0, -1).copy()
    lanes.sort()
    return lanes[..., rank - 1].copy()


def _fold_duplicates(samples: Samples, k: int) -> tuple[Ints, Floats | None]:
    """The rows to keep and the votes of each: k copies of a sample stand for any number of them."""
    if not _repeats(samples.points[:, 0], k + 4):
        return np.arange(len(samples)), None
    order = np.lexsort((samples.labels, *samples.points.T))
    table = np.column_stack([samples.points, samples.labels])[order]
    starts = np.flatnonzero(np.append(True, (table[1:] != table[:-1]).any(axis=1)))
    sizes = np.diff(starts, append=len(order))
    copies = np.ones(len(order))
    copies[starts] += np.maximum(sizes - k, 0)
    kept = np.arange(len(order)) - np.repeat(starts, sizes) < k
    return order[kept], copies[kept]


def _repeats(values: Floats, most: int) -> bool:
    """Whether a value occurs more than `most` times. Only those in crowded slots of a hash need sorting."""
    slots = (values.view(np.uint64) * _HASH >> np.uint64(64 - len(values).bit_length())).view(np.int64)
    suspects = np.sort(values[np.bincount(slots)[slots] > most])
    return bool((suspects[most:] == suspects[:-most]).any())
