"""Exact kNN regions from few neighbour searches.

A cell asks the k-d tree once for every sample that could vote anywhere in it. Its children inherit that
list and shorten it, until bounds on the votes settle a cell or its pixels vote among the few that remain.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from prviz.core.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.classifiers.knn.vote import BATCH, Electorate, build_tree, smallest
from prviz.core.decision import UNSURE, Rule
from prviz.core.progress import batches
from prviz.core.regions.grid import Grid
from prviz.core.regions.quadtree import Cells, Mosaic

_WAYS = 4


class _Lists(NamedTuple):
    """Cells with their candidates, laid end to end in index order."""

    cells: Cells
    lengths: Ints
    candidates: Ints


def knn_regions(grid: Grid, voters: Electorate, rule: Rule, decide: Callable[[Floats], Ints]) -> Ints:
    search = _Search(grid, voters, rule)
    mosaic = search.mosaic
    crowded = mosaic.top_cells()
    lists: list[_Lists] = []
    while crowded.size > 1:
        crowded, found = search.ask_tree(crowded)
        lists = [narrowed for group in search.padded([*lists, *found]) for narrowed in search.descend(*group)]
        crowded = crowded.split(_WAYS)
        crowded = crowded.pick(mosaic.inside(crowded))
    mosaic.fill(crowded, decide(mosaic.centres(crowded)))
    return mosaic.decisions()


class _Search:
    def __init__(self, grid: Grid, voters: Electorate, rule: Rule) -> None:
        self.voters, self.rule, self.metric = voters, rule, voters.metric
        self.longest_list = 128 + 2 * voters.k
        self.class_trees = None
        if voters.size > self.longest_list * 4:
            places, labels = voters.places[:, :-1], voters.labels[:-1]
            self.class_trees = [
                build_tree(places.compress(labels == index, axis=1)) for index in range(voters.class_count)
            ]
        self.mosaic = Mosaic(grid, 256 if self.class_trees is None else 64)

    def ask_tree(self, cells: Cells) -> tuple[Cells, list[_Lists]]:
        """The cells with too many candidates to list, and lists for the other open ones."""
        voters, count = self.voters, len(cells.rows)
        if self.class_trees is None:
            everyone = np.tile(np.arange(voters.size), count)
            return cells.pick(slice(0)), [_Lists(cells, np.full(count, voters.size), everyone)]
        crowded, found = np.zeros(count, dtype=bool), []
        for part in batches(count, 8192):
            some = cells.pick(part)
            places = self.metric.place(self.mosaic.centres(some))
            decisions, totals = self._count_within_reach(places, self.metric.radius(self.mosaic.half(some)))
            self.mosaic.fill(some, decisions)
            crowded[part] = (decisions == UNSURE) & (totals > self.longest_list)
            for which in _similar(np.where((decisions == UNSURE) & ~crowded[part], totals, 0), 1):
                width = int(totals[which].max())
                candidates = np.sort(voters.nearest(places[:, which], list(range(1, width + 1)))[1].T)
                found.append(_Lists(some.pick(which), np.full(len(which), width), candidates.ravel()))
        return cells.pick(crowded), found

    def _count_within_reach(self, places: Floats, radius: float) -> tuple[Ints, Ints]:
        assert self.class_trees is not None
        voters = self.voters
        first, last = voters.nearest(places, sorted({1, voters.k}))[0][[0, -1]]
        radii = radius + 2 * voters.tolerance(np.abs(places) + radius, last + radius)
        counts = np.array(
            [
                tree.query_ball_point(places.T, last + 2 * radii, self.metric.norm, return_length=True)
                for tree in self.class_trees
            ]
        )
        totals = counts.sum(axis=0)
        low, high = np.maximum(voters.k - totals + counts, 0).astype(np.float64), counts.astype(np.float64)
        if voters.copies is not None:
            high *= voters.copies.max()
        if voters.weighted:
            low, high = low / (last + radii), high / np.maximum(first - radii, 1e-100)
        return self._certify(low, high), totals

    def padded(self, lists: list[_Lists]) -> Iterator[tuple[Cells, Ints]]:
        """Groups of cells whose lists are about as long, with the lists as a (C, n) array."""
        if not lists:
            return
        columns, rows = (np.concatenate([part.cells[axis] for part in lists]) for axis in (0, 1))
        cells = Cells(columns, rows, lists[0].cells.size)
        lengths = np.concatenate([part.lengths for part in lists])
        candidates = np.concatenate([*(part.candidates for part in lists), [self.voters.size]])
        starts = np.cumsum(lengths) - lengths
        for which in _similar(lengths, _WAYS**2):
            ranks = np.arange(lengths[which].max())[:, None]
            yield cells.pick(which), candidates[np.where(ranks < lengths[which], starts[which] + ranks, -1)]

    def descend(self, parents: Cells, candidates: Ints) -> list[_Lists]:
        """Settle what children can be settled, and give the others their shorter lists."""
        voters, cells = self.voters, parents.split(_WAYS)
        places = self.metric.place(self.mosaic.centres(cells)).reshape(2, _WAYS**2, -1)
        candidates = candidates[:, None]
        if cells.size == 1:
            self.mosaic.fill(cells, voters.decide(voters.ballot(places, candidates), self.rule))
            return []
        distances = voters.distances(places, candidates)
        near, far = self._distance_bounds(cells, places, candidates, distances)
        possible = near <= smallest(far, voters.k)
        certain = far < smallest(near, voters.k + 1)
        decisions = self._certify(*self._vote_bounds(cells, candidates, distances, possible, certain))
        self.mosaic.fill(cells, decisions)
        still_open = np.flatnonzero((decisions == UNSURE) & self.mosaic.inside(cells))
        child, rank = np.nonzero(possible.reshape(len(possible), -1).T[still_open])
        inherited = candidates[rank, 0, still_open[child] % len(parents.rows)]
        return [_Lists(cells.pick(still_open), np.bincount(child, minlength=len(still_open)), inherited)]

    def _distance_bounds(
        self, cells: Cells, places: Floats, candidates: Ints, distances: Floats
    ) -> tuple[Floats, Floats]:
        """Bounds within each cell on a quantity that orders the candidates as distance does.

        What changes for all candidates alike is left out, which keeps the bounds tight far from the data.
        """
        voters, half = self.voters, self.mosaic.half(cells)
        real = candidates < voters.size
        sites = voters.places[:, np.where(real, candidates, candidates[0])]
        radius = self.metric.radius(half)
        farthest = np.where(real, distances[:, :1], 0).max(axis=0) + 4 * _WAYS * radius
        tolerance = 2 * voters.tolerance(np.abs(places).max(axis=1, keepdims=True) + radius, farthest)
        if self.metric.norm == 2:
            du, dv = sites - sites.mean(axis=1, keepdims=True)
            (ux, uy), (vx, vy) = self.metric.matrix * half
            slack = 2 * (np.abs(du * ux + dv * vx) + np.abs(du * uy + dv * vy) + farthest * tolerance)
            distances = distances * distances
        else:
            extent = (np.abs(self.metric.matrix) @ half)[:, None, None] + tolerance
            among = (places + extent >= sites.min(axis=1)) & (places - extent <= sites.max(axis=1))
            slack = np.minimum((among * extent).sum(axis=0), radius) + tolerance
        return distances - slack, distances + slack

    def _vote_bounds(
        self, cells: Cells, candidates: Ints, distances: Floats, possible: Bools, certain: Bools
    ) -> tuple[Floats, Floats]:
        voters = self.voters
        most, least = possible.astype(np.float64), certain.astype(np.float64)
        high = voters.tally(candidates, most)
        # At least k vote, so a class gets whatever the others cannot supply.
        leftover = np.maximum(voters.k - high.sum(axis=0) + high, 0)
        if voters.weighted:
            radius = self.metric.radius(self.mosaic.half(cells)) * (1 + 1e-9) + 8 * EPSILON * distances.min(
                axis=0
            )
            most /= np.maximum(distances - 2 * radius, 1e-100)
            least /= distances + 2 * radius
            leftover /= (np.where(possible, distances, 0).max(axis=0) + 2 * radius).ravel()
        if voters.copies is not None:
            most, least = most * voters.copies[candidates], least * voters.copies[candidates]
        if voters.weighted or voters.copies is not None:
            high = voters.tally(candidates, most)
        return np.maximum(voters.tally(candidates, least), leftover), high

    def _certify(self, low: Floats, high: Floats) -> Ints:
        return self.rule.certify(self.voters.log_share(low), self.voters.log_share(high))


def _similar(lengths: Ints, cost: int) -> Iterator[Ints]:
    """Batches of the indices of lists, leaving out empty ones, whose lengths differ by at most half."""
    order = np.argsort(lengths)
    ordered = lengths[order]
    start = int(np.searchsorted(ordered, 1))
    while start < len(order):
        stop = int(np.searchsorted(ordered, ordered[start] * 1.5 + 1, side="right"))
        for part in batches(stop - start, BATCH // (cost * int(ordered[stop - 1]))):
            yield order[start:stop][part]
        start = stop
