"""A distance learned by neighbourhood components analysis, and a measure of how good any distance is."""

from typing import TYPE_CHECKING

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.data.samples import Samples, labelled

if TYPE_CHECKING:
    from prviz.core.neighbours.metrics import Metric

_MOST_SAMPLES = 600
# Every direction keeps this share of the whole, so the unit ball is at most about 20 times as long as wide.
_LEAST_SHARE = 1 / 400
_LEAST_WEIGHT = 0.01
# Without a cost on its size, the map grows until single neighbours decide its shape.
_SIZE_COST = 2e-4
_EXACT_TRIPLES_UP_TO = 2000
_DRAWN_TRIPLES = 250_000


def learn_map(places: Floats, labels: Ints, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The (2, 2) map under which a soft nearest neighbour is most often right, and a `start` for next time.

    places: (2, n), whitened, in an order that does not depend on the rows.
    """
    from scipy.optimize import minimize

    if len(labels) > _MOST_SAMPLES:
        rows = np.random.default_rng(0).choice(len(labels), _MOST_SAMPLES, replace=False)
        places, labels = places[:, rows], labels[rows]
    dx, dy = places[:, :, None] - places[:, None]
    products = np.stack([dx * dx, dx * dy, dy * dy]).reshape(3, -1)
    same = (labels[:, None] == labels).astype(np.float64)

    def cost(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        root = flat.reshape(2, 2)
        form = _form(root)
        picks = (-np.array([form[0, 0], 2 * form[0, 1], form[1, 1]]) @ products).reshape(same.shape)
        np.fill_diagonal(picks, -np.inf)
        picks -= picks.max(axis=1, keepdims=True)
        np.exp(np.maximum(picks, -100, out=picks), out=picks)
        picks /= picks.sum(axis=1, keepdims=True)
        right = np.einsum("ij,ij->i", picks, same)
        picks *= same - right[:, None]
        slope = (products @ picks.ravel())[[[0, 1], [1, 2]]] / len(same) + _SIZE_COST * np.eye(2)
        slope += _LEAST_SHARE * np.trace(slope) * np.eye(2)
        return _SIZE_COST * np.trace(form) - right.mean(), (2 * root @ slope).ravel()

    first, steps = (2 * np.eye(2), 60) if start is None else (start, 3)
    best = minimize(cost, first.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": steps}).x.reshape(
        2, 2
    )
    return np.linalg.cholesky(_form(best)).T.astype(np.float64), best


def _form(root: Floats) -> Floats:
    """Q in the squared distance d'Qd."""
    square = root.T @ root
    return np.asarray(square + (_LEAST_SHARE * np.trace(square) + _LEAST_WEIGHT) * np.eye(2))


def triple_share(samples: Samples, metric: "Metric") -> float | None:
    """The share of triples, x1 and x2 of one class and x3 of another, with D(x1, x2) < D(x1, x3).

    None if there is no triple. Past 2,000 samples it is an estimate, with a standard error below 0.001.
    """
    samples = labelled(samples)
    counts = samples.counts.astype(np.float64)
    triples = counts * (counts - 1) * (len(samples) - counts)
    if not triples.any():
        return None
    places = metric.place(samples.points[np.lexsort((*samples.points.T, samples.labels))])
    starts = np.cumsum(samples.counts) - samples.counts
    rounding = 2 * metric.rounding(places)

    def clearly_beyond(anchors: Ints | int, distances: Floats) -> Floats:
        return np.asarray(distances * (1 + 16 * EPSILON) + rounding[anchors])

    if len(samples) > _EXACT_TRIPLES_UP_TO:
        random = np.random.default_rng(0)
        classes = random.choice(len(counts), _DRAWN_TRIPLES, p=triples / triples.sum())
        start, size = starts[classes], samples.counts[classes]
        first = start + random.integers(size)
        second = start + (first - start + random.integers(1, size)) % size
        third = (start + random.integers(size, len(samples))) % len(samples)
        near, far = (metric.length(*(places[:, other] - places[:, first])) for other in (second, third))
        return float((clearly_beyond(first, near) < far).mean())
    ordered = 0
    for start, stop in zip(starts.tolist(), (starts + samples.counts).tolist(), strict=True):
        for anchor in range(start, stop):
            checkpoint()
            distances = metric.length(*(places - places[:, anchor, None]))
            distances[anchor] = np.inf
            others = np.sort(np.concatenate([distances[:start], distances[stop:]]))
            limits = clearly_beyond(anchor, distances[start:stop])
            ordered += int((len(others) - np.searchsorted(others, limits, side="right")).sum())
    return float(ordered / triples.sum())
