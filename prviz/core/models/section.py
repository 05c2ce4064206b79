"""A model along a line: a cross-section of the plane, or the curves of a model of one feature."""

from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.data.moments import class_points
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.densities.covariance import whitening
from prviz.core.densities.mixture import pooled
from prviz.core.models.intervals import Intervals, reach_of, scan, steps_along
from prviz.core.models.model import Model

_STEPS = 1200
_MOST_BINS = 60
# A spike may leave the plot, so that it does not press the other curves flat.
_TALLEST = 6
_ROUND = np.array([1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10])


@dataclass(frozen=True, eq=False)
class LineErrors:
    """For the points of the whole line, beyond the ends that are shown too.

    best, decided: (M, M + 1) the probability of each true class with each decision, rejection last, at the
    optimum and with a threshold moved. log_mass: of the area under all the weighted densities, which they
    were divided by. shown: the share of that area that lies between the ends.
    """

    best: Floats
    decided: Floats
    log_mass: float
    shown: float


@dataclass(frozen=True, eq=False)
class CrossSection:
    """`along` runs from 0 at the line's start to 1 at its end, and holds every threshold.

    densities: (M, n) prior times likelihood / 10^power; like `errors`, None without them.
    posteriors: (M, n) or None.
    best, decided: (n - 1,) the model's decision on each step, and the one with a threshold moved.
    thresholds: where `best` changes. placed: the same, with the moved one in its new position.
    """

    along: Floats
    densities: Floats | None
    power: int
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
        along = np.union1d(steps_along(model.scorer, ends, _STEPS), _across_kernels(model, ends))
    found = scan(lambda positions: model.decide(_at(ends, positions)), along)
    thresholds, runs = found
    inside, placed = np.flatnonzero((thresholds >= 0) & (thresholds <= 1)), thresholds
    if moved is not None and moved[0] < len(inside):
        placed = found.moved(inside[moved[0]], np.clip(moved[1], 0, 1)).thresholds
    along = np.unique(np.concatenate([along, thresholds, placed, _around_tails(model, thresholds, placed)]))
    best, decided = (runs[np.searchsorted(cuts, along[:-1], side="right")] for cuts in (thresholds, placed))
    errors = _line_errors(model, ends, along, best, decided) if has_densities else None

    first, last = np.searchsorted(along, (0, 1))
    along, best, decided = along[first : last + 1], best[first:last], decided[first:last]
    points, posteriors = _at(ends, along), None
    if model.classifier.has_posteriors:
        posteriors = model.rule.posteriors(model.scorer.scores(points))
    densities, power = model.scaled_densities(points) if has_densities else (None, 0)
    return CrossSection(
        along, densities, power, errors, posteriors, best, decided, thresholds[inside], placed[inside]
    )


def interval_errors(model: Model, best: Intervals, moved: Intervals) -> LineErrors | None:
    """For a model of one feature, by its own densities. None if it has none."""
    ends = reach_of(model.scorer, model.samples.points[:, 0])
    if model.scorer.log_densities(ends) is None:
        return None
    start, length = ends[0, 0], ends[1, 0] - ends[0, 0]
    cuts, moved_cuts = ((each.thresholds - start) / length for each in (best, moved))
    steps = [
        steps_along(model.scorer, ends, _STEPS),
        _across_kernels(model, ends),
        cuts,
        moved_cuts,
        _around_tails(model, cuts, moved_cuts),
    ]
    along = np.unique(np.concatenate(steps))
    middles = start + length * (along[1:] + along[:-1]) / 2
    return _line_errors(model, ends, along, best.decide(middles), moved.decide(middles))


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


def _line_errors(model: Model, ends: Floats, along: Floats, best: Ints, decided: Ints) -> LineErrors:
    logs = model.scorer.log_densities(_at(ends, np.append(along, (along[1:] + along[:-1]) / 2)))
    assert logs is not None
    logs = logs + model.rule.log_priors[:, None]
    # Relative to the highest, since on a line far from the data every density is too small to store.
    nodes, middles = np.split(np.exp(logs - logs.max()), [len(along)], axis=1)
    # Simpson's rule: trapezoids would get the third digit of a tail's area wrong.
    masses = (nodes[:, :-1] + 4 * middles + nodes[:, 1:]) / 6 * np.diff(along)
    shares, columns = masses / masses.sum(), len(masses) + 1

    def table(decisions: Ints) -> Floats:
        return np.array([np.bincount(decisions % columns, row, columns) for row in shares])

    log_mass = logs.max() + np.log(masses.sum() * np.linalg.norm(ends[1] - ends[0]))
    shown = shares[:, (along[:-1] >= 0) & (along[1:] <= 1)].sum()
    return LineErrors(table(best), table(decided), float(log_mass), float(shown))


def _across_kernels(model: Model, ends: Floats) -> Floats:
    """Four steps to a kernel's width wherever there is one, since even steps may be longer than that."""
    steps = [np.empty(0)]
    for density in model.scorer.densities or ():
        matrix = whitening(density.covariances[0])
        direction = matrix @ (ends[1] - ends[0])
        length = np.linalg.norm(direction)  # in widths
        peaks = np.unique(np.rint((density.means - ends[0]) @ matrix.T @ direction / length))
        steps.append(np.unique(peaks[:, None] + np.arange(-24, 25) / 4) / length)
    return np.concatenate(steps)


def _around_tails(model: Model, thresholds: Floats, placed: Floats) -> Floats:
    """Steps that shrink towards each threshold, since a steep tail has all its area right beside one."""
    if model.scorer.mixtures is None:
        return np.empty(0)
    offsets = np.geomspace(1e-6, 8 / _STEPS, 50)
    steps: Floats = np.union1d(thresholds, placed)[:, None] + np.append(-offsets, offsets)
    return steps.ravel()


def savings(rule: Rule) -> Floats:
    """(M, M): for each true class, the loss that each decision saves against the worst. 0-1 loss gives I."""
    if len(rule.costs) == 1:  # with no other decision nothing is saved, but there is a density to draw
        return np.eye(1)
    return np.asarray(rule.costs.max(axis=1, keepdims=True) - rule.costs)


def decision_curves(model: Model, x: Floats) -> Floats | None:
    """(M, n), of which the highest has the least risk. With no loss they are P_i p(x|i)."""
    densities = model.weighted_densities(x[:, None])
    return None if densities is None else savings(model.rule).T @ densities


def curve_positions(model: Model, low: float, high: float, count: int) -> Floats:
    """Even steps, the thresholds, and finer steps across any Gaussian that the even ones would miss."""
    positions = [np.linspace(low, high, count), model.intervals.thresholds, model.rule_intervals.thresholds]
    if model.scorer.mixtures:
        terms = pooled(model.scorer.mixtures)
        widths = np.sqrt(terms.covariances[:, 0])
        narrow = widths[:, 0] < 10 * (high - low) / count
        positions.append((terms.means[narrow] + widths[narrow] * np.linspace(-5, 5, 81)).ravel())
    return np.unique(np.clip(np.concatenate(positions), low, high))


def histogram(samples: Samples, priors: Floats) -> tuple[Floats, Floats]:
    """The edges of the bins, and (M, bins) estimates of P_i p(x|i)."""
    values = samples.points[:, 0]
    low, high = values.min(), values.max()
    margin = 0 if high - low > 1e-9 * abs(high) else max(0.5, 1e-6 * abs(high))
    bins = min(int(2 * len(values) ** (1 / 3)) + 3, _MOST_BINS)
    edges = np.linspace(low - margin, high + margin, bins + 1)
    counts = [np.histogram(class_points(samples, index), edges)[0] for index in range(len(priors))]
    shares = np.reshape(counts, (-1, bins)) / np.maximum(samples.counts, 1)[:, None]
    return edges, priors[:, None] * shares / np.diff(edges)


def curve_height(models: list[Model], with_histogram: bool) -> float:
    """A round number that is about as high as the curves of these models."""
    peaks: list[float] = []
    for model in models:
        if not len(model.rule.live):
            continue
        (low,), (high,) = reach_of(model.scorer, model.samples.points[:, 0])
        curves = decision_curves(model, curve_positions(model, low, high, 400))
        if curves is not None:
            peaks += curves[model.rule.live].max(axis=1).tolist()
        if len(model.samples) and (with_histogram or curves is None):
            bars = histogram(model.samples, model.rule.priors * savings(model.rule).diagonal())[1]
            peaks += bars[model.rule.live].max(axis=1).tolist()
    if not any(peaks):
        return 0.4
    return round_up(min(max(peaks), _TALLEST * float(np.mean(sorted(peaks)[:-1] or peaks)) or max(peaks)))


def round_up(height: float) -> float:
    power = 10 ** np.floor(np.log10(height))
    return float(power * _ROUND[np.searchsorted(_ROUND, height / power * (1 - 1e-9))])
