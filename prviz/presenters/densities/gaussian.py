"""Gaussian Bayes, minimum Mahalanobis distance and nearest mean."""

from functools import cached_property

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.densities.covariance import MODES, CovarianceEstimator
from prviz.core.densities.mixture import Mixture
from prviz.figures.figure import Resolution
from prviz.figures.marks import Mark
from prviz.figures.shapes import ellipse, ellipses
from prviz.presenters.densities.contours import DISTANCES, Contours, axis_lines
from prviz.presenters.densities.gaussian_report import (
    covariance_report,
    euclidean_steps,
    likelihood_steps,
    mahalanobis_steps,
    product_steps,
    singular_estimate,
)
from prviz.presenters.densities.means import DensityPresenter
from prviz.presenters.general.presenter import FamilyLayer, Styles
from prviz.presenters.general.summary import Rows, discriminant_report
from prviz.reports.blocks import Block, Heading, Math, values
from prviz.reports.formulas import likelihood
from prviz.reports.notation import PRIOR


class _EllipsePresenter(DensityPresenter):
    scorer: GaussianScorer

    def density(self, index: int) -> Mixture:
        assert self.scorer.mixtures is not None
        return self.scorer.mixtures[index]

    def class_contours(self, index: int, resolution: Resolution) -> Contours:
        drawn = self.drawn_density(index)
        return [[path] for path in ellipses(drawn.means[0], drawn.covariances[0], DISTANCES, resolution.view)]

    def contour_through(self, index: int, place: Floats, resolution: Resolution) -> list[Floats]:
        drawn = self.drawn_density(index)
        distance = drawn.components.squared_distances(place[None])[0, 0] ** 0.5
        return [ellipse(drawn.means[0], drawn.covariances[0], distance, resolution.view)]


class GaussianPresenter(_EllipsePresenter):
    def covariances(self) -> Floats:
        return self.scorer.gaussians.covariances

    @classmethod
    def class_layers(cls, marginal: bool = False, labelled: bool = False) -> list[FamilyLayer]:
        return [FamilyLayer("axes", cls.axes), *super().class_layers(marginal, labelled)]

    def axes(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        axes = []
        for index in self.model.described:
            drawn = self.drawn_density(index)
            axes += axis_lines(drawn.means[0], drawn.covariances[0], styles[index].colour, resolution)
        return axes

    def evidence(self, point: Floats) -> Rows:
        squares = self.scorer.gaussians.squared_distances(point[None])[:, 0]
        rows = super().evidence(point)
        rows["Mahalanobis distance"] = values(np.sqrt(squares))
        rows["Its square"] = values(squares)
        return rows

    def derivation(self, point: Floats, classes: list[int]) -> list[Block]:
        gaussians = self.scorer.gaussians
        distances = mahalanobis_steps(gaussians, point, classes, self.symbols, self.shares_covariance)
        if not self.model.classifier.takes_rule:
            return distances
        likelihoods = likelihood_steps(gaussians, point, classes, self.symbols, self.shares_covariance)
        if self.estimator and self.estimator.mode == "diagonal":
            likelihoods += product_steps(gaussians, point, classes)
        return [*distances, *likelihoods, *super().derivation(point, classes)]

    @cached_property
    def estimator(self) -> CovarianceEstimator | None:
        """None for densities that were given."""
        if not self.model.fitted:
            return None
        options = self.model.options
        mode = str(options.get("covariance", "shared"))
        return CovarianceEstimator(mode, bool(options["unbiased"]), float(options["shrinkage"] or 0))

    @property
    def shares_covariance(self) -> bool:
        return self.estimator is not None and MODES[self.estimator.mode].shared

    def class_details(self, index: int) -> list[Block]:
        return [] if self.shares_covariance else self._covariance([index])

    def details(self) -> list[Block]:
        if not self.shares_covariance:
            return super().details()
        heading = Heading("Shared covariance", "shared-covariance")
        return [heading, *self._covariance(self.model.described), *super().details()]

    def _covariance(self, group: list[int]) -> list[Block]:
        estimate = singular_estimate(self.model.samples, group, self.estimator) if self.estimator else None
        return covariance_report(
            self.scorer.gaussians, group[0], self.symbols, self.shares_covariance, estimate
        )

    def discriminants(self) -> list[Block]:
        meaning = Math("ln ", likelihood("i"), " + ln ", PRIOR["i"])
        return discriminant_report(self.model, self.model.rule.log_factors, meaning)


class MahalanobisPresenter(GaussianPresenter):
    def discriminants(self) -> list[Block]:
        if self.shares_covariance:
            return super().discriminants()
        gap, covariance = Math("(x - ", self.symbols.mean["i"], ")"), self.symbols.covariance["i"]
        return discriminant_report(self.model, 0, Math("-", gap, "ᵀ", covariance, "⁻¹", gap, " / 2"))

    def reason(self, point: Floats, decision: int) -> str:
        return "its mean is nearest by Mahalanobis distance"


class NearestMeanPresenter(_EllipsePresenter):
    def evidence(self, point: Floats) -> Rows:
        rows = super().evidence(point)
        rows["Its square"] = values(((point - self.class_means) ** 2).sum(axis=1))
        return rows

    def derivation(self, point: Floats, classes: list[int]) -> list[Block]:
        return euclidean_steps(self.class_means, point, classes, self.symbols)

    def reason(self, point: Floats, decision: int) -> str:
        return "its mean is nearest"
