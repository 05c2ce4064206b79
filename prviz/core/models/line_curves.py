"""The curves of a model of one feature, whose crossings are its thresholds."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.moments import class_points
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.densities.mixture import pooled
from prviz.core.models.intervals import reach_of
from prviz.core.models.model import Model

_MOST_BINS = 60
# A spike may leave the plot, so that it does not press the other curves flat.
_TALLEST = 6
_ROUND = np.array([1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10])


def savings(rule: Rule) -> Floats:
    """(M, M): for each true class, the loss that each decision saves against the worst. 0-1 loss gives I."""
    if len(rule.costs) == 1:  # with no other decision nothing is saved, but there is a density to draw
        return np.eye(1)
    return np.asarray(rule.costs.max(axis=1, keepdims=True) - rule.costs)


def decision_curves(model: Model, x: Floats) -> Floats | None:
    """(M, n), of which the highest has the least risk. With no loss they are P_i p(x|i)."""
    densities = model.weighted_densities(x[:, None])
    return None if densities is None else savings(model.rule).T @ densities


def curve_places(model: Model, low: float, high: float, count: int) -> Floats:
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
        curves = decision_curves(model, curve_places(model, low, high, 400))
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
