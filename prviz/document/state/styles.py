"""The colour and marker shape of each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, get_args

Shape = Literal["circle", "triangle", "square", "diamond", "wedge", "plus", "star", "pentagon"]
SHAPES: tuple[Shape, ...] = get_args(Shape)
# Okabe and Ito's colours that show on both white and black, then mostly Paul Tol's. As 15 and 8 share no
# factor, colour and shape pair up differently for every class.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933"),
    *("#5e3fbe", "#8c510a", "#ee3377", "#117733", "#33bbbb", "#b8a0e8", "#4d5d6c"),
)


@dataclass(frozen=True)
class ClassStyle:
    colour: str  # "#rrggbb"
    shape: Shape
    hidden: bool = False
    """Its samples and its density are not drawn. It is fitted all the same."""
    left_out: bool = False
    """It is kept, but the fit, the errors and the picture are those of the other classes alone."""


def nth_style(index: int) -> ClassStyle:
    return ClassStyle(COLOURS[index % len(COLOURS)], SHAPES[index % len(SHAPES)])


def unused_style(taken: Sequence[ClassStyle]) -> ClassStyle:
    colours = {style.colour for style in taken}
    looks = {(style.colour, style.shape) for style in taken}
    fresh_colour_left = not colours.issuperset(COLOURS)
    return next(
        style
        for style in map(nth_style, count())
        if (style.colour, style.shape) not in looks and not (fresh_colour_left and style.colour in colours)
    )
