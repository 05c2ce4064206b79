"""k-means by Lloyd's algorithm, with every step kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import EPSILON, Floats, Ints, as_floats, read_only
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_COORDINATE
from prviz.core.basics.progress import batches
from prviz.core.basics.wording import counted
from prviz.core.clustering.checks import check_k, check_points, check_seed
from prviz.core.densities.starts import distinct_count, spread_rows

STARTS = ("k-means++", "random")
_MOST_STEPS = 1000
_TIE = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class KMeans:
    """What `prviz.kmeans` returns. Public: `steps`, `centres`, `labels`, `sse` and `notes`.

    steps: (T, k, d) centres, the start first. errors: (T,) the squared error with every point assigned to
    the nearest centre of that step. moved_errors: (T - 1,) once the centres have moved, before reassigning.
    """

    points: Floats
    steps: Floats
    labels: Ints
    errors: Floats
    moved_errors: Floats
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<KMeans: {counted(len(self.centres), 'cluster')}, squared error {self.sse:g}>"

    @property
    def centres(self) -> Floats:
        return np.asarray(self.steps[-1])

    @property
    def sse(self) -> float:
        return float(self.errors[-1])

    def labels_at(self, step: int) -> Ints:
        return _assign(self.points.T, self.steps[step])[0]


def kmeans(points: ArrayLike, k: int, start: str | ArrayLike | None = None, seed: int = 0) -> KMeans:
    """One run, until no point changes cluster. `start` is "k-means++" (None), "random" or (k, d) centres."""
    array = check_points(points)
    steps = [start_centres(array, check_k(k, array), start, check_seed(seed))]
    places, count = array.T, len(steps[0])
    # Sums of offsets keep the digits of data that lies far from the origin.
    origin = np.median(array[:: len(array) // 100 + 1], axis=0)
    offsets = places - origin[:, None]
    labels, margins = _assign(places, steps[0])
    sizes = np.bincount(labels, minlength=count)
    sums = _sums(offsets, labels, count)
    gains: list[float] = []
    notes: dict[str, str] = {}
    drift = 0.0
    for _ in range(_MOST_STEPS):
        centres = origin + sums / np.maximum(sizes, 1)[:, None]
        if not sizes.all():
            _refill(places, labels, centres, np.flatnonzero(sizes == 0))
            notes["empty"] = (
                "A cluster became empty, so its centre moved to the sample with the largest error."
            )
        moves = ((centres - steps[-1]) ** 2).sum(axis=1)
        if not moves.any():
            break
        # A point keeps its cluster until the centres have moved far enough to use up its margin.
        drift += np.sqrt(np.sort(moves)[-2:]).sum() * (1 + 1e-9)
        doubtful = np.flatnonzero(margins <= drift)
        nearest, fresh = _assign(places.take(doubtful, axis=1), centres)
        margins[doubtful] = fresh + drift * (1 - 1e-12)
        changed = nearest != labels[doubtful]
        rows, new = doubtful[changed], nearest[changed]
        some, old = places.take(rows, axis=1), labels[rows]
        gains += [sizes @ moves, (_squares(some, centres[old]) - _squares(some, centres[new])).sum()]
        sizes += np.bincount(new, minlength=count) - np.bincount(old, minlength=count)
        labels[rows] = new
        if len(rows) > len(labels) // 100 or notes:
            sums = _sums(offsets, labels, count)
        else:
            sums += _sums(offsets[:, rows], new, count) - _sums(offsets[:, rows], old, count)
        steps.append(centres)
    else:
        notes["unfinished"] = f"k-means was stopped after {_MOST_STEPS:,} steps, while it was still moving."
    # Adding the gains back onto the final error spares a pass over all points at each step.
    errors = np.cumsum([_squares(places, steps[-1].take(labels, axis=0)).sum(), *gains[::-1]])[::-1]
    return KMeans(array, read_only(np.array(steps)), labels, errors[::2], errors[1::2], tuple(notes.values()))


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


def _assign(places: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, the first of equals, and how much farther the next one is at least."""
    labels, margins = np.zeros(places.shape[1], dtype=np.intp), np.empty(places.shape[1])
    for part in batches(len(labels), 32_768 // len(places)):
        some = places[:, part]
        best, second = np.full((2, some.shape[1]), np.inf)
        for index, centre in enumerate(centres):
            squares = _squares(some, centre)
            np.maximum(labels[part], (squares < best) * index, out=labels[part])
            np.minimum(second, np.maximum(best, squares), out=second)
            np.minimum(best, squares, out=best)
        margins[part] = np.sqrt(second) * (1 - 2 * _TIE) - np.sqrt(best)
    # 0.3 - 0.2 and 0.2 - 0.1 must tie, as they do on paper.
    rounding = 2 * EPSILON * np.abs(centres)[:, None]
    margins -= 4 * rounding.sum(axis=2).max()
    for rows in np.array_split(close := np.flatnonzero(margins <= 0), len(close) * len(places) // 8192 + 1):
        offsets = np.abs(places[:, rows].T - centres[:, None])
        squares = (offsets**2).sum(axis=2)
        slack = 2 * (offsets * rounding).sum(axis=2) + _TIE * squares
        labels[rows] = (squares - slack <= (squares + slack).min(axis=0)).argmax(axis=0)
    return labels, margins


def _sums(offsets: Floats, labels: Ints, count: int) -> Floats:
    return np.column_stack([np.bincount(labels, axis, count) for axis in offsets]).astype(np.float64)


def _squares(places: Floats, centres: Floats) -> Floats:
    """(n,) from (d, n) points to one centre, or to a centre each."""
    offsets = np.subtract(places, np.atleast_2d(centres).T, order="C")
    return np.asarray(np.square(offsets, out=offsets).sum(axis=0))


def _refill(places: Floats, labels: Ints, centres: Floats, empty: Ints) -> None:
    """Put each empty centre on the point that is then worst served."""
    squares = _squares(places, centres[labels])
    for index in empty:
        centres[index] = places[:, squares.argmax()]
        squares = np.minimum(squares, _squares(places, centres[index]))
