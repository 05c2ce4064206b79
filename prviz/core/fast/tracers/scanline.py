"""Regions of quadratic scores, one run of pixels at a time.

Why it is exact: along a row the difference of two scores is a quadratic in the column, so the decision can
change only where one of those is within rounding of 0. Those pixels and the ones just after them are decided
as usual, and every other pixel copies its left neighbour.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.discriminants import Expansion
from prviz.core.decision.rule import Rule
from prviz.core.fast.tracers.runs import runs
from prviz.core.plane.grid import Grid

_OUTER_AND_INNER = np.array([-1.0, 1.0])[:, None, None]


def scanline_regions(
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
