"""Lines and fills for the frames of a gesture, which look like the exact ones in a fraction of the time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from prviz.core.basics.arrays import Floats
from prviz.figures.marks import Stroke
from prviz.render.style import Style

# A hairline with all its ink stands in for a faint line of up to this many pixels' worth.
_MOST_HAIRLINE_INK = 1.35


@lru_cache(maxsize=256)
def hairline_for(stroke: Stroke, style: Style, density: float) -> QPen | None:
    """A pen of one device pixel that leaves as much ink, if there is one."""
    pen = style.pen(stroke)
    colour = pen.color()
    ink = colour.alphaF() * pen.widthF() * density
    colour.setAlphaF(min(ink, 1))
    return QPen(colour, 0) if ink <= _MOST_HAIRLINE_INK and pen.style() == Qt.PenStyle.SolidLine else None


def draw_segments(painter: QPainter, paths: Sequence[Floats], pen: QPen) -> None:
    """Polylines in pixels, with no joins between their segments."""
    if pen.style() == Qt.PenStyle.SolidLine:
        segments = [np.hstack([path[:-1], path[1:]]) for path in paths]
        # Square ends close the corners, but in a faint line their overlaps would show.
        pen.setCapStyle(Qt.PenCapStyle.SquareCap if pen.color().alpha() == 255 else Qt.PenCapStyle.FlatCap)
    else:
        segments = [_dashes(path, pen.widthF() * np.array(pen.dashPattern())) for path in paths]
        pen.setStyle(Qt.PenStyle.SolidLine)
    painter.setPen(pen)
    # Qt reads the rows as an array of lines, with no Python call for each.
    table = np.ascontiguousarray(np.vstack(segments))
    painter.drawLines(shiboken6.wrapInstance(table.ctypes.data, QLineF), len(table))  # type: ignore[call-overload]


def _dashes(path: Floats, pattern: Floats) -> Floats:
    """(n, 4): the two ends of each. `pattern` has the lengths of dash and gap in turn."""
    along = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    ends = np.append(0, np.tile(pattern, int(along[-1] / pattern.sum()) + 1).cumsum()[:-1])
    return np.column_stack([np.interp(ends, along, axis) for axis in path.T]).reshape(-1, 4)


def cover(painter: QPainter, path: QPainterPath, tint: QColor, paper: QColor) -> None:
    """Fills with the colour that the tint has on paper. The edge is left jagged: a boundary lies over it."""
    share = tint.alphaF()
    mixed = share * np.array(tint.getRgb()) + (1 - share) * np.array(paper.getRgb())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(path, QColor(*(round(channel) for channel in mixed[:3])))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
