"""Edits of the clustering."""

from typing import Any

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.checks import MAX_CLUSTERS, MAX_COORDINATE, PrvizError
from prviz.core.clustering.starts import start_centres
from prviz.core.models.options import Number
from prviz.document.analysis.clusters import Clusters
from prviz.document.edits.classes import relabel_all
from prviz.document.state.document import Document
from prviz.document.state.space import space_of

CLUSTER_COUNT = Number("k", "Clusters k", "How many clusters to make", 3, 1, MAX_CLUSTERS)
CLUSTER_SEED = Number("seed", "Seed", "The same seed gives the same start", 0, 0, 2**31 - 1)


def change_clustering(document: Document, **changes: Any) -> Document:
    """Placed centres keep in step with k: new ones go to the samples farthest from the others."""
    settings = document.clustering.but(**changes)
    settings = settings.but(k=CLUSTER_COUNT.check(settings.k), seed=CLUSTER_SEED.check(settings.seed))
    if settings.start != "placed":
        return document.but(clustering=settings.but(centres=()))
    seen = space_of(document).seen.samples
    points = seen.points[:: len(seen) // 5000 + 1] if len(seen) else seen.mean[None]
    centres = np.reshape(settings.centres, (-1, len(seen.features)))[: settings.k]
    if not len(centres):
        centres = start_centres(points, 1, "random", np.random.default_rng(settings.seed))
    while len(centres) < settings.k:
        farthest = ((points[:, None] - centres) ** 2).sum(axis=2).min(axis=1).argmax()
        centres = np.vstack([centres, points[farthest]])
    if np.abs(centres).max() > MAX_COORDINATE:
        raise PrvizError(f"A centre must be within ±{MAX_COORDINATE:g}.")
    return document.but(clustering=settings.but(centres=tuple(map(tuple, centres.tolist()))))


def place_centre(document: Document, starts: Floats, index: int, point: Floats) -> Document:
    centres = starts.copy()
    centres[index] = point
    return change_clustering(document, start="placed", centres=tuple(map(tuple, centres.tolist())))


def clusters_to_classes(document: Document, clusters: Clusters) -> Document:
    names = [f"Cluster {number}" for number in range(1, clusters.settings.k + 1)]
    return relabel_all(document, clusters.labels, names).but(mode="classify", styles=clusters.styles)
