"""Paints marks. The screen, thumbnails and every kind of file all come through here, on any thread."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from pyqtgraph.functions import arrayToQPath, create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPolygonF

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import checkpoint
from prviz.core.plane.view import View
from prviz.figures.marks import INK, PAPER, Areas, Facets, Fill, Label, Lines, Mark, Picture, Scatter, Stroke
from prviz.figures.scatter import CROWD
from prviz.plot.geometry import clipped, hatching
from prviz.plot.markers import draw_dots, draw_outlines, draw_stamps
from prviz.plot.style import LARGE, NORMAL, SMALL, Style, printable

_MOST_OUTLINED_MARKERS = 20_000


class Viewport(NamedTuple):
    """Where a plot's view lies on the page. Pixels count from the area's top left corner."""

    rect: QRect
    view: View

    @property
    def pitch(self) -> Floats:
        """The size of a pixel in data units."""
        return self.view.span / (self.rect.width(), self.rect.height())

    def to_pixels(self, points: Floats) -> Floats:
        # In numpy, since a QTransform loses the digits of data far from the origin.
        x0, x1, y0, y1 = self.view
        pixels = np.empty((2, len(points)))
        np.divide(points[:, 0] - x0, (x1 - x0) / self.rect.width(), out=pixels[0])
        np.divide(y1 - points[:, 1], (y1 - y0) / self.rect.height(), out=pixels[1])
        return pixels.T

    def to_data(self, pixels: Floats) -> Floats:
        return np.asarray((self.view.x0, self.view.y1) + pixels * self.pitch * (1, -1))

    def box_of(self, view: View) -> QRectF:
        (left, top), (right, bottom) = self.to_pixels(view.corners[[3, 1]]).tolist()
        return QRectF(left, top, right - left, bottom - top)


class MarkPainter:
    """The painter's origin is the area's corner. `density` is the output's pixels to a logical one."""

    def __init__(
        self, painter: QPainter, viewport: Viewport, style: Style, density: float, stamps: bool = False
    ) -> None:
        self._painter, self._viewport, self._style = painter, viewport, style
        self._density, self._stamps = density, stamps
        self._box = QRectF(0, 0, viewport.rect.width(), viewport.rect.height())
        self._taken: list[QRectF] = []
        self._fonts: dict[tuple[int, bool], tuple[QFont, QFontMetricsF]] = {}
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            checkpoint()
            match mark:
                case Lines():
                    self._lines(mark)
                case Areas():
                    fill_rings(
                        self._painter, list(map(self._viewport.to_pixels, mark.rings)), mark.fill, self._style
                    )
                case Scatter():
                    self._markers(mark)
                case Picture():
                    self._picture(mark)
                case Facets():
                    self._facets(mark)
                case Label():
                    self._label(mark)

    def _lines(self, mark: Lines) -> None:
        self._painter.setPen(self._style.pen(mark.stroke))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        # One call for each line: Qt's rasteriser slows down more than linearly on one long path.
        for path in mark.paths:
            if len(path) > 1:
                for part in clipped(self._viewport.to_pixels(path), self._box.width(), self._box.height()):
                    self._painter.drawPolyline(polygon(part))

    def _markers(self, mark: Scatter) -> None:
        if not len(mark.points):
            return
        places = self._viewport.to_pixels(mark.points)
        # Decisions come as bytes, which would overflow as places in an atlas.
        kinds = np.asarray(np.zeros(len(places)) if mark.kinds is None else mark.kinds, dtype=np.intp)
        x, y = places.T
        near = (x > -20) & (x < self._box.width() + 20) & (y > -20) & (y < self._box.height() + 20)
        if not near.all():
            places, kinds = places.T.compress(near, axis=1).T, kinds.compress(near)
        if len(places) > (1.25 * CROWD if self._stamps else _MOST_OUTLINED_MARKERS):
            draw_dots(self._painter, places, kinds, mark.markers, self._style, self._box, self._density)
        elif self._stamps and len(places) > 20:
            draw_stamps(self._painter, places, kinds, mark.markers, self._style, self._density)
        else:
            draw_outlines(self._painter, places, kinds, mark.markers, self._style)

    def _picture(self, mark: Picture) -> None:
        pixels = np.ascontiguousarray(mark.pixels[::-1])
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self._painter.drawImage(self._viewport.box_of(mark.view), image)

    def _facets(self, mark: Facets) -> None:
        corners = self._viewport.to_pixels(mark.polygons.reshape(-1, 2)).reshape(mark.polygons.shape)
        for facet, channels in zip(corners, mark.colours.tolist(), strict=True):
            colour = QColor(*channels)
            # A darker edge draws the mesh, and covers the seam between neighbours.
            self._painter.setPen(QPen(colour.darker(112), 0.5))
            self._painter.setBrush(colour)
            self._painter.drawPolygon(polygon(facet))

    def _label(self, mark: Label) -> None:
        size = SMALL if mark.small else LARGE if mark.bold else NORMAL
        face, text = (size, mark.bold), printable(mark.text)
        if face not in self._fonts:
            self._fonts[face] = self._style.font(*face), self._style.metrics(*face)
        font, metrics = self._fonts[face]
        width, height = metrics.horizontalAdvance(text) + 6, metrics.height() + 1
        for x, y in self._viewport.to_pixels(mark.places).tolist():
            box = QRectF(x - mark.anchor[0] * width, y - mark.anchor[1] * height, width, height)
            if self._box.adjusted(-1, -1, 1, 1).contains(box) and not any(map(box.intersects, self._taken)):
                self._taken.append(box)
                if mark.backed:
                    self._painter.setPen(Qt.PenStyle.NoPen)
                    self._painter.setBrush(self._style.colour(PAPER, 0.8))
                    self._painter.drawRoundedRect(box, 3, 3)
                self._painter.setFont(font)
                colour = self._style.colour(mark.colour)
                # The palette's lighter colours are too faint for small type.
                self._painter.setPen(colour if self._style.dark or mark.colour == INK else colour.darker(125))
                self._painter.drawText(box.topLeft() + QPointF(3, metrics.ascent() + 0.5), text)
                return


def fill_rings(painter: QPainter, rings: list[Floats], fill: Fill, style: Style) -> None:
    if not rings:
        return
    if fill.hatched:
        painter.setPen(style.pen(Stroke(fill.colour, 0.9, opacity=fill.opacity)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        ends = hatching(rings, 8 * style.scale).reshape(-1, 2)
        for start in range(0, len(ends), 8):
            painter.drawPath(arrayToQPath(*ends[start : start + 8].T, connect="pairs"))
        return
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(polygon(np.clip(ring, -1e7, 1e7)))
    painter.fillPath(path, style.colour(fill.colour, fill.opacity))


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(result)[:] = pixels
    return result
