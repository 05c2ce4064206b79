"""Something on the canvas, other than a sample, that can be dragged."""

from collections.abc import Callable
from typing import NamedTuple

from prviz.core.basics.arrays import Floats
from prviz.document.state.document import Document
from prviz.figures.marks import INK


class Handle(NamedTuple):
    """`move` takes the document as it was before the drag, and the mouse's place. `label` names it for Undo.

    An `upright` one is a vertical line, which can be taken anywhere above the axis.
    One with no `knob` is drawn by the picture itself.
    """

    point: Floats
    label: str
    move: Callable[[Document, Floats], Document]
    colour: str = INK
    upright: bool = False
    knob: bool = True
