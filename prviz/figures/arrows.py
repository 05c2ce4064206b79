"""Arrows that keep their size and shape on screen, whatever the scales."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.figures.marks import Areas, Fill, Lines, Mark, Stroke

_HEAD_LENGTH, _HEAD_WIDTH = 11.0, 4.5


def uphill(gradient: Floats, pitch: Floats) -> Floats:
    """The unit step, in pixels, that is square on screen to the level lines of a linear function."""
    step = gradient * pitch
    return np.asarray(step / (np.hypot(*step) or 1))


def left_of(step: Floats) -> Floats:
    return np.array([-step[1], step[0]])


def arrow(start: Floats, pixels: Floats, pitch: Floats, stroke: Stroke) -> list[Mark]:
    """From a place in the data, by a step in pixels."""
    length = np.hypot(*pixels)
    if length < _HEAD_LENGTH:
        return []
    neck, side = pixels * (1 - _HEAD_LENGTH / length), left_of(pixels) * _HEAD_WIDTH / length
    head = start + np.array([pixels, neck + side, neck - side, pixels]) * pitch
    return [
        Lines([np.array([start, start + neck * pitch])], stroke),
        Areas([head], Fill(stroke.colour, stroke.opacity)),
    ]


def label_anchor(step: Floats) -> tuple[float, float]:
    """Of a label that lies just beyond the tip of an arrow."""
    across, up = step / (np.abs(step).max() or 1)
    return 0.5 - 0.62 * across, 0.5 + 0.75 * up
