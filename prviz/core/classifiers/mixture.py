"""A mixture of Gaussians for each class, fitted by EM."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prviz.core.arrays import Floats
from prviz.core.classifiers.base import Classifier
from prviz.core.classifiers.gaussian import COVARIANCE
from prviz.core.classifiers.options import Number
from prviz.core.mixtures.density import MixtureScorer
from prviz.core.mixtures.fitting import MAX_COMPONENTS, MixtureFit, fit_mixture
from prviz.core.mixtures.starts import MAX_SEED, distinct_count
from prviz.core.samples import Samples
from prviz.core.wording import name_list

# EM stops when a step adds less than this to the log-likelihood of the average sample.
_TOLERANCE = 5e-5


class FittedMixtureScorer(MixtureScorer):
    """fits: for each class its log-likelihood curve, parameter count and BIC; None for an empty class."""

    def __init__(self, samples: Samples, components: int, fits: Sequence[MixtureFit | None]) -> None:
        self.fits, self._samples, self._components = tuple(fits), samples, components
        fitted = {name: fit for name, fit in zip(samples.classes, fits, strict=True) if fit}
        stand_in = next(iter(fitted.values()))
        super().__init__([(fit or stand_in).mixture for fit in fits])
        if short := [name for name, fit in fitted.items() if len(fit.mixture.weights) < components]:
            self.notes += (
                f"With fewer than {components} distinct samples, {name_list(short)} got one widened "
                "component on each. Add more samples.",
            )
        if widened := [name for name, fit in fitted.items() if fit.widened and name not in short]:
            remedy = "Add more samples" + " or use fewer components" * (components > 1)
            self.notes += (
                f"A component of {name_list(widened)} would collapse onto a point or a line, "
                f"so it was widened. {remedy}.",
            )

    def follow(self, samples: Samples) -> "FittedMixtureScorer | None":
        if not np.array_equal(samples.counts > 0, self._samples.counts > 0):
            return None
        fits = list(self.fits)
        for index, fit in enumerate(self.fits):
            points = _members(samples, index)
            if fit is None or np.array_equal(points, _members(self._samples, index)):
                continue
            if distinct_count(points, self._components) != len(fit.mixture.weights):
                return None
            fits[index] = fit.follow(points)
            if fits[index] is None:
                return None
        return FittedMixtureScorer(samples, self._components, fits)


def _members(samples: Samples, index: int) -> Floats:
    return samples.points.compress(samples.labels == index, axis=0)


def _fit(samples: Samples, components: int, covariance: str, seed: int) -> FittedMixtureScorer:
    fits: list[MixtureFit | None] = [None] * len(samples.classes)
    for index in np.flatnonzero(samples.counts).tolist():
        points = _members(samples, index)
        count = distinct_count(points, components)
        fits[index] = fit_mixture(points, count, covariance, seed, _TOLERANCE, surroundings=samples.points)
    return FittedMixtureScorer(samples, components, fits)


MIXTURE = Classifier(
    "mixture",
    "Gaussian mixture",
    "Fits several Gaussians to each class by EM and takes the largest posterior",
    _fit,
    (
        Number("components", "Components", "How many Gaussians each class has", 2, 1, MAX_COMPONENTS),
        replace(
            COVARIANCE,
            help="Which covariances the components may have; shared ties those of one class",
            choices={name: name.capitalize() for name in COVARIANCE.choices},
        ),
        Number("seed", "Seed", "Chooses the starts of EM", 0, 0, MAX_SEED),
    ),
)
