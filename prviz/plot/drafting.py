"""Lines and fills for the frames of a gesture, which look like the exact ones in a fraction of the time."""

from collections.abc import Sequence

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from prviz.core.basics.arrays import Floats

# A hairline with all its ink stands in for a faint line of up to this many pixels' worth.
_MOST_HAIRLINE_INK = 1.35


def hairline_for(pen: QPen, density: float) -> QPen | None:
    """A pen of one device pixel that leaves as much ink, if there is one."""
    colour = pen.color()
    ink = colour.alphaF() * pen.widthF() * density
    colour.setAlphaF(min(ink, 1))
    return QPen(colour, 0) if ink <= _MOST_HAIRLINE_INK else None


def draw_segments(painter: QPainter, paths: Sequence[Floats], pen: QPen) -> None:
    """Solid polylines in pixels, with no joins between their segments."""
    # Square ends close the corners, but in a faint line their overlaps would show.
    pen.setCapStyle(Qt.PenCapStyle.SquareCap if pen.color().alpha() == 255 else Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    # Qt reads the rows as an array of lines, with no Python call for each.
    table = np.ascontiguousarray(np.vstack([np.hstack([path[:-1], path[1:]]) for path in paths]))
    painter.drawLines(shiboken6.wrapInstance(table.ctypes.data, QLineF), len(table))  # type: ignore[call-overload]


def cover(painter: QPainter, path: QPainterPath, tint: QColor, paper: QColor) -> None:
    """Fills with the colour that the tint has on paper. The edge is left jagged: a boundary lies over it."""
    share = tint.alphaF()
    mixed = share * np.array(tint.getRgb()) + (1 - share) * np.array(paper.getRgb())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(path, QColor(*(round(channel) for channel in mixed[:3])))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
