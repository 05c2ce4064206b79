"""Paints marks. The screen, thumbnails and every kind of file all come through here, on any thread."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pyqtgraph.functions import arrayToQPath, create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import checkpoint
from prviz.core.plane.view import View, parts_within
from prviz.figures.marks import (
    INK,
    PAPER,
    Areas,
    Callout,
    Facets,
    Fill,
    Label,
    Lines,
    Mark,
    Picture,
    Scatter,
    Stroke,
    arrow,
)
from prviz.figures.scatter import CROWD
from prviz.render.drafting import cover, draw_segments, hairline_for
from prviz.render.lettering import Face, Text, fitted_text, text_of
from prviz.render.markers import draw_dots, draw_outlines, draw_stamps
from prviz.render.style import LARGE, NORMAL, SMALL, Style

_MOST_OUTLINED_MARKERS = 20_000
_ARROW = Stroke(INK, 1.3)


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
        self,
        painter: QPainter,
        viewport: Viewport,
        style: Style,
        density: float,
        stamps: bool = False,
        draft: bool = False,
    ) -> None:
        self._painter, self._viewport, self._style = painter, viewport, style
        self._density, self._stamps, self._draft = density, stamps, draft
        self._box = QRectF(0, 0, viewport.rect.width(), viewport.rect.height())
        self._taken: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def keep_clear_of(self, marks: Iterable[Mark]) -> None:
        """No label will cover the user's own text among these."""
        self._taken += [
            callout_box(each, self._viewport, self._style) for each in marks if isinstance(each, Callout)
        ]

    def paint(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            checkpoint()
            match mark:
                case Lines():
                    self._lines(mark)
                case Areas():
                    self._areas(mark)
                case Scatter():
                    self._markers(mark)
                case Picture():
                    self._picture(mark)
                case Facets():
                    self._facets(mark)
                case Label():
                    self._label(mark)
                case Callout():
                    self._callout(mark)

    def _lines(self, mark: Lines) -> None:
        pixels = [self._viewport.to_pixels(path) for path in mark.paths if len(path) > 1]
        parts = [part for path in pixels for part in clipped(path, self._box.width(), self._box.height())]
        hairline = hairline_for(mark.stroke, self._style, self._density) if self._draft else None
        if parts and self._draft and hairline is None:
            draw_segments(self._painter, parts, self._style.pen(mark.stroke))
            return
        self._painter.setPen(self._style.pen(mark.stroke) if hairline is None else hairline)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        # One call for each line: Qt's rasteriser slows down more than linearly on one long path.
        for part in parts:
            self._painter.drawPolyline(polygon(part))

    def _areas(self, mark: Areas) -> None:
        rings, fill, style = [self._viewport.to_pixels(ring) for ring in mark.rings], mark.fill, self._style
        if self._draft and mark.on_paper:
            tint = style.colour(fill.colour, fill.opacity)
            cover(self._painter, ringed_path(rings), tint, style.colour(PAPER))
        else:
            fill_rings(self._painter, rings, fill, style)

    def _markers(self, mark: Scatter) -> None:
        if not len(mark.points):
            return
        positions = self._viewport.to_pixels(mark.points)
        # Decisions come as bytes, which would overflow as positions in an atlas.
        kinds = np.asarray(np.zeros(len(positions)) if mark.kinds is None else mark.kinds, dtype=np.intp)
        x, y = positions.T
        near = (x > -20) & (x < self._box.width() + 20) & (y > -20) & (y < self._box.height() + 20)
        if not near.all():
            positions, kinds = positions.T.compress(near, axis=1).T, kinds.compress(near)
        if len(positions) > (1.25 * CROWD if self._stamps else _MOST_OUTLINED_MARKERS):
            draw_dots(self._painter, positions, kinds, mark.markers, self._style, self._box, self._density)
        elif self._stamps and (self._draft or len(positions) > 20):
            draw_stamps(self._painter, positions, kinds, mark.markers, self._style, self._density)
        else:
            draw_outlines(self._painter, positions, kinds, mark.markers, self._style)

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
            if mark.mesh and not colour.alpha():
                continue
            self._painter.setPen(self._style.pen(mark.mesh) if mark.mesh else QPen(colour.darker(112), 0.5))
            self._painter.setBrush(colour)
            self._painter.drawPolygon(polygon(facet))

    def _label(self, mark: Label) -> None:
        style = self._style
        if (box := label_box(mark, self._viewport, style, self._taken)) is None:
            return
        self._taken.append(box)
        if mark.backed:
            self._backing(box)
        colour = style.colour(mark.colour)
        # The palette's lighter colours are too faint for small type.
        colour = colour if style.dark or mark.colour == INK else colour.darker(125)
        label_text(mark, style).draw(self._painter, box.center(), colour)

    def _callout(self, mark: Callout) -> None:
        style, viewport = self._style, self._viewport
        box = callout_box(mark, viewport, style)
        if mark.tip is not None:
            centre = np.array(box.center().toTuple())
            step = viewport.to_pixels(mark.tip[None])[0] - centre
            # The arrow starts where it leaves the box.
            inside = np.min(np.array(box.size().toTuple()) / 2 / np.maximum(np.abs(step), 1e-9))
            if inside < 1:
                start, pixels = viewport.to_data(centre + inside * step), (1 - inside) * step * (1, -1)
                self.paint(arrow(start, pixels / style.scale, viewport.pitch * style.scale, _ARROW))
        if mark.text:
            self._backing(box)
            _callout_text(mark, viewport, style).draw(self._painter, box.center(), style.colour(INK))

    def _backing(self, box: QRectF) -> None:
        """A patch of paper under a text."""
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(self._style.colour(PAPER, 1 if self._style.black else 0.8))
        self._painter.drawRoundedRect(box, 3, 3)


def callout_box(mark: Callout, viewport: Viewport, style: Style) -> QRectF:
    """If its place is in sight, so is all of it."""
    centre, size = viewport.to_pixels(mark.place[None])[0], np.zeros(2)
    if mark.text:
        text = _callout_text(mark, viewport, style)
        size = np.array([text.width + 8, text.height + 2])
    if viewport.view.contains(mark.place[None])[0]:
        centre = np.clip(centre, size / 2, viewport.rect.size().toTuple() - size / 2)
    left, top = centre - size / 2
    return QRectF(left, top, size[0], size[1])


def _callout_text(mark: Callout, viewport: Viewport, style: Style) -> Text:
    return fitted_text(mark.text, Face(), style, viewport.rect.width() - 8)


def label_text(label: Label, style: Style) -> Text:
    return text_of(
        label.text, Face(SMALL if label.small else LARGE if label.bold else NORMAL, label.bold), style
    )


def label_box(label: Label, viewport: Viewport, style: Style, taken: Sequence[QRectF]) -> QRectF | None:
    """At the first of its places that has room."""
    text = label_text(label, style)
    plot = QRectF(-1, -1, viewport.rect.width() + 2, viewport.rect.height() + 2)
    width, height = text.width + 6, text.height
    for x, y in viewport.to_pixels(label.places).tolist():
        box = QRectF(x - label.anchor[0] * width, y - label.anchor[1] * height, width, height)
        if plot.contains(box) and not any(map(box.intersects, taken)):
            return box
    return None


def fill_rings(painter: QPainter, rings: list[Floats], fill: Fill, style: Style) -> None:
    if not rings or not fill.opacity:
        return
    if fill.hatch:
        pen = style.pen(Stroke(fill.colour, 0.55 if style.printed else 0.9, opacity=fill.opacity))
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # Far out of sight, an area would have millions of lines.
        near = [np.clip(ring, -2e4, 2e4) for ring in rings]
        ends = np.vstack([hatching(near, fill.spacing * style.scale, angle) for angle in fill.hatch]).reshape(
            -1, 2
        )
        for start in range(0, len(ends), 8):
            painter.drawPath(arrayToQPath(*ends[start : start + 8].T, connect="pairs"))
        return
    painter.fillPath(ringed_path(rings), style.colour(fill.colour, fill.opacity))


def ringed_path(rings: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(polygon(ring.clip(-1e7, 1e7)))
    return path


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(result)[:] = pixels
    return result


def clipped(path: Floats, width: float, height: float) -> list[Floats]:
    """The parts of a polyline near a plot. Qt would otherwise dash its way along a million pixels."""
    if path.min() > -4 * width and path.max() < 4 * (width + height):
        return [path]
    return parts_within(path, View(-50, width + 50, -50, height + 50))


def hatching(rings: Sequence[Floats], spacing: float, degrees: float) -> Floats:
    """(n, 2, 2) parallel segments inside closed rings. Qt's hatch brushes ignore the output's resolution."""
    starts = np.concatenate(rings)
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    begin, end = starts @ (sine, cosine) / spacing, ends @ (sine, cosine) / spacing
    first = np.ceil(np.minimum(begin, end)).astype(np.intp)
    counts = np.ceil(np.maximum(begin, end)).astype(np.intp) - first
    edge = np.repeat(np.arange(len(starts)), counts)
    line = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    along = (line - begin[edge]) / (end[edge] - begin[edge])
    crossings = starts[edge] + along[:, None] * (ends[edge] - starts[edge])
    return np.asarray(crossings[np.lexsort((crossings @ (cosine, -sine), line))].reshape(-1, 2, 2))
