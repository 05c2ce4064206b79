"""Leaves hidden classes out of what a presenter draws, so that no presenter needs to know of them."""

from collections.abc import Sequence
from dataclasses import replace

from prviz.document.state.styles import ClassStyle
from prviz.figures.marks import Areas, Label, Lines, Mark, Scatter

_NO_COLOUR = "none"


def masked(styles: Sequence[ClassStyle]) -> list[ClassStyle]:
    """Hidden classes lose their colours, by which `visible` knows their marks."""
    return [replace(style, colour=_NO_COLOUR) if style.hidden else style for style in styles]


def visible(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if _colour_of(mark) != _NO_COLOUR]


def _colour_of(mark: Mark) -> str | None:
    match mark:
        case Lines():
            return mark.stroke.colour
        case Areas():
            return mark.fill.colour
        case Label():
            return mark.colour
        case Scatter(markers=[only]):
            return only.colour
    return None
