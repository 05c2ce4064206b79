"""Gaussian mixtures: their components, and the steps of EM."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, cast

import numpy as np

from prviz.core.classifiers.mixture import MixtureScorer
from prviz.core.densities.mixture import Mixture
from prviz.figures.charts.curves import curve_plot, legend_of
from prviz.figures.densities import (
    COMPONENT,
    CONTOUR_ENTRY,
    MEAN_ENTRY,
    MEAN_SIZE,
    component_ellipses,
    mean_mark,
)
from prviz.figures.figure import Figure, LegendEntry, Resolution, Series
from prviz.figures.marks import Mark, Stroke
from prviz.presenters.means import DensityPresenter
from prviz.presenters.presenter import Styles
from prviz.reports.blocks import Block, Cell, Heading, Sentence, Table, matrix, value, vector
from prviz.reports.model import Rows

_MOST_COMPONENTS = 120


class MixturePresenter(DensityPresenter):
    legend: ClassVar[Mapping[str, Sequence[LegendEntry]]] = {
        "means": [MEAN_ENTRY, LegendEntry("component", COMPONENT)],
        "contours": [CONTOUR_ENTRY],
    }
    term_name = "component"

    @property
    def scorer(self) -> MixtureScorer:
        return cast(MixtureScorer, self.model.scorer)

    def density(self, index: int) -> Mixture:
        return self.scorer.mixtures[index]

    def means(self, styles: Styles, resolution: Resolution) -> tuple[list[Mark], list[Mark]]:
        lines, markers = list[Mark](), list[Mark]()
        for index in self.model.described:
            mixture, colour = self.drawn_density(index), styles[index].colour
            lines.append(component_ellipses(mixture, COMPONENT._replace(colour=colour), resolution.view))
            markers.append(mean_mark(mixture.means, colour, 0.8 * MEAN_SIZE))
        return lines, markers

    def parameter_rows(self) -> Rows:
        if not self.scorer.fits:
            return {}
        fits = [self.scorer.fits.get(index) for index in range(len(self.model.samples.classes))]
        return {
            "Log-likelihood": [value(fit.log_likelihoods[-1]) if fit else "" for fit in fits],
            "Parameters": [str(fit.parameters) if fit else "" for fit in fits],
            "BIC (less is better)": [value(fit.bic) if fit else "" for fit in fits],
        }

    def details(self) -> list[Block]:
        rows: list[list[Cell]] = []
        for index in self.model.described:
            name, mixture = self.model.samples.classes[index], self.density(index)
            for weight, mean, covariance in zip(
                mixture.weights, mixture.means, mixture.covariances, strict=True
            ):
                rows.append([name, value(weight), vector(mean), matrix(covariance)])
        table = Table(["", "Weight", "Mean", "Covariance"], rows[:_MOST_COMPONENTS])
        blocks: list[Block] = [Heading("Components"), table]
        if len(rows) > _MOST_COMPONENTS:
            blocks.append(Sentence(f"These are the first {_MOST_COMPONENTS} of {len(rows):,} components."))
        return blocks

    def chart(self, styles: Styles) -> Figure | None:
        series = []
        for index, fit in self.scorer.fits.items():
            steps, stroke = np.arange(len(fit.log_likelihoods), dtype=float), Stroke(styles[index].colour, 2)
            series.append(Series(self.model.samples.classes[index], steps, fit.log_likelihoods, stroke))
        if not series:
            return None
        return Figure(
            [curve_plot(series, "EM iteration", "Log-likelihood", "whole")], legend_of(series), series=series
        )
