"""The same samples clustered again and again: for each k, from each start, or by each linkage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import checkpoint
from prviz.core.clustering.checks import check_k
from prviz.core.clustering.hierarchy import Hierarchy
from prviz.core.clustering.quality import silhouette
from prviz.core.densities.starts import distinct_count
from prviz.document.analysis.clusters import Clusters, check_cluster_count, find_clusters
from prviz.document.state.settings import Clustering

STARTS = {"random": "Random", "k-means++": "k-means++"}
_RESTARTS = 20
_MOST_SIDE_BY_SIDE = 12
_MOST_STARTS_FOR_A_K = 60


class Trial(NamedTuple):
    settings: Clustering
    error: float
    silhouette: float = np.nan
    iterations: int = 0
    clusters: Clusters | None = None
    """Kept where it may be drawn."""


def usual_counts(points: Floats) -> range:
    """The values of k that are tried unless others are typed."""
    usual = 20 if 400 <= len(points) <= 20_000 else 12
    return range(1, max(distinct_count(points, usual), 1) + 1)


def trials_by_k(points: Floats, settings: Clustering, counts: Sequence[int] = ()) -> Iterator[list[Trial]]:
    """k-means takes the best of several starts, so that a poor local minimum makes no false elbow."""
    counts = sorted(counts or usual_counts(points))
    check_cluster_count(settings.but(k=counts[-1]))
    if len(points):
        check_k(counts[-1], points)
    trials: list[Trial] = []
    best: Clusters | None = None
    for index, k in enumerate(counts):
        tries = 1
        if settings.method == "kmeans":
            affordable = 200_000 // max(len(points), 1)
            tries = max(5, min(3 * k, affordable, _MOST_STARTS_FOR_A_K))  # local minima multiply with k
        for seed in range(tries):
            run = find_clusters(points, settings.but(k=k, seed=seed, start="k-means++", step=None), best)
            if best is None or seed == 0 or run.squared_error < best.squared_error:
                best = run
            checkpoint((index + (seed + 1) / tries) / len(counts))
        assert best is not None
        quality = silhouette((points - best.origin) / best.unit, best.labels)
        trial = Trial(best.settings, best.squared_error, np.nan if quality is None else quality)
        trials.append(trial._replace(clusters=best) if index < _MOST_SIDE_BY_SIDE else trial)
        yield list(trials)


def restarts(points: Floats, settings: Clustering) -> Iterator[list[Trial]]:
    """Each seed starts a run in each of the two ways."""
    trials: list[Trial] = []
    for seed in range(_RESTARTS):
        for start in STARTS:
            clusters = find_clusters(points, settings.but(seed=seed, start=start, step=None))
            assert not isinstance(clusters.run, Hierarchy)
            trials.append(
                Trial(clusters.settings, clusters.squared_error, iterations=len(clusters.run.steps) - 1)
            )
        checkpoint((seed + 1) / _RESTARTS)
        yield list(trials)


def deviation(errors: Floats) -> float:
    """The standard deviation, dividing by n - 1. Errors that differ only by rounding have none."""
    return 0.0 if np.ptp(errors) <= 1e-10 * errors.max() else float(errors.std(ddof=1))


def all_linkages(points: Floats, settings: Clustering, linkages: tuple[str, ...]) -> Iterator[list[Trial]]:
    trials: list[Trial] = []
    for linkage in linkages:
        clusters = find_clusters(points, settings.but(method=linkage))
        trials.append(Trial(clusters.settings, clusters.squared_error, clusters=clusters))
        checkpoint(len(trials) / len(linkages))
        yield list(trials)
