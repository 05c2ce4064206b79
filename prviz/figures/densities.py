"""Contours, means and principal axes of a fitted model."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.wording import percent
from prviz.core.classifiers.dot_product import DotProductScorer
from prviz.core.densities.mixture import DensityScorer, Mixture, MixtureScorer
from prviz.core.models.model import Model
from prviz.core.plane.view import View, view_of
from prviz.document.styles import ClassStyle
from prviz.figures.ellipses import ellipse, ellipses, half_axes, mass_within
from prviz.figures.figure import Resolution
from prviz.figures.label_room import LabelRoom
from prviz.figures.marks import DOTTED, GREY, INK, Label, Lines, Look, Mark, Markers, Stroke

DISTANCES = (1, 2, 3)
MASSES = tuple(map(mass_within, DISTANCES))
MEAN_SIZE = 11.0
COMPONENT = Stroke(GREY, 1.4, DOTTED)
# Qt strokes a line of one pixel many times faster than a wider one.
CONTOUR_WIDTH = 1.0
_OPACITIES = (0.95, 0.68, 0.42)
# With more classes, one labelled set of contours speaks for all.
_MOST_LABELLED_CLASSES = 3


def contour_marks(
    model: Model, styles: Sequence[ClassStyle], resolution: Resolution
) -> tuple[list[Mark], list[Mark]]:
    """The lines, and their labels."""
    scorer, classes = model.scorer, model.described
    lines: list[Mark] = []
    labels: list[Mark] = []
    if scorer.means is None or not model.classifier.has_contours:
        return lines, labels
    obstacles = np.vstack([model.samples.points[:: len(model.samples) // 500 + 1], scorer.means[classes]])
    room, middle = LabelRoom(obstacles, resolution), scorer.means[classes].mean(axis=0)
    for index in classes:
        mean, colour = scorer.means[index], styles[index].colour
        if isinstance(scorer, DensityScorer):
            contours = scorer.density_contours(index, MASSES, resolution.grid())
        else:
            assert scorer.moments is not None
            covariance = scorer.moments.covariances[index]
            contours = [[path] for path in ellipses(mean, covariance, DISTANCES, resolution.view)]
        for paths, mass, opacity in zip(contours, MASSES, _OPACITIES, strict=True):
            lines.append(Lines(paths, Stroke(colour, CONTOUR_WIDTH, opacity=opacity)))
            if paths and (len(classes) <= _MOST_LABELLED_CLASSES or index == classes[0]):
                # Labels go on the side that faces away from the other classes.
                places = room.places_on(max(paths, key=len), mean, outward=mean - middle)
                labels.append(Label(percent(mass), places, colour))
    return lines, labels


def mean_marks(model: Model, styles: Sequence[ClassStyle], view: View) -> tuple[list[Mark], list[Mark]]:
    """Principal axes to go under the samples, and means to go over them."""
    scorer, classes = model.scorer, model.described
    if scorer.means is None or not model.classifier.has_means:
        return [], []
    under: list[Mark] = []
    over: list[Mark] = []
    for index in classes:
        mean, colour = scorer.means[index], styles[index].colour
        if isinstance(scorer, MixtureScorer):
            mixture = scorer.mixtures[index]
            under.append(component_ellipses(mixture, COMPONENT._replace(colour=colour), view))
            over.append(Markers(mixture.means, [Look(colour, "cross", MEAN_SIZE * 0.8, "bold")]))
            continue
        if isinstance(scorer, DotProductScorer):
            under.append(Lines([np.array([(0, 0), mean])], Stroke(colour, 1.6)))
        elif scorer.moments is not None and model.classifier.name != "nearest-mean":
            axes = half_axes(scorer.moments.covariances[index])
            under.append(Lines([np.array([mean - axis, mean + axis]) for axis in axes], Stroke(colour, 1.3)))
        over.append(Markers(mean[None], [Look(colour, "cross", MEAN_SIZE, "bold")]))
    if isinstance(scorer, DotProductScorer):
        over.append(Markers(np.zeros((1, 2)), [Look(INK, "circle", 6)]))
        over.append(Label("origin", np.zeros((1, 2)), anchor=(0.5, -0.35)))
    return under, over


def density_view(model: Model) -> View:
    """A view of the bulk of every class's density."""
    scorer, corners = model.scorer, [np.empty((0, 2))]
    for index in model.described:
        if isinstance(scorer, DensityScorer):
            means, covariances = scorer.mixtures[index].means, scorer.mixtures[index].covariances
        elif scorer.moments is not None:
            means, covariances = scorer.moments.means[[index]], scorer.moments.covariances[[index]]
        else:
            continue
        reach = 3 * np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
        corners += [means - reach, means + reach]
    return view_of(np.concatenate(corners), margin=0.03)


def component_ellipses(mixture: Mixture, stroke: Stroke, view: View, distance: float = 1.0) -> Lines:
    pairs = zip(mixture.means, mixture.covariances, strict=True)
    return Lines([ellipse(mean, covariance, distance, view) for mean, covariance in pairs], stroke)
