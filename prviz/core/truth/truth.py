"""The public `Truth`: a true prior and a true density for each class."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import read_only
from prviz.core.basics.limits import MAX_SAMPLES, check_whole
from prviz.core.data.named_axes import Priors, priors_in_class_order
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import check_priors
from prviz.core.models.model import Model
from prviz.core.truth.bayes import bayes_model, true_confusion
from prviz.core.truth.checks import check_classes
from prviz.core.truth.distribution import Distribution
from prviz.core.truth.neighbours import knn_limit


class Truth(Distribution):
    """The distribution that samples come from.

    `classes` maps each name to its components, each a (weight, mean, covariance); the classes keep that
    order. Weights and priors are scaled to add up to 1, and the priors are equal unless given.
    Priors in a dict or a Series are matched to the classes by name.
    """

    def __init__(
        self,
        classes: Mapping[str, Iterable[tuple[float, ArrayLike, ArrayLike]]],
        priors: Priors | None = None,
    ) -> None:
        self.classes, self.mixtures = check_classes(classes)
        if priors is None:
            weights = np.ones(len(self.classes))
        else:
            weights = check_priors(priors_in_class_order(priors, self.classes), len(self.classes))
        self.priors = read_only(weights / weights.sum())

    def __repr__(self) -> str:
        return f"<Truth: classes {list(self.classes)}, priors {self.priors.tolist()}>"

    def sample(self, count: int, seed: int = 0) -> Samples:
        """Independent draws, so the class sizes are random too. A class that got none keeps its name."""
        count = check_whole(count, "number of samples", 0, MAX_SAMPLES)
        random = np.random.default_rng(check_whole(seed, "seed", 0))
        labels = random.choice(len(self.classes), count, p=self.priors)
        points = random.standard_normal((count, 2))
        for index, mixture in enumerate(self.mixtures):
            rows = np.flatnonzero(labels == index)
            chosen = random.choice(len(mixture.weights), len(rows), p=mixture.weights)
            frames = np.linalg.cholesky(mixture.covariances)[chosen]
            points[rows] = mixture.means[chosen] + np.einsum("nij,nj->ni", frames, points[rows])
        return Samples(points, labels, self.classes)

    def bayes_rule(self, loss: ArrayLike | None = None) -> Model:
        """The model with the least error, or with the least risk under `loss`."""
        return bayes_model(self, loss)

    def bayes_error(self) -> float:
        """The least error that any rule can have."""
        return self.error(self.bayes_rule())

    def error(self, model: Model) -> float:
        """The probability of a wrong decision; a rejection is not one. Classes are matched by name."""
        return true_confusion(self, model).error

    def knn_limit(self, k: int) -> float:
        """The error that the plain vote of k neighbours tends to as the samples grow without limit."""
        return knn_limit(self, check_whole(k, "number of neighbours", 1, MAX_SAMPLES))
