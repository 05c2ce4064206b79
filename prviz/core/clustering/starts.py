"""Where k-means and EM begin. EM's several starts advance together, since small arrays cost by the call."""

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, Ints, as_floats
from prviz.core.basics.checks import MAX_COORDINATE, PrvizError
from prviz.core.basics.progress import checkpoint

STARTS = ("k-means++", "random")
MAX_SEED = 2**31 - 1
_LLOYD_STEPS = 8


def start_centres(
    points: Floats, k: int, start: str | ArrayLike | None, random: np.random.Generator
) -> Floats:
    if start is not None and not isinstance(start, str):
        centres = as_floats(start, "starting centres")
        shape = (k, points.shape[1])
        if centres.shape == (k,) and shape == (k, 1):
            centres = centres[:, None]
        if centres.shape != shape:
            raise PrvizError(f"The start has shape {centres.shape}: give one row for each centre, {shape}.")
        if np.abs(centres).max() > MAX_COORDINATE:
            raise PrvizError(f"The starting centres must be within ±{MAX_COORDINATE:g}: move them nearer.")
        return centres
    if start == "random":
        shuffled = points[random.permutation(len(points))]
        head = shuffled[: 4 * k] if distinct_count(shuffled[: 4 * k], k) == k else shuffled
        return np.asarray(head[np.sort(np.unique(head, axis=0, return_index=True)[1])[:k]])
    if start not in (None, "k-means++"):
        raise PrvizError(f"Unknown start {start!r}: use {', '.join(STARTS)}, or one centre for each cluster.")
    return points[spread_rows(points, k, 1, random)[:, 0]]


def spread_rows(points: Floats, count: int, runs: int, random: np.random.Generator) -> Ints:
    """(count, runs) rows by k-means++: each is drawn in proportion to its squared distance from the rest."""
    features = np.ascontiguousarray(points.T)
    rows = [random.integers(len(points), size=runs)]
    nearest = np.full((runs, len(points)), np.inf)
    for _ in range(count - 1):
        checkpoint()
        np.minimum(nearest, sum((x - x[rows[-1], None]) ** 2 for x in features), out=nearest)
        totals = np.cumsum(nearest, axis=1)
        rows.append((totals > totals[:, -1:] * random.random((runs, 1))).argmax(axis=1))
    return np.array(rows)


def partition(points: Floats, centres: Floats) -> Ints:
    """(runs, n): the nearest of centres (K, runs, d). Near ties go to the first, whatever the rounding."""
    distances = np.asarray(sum((x - centres[..., axis, None]) ** 2 for axis, x in enumerate(points.T)))
    distances *= 1 + 1e-5 * np.arange(len(centres))[:, None, None]
    return np.asarray(distances.argmin(axis=0))


def means_and_sizes(points: Floats, labels: Ints, centres: Floats) -> tuple[Floats, Floats]:
    """(K, runs, d) means and (K, runs) sizes. An empty cluster keeps its centre."""
    members = (labels == np.arange(len(centres))[:, None, None]).astype(np.float64)
    sizes = members.sum(axis=2, keepdims=True)
    return np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres), sizes[..., 0]


def kmeans_labels(points: Floats, count: int, runs: int, random: np.random.Generator) -> Ints:
    """(runs, n) clusters after a few steps of k-means. EM does the rest."""
    centres = points[spread_rows(points, count, runs, random)]
    labels = partition(points, centres)
    for _ in range(_LLOYD_STEPS):
        checkpoint()
        centres = means_and_sizes(points, labels, centres)[0]
        previous, labels = labels, partition(points, centres)
        if np.array_equal(previous, labels):
            break
    return labels


def distinct_count(points: Floats, enough: int) -> int:
    """The number of distinct points, or `enough` if there are more."""
    for some in (points[: 4 * enough], points):
        count = len(np.unique(some, axis=0))
        if count >= enough:
            break
    return min(count, enough)
