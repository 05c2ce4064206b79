"""A model along one line of the plane: its curves, its thresholds, and its errors on that line."""

from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.data.moments import class_points
from prviz.core.densities.mixture import pooled
from prviz.core.models.model import Model

_STEPS = 1200
_BISECTIONS = 32
# Past each end of the part that is shown, the line goes on in growing steps, in lengths of that part.
_BEYOND = np.geomspace(1 / _STEPS, 1e5, 600)


@dataclass(frozen=True, eq=False)
class LineErrors:
    """For the points of the whole line, beyond the ends that are shown too.

    best, decided: (M, M + 1) the probability of each true class with each decision, rejection last, at the
    optimum and with a threshold moved. mass: the area under all the weighted densities, which they were
    divided by. shown: the share of it that lies between the ends.
    """

    best: Floats
    decided: Floats
    mass: float
    shown: float


@dataclass(frozen=True, eq=False)
class CrossSection:
    """`along` runs from 0 at the line's start to 1 at its end, and holds every threshold.

    densities: (M, n) prior times likelihood; like `errors`, None without them. posteriors: (M, n) or None.
    best, decided: (n - 1,) the model's decision on each step, and the one with a threshold moved.
    thresholds: where `best` changes. placed: the same, with the moved one in its new place.
    """

    along: Floats
    densities: Floats | None
    errors: LineErrors | None
    posteriors: Floats | None
    best: Ints
    decided: Ints
    thresholds: Floats
    placed: Floats


def cut_along(model: Model, ends: Floats, moved: tuple[int, float] | None = None) -> CrossSection:
    """`moved` puts one of the thresholds between the ends somewhere else, no further than its neighbours."""
    has_densities = model.scorer.log_densities(ends) is not None
    along = np.linspace(0, 1, _STEPS + 1)
    if has_densities:
        along = np.unique(np.concatenate([-_BEYOND, along, 1 + _BEYOND, _around_peaks(model, ends)]))
    thresholds, runs = _thresholds(model, ends, along)
    inside = np.flatnonzero((thresholds >= 0) & (thresholds <= 1))
    placed = thresholds.copy()
    if moved is not None and moved[0] < len(inside):
        fences = np.concatenate([[0], thresholds[inside], [1]])
        placed[inside[moved[0]]] = np.clip(moved[1], fences[moved[0]], fences[moved[0] + 2])

    along = np.unique(np.concatenate([along, thresholds, placed, _around_tails(model, thresholds, placed)]))
    best, decided = (runs[np.searchsorted(cuts, along[:-1], side="right")] for cuts in (thresholds, placed))
    errors = _line_errors(model, ends, along, best, decided) if has_densities else None

    first, last = np.searchsorted(along, (0, 1))
    along, best, decided = along[first : last + 1], best[first:last], decided[first:last]
    points, posteriors = _at(ends, along), None
    if model.classifier.has_posteriors:
        posteriors = model.rule.posteriors(model.scorer.scores(points))
    densities = model.weighted_densities(points)
    return CrossSection(
        along, densities, errors, posteriors, best, decided, thresholds[inside], placed[inside]
    )


def default_ends(model: Model) -> Floats | None:
    """Through the means of the first two classes, and on to where their densities have died away."""
    if len(model.described) < 2:
        return None
    means, spreads = np.transpose(
        [_mean_and_spread(model, index) for index in model.described[:2]], (1, 0, 2)
    )
    step = means[1] - means[0]
    if not step.any():
        step = np.array([spreads[:, 0].max() or 1.0, 0.0])
    # In standard deviations, so that the features' units do not matter.
    lengths = np.hypot(*(step / np.where(spreads > 0, spreads, np.abs(step).max() / 4)).T)
    return np.array([means[0] - 3.5 / lengths[0] * step, means[1] + 3.5 / lengths[1] * step])


def _mean_and_spread(model: Model, index: int) -> tuple[Floats, Floats]:
    """Of a class's density if it is known, and otherwise of its samples."""
    if model.scorer.mixtures is None:
        members = class_points(model.samples, index)
        return members.mean(axis=0), members.std(axis=0)
    mixture = model.scorer.mixtures[index]
    variances = mixture.covariances.diagonal(axis1=1, axis2=2) + (mixture.means - mixture.mean) ** 2
    return mixture.mean, np.sqrt(mixture.weights @ variances)


def _at(ends: Floats, along: Floats) -> Floats:
    return np.asarray(ends[0] + along[:, None] * (ends[1] - ends[0]))


def _thresholds(model: Model, ends: Floats, along: Floats) -> tuple[Floats, Ints]:
    """Where the decision changes, by bisection, and the decision before, between and after those places."""
    decisions = model.decide(_at(ends, along))
    changes = np.flatnonzero(decisions[1:] != decisions[:-1])
    low, high = along[changes], along[changes + 1]
    for _ in range(_BISECTIONS if len(changes) else 0):
        middle = (low + high) / 2
        same = model.decide(_at(ends, middle)) == decisions[changes]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return (low + high) / 2, decisions[np.append(0, changes + 1)]


def _line_errors(model: Model, ends: Floats, along: Floats, best: Ints, decided: Ints) -> LineErrors:
    logs = model.scorer.log_densities(_at(ends, np.append(along, (along[1:] + along[:-1]) / 2)))
    assert logs is not None
    logs = logs + model.rule.log_factors[:, None]
    # Relative to the highest, since on a line far from the data every density is too small to store.
    nodes, middles = np.split(np.exp(logs - logs.max()), [len(along)], axis=1)
    # Simpson's rule: trapezoids would get the third digit of a tail's area wrong.
    masses = (nodes[:, :-1] + 4 * middles + nodes[:, 1:]) / 6 * np.diff(along)
    shares, columns = masses / masses.sum(), len(masses) + 1

    def table(decisions: Ints) -> Floats:
        return np.array([np.bincount(decisions % columns, row, columns) for row in shares])

    mass = masses.sum() * np.exp(logs.max()) * np.hypot(*(ends[1] - ends[0]))
    shown = shares[:, (along[:-1] >= 0) & (along[1:] <= 1)].sum()
    return LineErrors(table(best), table(decided), float(mass), float(shown))


def _around_tails(model: Model, thresholds: Floats, placed: Floats) -> Floats:
    """Steps that shrink towards each threshold, since a steep tail has all its area right beside one."""
    if model.scorer.mixtures is None:
        return np.empty(0)
    offsets = np.geomspace(1e-6, 8 / _STEPS, 50)
    steps: Floats = np.union1d(thresholds, placed)[:, None] + np.append(-offsets, offsets)
    return steps.ravel()


def _around_peaks(model: Model, ends: Floats) -> Floats:
    """Further steps where the line crosses a Gaussian that is too narrow for the others."""
    if model.scorer.mixtures is None:
        return np.empty(0)
    (u, u_end), (v, v_end) = (axis.T for axis in pooled(model.scorer.mixtures).components.whitened(ends))
    speed = np.maximum(np.hypot(u_end - u, v_end - v), 1e-100)  # standard deviations from end to end
    peaks = -(u * (u_end - u) + v * (v_end - v)) / speed / speed
    missed = (speed > _STEPS / 40) | (speed * (np.abs(peaks - 0.5) - 0.5) > 5)
    return np.asarray((peaks[missed, None] + np.linspace(-6, 6, 241) / speed[missed, None]).ravel())
