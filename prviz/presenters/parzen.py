"""Parzen windows."""

from typing import cast

from prviz.core.basics.wording import counted
from prviz.core.classifiers.parzen import ParzenScorer
from prviz.core.densities.mixture import Mixture
from prviz.presenters.means import DensityPresenter
from prviz.reports.blocks import vector
from prviz.reports.model import Rows


class ParzenPresenter(DensityPresenter):
    term_name = "kernel"

    @property
    def scorer(self) -> ParzenScorer:
        return cast(ParzenScorer, self.model.scorer)

    def density(self, index: int) -> Mixture:
        return self.scorer.densities[index]

    def parameter_rows(self) -> Rows:
        name = "Kernel width along the samples" if self.scorer.span else "Kernel width in each feature"
        return {name: [vector(widths) for widths in self.scorer.widths]}

    def size(self) -> str:
        return f"keeps {counted(len(self.model.samples), 'sample')}"
