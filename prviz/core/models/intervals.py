"""Where the decision changes along a line, which with one feature is all that there is to a classifier."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints, read_only
from prviz.core.decision.discriminants import Discriminants
from prviz.core.decision.rule import Rule
from prviz.core.densities.mixture import pooled
from prviz.core.models.scorer import Scorer

_STEPS = 4800
_BISECTIONS = 40
_MOST_SAMPLES = 20_000


class Intervals(NamedTuple):
    """thresholds: (T,), rising. decisions: (T + 1,), before, between and after them."""

    thresholds: Floats
    decisions: Ints

    def decide(self, places: Floats) -> Ints:
        return self.decisions[np.searchsorted(self.thresholds, places)]

    def moved(self, index: int, place: float) -> "Intervals":
        """With one threshold somewhere else, no further than its neighbours."""
        if index >= len(self.thresholds):
            return self
        thresholds, fences = self.thresholds.copy(), [-np.inf, *self.thresholds, np.inf]
        thresholds[index] = np.clip(place, fences[index], fences[index + 2])
        return Intervals(thresholds, self.decisions)


def find_intervals(scorer: Scorer, rule: Rule, samples: Floats) -> Intervals:
    """For one feature. samples: (n,), their values."""
    ends = reach_of(scorer, samples)
    start, length = ends[0, 0], ends[1, 0] - ends[0, 0]
    turns = np.unique(scorer.turning_points())
    places = [start + length * steps_along(scorer, ends, _STEPS), (turns[1:] + turns[:-1]) / 2]
    places.append(samples[:: len(samples) // _MOST_SAMPLES + 1])
    if scorer.discriminants:
        places.append(_vertices(scorer.discriminants, start + length / 2, 1e5 * length))
    found = scan(lambda x: scorer.decide(x[:, None], rule), np.unique(np.concatenate(places)))

    # A tie at a single point is no interval.
    speck = 1e-10 * length + 64 * EPSILON * np.abs(ends).max()
    wide = np.diff(found.thresholds, prepend=-np.inf, append=np.inf) > speck
    starts, decisions = np.append(-np.inf, found.thresholds)[wide], found.decisions[wide]
    changes = np.append(True, decisions[1:] != decisions[:-1])
    # The bisection's last digits would turn an exact 0.5 into 0.500000000005.
    decimals = 10 - int(np.ceil(np.log10(length)))
    thresholds = [round(place, decimals) + 0.0 for place in starts[changes][1:].tolist()]
    return Intervals(read_only(np.array(thresholds)), decisions[changes])


def scan(decide: Callable[[Floats], Ints], places: Floats) -> Intervals:
    """Bisects between the rising places whose decisions differ."""
    decisions = decide(places)
    while True:
        changes = np.flatnonzero(decisions[1:] != decisions[:-1])
        low, high = places[changes], places[changes + 1]
        for _ in range(_BISECTIONS if len(changes) else 0):
            middle = (low + high) / 2
            same = decide(middle) == decisions[changes]
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        # A third class may lie between two places, and then has another end to be found.
        beyond = decide(high)
        hidden = (beyond != decisions[changes + 1]) & (beyond != decisions[changes])
        if not hidden.any():
            return Intervals((low + high) / 2, decisions[np.append(0, changes + 1)])
        places = np.insert(places, changes[hidden] + 1, high[hidden])
        decisions = np.insert(decisions, changes[hidden] + 1, beyond[hidden])


def reach_of(scorer: Scorer, samples: Floats) -> Floats:
    """(2, 1) the ends of the stretch that holds the samples and the bulk of the densities of one feature."""
    places = [samples]
    if scorer.mixtures:
        terms = pooled(scorer.mixtures)
        places += [terms.means[:, 0] + reach * np.sqrt(terms.covariances[:, 0, 0]) for reach in (-4, 4)]
    values = np.concatenate(places)
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    margin = (high - low) / 10 or max(1.0, 1e-6 * abs(high))
    return np.array([[low - margin], [high + margin]])


def steps_along(scorer: Scorer, ends: Floats, count: int) -> Floats:
    """Places on the line through two points, which are at 0 and 1: even between them, growing beyond."""
    beyond = np.geomspace(1 / count, 1e5, 600)
    steps = [-beyond, np.linspace(0, 1, count + 1), 1 + beyond]
    if scorer.mixtures:
        # A Gaussian that is narrow for the steps where it is crossed gets steps of its own.
        start, end = pooled(scorer.mixtures).components.whitened(ends).transpose(2, 0, 1)
        speed = np.maximum(np.linalg.norm(end - start, axis=0), 1e-100)  # in standard deviations
        peaks = -(start * (end - start)).sum(axis=0) / speed / speed
        missed = (speed > count / 40) | (speed * (np.abs(peaks - 0.5) - 0.5) > 5)
        steps.append((peaks[missed, None] + np.linspace(-6, 6, 241) / speed[missed, None]).ravel())
    return np.unique(np.concatenate(steps))


def _vertices(discriminants: Discriminants, centre: float, reach: float) -> Floats:
    """Where the difference of two scores turns, which is inside any narrow interval between its roots."""
    quadratic, linear, _ = discriminants.coefficients()
    bends, slopes = quadratic[:, 0] - quadratic[:, 0].T, linear - linear.T
    vertices = -slopes[bends != 0] / (2 * bends[bends != 0])
    return np.asarray(vertices[np.abs(vertices - centre) < reach])
