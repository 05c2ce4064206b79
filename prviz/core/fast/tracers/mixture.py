"""Regions of a mixture for each class, by certified cells.

Why the bound holds: the log of each weighted component is a quadratic, which `bounds_in_cells` bounds. A
class's density rises with every one of its terms, so the sums of their bounds are bounds on it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.decision.rule import Rule
from prviz.core.densities.mixture import BATCH, Mixture, normalise, pooled
from prviz.core.fast.bounds import certify
from prviz.core.fast.tracers.quadratic import bounds_in_cells
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.plane.grid import Grid


def mixture_regions(
    grid: Grid, mixtures: Sequence[Mixture], rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    terms, sizes = pooled(mixtures), [len(mixture.weights) for mixture in mixtures]
    log_factors, ends = np.repeat(rule.log_factors, sizes), np.cumsum(sizes)[:-1]

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        decisions = []
        for part in batches(len(centres), 2 * BATCH // sum(sizes)):
            expansion = terms.components.expand(centres[part], half)
            expansion = expansion._replace(value=expansion.value + terms.log_weights[:, None])
            bounds = np.stack(bounds_in_cells(expansion, log_factors, half), axis=1)
            low, high = np.stack([normalise(own) for own in np.split(bounds, ends)], axis=1)
            decisions.append(certify(rule, low, high))
        return np.concatenate(decisions)

    return certified_regions(grid, certify_cells, decide)
