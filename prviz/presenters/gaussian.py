"""Gaussian Bayes, minimum Mahalanobis distance and nearest mean."""

from typing import cast

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.densities.covariance import eigenvalues
from prviz.core.densities.mixture import Mixture
from prviz.figures.densities import DISTANCES, Contours, axis_lines
from prviz.figures.ellipses import ellipse, ellipses
from prviz.figures.figure import Resolution
from prviz.figures.marks import Mark
from prviz.presenters.means import DensityPresenter
from prviz.presenters.presenter import Styles
from prviz.reports.blocks import Block, Math, listing, matrix, value, values
from prviz.reports.model import Rows, discriminant_report


class _EllipsePresenter(DensityPresenter):
    @property
    def scorer(self) -> GaussianScorer:
        return cast(GaussianScorer, self.model.scorer)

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

    def means(self, styles: Styles, resolution: Resolution) -> tuple[list[Mark], list[Mark]]:
        axes, markers = super().means(styles, resolution)
        for index in self.model.described:
            drawn = self.drawn_density(index)
            axes += axis_lines(drawn.means[0], drawn.covariances[0], styles[index].colour, resolution)
        return axes, markers

    def evidence(self, point: Floats) -> Rows:
        squares = self.scorer.gaussians.squared_distances(point[None])[:, 0]
        rows = super().evidence(point)
        rows["Mahalanobis distance"] = values(np.sqrt(squares))
        rows["Its square"] = values(squares)
        return rows

    def parameter_rows(self) -> Rows:
        covariances = self.covariances()
        if covariances.shape[1] == 1:
            variances = covariances[:, 0, 0]
            return {"Variance": values(variances), "Standard deviation": values(np.sqrt(variances))}
        spectra = [eigenvalues(covariance) for covariance in covariances]
        return {
            ("Covariance ", Math("S_i")): [matrix(covariance) for covariance in covariances],
            "Eigenvalues": [listing(each) for each in spectra],
            "Condition number": [value(each[0] / each[-1]) for each in spectra],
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
