"""Integrals against a truth, as weighted sums over points that cover it evenly.

Each component gets nodes in its own frame, so its scale and place do not matter: a sunflower spiral in the
plane, and otherwise a scrambled Sobol sequence. Every node then stands for all classes in proportion to their
densities there, which leaves a sum nothing to jump at along the Bayes boundary.

The nodes come in independent groups, each turned or scrambled at random. How far their sums differ says how
many digits of the mean are known.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.densities.mixture import normalise, pooled
from prviz.core.models.model import Model
from prviz.core.truth.distribution import Distribution

DRAFT_NODES = 16_384
FINE_NODES = 262_144
GROUPS = 8
# Spirals have this multiple of their component's covariance, since boundaries lie in the tails.
_WIDENING = 1.5
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Nodes(NamedTuple):
    """points: (n, d). masses: (M, n), how much of each class's density a point stands for in its group."""

    points: Floats
    masses: Floats
    groups: Ints


def node_count(truth: Distribution, draft: bool = False) -> int:
    """Fewer where many features make each one costly."""
    return int((DRAFT_NODES if draft else FINE_NODES) / max(truth.features / 16, 1))


def lattice(truth: Distribution, count: int, groups: int = GROUPS, seed: int = 0) -> Iterator[Nodes]:
    """About `count` nodes in all, in batches."""
    terms, features, random = pooled(truth.mixtures), truth.features, np.random.default_rng(seed)
    owners = np.repeat(np.arange(len(truth.mixtures)), [len(mixture.weights) for mixture in truth.mixtures])
    class_weights = (owners == np.arange(len(truth.mixtures))[:, None]) * terms.weights
    # A rare class gets nearly as many as any other, since a loss may make it matter as much.
    claims = np.sqrt(terms.weights * (truth.priors + (truth.priors > 0) / len(truth.priors))[owners])
    sizes = np.maximum(count / groups * claims / claims.sum(), 32).astype(np.intp)
    widening = _WIDENING if features <= 2 else 1.0
    if features != 2:
        sizes = 2 ** np.rint(np.log2(sizes)).astype(np.intp)  # only then is a Sobol sequence even
    log_peaks = terms.components.log_peaks[:, None]
    log_crowds = log_peaks + np.log(sizes)[:, None] - features / 2 * np.log(widening)
    for index, frame in enumerate(np.linalg.cholesky(widening * terms.covariances)):
        size = sizes[index]
        normals = np.vstack(
            [
                _spiral(size, random) if features == 2 else _sobol(size, features, random)
                for _ in range(groups)
            ]
        )
        group = np.arange(len(normals)) // size
        for part in batches(len(normals), 262_144 // max(len(sizes), 8)):
            points = normals[part] @ frame.T + terms.means[index]
            exponents = terms.components.squared_distances(points) / -2
            log_crowding = normalise(log_crowds + exponents / widening)
            masses = class_weights @ np.exp(np.maximum(log_peaks + exponents - log_crowding, -700))
            yield Nodes(points, masses, group[part])


def lattice_shares(nodes: Iterable[Nodes], model: Model, groups: int = GROUPS) -> tuple[Floats, Floats]:
    """For each group, a row for each true class: the share that is rejected, then that of each model class.

    With them, the share of each true class that may hide between the nodes: as much as the heaviest holds.
    """
    columns = len(model.rule.priors) + 1
    tables, heaviest = [], []
    for points, masses, group in nodes:
        cells = group * columns + model.decide(points) + 1
        tables.append([np.bincount(cells, row, groups * columns) for row in masses])
        heaviest.append(masses.max(axis=1))
    table = np.sum(tables, axis=0).reshape(-1, groups, columns).swapaxes(0, 1)
    return table / table.sum(axis=2, keepdims=True), np.max(heaviest, axis=0) / groups


def _spiral(count: int, random: np.random.Generator) -> Floats:
    ranks, (step, turn) = np.arange(count), 1 - random.random(2)
    radii, angles = np.sqrt(-2 * np.log((ranks + step) / count)), _GOLDEN_ANGLE * ranks + 2 * np.pi * turn
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _sobol(count: int, features: int, random: np.random.Generator) -> Floats:
    from scipy.special import ndtri
    from scipy.stats.qmc import Sobol

    shares = Sobol(features, seed=random).random(count)
    return np.asarray(ndtri(shares + 2.0**-31))  # never 0, whose quantile is infinite
