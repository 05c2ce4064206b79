"""The true distributions of some of the features, or of a projection."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.document.settings import Component, TrueDistributions


def component(weight: float, mean: Floats, covariance: Floats) -> Component:
    symmetric = np.triu(covariance) + np.triu(covariance, 1).T
    return Component(float(weight), tuple(mean.tolist()), tuple(map(tuple, symmetric.tolist())))


def marginal_truth(
    truth: TrueDistributions, weights: Floats, origin: Floats | float = 0.0
) -> TrueDistributions:
    """Of weights (x - origin)."""

    def marginal(part: Component) -> Component:
        mean, covariance = np.array(part.mean), np.array(part.covariance)
        return component(part.weight, weights @ (mean - origin), weights @ covariance @ weights.T)

    classes = (each.but(components=tuple(map(marginal, each.components))) for each in truth.classes)
    return truth.but(classes=tuple(classes))
