"""k-means, with every step kept.

X: (N, l), a row for each point x_i. theta: (k, l), a row for each centre θ_j. b: (N,), each point's cluster.
Two steps take turns, and neither can raise the squared error J = Σ_i |x_i - θ_b(i)|²:

    b(i) = the j whose θ_j is nearest to x_i
    θ_j = the mean of the x_i that have b(i) = j
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import EPSILON, Floats, Ints, read_only
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.basics.wording import counted
from prviz.core.clustering.checks import check_k, check_points, check_seed
from prviz.core.clustering.starts import start_centres
from prviz.core.decision.rule import Rule
from prviz.core.fast.kmeans import TIE, Run, assign_with_margins, lloyd_with_margins
from prviz.core.fast.tracers.convex import cell_regions
from prviz.core.models.scorer import Scorer
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import Grid

_MOST_STEPS = 1000
# N k l. Past this, the twins in `fast/kmeans.py` take over.
_MOST_PLAIN = 10_000


def lloyd(X: Floats, theta: Floats, origin: Floats, most_steps: int) -> Run:
    """From the centres `theta`, until they stay where they are. J is noted after each of the two steps."""
    b = nearest_centres(X, theta)
    steps, J, emptied = [theta], [squared_error(X, theta, b)], False
    for _ in range(most_steps):
        checkpoint()  # where the user can cancel
        theta = cluster_means(X, b, len(theta), origin)
        emptied |= refill_empty(X, theta, b)
        if np.array_equal(theta, steps[-1]):
            break
        steps.append(theta)
        J.append(squared_error(X, theta, b))
        b = nearest_centres(X, theta)
        J.append(squared_error(X, theta, b))
    return Run(steps, J, b, emptied)


def nearest_centres(X: Floats, theta: Floats) -> Ints:
    """b. A point that is equally near to several centres goes to the first."""
    gaps = np.abs(X.T - theta[:, :, None])  # (k, l, N)
    squares = (gaps**2).sum(axis=1)  # (k, N): |x_i - θ_j|²
    # The rest is squares.argmin(axis=0), but 0.3 - 0.2 and 0.2 - 0.1 must tie, as they do on paper.
    rounding = 4 * EPSILON * (gaps * np.abs(theta)[:, :, None]).sum(axis=1) + TIE * squares
    is_nearest = squares - rounding <= (squares + rounding).min(axis=0)
    return np.asarray(is_nearest.argmax(axis=0))


def cluster_means(X: Floats, b: Ints, k: int, origin: Floats) -> Floats:
    """θ. Measuring from an `origin` among the points keeps the digits of data that lies far from 0."""
    sums = np.zeros((k, X.shape[1]))
    np.add.at(sums, b, X - origin)  # each x_i is added to row b(i)
    sizes = np.bincount(b, minlength=k)
    return np.asarray(origin + sums / np.maximum(sizes, 1)[:, None])


def squared_error(X: Floats, theta: Floats, b: Ints) -> float:
    """J."""
    return float(((X - theta[b]) ** 2).sum())


def refill_empty(X: Floats, theta: Floats, b: Ints) -> bool:
    """Move the centre of each empty cluster onto the point with the largest error. Whether any was empty."""
    sizes = np.bincount(b, minlength=len(theta))
    if sizes.all():
        return False
    squares = ((X - theta[b]) ** 2).sum(axis=1)
    for j in np.flatnonzero(sizes == 0):
        checkpoint()
        theta[j] = X[squares.argmax()]
        squares = np.minimum(squares, ((X - theta[j]) ** 2).sum(axis=1))
    return True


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
        X, theta = self.points, self.steps[step]
        if X.size * len(theta) > _MOST_PLAIN:
            return assign_with_margins(X.T, theta, nearest_centres)[0]
        return nearest_centres(X, theta)


def kmeans(points: ArrayLike, k: int, start: str | ArrayLike | None = None, seed: int = 0) -> KMeans:
    """One run, until no point changes cluster. `start` is "k-means++" (None), "random" or (k, d) centres."""
    X = check_points(points)
    theta = start_centres(X, check_k(k, X), start, check_seed(seed))
    origin = np.median(X[:: len(X) // 100 + 1], axis=0)
    if X.size * len(theta) > _MOST_PLAIN:
        run = lloyd_with_margins(X, theta, origin, _MOST_STEPS, nearest_centres, refill_empty)
    else:
        run = lloyd(X, theta, origin, _MOST_STEPS)
    notes = []
    if run.emptied:
        notes.append("A cluster became empty, so its centre moved to the sample with the largest error.")
    if len(run.steps) > _MOST_STEPS:
        notes.append(f"k-means was stopped after {_MOST_STEPS:,} steps, while it was still moving.")
    after_assigning, after_moving = np.array(run.errors[::2]), np.array(run.errors[1::2])
    return KMeans(X, read_only(np.array(run.steps)), run.labels, after_assigning, after_moving, tuple(notes))


# The picture of the clusters


@dataclass(frozen=True, eq=False)
class Cells(Scorer):
    """The regions of more centres than a classifier can have classes. The rule plays no part.

    The nearest centre θ is that with the largest θ'x - |θ|²/2.
    weights: (k, d). biases: (k,). Points are measured from `origin`, which keeps their digits.
    """

    weights: Floats
    biases: Floats
    origin: Floats

    def scores(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.weights.T + self.biases).T

    def decide(self, points: Floats, rule: Rule) -> Ints:
        nearest = [self.scores(points[part]).argmax(axis=0) for part in batches(len(points), 256)]
        return np.concatenate(nearest).astype(np.int16)

    def sliced(self, plane: Plane) -> "Cells":
        origin = plane.coordinates(self.origin)
        return Cells(self.weights @ plane.basis.T, self.scores(plane.points(origin[None]))[:, 0], origin)

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        return cell_regions(grid, partial(self.decide, rule=rule))


def cells_of(centres: Floats, unit: Floats) -> Cells:
    """Each feature is measured in its `unit`."""
    origin = np.median(centres, axis=0)
    scaled = (centres - origin) / unit
    return Cells(scaled / unit, -(scaled**2).sum(axis=1) / 2, origin)
