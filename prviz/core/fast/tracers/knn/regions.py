"""Exact kNN regions without a neighbour search for each pixel.

A cell lists every sample that could vote anywhere in it. Its children inherit that list and shorten it,
until bounds on the votes settle a cell or its pixels vote among the few that remain.

Why the bounds hold: within a cell of radius r, no distance changes by more than r. So a sample more than 2r
beyond the k-th nearest of the centre votes nowhere in the cell, and one more than 2r nearer than the
(k + 1)-th votes all over it. Counting both kinds by class gives the most and the least votes of each.
Sharing a tie only lowers the votes of samples that are of neither kind, so the bounds hold for it too.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import UNSURE, certify
from prviz.core.fast.tracers.knn.bounds import (
    Planes,
    RankVote,
    count_bounds,
    shortlist_in_1_norm,
    weight_bounds,
)
from prviz.core.fast.tracers.knn.lists import WAYS, Batch, Buckets, Lists, Shortlist, batched, joined
from prviz.core.fast.tracers.quadtree import Cells, Quadtree
from prviz.core.neighbours.search import NeighbourSearch
from prviz.core.neighbours.vote import Vote
from prviz.core.plane.view import Grid

# Up to this many samples, the first cells simply list them all.
_FEW_SAMPLES = 4_000
# Past this many, the few pixels of a draft are quicker to ask about than the samples are to list.
_MANY_SAMPLES = 25_000
# In candidates: a batch that stays in the processor's cache, and how many may wait for the next level.
_BATCH = 32_000
_MOST_WAITING = 2_000_000
# Asking the k-d tree about one pixel costs as much as listing this many candidates.
_TREE_COST = 48


def knn_regions(
    grid: Grid, search: NeighbourSearch, vote: Vote, rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    few_pixels = search.size > _MANY_SAMPLES and grid.width * grid.height * (vote.k + 5) < 3 * search.size
    if few_pixels or search.metric.norm not in (1, 2):
        return decide(grid.all_points()).reshape(grid.height, grid.width)
    tracer = _Tracer(grid, search, vote, rule)
    quadtree, buckets = tracer.quadtree, tracer.buckets
    unlisted, lists = quadtree.top_cells(), []
    if buckets is None:
        count = len(unlisted.rows)
        lists = [Lists(unlisted, np.full(count, search.size), np.tile(np.arange(search.size), count))]
    while buckets and len(unlisted.rows):
        split = buckets.worth_splitting(unlisted)
        lists = tracer.descend([*lists, buckets.lists(unlisted.pick(~split))])
        unlisted = unlisted.pick(split).split(WAYS)
        unlisted = unlisted.pick(quadtree.inside(unlisted))
    tracer.finish(lists)
    if tracer.crowded:
        pixels = joined(tracer.crowded)
        quadtree.fill(pixels, decide(quadtree.centres(pixels)))
    return quadtree.decisions()


class _Tracer:
    """Its lists hold positions in `order`. `crowded` collects the pixels that are left to the k-d tree."""

    def __init__(self, grid: Grid, search: NeighbourSearch, vote: Vote, rule: Rule) -> None:
        self.search, self.vote, self.rule, self.metric = search, vote, rule, search.metric
        corners = np.array([[x, y] for x in (grid.x0, grid.x1) for y in (grid.y0, grid.y1)])
        # How far floating point may misplace a pixel centre, as a distance.
        self.rounding = float(self.metric.rounding(self.metric.map(corners)).max())
        self.rounding += self.metric.radius(grid.rounding)
        # In a slice the samples lie off the plane, so those nearest in the picture need not vote.
        by_buckets = search.size > _FEW_SAMPLES and len(search.mapped) == 2
        self.buckets = Buckets(grid, search, self.rounding) if by_buckets else None
        # Sorted by bucket, the samples of one list lie together in memory.
        self.order = self.buckets.order if self.buckets else np.arange(search.size)
        self.mapped = search.mapped.take(self.order, axis=1)
        self.labels = search.labels.astype(np.int8).take(self.order)
        self.by_order_alone = self.metric.norm == 2 and not vote.by_distance and search.copies is None
        self.by_rank = RankVote(vote, rule)
        top_size = WAYS**2
        while top_size * (1 if self.buckets else WAYS) < max(grid.width, grid.height):
            top_size *= WAYS
        self.quadtree = Quadtree(grid, top_size, WAYS)
        self.crowded: list[Cells] = []

    def finish(self, lists: list[Lists]) -> None:
        while lists:
            lists = self.descend(lists)

    def descend(self, lists: list[Lists]) -> list[Lists]:
        """Settle what can be settled of these cells, and give the lists of their open children."""
        children: list[Lists] = []
        for batch in batched(lists, _BATCH if self.by_order_alone else _BATCH // 4, self.vote.k + 1):
            size = batch.cells.size
            if batch.real.shape[1] > _TREE_COST * size**2 + 8 * self.vote.k and size > 1:
                pixels = batch.cells.split(size)
                self.crowded.append(pixels.pick(self.quadtree.inside(pixels)))
            elif size > WAYS:
                children.append(self._narrow(batch))
            elif size == WAYS and self.by_order_alone:
                children.append(self._vote_by_planes(batch))
            else:
                self._vote_at_pixels(batch)
            if sum(len(part.candidates) for part in children) > _MOST_WAITING:
                self.finish(children)
                children = []
        return [part for part in children if len(part.lengths)]

    def _narrow(self, batch: Batch) -> Lists:
        cells = batch.cells.split(WAYS)
        mapped, half = self._mapped_centres(cells, batch), self.quadtree.half(cells)
        radius = self.metric.radius(half) + 2 * self.rounding
        if self.metric.norm == 2:
            shortlist = self._planes(batch).shortlist(self.vote.k, mapped, radius)
        else:
            sites = self.mapped.take(batch.candidates, axis=1)
            shortlist = shortlist_in_1_norm(self.search, sites, batch.real, mapped, half, 2 * self.rounding)
        decisions = self._certify(batch, shortlist, mapped, radius)
        if self.by_order_alone and (ranking := shortlist.ranking):
            # Where the same samples vote all over a cell and tie, their order may settle it.
            tied = np.flatnonzero((decisions == UNSURE) & ~ranking.close[-1])
            if len(tied):
                decisions[tied] = self.by_rank.decide(ranking.pick(tied))
        self.quadtree.fill(cells, decisions)
        unsure = np.flatnonzero((decisions == UNSURE) & self.quadtree.inside(cells))
        possible = shortlist.possible.reshape(len(decisions), -1)
        return batch.handed_down(cells, unsure, possible.take(unsure, axis=0))

    def _certify(self, batch: Batch, shortlist: Shortlist, mapped: Floats, radius: float) -> Ints:
        vote, copies = self.vote, self.search.copies
        classes = np.arange(len(vote.class_sizes), dtype=np.int8)
        members = (self.labels.take(batch.candidates)[:, None] == classes[:, None]).astype(np.float32)
        if copies is not None:
            copies = copies[self.order[batch.candidates]]
        if vote.by_distance:
            offsets = self.mapped.take(batch.candidates, axis=1)[:, None] - mapped[..., None]
            low, high = weight_bounds(
                vote.k, shortlist, members, copies, self.metric.length(*offsets), radius
            )
        else:
            low, high = count_bounds(vote.k, shortlist, members, copies)
        return certify(self.rule, vote.log_likelihoods(low), vote.log_likelihoods(high))

    def _vote_by_planes(self, batch: Batch) -> Lists:
        """Pixels too close to call get a list of their own."""
        pixels = batch.cells.split(WAYS)
        decisions = self.by_rank.decide(self._planes(batch).nearest(self.vote.k))
        self.quadtree.fill(pixels, decisions)
        unsure = np.flatnonzero(decisions == UNSURE)
        return batch.handed_down(pixels, unsure, batch.real[unsure % len(batch.real)])

    def _vote_at_pixels(self, batch: Batch) -> None:
        pixels = batch.cells.split(batch.cells.size)
        # In index order, weights add up to the same bits as in `decide`.
        candidates = np.sort(np.where(batch.real, self.order[batch.candidates], self.search.size)).T.copy()
        near = self.search.neighbours(self._mapped_centres(pixels, batch), candidates[:, None])
        self.quadtree.fill(pixels, self.vote.verdict(pixels.rows, near, self.rule).decisions)

    def _planes(self, batch: Batch) -> Planes:
        sites, labels = self.mapped.take(batch.candidates, axis=1), self.labels.take(batch.candidates)
        centres = self.metric.map(self.quadtree.centres(batch.cells))
        step = self.metric.matrix * self.quadtree.grid.pitch * (batch.cells.size // WAYS)
        return Planes(sites, labels, batch.real, len(self.vote.class_sizes), centres, step, self.rounding)

    def _mapped_centres(self, children: Cells, batch: Batch) -> Floats:
        """(D, children, n), where D is 2, or 3 in a slice."""
        return self.metric.map(self.quadtree.centres(children)).reshape(len(self.mapped), -1, len(batch.real))
