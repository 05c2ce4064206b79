"""A model along one line of the plane: its curves, its thresholds, and the areas of error between them."""

from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.densities.mixture import DensityScorer, MixtureScorer
from prviz.core.models.model import Model

_STEPS = 1200
_BISECTIONS = 32


@dataclass(frozen=True, eq=False)
class Slice:
    """`along` runs from 0 at the line's start to 1 at its end, and holds every threshold.

    densities: (M, n) prior times likelihood, or None without densities. posteriors: (M, n) or None.
    masses: (M, n - 1) the integral of each density over each step, or None.
    best, decided: (n - 1,) the model's decision on each step, and the one with a threshold moved.
    thresholds: where `best` changes. placed: the same, with the moved one in its new place.
    """

    along: Floats
    densities: Floats | None
    masses: Floats | None
    posteriors: Floats | None
    best: Ints
    decided: Ints
    thresholds: Floats
    placed: Floats

    def area(self, costs: Floats, decisions: Ints, reject: float = 0.0) -> float:
        """The integral over `along` of each weighted density times what the decision costs it."""
        assert self.masses is not None
        step_costs = np.column_stack([costs, np.full(len(costs), reject)])[:, decisions]
        return float((self.masses * step_costs).sum())


def weighted_densities(model: Model, points: Floats) -> Floats | None:
    """(M, n) P_i p(x|i), for a classifier that has densities."""
    scorer = model.scorer
    if not isinstance(scorer, GaussianScorer | DensityScorer):
        return None
    logs = scorer.log_densities(points) if isinstance(scorer, GaussianScorer) else scorer.scores(points)
    return np.exp(logs + model.rule.log_priors[:, None])


def cut_along(model: Model, ends: Floats, moved: tuple[int, float] | None = None) -> Slice:
    """`moved` puts one threshold somewhere else, no further than its neighbours."""

    def at(along: Floats) -> Floats:
        return np.asarray(ends[0] + along[:, None] * (ends[1] - ends[0]))

    along = np.union1d(np.linspace(0, 1, _STEPS + 1), _around_peaks(model, ends))
    decisions = model.decide(at(along))
    changes = np.flatnonzero(decisions[1:] != decisions[:-1])
    low, high = along[changes], along[changes + 1]
    for _ in range(_BISECTIONS if len(changes) else 0):
        middle = (low + high) / 2
        same = model.decide(at(middle)) == decisions[changes]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    thresholds = (low + high) / 2
    placed, runs = thresholds.copy(), decisions[np.append(0, changes + 1)]
    if moved is not None and moved[0] < len(placed):
        fences = np.concatenate([[0], thresholds, [1]])
        placed[moved[0]] = np.clip(moved[1], fences[moved[0]], fences[moved[0] + 2])
    along = np.unique(np.concatenate([along, thresholds, placed, _around_tails(model, thresholds, placed)]))
    best, decided = (runs[np.searchsorted(cuts, along[:-1], side="right")] for cuts in (thresholds, placed))
    points = at(along)
    posteriors = (
        model.rule.posteriors(model.scorer.scores(points)) if model.classifier.has_posteriors else None
    )
    densities, masses = weighted_densities(model, points), None
    middles = weighted_densities(model, at((along[1:] + along[:-1]) / 2))
    if densities is not None and middles is not None:
        # Simpson's rule: trapezoids would get the third digit of a tail's area wrong.
        masses = (densities[:, :-1] + 4 * middles + densities[:, 1:]) / 6 * np.diff(along)
    return Slice(along, densities, masses, posteriors, best, decided, thresholds, placed)


def default_ends(model: Model) -> Floats | None:
    """Through the means of the first two classes, and on to where their densities have died away."""
    if len(model.described) < 2:
        return None
    samples, pair = model.samples, model.described[:2]
    members = [samples.points[samples.labels == index] for index in pair]
    known = model.scorer.means
    means = np.array([each.mean(axis=0) for each in members]) if known is None else known[pair]
    if model.scorer.moments is not None:
        spreads = np.diagonal(model.scorer.moments.covariances[pair], axis1=1, axis2=2)
    else:
        spreads = np.array([each.var(axis=0) if len(each) else np.zeros(2) for each in members])
    spreads, step = np.sqrt(spreads), means[1] - means[0]
    if not step.any():
        step = np.array([spreads[:, 0].max() or 1.0, 0.0])
    # In standard deviations, so that the features' units do not matter.
    lengths = np.hypot(*(step / np.where(spreads > 0, spreads, np.abs(step).max() / 4)).T)
    return np.array([means[0] - 3.5 / lengths[0] * step, means[1] + 3.5 / lengths[1] * step])


def _around_tails(model: Model, thresholds: Floats, placed: Floats) -> Floats:
    """Steps that shrink towards each threshold, since a steep tail has all its area right beside one."""
    if not isinstance(model.scorer, GaussianScorer | MixtureScorer):
        return np.empty(0)
    offsets = np.geomspace(1e-6, 8 / _STEPS, 50)
    steps: Floats = np.union1d(thresholds, placed)[:, None] + np.append(-offsets, offsets)
    return np.clip(steps.ravel(), 0, 1)


def _around_peaks(model: Model, ends: Floats) -> Floats:
    """Further steps where the line crosses a Gaussian, which even ones would miss if it is narrow."""
    scorer = model.scorer
    gaussians = (
        [each.components for each in scorer.mixtures] if isinstance(scorer, MixtureScorer) else [scorer]
    )
    steps = [np.empty(0)]
    for gaussian in gaussians:
        if isinstance(gaussian, GaussianScorer):
            (u, u_end), (v, v_end) = (axis.T for axis in gaussian.whitened(ends))
            speed = np.maximum(np.hypot(u_end - u, v_end - v), 1e-100)
            peaks = -(u * (u_end - u) + v * (v_end - v)) / speed / speed
            narrow = speed > _STEPS / 40
            steps.append((peaks[narrow, None] + np.linspace(-6, 6, 241) / speed[narrow, None]).ravel())
    return np.clip(np.concatenate(steps), 0, 1)
