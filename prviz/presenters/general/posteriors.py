"""Contours of the posteriors, for classifiers that fit them directly."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.models.model import Model
from prviz.core.plane.slicing import Plane
from prviz.figures.figure import LegendEntry, Resolution
from prviz.figures.levels import level_lines, line_label
from prviz.figures.marks import GREY, Lines, Mark, Stroke
from prviz.presenters.general.presenter import Styles

_OPACITIES = {0.75: 0.75, 0.9: 0.55, 0.99: 0.35}
_MOST_LABELLED_CLASSES = 3
POSTERIOR_ENTRY = LegendEntry("posterior 75, 90, 99%", Stroke(GREY, 1.0))


def posterior_contours(
    model: Model, plane: Plane | None, styles: Styles, resolution: Resolution
) -> list[Mark]:
    scorer, live = model.scorer.sliced(plane) if plane else model.scorer, model.rule.live
    marks: list[Mark] = []
    if len(live) < 2:
        return marks

    def log_odds(places: Floats) -> Floats:
        """Unlike a posterior, they are nearly straight between the nodes of a grid."""
        joint = scorer.scores(places)[live] + model.rule.log_factors[live, None]
        others = (np.delete(joint, row, axis=0) for row in range(len(live)))
        return np.asarray(joint - np.array([_log_sum(each) for each in others]))

    levels = [np.log(posterior / (1 - posterior)) for posterior in _OPACITIES]
    for index, contours in zip(live, level_lines(log_odds, levels, resolution), strict=True):
        colour = styles[index].colour
        for paths, (posterior, opacity) in zip(contours, _OPACITIES.items(), strict=True):
            marks.append(Lines(paths, Stroke(colour, 1.0, opacity=opacity)))
            if len(live) <= _MOST_LABELLED_CLASSES:
                marks += line_label(f"{posterior:.0%}", paths, colour)
    return marks


def _log_sum(logs: Floats) -> Floats:
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=0)))
