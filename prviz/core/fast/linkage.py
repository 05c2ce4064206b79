"""The merges of `scipy.cluster.hierarchy.linkage`, for thousands of points.

scipy holds Python's interpreter until it ends, which at 10,000 points freezes the window for five seconds,
and it copies their 400 MB of distances. This takes about as long, but needs no copy and has checkpoints.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import checkpoint

# Lance and Williams: from distances a and b to two clusters of sizes m and n that lie d apart, the distance
# to their union, for clusters of sizes s.
_UNION: dict[str, Callable[[Floats, Floats, float, float, float, Floats], Any]] = {
    "single": lambda a, b, d, m, n, s: np.minimum(a, b),
    "complete": lambda a, b, d, m, n, s: np.maximum(a, b),
    "average": lambda a, b, d, m, n, s: (m * a + n * b) / (m + n),
    "centroid": lambda a, b, d, m, n, s: np.sqrt((m * a * a + n * b * b - m * n * d * d / (m + n)) / (m + n)),
    "ward": lambda a, b, d, m, n, s: np.sqrt(((m + s) * a * a + (n + s) * b * b - s * d * d) / (m + n + s)),
}


def merge_in_place(distances: Floats, count: int, linkage: str) -> Floats:
    """Merge the nearest pair again and again, overwriting the condensed `distances`.

    Each cluster keeps a lower bound on its distance to later ones, and checks it only once it is the least.
    """
    alive = np.arange(count)
    offsets = alive * (2 * count - alive - 3) // 2 - 1  # the pair i < j is at offsets[i] + j
    nodes, sizes = np.arange(count), np.ones(count)
    bounds, nearest = np.full(count, np.inf), np.zeros(count, dtype=np.intp)

    def look_again(index: int) -> None:
        row = distances[offsets[index] + index + 1 : offsets[index] + count]
        if len(row):
            best = row.argmin()
            bounds[index], nearest[index] = row[best], index + 1 + best

    for index in range(count):
        look_again(index)
    merges = np.empty((count - 1, 4))
    for step in range(count - 1):
        checkpoint(1 - (1 - step / count) ** 2)
        first = int(bounds.argmin())
        while distances[offsets[first] + nearest[first]] != bounds[first]:
            look_again(first)
            first = int(bounds.argmin())
        second, height = int(nearest[first]), bounds[first]
        alive = alive[alive != first]
        others = alive[alive != second]
        starts = offsets[others]
        to_first, to_second = (
            np.where(others < index, starts + index, offsets[index] + others) for index in (first, second)
        )
        union = _UNION[linkage](
            distances[to_first], distances[to_second], height, sizes[first], sizes[second], sizes[others]
        )
        distances[to_first], distances[to_second], bounds[first] = np.inf, union, np.inf
        closer = (others < second) & (union < bounds[others])
        bounds[others[closer]], nearest[others[closer]] = union[closer], second
        look_again(second)
        sizes[second] += sizes[first]
        merges[step] = *sorted(nodes[[first, second]]), height, sizes[second]
        nodes[second] = count + step
    return merges
