"""Bounds that hold all over a cell: on who votes, and on the votes of each class.

`members` is (n, M, C), 1 where a candidate is of a class. `copies` is (n, C). Votes are (M, children * n).
"""

import numpy as np
from numpy.typing import NDArray

from prviz.core.basics.arrays import EPSILON, Bools, Floats
from prviz.core.fast.tracers.knn.lists import Shortlist, quick_kth
from prviz.core.neighbours.search import NeighbourSearch

_Members = NDArray[np.float32]
_TOUCHING = 1e-100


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
