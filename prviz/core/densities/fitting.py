"""Fitting a mixture to points: the starts, the choice among them, and components that collapse."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.moments import axis_spreads
from prviz.core.densities.covariance import (
    MODES,
    WIDENED_SPREAD,
    CovarianceMode,
    is_healthy,
    restrict,
    whitening,
    widen,
)
from prviz.core.densities.em import Run, State, run_em
from prviz.core.densities.mixture import Mixture
from prviz.core.densities.starts import cluster_means, kmeans_labels, partition, spread_rows

MAX_COMPONENTS = 64
_STARTS = 5
# The starts compete on at most this many samples, and only the winner meets the rest.
_TRIAL_SAMPLES = 2000
# EM has converged when a step adds less than this to the log-likelihood of the average sample. It often
# crawls over a plateau before it climbs again, where a looser test would stop it.
_TOLERANCE = 1e-8
_TRIAL_TOLERANCE, _TRIAL_STEPS = 1e-3, 100
# Samples times components times steps: a few seconds.
_MOST_WORK = 1e8
_MOST_STEPS = 500
_WARM_STEPS = 3
# A component this much narrower than the typical cluster is collapsing onto a point or a line.
_COLLAPSED_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class _Frame:
    """Coordinates in which the typical cluster is a unit circle, so that no floor depends on the units."""

    origin: Floats
    matrix: Floats

    def place(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.matrix.T)

    def mixture(self, state: State) -> Mixture:
        weights, means, variances, axes = (field[:, 0] for field in state)
        inverse = np.linalg.inv(self.matrix)
        roots = inverse @ axes * np.sqrt(variances)[:, None]
        covariances = roots @ roots.swapaxes(1, 2)
        # Rounding must not turn a needle into a line.
        covariances *= 1 + 1e-14 * np.eye(len(inverse))
        return Mixture(weights, self.origin + means @ inverse.T, covariances)


@dataclass(frozen=True, eq=False)
class MixtureFit:
    """The steps of EM from the start that won."""

    sample_count: int
    mode: CovarianceMode
    _frame: _Frame
    _floor: float
    _run: Run

    @cached_property
    def mixture(self) -> Mixture:
        return self._frame.mixture(self._run.states[-1])

    @cached_property
    def steps(self) -> tuple[Mixture, ...]:
        """The start first, and `mixture` last."""
        return (*(self._frame.mixture(state) for state in self._run.states[:-1]), self.mixture)

    @cached_property
    def log_likelihoods(self) -> Floats:
        """One for each step, summed over the samples."""
        log_scale = np.log(np.diag(self._frame.matrix)).sum()
        return np.asarray(self._run.log_likelihoods[:, 0] + self.sample_count * log_scale)

    @property
    def widened(self) -> bool:
        """Whether a component would be narrower if it were allowed to."""
        return bool(self._run.held[0])

    @property
    def converged(self) -> bool:
        return bool(self._run.converged[0])

    @property
    def parameters(self) -> int:
        count, features = self.mixture.means.shape
        return int(count - 1 + features * count + self.mode.parameters(count, features))

    @property
    def bic(self) -> float:
        """-2 ln L + p ln N: lower is better."""
        return float(-2 * self.log_likelihoods[-1] + self.parameters * np.log(self.sample_count))

    def warm_start(self, points: Floats) -> "MixtureFit | None":
        """A few more steps on slightly changed points, or None if a component collapses on the way."""
        run = run_em(
            self._frame.place(points), self._run.states[-1], self.mode, self._floor, _WARM_STEPS, 1e-4
        )
        if run.held[0] and not self.widened:
            return None
        # A draft is not meant to converge, so it keeps what the last full fit said about that.
        run = replace(run, converged=self._run.converged)
        return replace(self, sample_count=len(points), _run=run)


def fit_mixture(
    points: Floats,
    count: int,
    covariance: str,
    seed: int,
    centres: Floats | None = None,
    spreads: Floats | None = None,
) -> MixtureFit:
    """EM from `centres`, or from the best of several k-means starts. `count` points must be distinct.

    Singular clusters are widened in proportion to `spreads`, by default those of the points.
    """
    mode, random = MODES[covariance], np.random.default_rng(seed)
    points = points[np.lexsort(points.T)]
    origin = points[len(points) // 2]
    unit = axis_spreads(points)
    if mode.shape == "spherical":
        unit = np.full(len(unit), unit.max())
    standard = (points - origin) / unit
    rows = np.arange(len(points))
    if len(points) > _TRIAL_SAMPLES:
        # The spread rows bring in small, remote clusters that chance would miss.
        spread = spread_rows(standard, count, 1, random)
        rows = np.union1d(random.choice(rows, _TRIAL_SAMPLES, replace=False), spread)
    trial = standard[rows]
    if centres is None:
        labels = kmeans_labels(trial, count, _STARTS if count > 1 else 1, random)
    else:
        labels = partition(trial, ((centres - origin) / unit)[:, None])
    means, sizes = cluster_means(trial, labels, np.zeros((count, len(labels), len(unit))))
    residuals = trial - means[labels, np.arange(len(labels))[:, None]]
    scatters = residuals.swapaxes(1, 2) @ residuals / len(trial)
    tightest = _first_best(-np.trace(scatters, axis1=1, axis2=2))
    typical = restrict(scatters[tightest] * np.outer(unit, unit), mode.shape)

    floors = [_COLLAPSED_SPREAD**2, WIDENED_SPREAD**2]
    if not is_healthy(typical, 4 * np.abs(points).max(axis=0) if count > 1 else np.abs(origin)):
        scale = axis_spreads(points) if spreads is None else spreads
        typical, floors = widen(typical, scale, mode.shape, trust_length=len(points) - count > 1), [1.0]
    frame = _Frame(origin, whitening(typical))
    weights = np.maximum(sizes, 1)
    start = State(
        weights / weights.sum(axis=0),
        (means * unit if centres is None else (centres - origin)[:, None]) @ frame.matrix.T,
        np.ones_like(means),
        np.broadcast_to(np.eye(len(unit)), (*means.shape, len(unit))),
    )
    places = frame.place(points)
    for floor in floors:
        run = _best_run(places, places[rows], start, mode, floor, avoid_floor=floor < floors[-1])
        if not run.held[0]:
            break
    return MixtureFit(len(points), mode, frame, floor, run)


def _best_run(
    places: Floats, trial: Floats, start: State, mode: CovarianceMode, floor: float, avoid_floor: bool
) -> Run:
    most_steps = int(np.clip(_MOST_WORK / len(places) / len(start.weights), 5, _MOST_STEPS))
    if start.weights.shape[1] == 1:
        return run_em(places, start, mode, floor, most_steps, _TOLERANCE)
    trials = run_em(trial, start, mode, floor, _TRIAL_STEPS, _TRIAL_TOLERANCE)
    # A collapsed start has the highest likelihood and the least meaning.
    best = _first_best(np.where(trials.held & avoid_floor, -np.inf, trials.log_likelihoods[-1]))
    run = run_em(places, trials.states[-1].pick(best), mode, floor, most_steps, _TOLERANCE)
    if len(trial) < len(places):
        return run
    return replace(
        run,
        states=[state.pick(best) for state in trials.states[:-1]] + run.states,
        log_likelihoods=np.vstack([trials.log_likelihoods[:-1, [best]], run.log_likelihoods]),
    )


def _first_best(values: Floats) -> int:
    """The first of the largest, so that rounding does not choose among equals."""
    return int(np.isclose(values, values.max(), rtol=1e-6, atol=0).argmax())
