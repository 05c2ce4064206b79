"""The parts of a polyline that lie in a rectangle."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.plane.view import View


def parts_within(path: Floats, view: View) -> list[Floats]:
    low, high = view.corners[[0, 2]]
    starts, steps = path[:-1], np.diff(path, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        to_low, to_high = (low - starts) / steps, (high - starts) / steps
    enter = np.fmin(to_low, to_high).max(axis=1, initial=0)
    leave = np.fmax(to_low, to_high).min(axis=1, initial=1)
    shown = np.flatnonzero(enter < leave)
    if not len(shown):
        return []
    breaks = np.flatnonzero((np.diff(shown) > 1) | (enter[shown[1:]] > 0)) + 1
    return [
        np.vstack(
            [starts[run[0]] + enter[run[0]] * steps[run[0]], starts[run] + leave[run, None] * steps[run]]
        )
        for run in np.split(shown, breaks)
    ]
