"""Regions of a network of tanh units, by certified cells.

Why the bound holds: within a cell a unit's input strays at most r from its value a at the centre, so its
output is its tangent there, give or take r²/2 times the largest |tanh''|. That is below both 0.77 and
8 exp(-2(|a| - r)). Only differences between scores decide, so the leader's weights are first taken from all.
"""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import Rule
from prviz.core.fast.bounds import certify
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.plane.view import Grid


def network_regions(
    grid: Grid,
    inputs: Callable[[Floats], Floats],
    slopes: Floats,
    outputs: Floats,
    offsets: Floats,
    rule: Rule,
    decide: Callable[[Floats], Ints],
) -> Ints:
    """`inputs` gives the (n, H) inputs of the units, which rise by their (H, 2) `slopes`."""

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        at_centres, reach = inputs(centres), np.abs(slopes) @ half
        hidden = np.tanh(at_centres)
        scores = outputs @ hidden.T + offsets[:, None]
        bends = np.minimum(8 * np.exp(-2 * np.clip(np.abs(at_centres) - reach, 0, 100)), 0.77)
        steepness, strays = 1 - hidden**2, bends * reach**2 / 2 + 1e-12
        leaders, slack = (scores + rule.log_factors[:, None]).argmax(axis=0), np.empty_like(scores)
        for leader in np.flatnonzero(np.bincount(leaders)):
            cells, extra = np.flatnonzero(leaders == leader), outputs - outputs[leader]
            tangents = [np.abs(extra * step @ steepness[cells].T) for step in (slopes * half).T]
            slack[:, cells] = sum(tangents) + np.abs(extra) @ strays[cells].T
        return certify(rule, scores - slack, scores + slack)

    return certified_regions(grid, certify_cells, decide)
