"""Integrals against a truth, as weighted sums over points that cover it evenly.

Each component gets nodes in its own frame, so its scale and place do not matter: a sunflower spiral in the
plane, and otherwise a scrambled Sobol sequence. Every node then stands for all classes in proportion to their
densities there, which leaves a sum nothing to jump at along the Bayes boundary.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.densities.mixture import normalise, pooled
from prviz.core.models.model import Model
from prviz.core.truth.distribution import Distribution

DRAFT_NODES = 16_384
FINE_NODES = 262_144
# Spirals have this multiple of their component's covariance, since boundaries lie in the tails.
_WIDENING = 1.5
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Nodes(NamedTuple):
    """points: (n, d). masses: (M, n), how much of each class's own density a point stands for."""

    points: Floats
    masses: Floats


def lattice(truth: Distribution, count: int, seed: int = 0) -> Iterator[Nodes]:
    """About `count` nodes, in batches. Beyond the plane, each seed gives an independent estimate."""
    terms, features = pooled(truth.mixtures), truth.features
    owners = np.repeat(np.arange(len(truth.mixtures)), [len(mixture.weights) for mixture in truth.mixtures])
    class_weights = (owners == np.arange(len(truth.mixtures))[:, None]) * terms.weights
    # The root gives rare classes more than their share, as a loss may make them matter.
    claims = np.sqrt(terms.weights * truth.priors[owners])
    sizes = np.maximum(count * claims / claims.sum(), 64).astype(np.intp)
    widening = _WIDENING if features <= 2 else 1.0
    if features != 2:
        sizes = 2 ** np.rint(np.log2(sizes)).astype(np.intp)  # only then is a Sobol sequence even
    log_peaks = terms.components.log_peaks[:, None]
    log_crowds = log_peaks + np.log(sizes)[:, None] - features / 2 * np.log(widening)
    for index, frame in enumerate(np.linalg.cholesky(widening * terms.covariances)):
        normals = (
            _spiral(sizes[index], index) if features == 2 else _sobol(sizes[index], features, (seed, index))
        )
        for part in batches(len(normals), 262_144 // max(len(sizes), 8)):
            points = normals[part] @ frame.T + terms.means[index]
            exponents = terms.components.squared_distances(points) / -2
            log_crowding = normalise(log_crowds + exponents / widening)
            yield Nodes(
                points, class_weights @ np.exp(np.maximum(log_peaks + exponents - log_crowding, -700))
            )


def lattice_shares(nodes: Iterable[Nodes], model: Model) -> Floats:
    """A row for each true class: the share that is rejected, then that of each class of the model."""
    columns = len(model.rule.priors) + 1
    tables = []
    for points, masses in nodes:
        cells = model.decide(points).astype(np.intp) + 1
        tables.append([np.bincount(cells, row, columns) for row in masses])
    table = np.sum(tables, axis=0)
    return np.asarray(table / table.sum(axis=1, keepdims=True))


def _spiral(count: int, turn: float) -> Floats:
    ranks = np.arange(count)
    radii, angles = np.sqrt(-2 * np.log((ranks + 0.5) / count)), _GOLDEN_ANGLE * ranks + turn
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _sobol(count: int, features: int, seed: tuple[int, int]) -> Floats:
    from scipy.special import ndtri
    from scipy.stats.qmc import Sobol

    shares = Sobol(features, seed=np.random.default_rng(seed)).random(count)
    return np.asarray(ndtri(shares + 2.0**-31))  # never 0, whose quantile is infinite
