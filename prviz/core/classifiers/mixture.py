"""A mixture of Gaussians for each class, fitted by EM."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prviz.core.basics.wording import name_list
from prviz.core.classifiers.gaussian import COVARIANCE
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import MODES, class_points
from prviz.core.densities.fitting import MAX_COMPONENTS, MixtureFit, fit_mixture
from prviz.core.densities.flat import Line, line_for
from prviz.core.densities.mixture import Mixture, MixtureScorer
from prviz.core.densities.starts import MAX_SEED, distinct_count
from prviz.core.models.options import Number
from prviz.core.models.scorer import Classifier


class FittedMixtureScorer(MixtureScorer):
    """fits: for each class its log-likelihood curve, parameter count and BIC; None for an empty class."""

    def __init__(
        self, samples: Samples, components: int, fits: Sequence[MixtureFit | None], line: Line | None = None
    ) -> None:
        self.fits, self._samples, self._components, self._line = tuple(fits), samples, components, line
        fitted = {name: fit for name, fit in zip(samples.classes, fits, strict=True) if fit}
        stand_in = next(iter(fitted.values()))
        mixtures = [(fit or stand_in).mixture for fit in fits]
        if line:
            narrowest = min(each.covariances.min() for each in mixtures)
            mixtures = [
                Mixture(each.weights, line.points(each.means), line.covariances(each.covariances, narrowest))
                for each in mixtures
            ]
        super().__init__(mixtures)
        if unfinished := [name for name, fit in fitted.items() if not fit.converged]:
            self.notes += (
                f"EM for {name_list(unfinished)} was stopped at its limit of steps, while still improving. "
                "Try fewer components or another seed.",
            )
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
        if self._line or not np.array_equal(samples.counts > 0, self._samples.counts > 0):
            return None
        fits = list(self.fits)
        for index, fit in enumerate(self.fits):
            points = class_points(samples, index)
            if fit is None or np.array_equal(points, class_points(self._samples, index)):
                continue
            if distinct_count(points, self._components) != len(fit.mixture.weights):
                return None
            fits[index] = fit.follow(points)
            if fits[index] is None:
                return None
        return FittedMixtureScorer(samples, self._components, fits)


def _fit(samples: Samples, components: int, covariance: str, seed: int) -> FittedMixtureScorer:
    line, notes = line_for(samples, MODES[covariance].shape)
    seen = line.project(samples) if line else samples
    fits: list[MixtureFit | None] = [None] * len(samples.classes)
    for index in np.flatnonzero(samples.counts).tolist():
        points = class_points(seen, index)
        count = distinct_count(points, components)
        fits[index] = fit_mixture(points, count, covariance, seed, surroundings=seen.points)
    scorer = FittedMixtureScorer(samples, components, fits, line)
    scorer.notes = notes + scorer.notes
    return scorer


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
