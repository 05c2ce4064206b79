"""Regions of Parzen windows, by certified cells.

Why the bound holds: with the kernel's own quadratic added back, a log density is the log of a sum of
exponentials of linear functions, which is convex. So it peaks at a corner of a cell, and falls below the
centre by no more than it rises at the opposite side.
"""

from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.decision.bounds import UNSURE, certify
from prviz.core.decision.rule import Rule
from prviz.core.densities.flat import Line
from prviz.core.densities.kernels import Kernels
from prviz.core.plane.grid import Grid
from prviz.core.tracers.quadtree import certified_regions

_CENTRE_AND_CORNERS = np.array([[0, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]])


def parzen_regions(
    grid: Grid, kernels: Sequence[Kernels], line: Line | None, rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    """With a `line`, the kernels are in its coordinates."""

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        if (half - grid.rounding < np.abs(grid.pitch)).all():  # four pixels cost less than five probes
            return np.full(len(centres), UNSURE, dtype=np.int8)
        if line:
            centres, half = line.coordinates(centres), np.abs(line.axes) @ (half + grid.rounding)
        return certify(rule, *_bounds(kernels, rule, centres, half))

    return certified_regions(grid, certify_cells, decide)


def _bounds(kernels: Sequence[Kernels], rule: Rule, centres: Floats, half: Floats) -> tuple[Floats, Floats]:
    probes = centres + _CENTRE_AND_CORNERS[:, None] * half
    scores = np.array([each.log_density(probes.reshape(-1, 2)) for each in kernels])
    scores = scores.reshape(len(kernels), *probes.shape[:2])
    # Taking the leader's slope and the least bend from all classes changes no decision.
    leader = (scores[:, 0] + rule.log_factors[:, None]).argmax(axis=0)
    slope = scores[leader, :, np.arange(len(leader))] @ _CENTRE_AND_CORNERS / (4 * half)
    offsets = probes[1:] - centres
    bends = 0.5 / np.array([each.widths for each in kernels]) ** 2
    corners = scores[:, 1:] + np.moveaxis(offsets**2 @ bends.T, 2, 0) - (offsets * slope).sum(axis=2)
    extra_bend = (bends - bends[rule.live].min(axis=0, initial=bends.max())) @ half**2
    size = np.abs(scores).max(axis=1) + np.abs(slope) @ half + (bends @ half**2)[:, None]
    error = 1e-12 + 64 * EPSILON * size
    high = corners.max(axis=1) + error
    return 2 * scores[:, 0] - high - extra_bend[:, None] - error, high
