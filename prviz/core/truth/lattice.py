"""Integrals against a truth, as weighted sums over points that cover it evenly.

Each component gets a sunflower spiral in its own frame, so its scale and place do not matter. Every node
then stands for all classes in proportion to their densities there, which leaves a sum nothing to jump at
along the Bayes boundary.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.densities.mixture import pooled
from prviz.core.models.model import Model
from prviz.core.truth.distribution import Distribution

DRAFT_NODES = 16_384
FINE_NODES = 262_144
# Spirals have this multiple of their component's covariance, since boundaries lie in the tails.
_WIDENING = 1.5
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Nodes(NamedTuple):
    """points: (n, 2). masses: (M, n), how much of each class's own density a point stands for."""

    points: Floats
    masses: Floats


def lattice(truth: Distribution, count: int) -> Iterator[Nodes]:
    """About `count` nodes, in batches."""
    mixtures = truth.mixtures
    owners = np.repeat(np.arange(len(mixtures)), [len(mixture.weights) for mixture in mixtures])
    terms = pooled(mixtures)
    weights, means, covariances, components = terms.weights, terms.means, terms.covariances, terms.components
    # The root gives rare classes more than their share, as a loss may make them matter.
    claims = np.sqrt(weights * truth.priors[owners])
    sizes = np.maximum(count * claims / claims.sum(), 64).astype(np.intp)
    peaks = np.exp(components.log_peaks - components.log_peaks.max())
    class_peaks = (owners == np.arange(len(mixtures))[:, None]) * weights * peaks
    for index, frame in enumerate(np.linalg.cholesky(_WIDENING * covariances)):
        ranks = np.arange(sizes[index])
        for part in batches(len(ranks), 262_144 // max(len(means), 8)):
            radii = np.sqrt(-2 * np.log((ranks[part] + 0.5) / len(ranks)))
            angles = _GOLDEN_ANGLE * ranks[part] + index
            points = (frame @ [radii * np.cos(angles), radii * np.sin(angles)]).T + means[index]
            exponents = np.maximum(components.squared_distances(points) / -2, -700)
            crowding = (sizes * peaks / _WIDENING) @ np.exp(exponents / _WIDENING)
            yield Nodes(points, class_peaks @ np.exp(exponents) / crowding)


def lattice_shares(nodes: Iterable[Nodes], model: Model) -> Floats:
    """A row for each true class: the share that is rejected, then that of each class of the model."""
    columns = len(model.rule.priors) + 1
    tables = []
    for points, masses in nodes:
        cells = model.decide(points).astype(np.intp) + 1
        tables.append([np.bincount(cells, row, columns) for row in masses])
    table = np.sum(tables, axis=0)
    return np.asarray(table / table.sum(axis=1, keepdims=True))
