"""What the canvas shows of the decision at one point."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.classifiers.knn import NeighbourScorer
from prviz.core.densities.mixture import DensityScorer
from prviz.core.models.model import Model
from prviz.core.neighbours.search import ball, neighbourhood
from prviz.document.styles import ClassStyle
from prviz.figures.ellipses import ellipse
from prviz.figures.figure import Resolution
from prviz.figures.marks import DASHED, DOTTED, INK, Areas, Fill, Label, Lines, Look, Mark, Markers, Stroke
from prviz.figures.scatter import class_markers

_MOST_SPOKES = 200


def explanation_marks(
    model: Model, styles: Sequence[ClassStyle], point: Floats, resolution: Resolution
) -> list[Mark]:
    scorer, marks = model.scorer, list[Mark]()
    if isinstance(scorer, NeighbourScorer):
        marks += _neighbour_marks(scorer, styles, point)
    for index in model.described if scorer.means is not None else ():
        assert scorer.means is not None
        mean, through = scorer.means[index], Stroke(styles[index].colour, 1.8, DASHED)
        marks.append(Lines([np.array([point, mean])], Stroke(styles[index].colour, 1.8)))
        if isinstance(scorer, GaussianScorer):
            distance = scorer.squared_distances(point[None])[index, 0] ** 0.5
            contour = ellipse(mean, scorer.moments.covariances[index], distance, resolution.view)
            marks.append(Lines([contour], through))
        elif isinstance(scorer, DensityScorer):
            level = float(scorer.mixtures[index].log_density(point[None])[0])
            marks.append(Lines(scorer.level_contours(index, level, resolution.grid()), through))
    return [
        *marks,
        Markers(point[None], [Look(INK, "circle", 8)]),
        Label("x", point[None], anchor=(-0.4, 1.2), small=False),
    ]


def unit_ball_marks(model: Model) -> list[Mark]:
    """The learned metric's unit ball, drawn around the centre of the samples at a size that suits them."""
    scorer = model.scorer
    if not isinstance(scorer, NeighbourScorer) or model.options["metric"] != "learned":
        return []
    metric, points = scorer.voters.metric, scorer.samples.points
    centre = points.mean(axis=0)
    reach = float(np.median(np.hypot(*(metric.place(points) - metric.place(centre[None]))))) / 2
    outline = ball(metric, centre, reach or 1.0)
    top = outline[np.argsort(-outline[:, 1])[::6]]
    return [Lines([outline], Stroke(INK, 1.6, DOTTED)), Label("shape of the learned unit ball", top)]


def _neighbour_marks(scorer: NeighbourScorer, styles: Sequence[ClassStyle], point: Floats) -> list[Mark]:
    near = neighbourhood(scorer.voters, point)
    outline = ball(scorer.voters.metric, point, near.distances[-1])
    points, labels = scorer.samples.points[near.rows], scorer.samples.labels[near.rows]
    marks: list[Mark] = [Areas([outline], Fill(INK, 0.07)), Lines([outline], Stroke(INK, 1.3))]
    if len(points) <= _MOST_SPOKES:
        for index in np.unique(labels).tolist():
            spokes = [np.array([point, end]) for end in points[labels == index]]
            marks.append(Lines(spokes, Stroke(styles[index].colour, 1.3)))
        marks.append(class_markers(points, labels, styles, 10, "bold"))
    return marks
