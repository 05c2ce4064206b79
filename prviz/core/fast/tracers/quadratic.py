"""Regions of discriminants, by scanlines where the rule allows and otherwise by certified cells.

Why the bound holds: a quadratic equals its expansion, so within a cell no score strays from its value at the
centre by more than |gradient|·half + half'|curvature|half. Only differences between scores decide, so the
leading score's slope and curvature can first be taken from all of them, which leaves far less to stray.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.discriminants import Discriminants, Expansion
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import certify
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.fast.tracers.scanline import scanline_regions
from prviz.core.plane.grid import Grid

# Scanlines cost a pass for each pair of classes; past this many, cells are quicker.
_MOST_SCANLINE_CLASSES = 9


def quadratic_regions(
    grid: Grid, discriminants: Discriminants, rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    if rule.takes_largest_score and len(rule.live) <= _MOST_SCANLINE_CLASSES:
        return scanline_regions(grid, rule, discriminants.expand, decide)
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
