"""Expectation and maximisation, for several starts at once.

No variance may fall below a floor. Clipping the eigenvalues is the exact maximum under that constraint, so
the log-likelihood still never falls.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Bools, Floats
from prviz.core.basics.progress import batches
from prviz.core.densities.covariance import CovarianceMode
from prviz.core.densities.mixture import BATCH, normalise


class State(NamedTuple):
    """K components for each of S starts. The columns of `axes` are the directions of the variances."""

    weights: Floats
    means: Floats
    variances: Floats
    axes: Floats

    def pick(self, start: int) -> "State":
        return State(*(field[:, start : start + 1] for field in self))


@dataclass(frozen=True, eq=False)
class Run:
    """log_likelihoods: (steps, S), a row for each state. held: (S,), whether a variance ends on the floor."""

    states: list[State]
    log_likelihoods: Floats
    held: Bools
    converged: Bools


def run_em(
    points: Floats, state: State, mode: CovarianceMode, floor: float, most_steps: int, tolerance: float
) -> Run:
    """Step until no start gains more than `tolerance` for each sample."""
    places = np.ascontiguousarray(points.T)
    states, log_likelihoods = [state], []
    converged = np.zeros(state.weights.shape[1], dtype=bool)
    while True:
        log_likelihood, sums = _expect(places, states[-1])
        log_likelihoods.append(log_likelihood)
        if len(log_likelihoods) > 1:
            converged = log_likelihood - log_likelihoods[-2] <= tolerance * len(points)
        if converged.all() or len(states) > most_steps:
            held = np.asarray((states[-1].variances <= floor).any(axis=(0, 2)))
            return Run(states, np.array(log_likelihoods), held, converged)
        states.append(_maximise(states[-1], sums, len(points), mode, floor))


def _expect(places: Floats, state: State) -> tuple[Floats, Floats]:
    """The log-likelihoods, and (K, S, d + 1, d + 1) weighted sums of the products of the offsets and 1.

    Offsets from each component's own mean keep the digits of a narrow one that lies far from the rest.
    """
    features = len(places)
    scales = (2 * state.variances) ** -0.5
    whitening = (state.axes * scales[..., None, :]).swapaxes(2, 3)
    log_peaks = (np.log(state.weights) + np.log(scales / np.sqrt(np.pi)).sum(axis=2))[..., None]
    log_likelihood = np.zeros(state.weights.shape[1])
    sums = np.zeros((*state.weights.shape, features + 1, features + 1))
    for part in batches(places.shape[1], BATCH // state.weights.size):
        some = places[:, part]
        offsets = np.ones((*state.weights.shape, features + 1, some.shape[1]))
        squares = whitening @ np.subtract(some, state.means[..., None], out=offsets[:, :, :-1])
        squares *= squares
        shares = log_peaks - squares.sum(axis=2)
        log_likelihood += normalise(shares).sum(axis=1)
        sums += (offsets * shares[:, :, None]) @ offsets.swapaxes(2, 3)
    return log_likelihood, sums


def _maximise(state: State, sums: Floats, count: int, mode: CovarianceMode, floor: float) -> State:
    weights, moments = sums[..., -1, -1] / count, sums / sums[..., -1:, -1:]
    shifts = moments[..., -1, :-1]
    covariances = moments[..., :-1, :-1] - shifts[..., None] * shifts[..., None, :]
    if mode.shared:
        covariances[:] = (covariances * weights[..., None, None]).sum(axis=0)
    if mode.shape == "full":
        variances, axes = np.linalg.eigh(covariances)
    else:
        variances, axes = np.diagonal(covariances, axis1=2, axis2=3), state.axes
        if mode.shape == "spherical":
            variances = np.broadcast_to(variances.mean(axis=2, keepdims=True), variances.shape)
    return State(weights, state.means + shifts, np.maximum(variances, floor), axes)
