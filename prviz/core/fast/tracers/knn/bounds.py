"""Bounds that hold all over a cell: on who votes, and on the votes of each class.

`members` is (n, M, C), 1 where a candidate is of a class. `copies` is (n, C). Votes are (M, children * n).

Under a 2-norm the difference of two squared distances is linear in the position, so `Planes` ranks a
candidate at the centres of a cell's children by one 32-bit addition for each. Keys within `doubt` of each
other prove nothing.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import UNSURE
from prviz.core.fast.tracers.knn.lists import WAYS, Ranking, Shortlist, quick_kth
from prviz.core.neighbours.search import NeighbourSearch
from prviz.core.neighbours.vote import Vote

_Members = NDArray[np.float32]
_TOUCHING = 1e-100
_STEPS = np.arange(1 - WAYS, WAYS, 2, dtype=np.int32)[:, None, None]
# Keys stay within this of 0, and no bound on them reaches the padding.
_RANGE = 2**28
_PADDING = 13 * 2**27


def shortlist_in_1_norm(
    search: NeighbourSearch, sites: Floats, real: Bools, mapped: Floats, half: Floats, rounding: float
) -> Shortlist:
    """sites: (2, n, C). mapped: (2, children, n)."""
    metric = search.metric
    distances = metric.length(*(np.where(real, sites, np.inf)[:, None] - mapped[..., None]))
    following = None
    if (last := quick_kth(distances, search.k)) is None:
        last, following = np.sort(distances).transpose(2, 0, 1)[search.k - 1 : search.k + 1]
    # Along an axis on which all sites lie to one side, every distance changes alike.
    reach = (np.abs(metric.matrix) @ half)[:, None, None] + rounding
    among = (mapped + reach >= sites.min(axis=2)[:, None]) & (mapped - reach <= sites.max(axis=2)[:, None])
    slack = 2 * (np.minimum((among * reach).sum(axis=0), metric.radius(half)) + rounding)
    slack += 32 * EPSILON * (last + metric.radius(half))
    certain = None if following is None else distances < (following * (1 - 32 * EPSILON) - slack)[..., None]
    return Shortlist(distances <= (last + slack)[..., None], certain)


def count_bounds(
    k: int, shortlist: Shortlist, members: _Members, copies: Floats | None
) -> tuple[Floats, Floats]:
    high = _tally(members, shortlist.possible)
    # At least k vote, so a class gets whatever the others cannot supply.
    low = np.maximum(k - high.sum(axis=0) + high, 0)
    if copies is not None:
        members = members * copies[:, None].astype(np.float32)
        high = _tally(members, shortlist.possible)
    return low if shortlist.certain is None else np.maximum(low, _tally(members, shortlist.certain)), high


def weight_bounds(
    k: int, shortlist: Shortlist, members: _Members, copies: Floats | None, distances: Floats, radius: float
) -> tuple[Floats, Floats]:
    """For votes of 1 / distance. distances: (children, n, C), from the centres of cells of this radius."""
    farthest = (distances * shortlist.possible).max(axis=2, keepdims=True)
    radii = radius + 32 * EPSILON * (farthest + radius)
    low = count_bounds(k, Shortlist(shortlist.possible), members, None)[0] / (farthest + radii).ravel()
    if copies is not None:
        members = members * copies[:, None].astype(np.float32)
    high = _tally(members, shortlist.possible / np.maximum(distances - radii, _TOUCHING))
    if shortlist.certain is not None:
        low = np.maximum(low, _tally(members, shortlist.certain / (distances + radii)))
    # A sample at the pixel itself takes the votes of all other classes away.
    touching = high >= 0.5 / _TOUCHING
    return low * (touching.sum(axis=0) == touching), high


def _tally(members: _Members, weights: Floats | Bools) -> Floats:
    sums = members @ weights.astype(np.result_type(members, weights), copy=False).transpose(1, 2, 0)
    return np.asarray(sums.transpose(1, 2, 0), dtype=np.float64, order="C").reshape(members.shape[1], -1)


class Planes:
    """Squared distances less that of each cell's first candidate, scaled, with the class in the low bits."""

    def __init__(
        self,
        sites: Floats,
        labels: Ints,
        real: Bools,
        classes: int,
        centres: Floats,
        step: Floats,
        rounding: float,
    ) -> None:
        """sites: (D, n, C), overwritten. step: (D, 2), whose columns lead from one child to the next."""
        label_values = 1 << (classes - 1).bit_length()
        self._label_mask = label_values - 1
        self._first = sites[:, :, 0].copy()
        sites -= self._first[:, :, None]
        away, squares = self._first - centres, np.einsum("inc,inc->nc", sites, sites)
        self._extent = np.sqrt(squares.max(axis=1))
        farthest = self._extent + np.sqrt((away**2).sum(axis=0)) + WAYS * np.abs(step).sum()
        error = 8 * farthest * (rounding + 8 * EPSILON * farthest) + 1e-280
        self._scale = _RANGE / (2 * self._extent * farthest + error)
        self._doubt = (error * self._scale).astype(np.int32) + 4 * WAYS * label_values

        squares += np.einsum("inc,in->nc", sites, 2 * away)
        self._planes = np.empty((3, *real.shape), dtype=np.int32)
        np.multiply(squares, self._scale[:, None], out=self._planes[0], casting="unsafe")
        slopes = (-step.T @ sites.reshape(len(sites), -1)).reshape(2, *real.shape)
        np.multiply(slopes, self._scale[:, None], out=self._planes[1:], casting="unsafe")
        # The padding repeats the first candidate, so its plane is 0 until it is lifted out of reach.
        self._planes &= -label_values
        self._planes[0] |= labels | ~real * np.int32(_PADDING)

    def shortlist(self, k: int, mapped: Floats, radius: float) -> Shortlist:
        """For children that reach `radius` from their (D, children, n) centres."""
        keys = _keys(self._planes)
        first_squares = ((mapped - self._first[:, None]) ** 2).sum(axis=0)

        def moved(key: Ints, sign: int) -> Ints:
            # Across a child, a difference of squared distances changes by at most 4 r (d + r), since each
            # distance d changes by r. It also changes by at most 4 r times the extent of the sites.
            distance = np.sqrt(np.maximum(first_squares + (key + self._doubt) / self._scale, 0))
            change = np.minimum(np.maximum(distance + sign * radius, radius), self._extent)
            change = np.minimum(change * (4 * radius * self._scale), 3 * _RANGE)
            return np.asarray(key + sign * (change.astype(np.int32) + 2 * self._doubt))

        if (bound := quick_kth(keys, k)) is not None:
            return Shortlist(keys <= moved(bound, 1)[..., None])
        ordered = np.sort(keys)
        most, least = moved(ordered[..., k - 1], 1), moved(np.minimum(ordered[..., k], _RANGE), -1)
        ranking = self._ranking(ordered[..., : k + 1], most - ordered[..., k - 1])
        return Shortlist(keys <= most[..., None], keys < least[..., None], ranking)

    def nearest(self, k: int) -> Ranking:
        """For children that are pixels."""
        if k > 1:
            keys = _keys(self._planes)
            keys.sort()
            return self._ranking(keys[..., : k + 1], self._doubt)
        keys = _keys(np.ascontiguousarray(self._planes.swapaxes(1, 2)))
        least = keys.min(axis=1)
        rivals = (keys <= (least + self._doubt)[:, None]).view(np.uint8).sum(axis=1, dtype=np.uint16)
        return Ranking(least.reshape(1, -1) & self._label_mask, rivals.reshape(1, -1) > 1)

    def _ranking(self, ordered: Ints, margin: Ints) -> Ranking:
        keys = np.ascontiguousarray(ordered.transpose(2, 0, 1))
        labels, close = keys[:-1].astype(np.int8) & self._label_mask, keys[1:] - keys[:-1] <= margin
        return Ranking(labels.reshape(len(close), -1), close.reshape(len(close), -1))


def _keys(planes: Ints) -> Ints:
    """The planes at the centres of the children, in the order of `Cells.split`."""
    constant, across, up = planes
    return np.asarray((up * _STEPS)[:, None] + (across * _STEPS + constant)).reshape(WAYS**2, *constant.shape)


class RankVote:
    """Decides as `Vote` does, where the order of the neighbours is all that matters."""

    def __init__(self, vote: Vote, rule: Rule) -> None:
        self._vote, self._rule = vote, rule
        self._classes = np.arange(len(vote.class_sizes), dtype=np.int8)

    def decide(self, ranking: Ranking) -> Ints:
        """UNSURE where a swap of two close neighbours could matter."""
        decisions = self._by_one_vote.take(ranking.labels[0]) if self._vote.k == 1 else self._count(ranking)
        decisions[ranking.close[-1]] = UNSURE
        return decisions

    def _count(self, ranking: Ranking) -> Ints:
        k, is_class = self._vote.k, ranking.labels == self._classes[:, None, None]
        nearness = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
        tied = np.empty(0, dtype=np.intp)

        def nearest_voter_ranks(which: Ints) -> Floats:
            nonlocal tied
            tied = which
            return np.asarray(-1.0 * (is_class.take(which, axis=2) * nearness).max(axis=1))

        votes = is_class.view(np.uint8).sum(axis=1, dtype=nearness.dtype)
        scores = self._scores_by_votes.take(votes + np.arange(len(votes))[:, None] * (k + 1))
        decisions = self._rule.decide(scores, nearest_voter_ranks)
        # A tie is settled if the winner's nearest voter stays ahead of all that follow it.
        first = (ranking.labels.take(tied, axis=1) == decisions[tied]).argmax(axis=0)
        decisions[tied[ranking.close[first, tied]]] = UNSURE
        return decisions

    @cached_property
    def _scores_by_votes(self) -> Floats:
        return self._vote.log_likelihoods(np.arange(self._vote.k + 1.0))

    @cached_property
    def _by_one_vote(self) -> Ints:
        return self._count(Ranking(self._classes[None], np.zeros((1, len(self._classes)), dtype=bool)))
