"""Gaussian Bayes, minimum Mahalanobis distance and nearest mean."""

from typing import cast

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.densities.covariance import principal_axes
from prviz.core.densities.mixture import Mixture
from prviz.figures.densities import DISTANCES, Contours, axis_lines
from prviz.figures.ellipses import ellipse, ellipses
from prviz.figures.figure import Resolution
from prviz.figures.marks import Mark
from prviz.presenters.means import DensityPresenter
from prviz.presenters.presenter import Styles
from prviz.reports.blocks import Block, Math, matrix, value, values
from prviz.reports.model import Rows, discriminant_report


class _EllipsePresenter(DensityPresenter):
    @property
    def scorer(self) -> GaussianScorer:
        return cast(GaussianScorer, self.model.scorer)

    def density(self, index: int) -> Mixture:
        assert self.scorer.mixtures is not None
        return self.scorer.mixtures[index]

    def class_contours(self, index: int, resolution: Resolution) -> Contours:
        mean, covariance = self.class_means[index], self.scorer.gaussians.covariances[index]
        return [[path] for path in ellipses(mean, covariance, DISTANCES, resolution.view)]

    def contour_through(self, index: int, point: Floats, resolution: Resolution) -> list[Floats]:
        gaussians = self.scorer.gaussians
        distance = gaussians.squared_distances(point[None])[index, 0] ** 0.5
        return [ellipse(gaussians.means[index], gaussians.covariances[index], distance, resolution.view)]


class GaussianPresenter(_EllipsePresenter):
    def covariances(self) -> Floats:
        return self.scorer.gaussians.covariances

    def means(self, styles: Styles, resolution: Resolution) -> tuple[list[Mark], list[Mark]]:
        axes, markers = super().means(styles, resolution)
        for index in self.model.described:
            mean, covariance = self.class_means[index], self.covariances()[index]
            axes += axis_lines(mean, covariance, styles[index].colour, resolution)
        return axes, markers

    def evidence(self, point: Floats) -> Rows:
        squares = self.scorer.gaussians.squared_distances(point[None])[:, 0]
        rows = super().evidence(point)
        rows["Mahalanobis distance"] = values(np.sqrt(squares))
        rows["Its square"] = values(squares)
        return rows

    def parameter_rows(self) -> Rows:
        eigenvalues = [principal_axes(covariance)[0] for covariance in self.covariances()]
        return {
            ("Covariance ", Math("S_i")): [matrix(covariance) for covariance in self.covariances()],
            "Eigenvalues": [(value(major), ", ", value(minor)) for major, minor in eigenvalues],
            "Condition number": [value(major / minor) for major, minor in eigenvalues],
        }

    def discriminants(self) -> list[Block]:
        return discriminant_report(self.model, self.model.rule.log_factors, "ln p(x|ω_i) + ln P_i")


class MahalanobisPresenter(GaussianPresenter):
    def reason(self, point: Floats, decision: int) -> str:
        return "its mean is nearest by Mahalanobis distance"


class NearestMeanPresenter(_EllipsePresenter):
    def evidence(self, point: Floats) -> Rows:
        rows = super().evidence(point)
        rows["Its square"] = values(((point - self.class_means) ** 2).sum(axis=1))
        return rows

    def reason(self, point: Floats, decision: int) -> str:
        return "its mean is nearest"
