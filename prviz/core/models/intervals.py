"""Where the decision changes along a line, which with one feature is all that there is to a classifier."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints, read_only
from prviz.core.basics.progress import batches
from prviz.core.decision.discriminants import Discriminants
from prviz.core.decision.rule import Rule, Score, log_shares
from prviz.core.densities.mixture import pooled
from prviz.core.models.scorer import Scorer

_STEPS = 4800
_BISECTIONS = 40
_DIP_STEPS = 6
_MOST_SAMPLES = 20_000


class Intervals(NamedTuple):
    """thresholds: (T,), rising. decisions: (T + 1,), before, between and after them."""

    thresholds: Floats
    decisions: Ints

    def decide(self, positions: Floats) -> Ints:
        return self.decisions[np.searchsorted(self.thresholds, positions)]

    def moved(self, index: int, position: float) -> "Intervals":
        """With one threshold somewhere else, no further than its neighbours."""
        if index >= len(self.thresholds):
            return self
        thresholds, fences = self.thresholds.copy(), [-np.inf, *self.thresholds, np.inf]
        thresholds[index] = np.clip(position, fences[index], fences[index + 2])
        return Intervals(thresholds, self.decisions)


def find_intervals(scorer: Scorer, rule: Rule, samples: Floats) -> Intervals:
    """For one feature. samples: (n,), their values."""
    ends = reach_of(scorer, samples)
    start, length = ends[0, 0], ends[1, 0] - ends[0, 0]
    turns = np.unique(scorer.turning_points())
    positions = [start + length * steps_along(scorer, ends, _STEPS), (turns[1:] + turns[:-1]) / 2]
    some = np.sort(samples[:: len(samples) // _MOST_SAMPLES + 1])
    if len(some):
        # One far sample makes the even steps too long for the rest, so some steps follow the samples.
        positions += [some, np.interp(np.linspace(0, len(some) - 1, _STEPS // 4), np.arange(len(some)), some)]
    if scorer.discriminants:
        positions.append(_vertices(scorer.discriminants, start + length / 2, 1e5 * length))
    tried = _into_dips(scorer, rule, np.unique(np.concatenate(positions)))
    found = scan(lambda x: scorer.decide(x[:, None], rule), tried)

    # A tie at a single point is no interval.
    scale = min(length, 100 * _finest_spread(scorer, some))
    speck = 1e-10 * scale + 64 * EPSILON * np.abs(np.append(0, found.thresholds))
    wide = np.diff(found.thresholds, prepend=-np.inf, append=np.inf) > speck
    starts, decisions = np.append(-np.inf, found.thresholds)[wide], found.decisions[wide]
    changes = np.append(True, decisions[1:] != decisions[:-1])
    # The bisection's last digits would turn an exact 0.5 into 0.500000000005.
    decimals = 10 - int(np.ceil(np.log10(scale)))
    thresholds = [round(position, decimals) + 0.0 for position in starts[changes][1:].tolist()]
    return Intervals(read_only(np.array(thresholds)), decisions[changes])


def _finest_spread(scorer: Scorer, samples: Floats) -> float:
    """Of the middle half of the sorted samples, or of the narrowest Gaussian. Infinite if there is none."""
    spreads = [samples[3 * len(samples) // 4] - samples[len(samples) // 4]] if len(samples) else []
    if scorer.mixtures:
        spreads.append(np.sqrt(pooled(scorer.mixtures).covariances.min()))
    return float(min(filter(None, spreads), default=np.inf))


def _into_dips(scorer: Scorer, rule: Rule, positions: Floats) -> Floats:
    """More positions wherever the winner's lead dips towards 0, since it may lose between two of them."""
    if len(rule.live) < 2:
        return positions
    leads = np.concatenate([_leads(scorer, rule, positions[part]) for part in batches(len(positions), 8192)])
    for _ in range(_DIP_STEPS):
        before, lead, after = leads[:-2], leads[1:-1], leads[2:]
        steps = np.diff(positions)
        # At the steeper of the two slopes beside it, the lead would be gone within the longer step.
        fall = np.maximum((before - lead) / steps[:-1], (after - lead) / steps[1:])
        steep = fall * np.maximum(steps[:-1], steps[1:]) > lead
        dips = np.flatnonzero((lead < np.minimum(before, after)) & steep & (lead > rule.tie))
        if not len(dips):
            break
        cells = np.union1d(dips, dips + 1)
        added = (positions[cells, None] + steps[cells, None] * np.arange(1, 8) / 8).ravel()
        positions, order = np.unique(np.append(positions, added), return_index=True)
        leads = np.append(leads, _leads(scorer, rule, added))[order]
    return positions


def _leads(scorer: Scorer, rule: Rule, positions: Floats) -> Floats:
    """How far the best decision is ahead of the next: by its margin, or by the logarithm of its risk."""
    scores = scorer.scores(positions[:, None])
    if rule.score is not Score.MARGIN:
        scores = -log_shares(rule.risks(rule.posteriors(scores)))
    choices = scores[rule.live]
    if rule.reject is not None:
        choices = np.vstack([choices, -log_shares(np.full(len(positions), rule.reject))])
    second, first = np.sort(choices, axis=0)[-2:]
    return np.asarray(first - second)


def scan(decide: Callable[[Floats], Ints], positions: Floats) -> Intervals:
    """Bisects between the rising positions whose decisions differ."""
    decisions = decide(positions)
    while True:
        changes = np.flatnonzero(decisions[1:] != decisions[:-1])
        low, high = positions[changes], positions[changes + 1]
        for _ in range(_BISECTIONS if len(changes) else 0):
            middle = (low + high) / 2
            same = decide(middle) == decisions[changes]
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        # A third class may lie between two positions, and then has another end to be found.
        beyond = decide(high)
        hidden = (beyond != decisions[changes + 1]) & (beyond != decisions[changes])
        if not hidden.any():
            return Intervals((low + high) / 2, decisions[np.append(0, changes + 1)])
        positions = np.insert(positions, changes[hidden] + 1, high[hidden])
        decisions = np.insert(decisions, changes[hidden] + 1, beyond[hidden])


def reach_of(scorer: Scorer, samples: Floats) -> Floats:
    """(2, 1) the ends of the stretch that holds the samples and the bulk of the densities of one feature."""
    positions = [samples]
    if scorer.mixtures:
        terms = pooled(scorer.mixtures)
        positions += [terms.means[:, 0] + reach * np.sqrt(terms.covariances[:, 0, 0]) for reach in (-4, 4)]
    values = np.concatenate(positions)
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    margin = (high - low) / 10 or max(1.0, 1e-6 * abs(high))
    return np.array([[low - margin], [high + margin]])


def steps_along(scorer: Scorer, ends: Floats, count: int) -> Floats:
    """Positions on the line through two points, which are at 0 and 1: even between them, growing beyond."""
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
