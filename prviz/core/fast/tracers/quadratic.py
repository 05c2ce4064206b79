"""Regions of discriminants, by scanlines where the rule allows and otherwise by certified cells.

Why a scanline is exact: along a row the difference of two scores is a quadratic in the column, so the
decision can change only where one of those is within rounding of 0. Those pixels and the ones just after
them are decided as usual, and every other pixel copies its left neighbour.

Why a cell's bound holds: a quadratic equals its expansion, so within a cell no score strays from its value at
the centre by more than |gradient|·half + half'|curvature|half. Only differences between scores decide, so
the leading score's slope and curvature can first be taken from all of them, which leaves far less to stray.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.decision.discriminants import Discriminants, Expansion, Terms
from prviz.core.decision.rule import Rule
from prviz.core.densities.covariance import whitening
from prviz.core.densities.gaussians import Gaussians
from prviz.core.fast.bounds import certify
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import Grid

# Scanlines cost a pass for each pair of classes; past this many, cells are quicker.
_MOST_SCANLINE_CLASSES = 9
_OUTER_AND_INNER = np.array([-1.0, 1.0])[:, None, None]


class GaussianDiscriminants(Discriminants):
    """The log densities of Gaussians, as the tracers ask for them."""

    def __init__(self, gaussians: Gaussians) -> None:
        self.gaussians, self.means = gaussians, gaussians.means

    def coefficients(self) -> Terms:
        return self.gaussians.coefficients()

    def sliced(self, plane: Plane) -> Discriminants:
        return GaussianDiscriminants(self.gaussians.sliced(plane))

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        """The gradient is -Σ_i⁻¹ (x - μ_i), and the curvature -1/2 Σ_i⁻¹."""
        gaussians, log_peaks = self.gaussians, self.gaussians.log_peaks[:, None]
        u, v = gaussians.whitened(centres)
        a = gaussians.whitening[..., None]
        gradient = -np.array([a[:, 0, 0] * u + a[:, 1, 0] * v, a[:, 1, 1] * v])
        reach = np.abs(gaussians.whitening) @ (np.abs(centres.T - self.means[..., None]) + half[:, None])
        error = 32 * EPSILON * ((reach**2).sum(axis=1) + np.abs(log_peaks) + 10)
        return Expansion(log_peaks - (u * u + v * v) / 2, gradient, -gaussians.inverses / 2, error)

    def frame(self, first: int, second: int) -> Floats:
        covariance = self.gaussians.covariances[[first, second]].mean(axis=0)
        return np.linalg.inv(whitening(covariance)).astype(float)


def quadratic_regions(
    grid: Grid, discriminants: Discriminants, rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    if rule.takes_largest_score and len(rule.live) <= _MOST_SCANLINE_CLASSES:
        return _scanline_regions(grid, rule, discriminants.expand, decide)
    return certified_regions(grid, partial(_certify_cells, discriminants, rule), decide)


def bounds_in_cells(expansion: Expansion, log_factors: Floats, half: Floats) -> tuple[Floats, Floats]:
    """The least and the most of each score in each cell, less the leader's change from the centre."""
    value, gradient, curvature, error = expansion
    leader = (value + log_factors[:, None]).argmax(axis=0)
    slope = np.abs(gradient - gradient[:, None, leader, np.arange(len(leader))])
    leaders = np.flatnonzero(np.bincount(leader))
    bend = np.abs(curvature[:, None] - curvature[leaders]) @ half @ half
    slack = slope[0] * half[0] + slope[1] * half[1] + bend[:, leaders.searchsorted(leader)] + error
    return value - slack, value + slack


def _certify_cells(discriminants: Discriminants, rule: Rule, centres: Floats, half: Floats) -> Ints:
    return certify(rule, *bounds_in_cells(discriminants.expand(centres, half), rule.log_factors, half))


def _scanline_regions(
    grid: Grid, rule: Rule, expand: Callable[[Floats, Floats], Expansion], decide: Callable[[Floats], Ints]
) -> Ints:
    """`expand` takes centres and a half size. The rule must take the largest score."""
    assert rule.offsets is not None
    dx, dy = grid.pitch
    middle_column, middle_row = (grid.width - 1) / 2, (grid.height - 1) / 2
    centre = grid.points(np.array([middle_column]), np.array([middle_row]))
    half = np.abs(grid.pitch) * (grid.width, grid.height) / 2
    value, gradient, curvature, error = expand(centre, half)
    steepest = np.abs(gradient[..., 0].T) + 2 * np.abs(curvature) @ half
    doubt = error[:, 0] + steepest @ grid.rounding

    first, second = rule.live[np.array((rule.live[:, None] < rule.live).nonzero())]
    bend = (curvature[first] - curvature[second])[..., None]
    slope = gradient[:, first] - gradient[:, second]
    level = value[first] - value[second] + (rule.offsets[first] - rule.offsets[second])[:, None]
    y = (np.arange(grid.height) - middle_row) * dy
    low, high = _near_zero(
        bend[:, 0, 0] * dx * dx,
        (slope[0] + 2 * bend[:, 0, 1] * y) * dx,
        level + (slope[1] + bend[:, 1, 1] * y) * y,
        (doubt[first] + doubt[second] + 2 * rule.tie)[:, None],
    )

    low += middle_column
    high += middle_column
    touches = np.flatnonzero((low <= grid.width - 1) & (high >= 0))
    begin = np.ceil(np.maximum(low.take(touches), 0)).astype(np.intp)
    lengths = np.minimum(high.take(touches) + 1, grid.width - 1).astype(np.intp) - begin + 1
    count = grid.width * grid.height
    if lengths.sum() > count:
        return decide(grid.all_points()).reshape(grid.height, grid.width)
    doubtful = runs(begin + touches % grid.height * grid.width, lengths)
    starts = np.concatenate([doubtful, np.arange(0, count + 1, grid.width)])
    starts.sort(kind="stable")  # which merges the runs that are already in order
    rows = starts[:-1] // grid.width
    decisions = decide(grid.points(starts[:-1] - rows * grid.width, rows))
    return decisions.repeat(starts[1:] - starts[:-1]).reshape(grid.height, grid.width)


def _near_zero(a: Floats, b: Floats, c: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """The ends of the two intervals of t in which |a t² + b t + c| <= margin; NaN where there are none."""
    # A flat quadratic gets a bend far below the margin, which spares lines a case of their own.
    sign = np.where(a < 0, -1.0, 1.0) / margin
    a, b, c = np.maximum(a * sign, 1e-30), b * sign, c * sign + _OUTER_AND_INNER
    with np.errstate(invalid="ignore", divide="ignore"):
        q = (b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) * -0.5
        one, other = q / a, c / q
    (outer_low, inner_low), (outer_high, inner_high) = np.fmin(one, other), np.fmax(one, other)
    return np.array([outer_low, inner_high]), np.array([np.fmin(inner_low, outer_high), outer_high])


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, laid end to end."""
    indices: Ints = (starts - lengths.cumsum() + lengths).repeat(lengths)
    indices += np.arange(len(indices))
    return indices
