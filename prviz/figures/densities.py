"""Contours, means and principal axes of a fitted model."""

from collections.abc import Sequence

import numpy as np

from prviz.core.arrays import Floats, Ints
from prviz.core.classifiers.dot_product import DotProductScorer
from prviz.core.mixtures.density import DensityScorer, Mixture, MixtureScorer
from prviz.core.model import Model
from prviz.core.view import View, view_of
from prviz.core.wording import percent
from prviz.document.styles import ClassStyle
from prviz.figures.ellipses import ellipse, half_axes, mass_within
from prviz.figures.figure import Resolution
from prviz.figures.marks import DOTTED, INK, Label, Lines, Look, Mark, Markers, Stroke

DISTANCES = (1, 2, 3)
MASSES = tuple(map(mass_within, DISTANCES))
MEAN_SIZE = 11.0
# Qt strokes a line of one pixel many times faster than a wider one.
CONTOUR_WIDTH = 1.0
_OPACITIES = (0.95, 0.68, 0.42)
# With more classes, one labelled set of contours speaks for all.
_MOST_LABELLED_CLASSES = 3
_LEAST_LABELLED_PIXELS = 44


def contour_marks(
    model: Model, styles: Sequence[ClassStyle], resolution: Resolution
) -> tuple[list[Mark], list[Mark]]:
    """The lines, and their labels."""
    scorer, classes = model.scorer, model.described
    lines: list[Mark] = []
    labels: list[Mark] = []
    if scorer.means is None or not model.classifier.has_contours:
        return lines, labels
    pitch = resolution.view.span / (resolution.width, resolution.height)
    obstacles = np.vstack([model.samples.points[:: len(model.samples) // 500 + 1], scorer.means[classes]])
    for index in classes:
        mean, colour = scorer.means[index], styles[index].colour
        if isinstance(scorer, DensityScorer):
            contours = scorer.density_contours(index, MASSES, resolution.grid())
        else:
            assert scorer.moments is not None
            covariance = scorer.moments.covariances[index]
            contours = [[ellipse(mean, covariance, distance, resolution.view)] for distance in DISTANCES]
        # Labels go on the side that faces away from the other classes.
        outward = (mean - scorer.means[classes].mean(axis=0)) / pitch
        for paths, mass, opacity in zip(contours, MASSES, _OPACITIES, strict=True):
            lines.append(Lines(paths, Stroke(colour, CONTOUR_WIDTH, opacity=opacity)))
            if paths and (len(classes) <= _MOST_LABELLED_CLASSES or index == classes[0]):
                path = max(paths, key=len)
                places = _label_places((path - mean) / pitch, (obstacles - mean) / pitch, outward)
                labels.append(Label(percent(mass), path[places], colour))
    return lines, labels


def _label_places(path: Floats, obstacles: Floats, outward: Floats) -> Ints:
    """The corners of a contour where a label hides nothing, best first. All is in pixels from the mean."""
    if np.ptp(path, axis=0).max() < _LEAST_LABELLED_PIXELS:
        return np.arange(0)
    # Text is wide, so labels crowd each other least above or below the mean.
    preferred = np.array([0.5 * np.sign(outward[0]), 1.0 if outward[1] >= 0 else -1.0])
    corners = np.arange(0, len(path), len(path) // 48 + 1)
    x, y = path[corners].T
    covers = (np.abs(x[:, None] - obstacles[:, 0]) < 21) & (np.abs(y[:, None] - obstacles[:, 1]) < 10)
    order = np.argsort(-(x * preferred[0] + y * preferred[1]) / np.maximum(np.hypot(x, y), 1e-9))
    return np.asarray(corners[order[~covers.any(axis=1)[order]]])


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
            under.append(component_ellipses(mixture, Stroke(colour, 1.4, DOTTED), view))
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
