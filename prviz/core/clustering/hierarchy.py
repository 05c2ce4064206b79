"""A tree of clusters, its cuts, and its drawing.

Nodes below n are the samples; node n + i is made by merge i.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, Ints, read_only
from prviz.core.basics.checks import PrvizError
from prviz.core.basics.wording import counted
from prviz.core.clustering.checks import check_k, check_points
from prviz.core.clustering.linkage import LINKAGES, find_merges
from prviz.core.clustering.starts import distinct_count

MAX_HIERARCHY_SAMPLES = 10_000


class Dendrogram(NamedTuple):
    """Leaf i stands at x = i and height 0, even if it stands for many samples.

    xs, ys: (L, 4), the corners of each link from its left foot to its right. nodes: (L,) the node of each.
    children: (L, 2) the nodes at its feet.
    """

    xs: Floats
    ys: Floats
    nodes: Ints
    children: Ints
    leaves: Ints


class Hierarchy:
    """What `prviz.hierarchy` returns. Public: `cut`.

    children: (n - 1, 2), the larger first. heights, sizes: (2n - 1,) for every node.
    distinct: the number of distinct points, and so the most clusters.
    """

    def __init__(self, points: Floats, linkage: str) -> None:
        self.points, self.linkage, count = points, linkage, len(points)
        self.distinct = distinct_count(points, count)
        merges = find_merges(points, linkage)
        self.heights = np.concatenate([np.zeros(count), merges[:, 2]])
        self.sizes = np.concatenate([np.ones(count), merges[:, 3]]).astype(np.intp)
        pairs = merges[:, :2].astype(np.intp)
        self.children = np.where(self.sizes[pairs[:, :1]] < self.sizes[pairs[:, 1:]], pairs[:, ::-1], pairs)
        # Laid out from left to right, the samples of any node are one run.
        self._starts = np.zeros(2 * count - 1, dtype=np.intp)
        for node, (left, right) in reversed(list(enumerate(self.children.tolist(), count))):
            self._starts[left], self._starts[right] = (
                self._starts[node],
                self._starts[node] + self.sizes[left],
            )
        self._order = read_only(np.argsort(self._starts[:count]))
        # A centroid merge can be lower than an earlier one, but cannot happen before it.
        self._levels = np.maximum.accumulate(self.heights[count - 1 :])

    def __repr__(self) -> str:
        return f"<Hierarchy: {counted(len(self.points), 'point')}, {self.linkage} linkage>"

    def cut(self, k: int) -> Ints:
        """(n,) labels from 0 to k - 1. Going from k to k + 1, the smaller part of one cluster becomes k."""
        labels = np.zeros(len(self.points), dtype=np.intp)
        for label, node in enumerate(self.children[::-1][: check_k(k, self.points) - 1, 1].tolist(), 1):
            labels[self.members(node)] = label
        return labels

    def members(self, node: int) -> Ints:
        """The rows of the samples under a node."""
        return self._order[self._starts[node] : self._starts[node] + self.sizes[node]]

    def clusters_of(self, nodes: Ints, k: int) -> Ints:
        """The label that each node has in `cut(k)`, or -1 for a node that the cut splits."""
        return np.where(nodes < 2 * len(self.points) - k, self.cut(k)[self._order[self._starts[nodes]]], -1)

    def count_at(self, height: float) -> int:
        """How many clusters the merges up to this height leave."""
        merged = int(np.searchsorted(self._levels[1:], height, side="right"))
        return min(len(self.points) - merged, self.distinct)

    def height_for(self, k: int) -> float:
        """Midway between the last merge made and the next. If those tie, no height gives exactly k."""
        merged = len(self.points) - check_k(k, self.points)
        below = self._levels[merged]
        return float((below + self._levels[merged + 1]) / 2 if k > 1 else 1.05 * below)

    def dendrogram(self, most_leaves: int) -> Dendrogram:
        """The last merges, as many as leave at most this many leaves."""
        count = len(self.points)
        nodes = np.arange(2 * count - min(max(most_leaves, 1), count), 2 * count - 1)
        children = self.children[nodes - count]
        leaves = np.setdiff1d(np.append(children, 2 * count - 2), nodes)
        leaves = leaves[np.argsort(self._starts[leaves])]
        x, y = np.zeros((2, 2 * count - 1))
        x[leaves], y[nodes] = np.arange(len(leaves)), self.heights[nodes]
        for node, (left, right) in zip(nodes.tolist(), children.tolist(), strict=True):
            x[node] = (x[left] + x[right]) / 2
        ys = np.column_stack([y[children[:, 0]], y[nodes], y[nodes], y[children[:, 1]]])
        return Dendrogram(x[children].repeat(2, axis=1), ys, nodes, children, leaves)


def hierarchy(points: ArrayLike, linkage: str = "average") -> Hierarchy:
    """Merge the nearest clusters until one is left, by single, complete, average, centroid or ward."""
    array = check_points(points)
    if not isinstance(linkage, str) or linkage not in LINKAGES:
        raise PrvizError(f"Unknown linkage {linkage!r}: use one of {', '.join(LINKAGES)}.")
    if len(array) > MAX_HIERARCHY_SAMPLES:
        raise PrvizError(
            f"{len(array):,} points are past the limit of {MAX_HIERARCHY_SAMPLES:,} for a hierarchy, which "
            "keeps the distance of every pair: use fewer points, or k-means."
        )
    return Hierarchy(array, linkage)
