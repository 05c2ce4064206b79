"""Clustering by a mixture of Gaussians, with every step of EM kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.limits import check_whole
from prviz.core.basics.progress import batches
from prviz.core.basics.wording import counted
from prviz.core.clustering.checks import check_k, check_points
from prviz.core.clustering.kmeans import start_centres
from prviz.core.data.resolution import check_each_range
from prviz.core.densities.fitting import MAX_COMPONENTS, MixtureFit, fit_mixture
from prviz.core.densities.mixture import BATCH, Mixture, normalise
from prviz.core.densities.starts import MAX_SEED


@dataclass(frozen=True, eq=False)
class SoftClusters:
    """`fit` has the log-likelihood of each step, the parameter count and the BIC."""

    points: Floats
    fit: MixtureFit

    @property
    def steps(self) -> tuple[Mixture, ...]:
        return self.fit.steps

    @property
    def centres(self) -> Floats:
        return self.fit.mixture.means

    @cached_property
    def labels(self) -> Ints:
        return self.labels_at(-1)

    @property
    def sse(self) -> float:
        """The squared distances from each point to the mean of its likeliest component."""
        return float(((self.points - self.centres[self.labels]) ** 2).sum())

    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if self.fit.widened:
            notes.append("A component would collapse onto a point or a line, so it was widened.")
        if unused := len(self.centres) - len(np.unique(self.labels)):
            notes.append(
                f"No sample has {counted(unused, 'component')} as its likeliest: lower k or start again."
            )
        if not self.fit.converged:
            notes.append(
                f"EM was stopped after {counted(len(self.steps) - 1, 'step')}, while still improving."
            )
        return tuple(notes)

    def labels_at(self, step: int) -> Ints:
        parts = batches(len(self.points), BATCH // len(self.centres))
        return np.concatenate(
            [self.steps[step].log_terms(self.points[part]).argmax(axis=0) for part in parts]
        )

    def responsibilities(self, step: int = -1) -> Floats:
        """(n, k): the probability that each point came from each component."""
        shares = np.empty((len(self.points), len(self.centres)))
        for part in batches(len(shares), BATCH // len(self.centres)):
            terms = self.steps[step].log_terms(self.points[part])
            normalise(terms)
            shares[part] = terms.T
        return shares


def em_clusters(
    points: ArrayLike, k: int, start: str | ArrayLike | None = None, seed: int = 0
) -> SoftClusters:
    """With no `start`, the best of several k-means starts. Otherwise the means start as in `kmeans`."""
    array = check_points(points)
    check_each_range(array)
    k = check_k(check_whole(k, "number of clusters", 1, MAX_COMPONENTS), array)
    seed = check_whole(seed, "seed", 0, MAX_SEED)
    centres = None if start is None else start_centres(array, k, start, np.random.default_rng(seed))
    return SoftClusters(array, fit_mixture(array, k, "full", seed, centres))
