"""The part of the picture that is shown."""

import numpy as np

from prviz.core.plane.view import View, view_of
from prviz.document.edits.annotations import shown_annotations
from prviz.document.state.document import Document
from prviz.document.state.rug import rug_depth
from prviz.document.state.space import Space, space_of
from prviz.scenes.line import TOP


def framed(view: View, space: Space) -> View:
    """With one feature, only the horizontal range is the user's to choose."""
    return view._replace(y0=-rug_depth(space.drawn), y1=TOP) if space.is_line else view


def home_view(document: Document) -> View:
    """All the samples, and the bulk of the true distributions."""
    space = space_of(document)
    drawn = space.drawn
    points = [drawn.samples.points]
    if drawn.test is not None and drawn.scheme.kind == "test-file":
        points.append(drawn.test.points)
    for each in drawn.truth.classes if drawn.truth else ():
        for part in each.components:
            reach = 2.8 * np.sqrt(np.diag(part.covariance))
            ends = part.mean + np.array([-reach, reach])
            points.append(space.places(ends) if space.is_line else ends)
    if drawn.probe is not None and drawn.mode == "classify" and (len(points) > 1 or len(points[0])):
        points.append(np.array([drawn.probe]))
    if drawn.mode == "cluster" and drawn.clustering.start == "placed":
        points.append(space.places(np.reshape(drawn.clustering.centres, (-1, space.features))))
    for note in shown_annotations(document).values():
        points.append(np.array([note.place, note.tip or note.place]))
    places = np.concatenate(points)
    # The tails of the curves need room beside the samples.
    return framed(view_of(places[:, [0, 0]], 0.15), space) if space.is_line else view_of(places)
