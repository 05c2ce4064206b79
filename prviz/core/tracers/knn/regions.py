"""Exact kNN regions without a neighbour search for each pixel.

A cell lists every sample that could vote anywhere in it. Its children inherit that list and shorten it,
until bounds on the votes settle a cell or its pixels vote among the few that remain.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import UNSURE, Rule
from prviz.core.neighbours.vote import Electorate
from prviz.core.plane.grid import Grid
from prviz.core.tracers.knn.bounds import count_bounds, shortlist_in_1_norm, weight_bounds
from prviz.core.tracers.knn.buckets import Buckets
from prviz.core.tracers.knn.lists import WAYS, Batch, Lists, Shortlist, batched, joined
from prviz.core.tracers.knn.planes import Planes
from prviz.core.tracers.knn.ranks import Election
from prviz.core.tracers.quadtree import Cells, Mosaic

# Up to this many samples, the first cells simply list them all.
_FEW_SAMPLES = 4_000
# Past this many, the few pixels of a draft are quicker to ask about than the samples are to list.
_MANY_SAMPLES = 25_000
# In candidates: a batch that stays in the processor's cache, and how many may wait for the next level.
_BATCH = 32_000
_MOST_WAITING = 2_000_000
# Asking the k-d tree about one pixel costs as much as listing this many candidates.
_TREE_COST = 48


def knn_regions(grid: Grid, voters: Electorate, rule: Rule, decide: Callable[[Floats], Ints]) -> Ints:
    if voters.size > _MANY_SAMPLES and grid.width * grid.height * (voters.k + 5) < 3 * voters.size:
        return decide(grid.all_points()).reshape(grid.height, grid.width)
    search = _Search(grid, voters, rule)
    mosaic, buckets = search.mosaic, search.buckets
    unlisted, lists = mosaic.top_cells(), []
    if buckets is None:
        count = len(unlisted.rows)
        lists = [Lists(unlisted, np.full(count, voters.size), np.tile(np.arange(voters.size), count))]
    while buckets and len(unlisted.rows):
        split = buckets.worth_splitting(unlisted)
        lists = search.descend([*lists, buckets.lists(unlisted.pick(~split))])
        unlisted = unlisted.pick(split).split(WAYS)
        unlisted = unlisted.pick(mosaic.inside(unlisted))
    search.finish(lists)
    if search.crowded:
        pixels = joined(search.crowded)
        mosaic.fill(pixels, decide(mosaic.centres(pixels)))
    return mosaic.decisions()


class _Search:
    """Its lists hold places in `order`. `crowded` collects the pixels that are left to the k-d tree."""

    def __init__(self, grid: Grid, voters: Electorate, rule: Rule) -> None:
        self.voters, self.rule, self.metric = voters, rule, voters.metric
        corners = np.array([[x, y] for x in (grid.x0, grid.x1) for y in (grid.y0, grid.y1)])
        # How far floating point may misplace a pixel centre, as a distance.
        self.rounding = float(self.metric.rounding(self.metric.place(corners)).max())
        self.rounding += self.metric.radius(grid.rounding)
        self.buckets = Buckets(grid, voters, self.rounding) if voters.size > _FEW_SAMPLES else None
        # Sorted by bucket, the samples of one list lie together in memory.
        self.order = self.buckets.order if self.buckets else np.arange(voters.size)
        self.places = voters.places.take(self.order, axis=1)
        self.labels = voters.labels.astype(np.int8).take(self.order)
        self.by_order_alone = self.metric.norm == 2 and not voters.weighted and voters.copies is None
        self.election = Election(voters, rule)
        top_size = WAYS**2
        while top_size * (1 if self.buckets else WAYS) < max(grid.width, grid.height):
            top_size *= WAYS
        self.mosaic = Mosaic(grid, top_size, WAYS)
        self.crowded: list[Cells] = []

    def finish(self, lists: list[Lists]) -> None:
        while lists:
            lists = self.descend(lists)

    def descend(self, lists: list[Lists]) -> list[Lists]:
        """Settle what can be settled of these cells, and give the lists of their open children."""
        children: list[Lists] = []
        for batch in batched(lists, _BATCH if self.by_order_alone else _BATCH // 4, self.voters.k + 1):
            size = batch.cells.size
            if batch.real.shape[1] > _TREE_COST * size**2 + 8 * self.voters.k and size > 1:
                pixels = batch.cells.split(size)
                self.crowded.append(pixels.pick(self.mosaic.inside(pixels)))
            elif size > WAYS:
                children.append(self._narrow(batch))
            elif size == WAYS and self.by_order_alone:
                children.append(self._vote_by_planes(batch))
            else:
                self._vote_by_ballot(batch)
            if sum(len(part.candidates) for part in children) > _MOST_WAITING:
                self.finish(children)
                children = []
        return [part for part in children if len(part.lengths)]

    def _narrow(self, batch: Batch) -> Lists:
        voters, cells = self.voters, batch.cells.split(WAYS)
        places, half = self._places(cells, batch), self.mosaic.half(cells)
        radius = self.metric.radius(half) + 2 * self.rounding
        if self.metric.norm == 2:
            shortlist = self._planes(batch).shortlist(voters.k, places, radius)
        else:
            sites = self.places.take(batch.candidates, axis=1)
            shortlist = shortlist_in_1_norm(voters, sites, batch.real, places, half, 2 * self.rounding)
        decisions = self._certify(batch, shortlist, places, radius)
        if self.by_order_alone and (ranking := shortlist.ranking):
            # Where the same samples vote all over a cell and tie, their order may settle it.
            tied = np.flatnonzero((decisions == UNSURE) & ~ranking.close[-1])
            if len(tied):
                decisions[tied] = self.election.decide(ranking.pick(tied))
        self.mosaic.fill(cells, decisions)
        unsure = np.flatnonzero((decisions == UNSURE) & self.mosaic.inside(cells))
        possible = shortlist.possible.reshape(len(decisions), -1)
        return batch.handed_down(cells, unsure, possible.take(unsure, axis=0))

    def _certify(self, batch: Batch, shortlist: Shortlist, places: Floats, radius: float) -> Ints:
        voters, classes = self.voters, np.arange(self.voters.class_count, dtype=np.int8)
        members = (self.labels.take(batch.candidates)[:, None] == classes[:, None]).astype(np.float32)
        copies = None if voters.copies is None else voters.copies[self.order[batch.candidates]]
        if voters.weighted:
            offsets = self.places.take(batch.candidates, axis=1)[:, None] - places[..., None]
            low, high = weight_bounds(
                voters.k, shortlist, members, copies, self.metric.length(*offsets), radius
            )
        else:
            low, high = count_bounds(voters.k, shortlist, members, copies)
        return self.rule.certify(voters.log_share(low), voters.log_share(high))

    def _vote_by_planes(self, batch: Batch) -> Lists:
        """Pixels too close to call get a list of their own."""
        pixels = batch.cells.split(WAYS)
        decisions = self.election.decide(self._planes(batch).nearest(self.voters.k))
        self.mosaic.fill(pixels, decisions)
        unsure = np.flatnonzero(decisions == UNSURE)
        return batch.handed_down(pixels, unsure, batch.real[unsure % len(batch.real)])

    def _vote_by_ballot(self, batch: Batch) -> None:
        voters, pixels = self.voters, batch.cells.split(batch.cells.size)
        # In index order, weights add up to the same bits as in `decide`.
        candidates = np.sort(np.where(batch.real, self.order[batch.candidates], voters.size)).T.copy()
        ballot = voters.ballot(self._places(pixels, batch), candidates[:, None])
        self.mosaic.fill(pixels, voters.decide(ballot, self.rule))

    def _planes(self, batch: Batch) -> Planes:
        sites, labels = self.places.take(batch.candidates, axis=1), self.labels.take(batch.candidates)
        centres = self.metric.place(self.mosaic.centres(batch.cells))
        step = self.metric.matrix * self.mosaic.grid.pitch * (batch.cells.size // WAYS)
        return Planes(sites, labels, batch.real, self.voters.class_count, centres, step, self.rounding)

    def _places(self, children: Cells, batch: Batch) -> Floats:
        """(2, children, n) centres."""
        return self.metric.place(self.mosaic.centres(children)).reshape(2, -1, len(batch.real))
