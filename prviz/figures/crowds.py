"""Keeps lines and means in sight on a crowd of samples."""

from collections.abc import Sequence
from dataclasses import replace

from prviz.figures.figure import Resolution
from prviz.figures.marks import INK, PAPER, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import CROWD

_PIXELS_FOR_A_SAMPLE = 400
_FEWEST_IN_A_CROWD = 300


def is_crowded(in_view: int, resolution: Resolution) -> bool:
    """Whether the samples would bury whatever went under them."""
    room = resolution.width * resolution.height / _PIXELS_FOR_A_SAMPLE
    return in_view > min(max(room, _FEWEST_IN_A_CROWD), CROWD / 4)


def in_ink(marks: Sequence[Mark]) -> list[Mark]:
    """On a crowd of dots, a line in their own colour would vanish."""
    return [
        replace(mark, stroke=mark.stroke._replace(colour=INK)) if isinstance(mark, Lines) else mark
        for mark in marks
    ]


def with_halos(marks: Sequence[Mark]) -> list[Mark]:
    """Each line and marker on a little bare paper."""
    halos: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Lines):
            halos.append(Lines(mark.paths, Stroke(PAPER, mark.stroke.width + 3, opacity=0.9)))
        elif isinstance(mark, Scatter):
            halos.append(Scatter(mark.points, [Marker(PAPER, "circle", mark.markers[0].size + 8)]))
    return [*halos, *marks]
