"""How good a distance is: how often it puts a sample nearer to its own class than to another."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.data.samples import Samples, labelled
from prviz.core.neighbours.metrics import Metric

_EXACT_TRIPLES_UP_TO = 2000
_DRAWN_TRIPLES = 250_000


def triple_share(samples: Samples, metric: Metric) -> float | None:
    """The share of triples, x1 and x2 of one class and x3 of another, with D(x1, x2) < D(x1, x3).

    None if there is no triple. Past 2,000 samples it is an estimate, with a standard error below 0.001.
    """
    samples = labelled(samples)
    counts = samples.counts.astype(np.float64)
    triples = counts * (counts - 1) * (len(samples) - counts)
    if not triples.any():
        return None
    mapped = metric.map(samples.points[np.lexsort((*samples.points.T, samples.labels))])
    starts = np.cumsum(samples.counts) - samples.counts
    rounding = 2 * metric.rounding(mapped)

    def clearly_beyond(anchors: Ints | int, distances: Floats) -> Floats:
        return np.asarray(distances * (1 + 16 * EPSILON) + rounding[anchors])

    if len(samples) > _EXACT_TRIPLES_UP_TO:
        random = np.random.default_rng(0)
        classes = random.choice(len(counts), _DRAWN_TRIPLES, p=triples / triples.sum())
        start, size = starts[classes], samples.counts[classes]
        first = start + random.integers(size)
        second = start + (first - start + random.integers(1, size)) % size
        third = (start + random.integers(size, len(samples))) % len(samples)
        near, far = np.empty((2, _DRAWN_TRIPLES))
        for part in batches(_DRAWN_TRIPLES, 2**20 // len(mapped)):
            near[part] = metric.length(*(mapped[:, second[part]] - mapped[:, first[part]]))
            far[part] = metric.length(*(mapped[:, third[part]] - mapped[:, first[part]]))
        return float((clearly_beyond(first, near) < far).mean())
    ordered = 0
    for start, stop in zip(starts.tolist(), (starts + samples.counts).tolist(), strict=True):
        for anchor in range(start, stop):
            checkpoint()
            distances = np.linalg.norm(mapped - mapped[:, anchor, None], metric.norm, axis=0)
            distances[anchor] = np.inf
            others = np.sort(np.concatenate([distances[:start], distances[stop:]]))
            limits = clearly_beyond(anchor, distances[start:stop])
            ordered += int((len(others) - np.searchsorted(others, limits, side="right")).sum())
    return float(ordered / triples.sum())
