"""How good clusters are, by themselves and against known classes."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches

EXACT_SILHOUETTE_UP_TO = 3000


def silhouette(points: Floats, labels: Ints, seed: int = 0) -> float | None:
    """The mean of (b - a) / max(a, b), with 0 for a point on its own. None for fewer than two clusters.

    Past 3,000 points it is estimated on that many, drawn from each cluster in proportion.
    """
    from scipy.spatial.distance import cdist

    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    shuffled = np.random.default_rng(seed).permutation(len(points))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    kept = np.minimum(sizes, np.maximum(sizes * EXACT_SILHOUETTE_UP_TO // len(points), 2))
    rows = order[np.arange(len(order)) < np.repeat(np.cumsum(sizes) - sizes + kept, sizes)]
    points, labels = points[rows], labels[rows]
    widths = np.zeros(len(rows))
    for part in batches(len(rows), 64):
        totals = np.add.reduceat(cdist(points[part], points), np.cumsum(kept) - kept, axis=1)
        own = np.arange(len(totals)), labels[part]
        within = totals[own] / np.maximum(kept[labels[part]] - 1, 1)
        totals[own] = np.inf
        between = (totals / kept).min(axis=1)
        larger = np.maximum(within, between)
        np.divide(between - within, larger, out=widths[part], where=(kept[labels[part]] > 1) & (larger > 0))
    return float(np.average(widths, weights=(sizes / kept)[labels]))


def contingency(classes: Ints, clusters: Ints, class_count: int, cluster_count: int) -> Ints:
    """Counts with a row for each class and a column for each cluster. Unlabelled samples are left out."""
    cells = (classes.astype(np.intp) * cluster_count + clusters)[classes >= 0]
    return np.bincount(cells, minlength=class_count * cluster_count).reshape(class_count, cluster_count)


def adjusted_rand(table: Ints) -> float | None:
    """From a contingency table: 1 for the same grouping, about 0 by chance. None below two samples."""
    # Python's integers, since products of pair counts overflow 64 bits.
    both, classes, clusters, pairs = (
        int((counts * (counts - 1) // 2).sum()) for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    if not pairs:
        return None
    most = pairs * (classes + clusters) - 2 * classes * clusters
    return 2 * (pairs * both - classes * clusters) / most if most else 1.0
