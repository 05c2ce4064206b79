"""Parzen windows."""

from typing import cast

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted
from prviz.core.classifiers.parzen import ParzenScorer
from prviz.core.densities.mixture import Mixture
from prviz.presenters.densities.means import DensityPresenter
from prviz.presenters.densities.measures import kernel_steps
from prviz.reports.blocks import Block, Sentence, vector


class ParzenPresenter(DensityPresenter):
    term_name = "kernel"

    @property
    def scorer(self) -> ParzenScorer:
        return cast(ParzenScorer, self.model.scorer)

    def density(self, index: int) -> Mixture:
        return self.scorer.densities[index]

    def derivation(self, point: Floats, classes: list[int]) -> list[Block]:
        return [*kernel_steps(self.model, point, classes), *super().derivation(point, classes)]

    def class_details(self, index: int) -> list[Block]:
        name = "Kernel width along the samples" if self.scorer.span else "Kernel width in each feature"
        return [Sentence((f"{name}: ", vector(self.scorer.widths[index])))]

    def size(self) -> str:
        return f"keeps {counted(len(self.model.samples), 'sample')}"
