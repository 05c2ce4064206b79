"""Agglomerative clustering: every point starts as a cluster, and the nearest two merge until one is left.

A linkage says how near two clusters are. `cluster_distance` has the definitions, and scipy finds the merges.
"""

from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.fast.linkage import merge_in_place

LINKAGES = ("single", "complete", "average", "centroid", "ward")

# Past this many points, scipy would freeze the window.
_MOST_FOR_SCIPY = 2000


def cluster_distance(C_i: Floats, C_j: Floats, linkage: str) -> float:
    """d(C_i, C_j) between clusters of (n_i, l) and (n_j, l) points: the height at which they would merge."""
    n_i, n_j = len(C_i), len(C_j)
    between_points = np.linalg.norm(C_i[:, None] - C_j, axis=2)  # (n_i, n_j)
    between_means = np.linalg.norm(C_i.mean(axis=0) - C_j.mean(axis=0))
    distances = {
        "single": between_points.min(),
        "complete": between_points.max(),
        "average": between_points.mean(),
        "centroid": between_means,
        # √(2ΔJ), where the merge adds ΔJ = n_i n_j / (n_i + n_j) |m_i - m_j|² to the squared error.
        "ward": between_means * np.sqrt(2 * n_i * n_j / (n_i + n_j)),
    }
    return float(distances[linkage])


def find_merges(points: Floats, linkage: str) -> Floats:
    """(n - 1, 4): two nodes, their distance and the size of their union, which is node n + row."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    if len(points) == 1:
        return np.empty((0, 4))
    distances = np.asarray(pdist(points), dtype=np.float64)
    if len(points) > _MOST_FOR_SCIPY:
        return merge_in_place(distances, len(points), linkage)
    method: Any = linkage
    return np.asarray(hierarchy.linkage(distances, method), dtype=np.float64)
