"""Regions of mixtures and of Parzen windows, by certified cells.

Why a mixture's bound holds: the log of each weighted component is a quadratic, which `bounds_in_cells`
bounds. A class's density rises with every one of its terms, so the sums of their bounds are bounds on it.

Why that of Parzen windows holds: with the kernel's own quadratic added back, a log density is the log of a
sum of exponentials of linear functions, which is convex. So it peaks at a corner of a cell, and falls below
the centre by no more than it rises at the opposite side.
"""

from collections.abc import Callable, Sequence

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.decision.rule import Rule
from prviz.core.densities.gaussians import Gaussians
from prviz.core.densities.mixture import BATCH, Mixture, normalise, pooled
from prviz.core.fast.bounds import UNSURE, certify
from prviz.core.fast.tracers.quadratic import GaussianDiscriminants, bounds_in_cells
from prviz.core.fast.tracers.quadtree import certified_regions
from prviz.core.plane.view import Grid

_CENTRE_AND_CORNERS = np.array([[0, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]])


def mixture_regions(
    grid: Grid, mixtures: Sequence[Mixture], rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    terms, sizes = pooled(mixtures), [len(mixture.weights) for mixture in mixtures]
    log_factors, ends = np.repeat(rule.log_factors, sizes), np.cumsum(sizes)[:-1]

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        decisions = []
        for part in batches(len(centres), 2 * BATCH // sum(sizes)):
            expansion = GaussianDiscriminants(terms.components).expand(centres[part], half)
            expansion = expansion._replace(value=expansion.value + terms.log_weights[:, None])
            bounds = np.stack(bounds_in_cells(expansion, log_factors, half), axis=1)
            low, high = np.stack([normalise(own) for own in np.split(bounds, ends)], axis=1)
            decisions.append(certify(rule, low, high))
        return np.concatenate(decisions)

    return certified_regions(grid, certify_cells, decide)


def parzen_regions(
    grid: Grid, kernels: Sequence[Mixture], rule: Rule, decide: Callable[[Floats], Ints]
) -> Ints:
    """The components of each class all have one covariance."""
    bends = (
        Gaussians(np.zeros((len(kernels), 2)), np.array([each.covariances[0] for each in kernels])).inverses
        / 2
    )

    def certify_cells(centres: Floats, half: Floats) -> Ints:
        if (half - grid.rounding < np.abs(grid.pitch)).all():  # four pixels cost less than five probes
            return np.full(len(centres), UNSURE, dtype=np.int8)
        return certify(rule, *_kernel_bounds(kernels, bends, rule, centres, half))

    return certified_regions(grid, certify_cells, decide)


def _kernel_bounds(
    kernels: Sequence[Mixture], bends: Floats, rule: Rule, centres: Floats, half: Floats
) -> tuple[Floats, Floats]:
    """bends: (M, 2, 2), so that each kernel's quadratic is d'·bend·d."""
    probes = centres + _CENTRE_AND_CORNERS[:, None] * half
    scores = np.array([each.log_density(probes.reshape(-1, 2)) for each in kernels])
    scores = scores.reshape(len(kernels), *probes.shape[:2])
    # Taking the leader's slope and one class's bend from all classes changes no decision. What a class
    # bends more than that one, `extra`, is then bounded over the cell term by term.
    leader = (scores[:, 0] + rule.log_factors[:, None]).argmax(axis=0)
    slope = scores[leader, :, np.arange(len(leader))] @ _CENTRE_AND_CORNERS / (4 * half)
    extra = (bends - bends[rule.live[0]]) * np.outer(half, half)
    squares, cross = extra.diagonal(axis1=1, axis2=2), 2 * np.abs(extra[:, 0, 1])
    most_extra, least_extra = squares.clip(min=0).sum(axis=1) + cross, squares.clip(max=0).sum(axis=1) - cross

    offsets = probes[1:] - centres
    x, y = offsets[..., 0], offsets[..., 1]
    (xx, xy), (_, yy) = bends.transpose(1, 2, 0)[..., None, None]
    corners = scores[:, 1:] + xx * x * x + 2 * xy * x * y + yy * y * y - (offsets * slope).sum(axis=2)
    size = np.abs(scores).max(axis=1)
    error = 1e-12 + 64 * EPSILON * (size + np.abs(slope) @ half + (np.abs(bends) @ half @ half)[:, None])
    if bends[:, 0, 1].any():  # a tilted kernel is evaluated at points that turning has rounded
        reach = np.abs(centres) + np.abs(kernels[0].mean)
        error += 64 * EPSILON * np.sqrt(size + 50) * (np.sqrt(bends.diagonal(axis1=1, axis2=2)) @ reach.T)
    top = corners.max(axis=1) + error
    return 2 * scores[:, 0] - top - most_extra[:, None] - error, top - least_extra[:, None]
