"""The same samples clustered again and again: for each k, from each start, or by each linkage."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.limits import MAX_CLASSES
from prviz.core.basics.progress import checkpoint
from prviz.core.clustering.quality import silhouette
from prviz.core.densities.starts import distinct_count
from prviz.document.clusters import Clusters, find_clusters
from prviz.document.settings import Clustering

_RESTARTS = 20


class Trial(NamedTuple):
    settings: Clustering
    error: float
    silhouette: float = np.nan


def trials_by_k(points: Floats, settings: Clustering) -> Iterator[list[Trial]]:
    """k-means takes the best of several starts, so that a poor local minimum makes no false elbow."""
    usual = 20 if 400 <= len(points) <= 20_000 else 12
    largest = distinct_count(points, min(max(usual, settings.k + 3), MAX_CLASSES))
    trials: list[Trial] = []
    best: Clusters | None = None
    for k in range(1, max(largest, 1) + 1):
        seeds = range(1)
        if settings.method == "kmeans":
            affordable = 200_000 // max(len(points), 1)
            seeds = range(max(5, min(3 * k, affordable)))  # local minima multiply with k
        starts = (settings.but(k=k, seed=seed, start="k-means++", step=None) for seed in seeds)
        runs = [find_clusters(points, start, best) for start in starts]
        best = min(runs, key=lambda run: run.squared_error)
        quality = silhouette((points - best.origin) / best.unit, best.labels)
        trials.append(Trial(best.settings, best.squared_error, np.nan if quality is None else quality))
        checkpoint(k / largest)
        yield list(trials)


def restarts(points: Floats, settings: Clustering) -> Iterator[list[Trial]]:
    trials: list[Trial] = []
    for seed in range(_RESTARTS):
        start = "random" if settings.start == "placed" else settings.start
        run = find_clusters(points, settings.but(seed=seed, start=start, step=None))
        trials.append(Trial(run.settings, run.squared_error))
        checkpoint(len(trials) / _RESTARTS)
        yield list(trials)


def all_linkages(points: Floats, settings: Clustering, linkages: tuple[str, ...]) -> Iterator[list[Clusters]]:
    done: list[Clusters] = []
    for linkage in linkages:
        done.append(find_clusters(points, settings.but(method=linkage)))
        checkpoint(len(done) / len(linkages))
        yield list(done)
