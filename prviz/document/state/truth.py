"""The true distributions of a Document: whole, of some of the features, or of a projection."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.truth.truth import Truth
from prviz.document.state.document import Document
from prviz.document.state.settings import Component, TrueDistributions


def truth_of(document: Document) -> Truth | None:
    if document.truth is None:
        return None
    classes = {
        f"“{name}”": [(part.weight, part.mean, part.covariance) for part in each.components]
        for name, each in zip(document.classes, document.truth.classes, strict=True)
    }
    truth = Truth(classes, [each.prior for each in document.truth.classes])
    # Truth would respell a class called "1.0" as "1", and then no longer match it by name.
    truth.classes = document.classes
    return truth


def stand_in_name(document: Document) -> str:
    """What to call densities that were copied from a fit. The samples' own are then still unknown."""
    if document.truth is None or document.truth.link != "fitted":
        return ""
    return "the assumed densities" if document.truth.edited else "the fitted densities"


def listed_components(document: Document) -> list[tuple[int, int, Component]]:
    """Each component, after its class and its position in that class."""
    classes = document.truth.classes if document.truth else ()
    return [
        (index, at, part) for index, each in enumerate(classes) for at, part in enumerate(each.components)
    ]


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
