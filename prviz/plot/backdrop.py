"""A plot's slow layers, painted on a worker thread so that the window only copies pictures."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from prviz.core.plane.view import View
from prviz.figures.figure import Layers, Plot, Resolution
from prviz.figures.marks import PAPER, Mark, Markers
from prviz.plot.painting import Area, MarkPainter
from prviz.plot.style import Style

_MOST_STAMPS = 1000


class Backdrop(NamedTuple):
    view: View
    under: QImage | None
    over: QImage | None
    notes: Sequence[str] = ()
    markers: Sequence[Mark] = ()
    """Instead of `over`, where stamping them is quicker than blending a whole picture."""


def layers_of(plot: Plot, area: Area, density: float, draft: int = 0) -> Layers:
    if plot.layers is None:
        return Layers()
    return plot.layers(Resolution(area.view, area.rect.width(), area.rect.height(), density, draft))


def paint_backdrop(plot: Plot, area: Area, style: Style, density: float, draft: int = 0) -> Backdrop:
    def picture(marks: list[Mark], opaque: bool) -> QImage | None:
        if not marks:
            return None
        pixels = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(area.rect.size() * density, pixels)
        image.setDevicePixelRatio(density)
        image.fill(style.colour(PAPER) if opaque else Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            MarkPainter(painter, area, style, density).paint(marks)
        return image

    layers = layers_of(plot, area, density, draft)
    under = picture(layers.under, opaque=True)
    if all(isinstance(mark, Markers) and len(mark.points) <= _MOST_STAMPS for mark in layers.over):
        return Backdrop(area.view, under, None, layers.notes, layers.over)
    return Backdrop(area.view, under, picture(layers.over, opaque=False), layers.notes)
