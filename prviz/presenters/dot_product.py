"""The dot product, whose means are vectors from the origin."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.figures.figure import Resolution
from prviz.figures.marks import INK, Label, Lines, Mark, Marker, Scatter, Stroke
from prviz.presenters.means import MeanPresenter
from prviz.presenters.presenter import Styles
from prviz.reports.blocks import Block, Math, values
from prviz.reports.measures import dot_product_steps
from prviz.reports.model import Rows


class DotProductPresenter(MeanPresenter):
    def means(self, styles: Styles, resolution: Resolution) -> tuple[list[Mark], list[Mark]]:
        vectors, markers = super().means(styles, resolution)
        origin = self.drawn(np.zeros_like(self.class_means[:1]))
        for index in self.model.described:
            vectors.append(
                Lines([np.vstack([origin, self.drawn_means[index]])], Stroke(styles[index].colour, 1.6))
            )
        markers += [Scatter(origin, [Marker(INK, "circle", 6)]), Label("origin", origin, anchor=(0.5, -0.35))]
        return vectors, markers

    def evidence(self, point: Floats) -> Rows:
        rows = super().evidence(point)
        rows["Dot product ", Math("m_iᵀx")] = values(self.class_means @ point)
        return rows

    def derivation(self, point: Floats, classes: list[int]) -> list[Block]:
        return dot_product_steps(self.class_means, point, classes)

    def reason(self, point: Floats, decision: int) -> str:
        return "its mean has the largest dot product with x"
