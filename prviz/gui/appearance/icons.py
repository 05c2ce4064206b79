"""Icons in the theme's colours, and small pictures of markers and covariance modes."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QWidget

from prviz.core.densities.covariance import CovarianceMode
from prviz.document.state.styles import COLOURS, ClassStyle
from prviz.figures.marks import INK, Marker, Stroke
from prviz.gui.appearance.theme import theme
from prviz.render.markers import draw_outlines
from prviz.render.style import Style
from prviz.resource_files import RESOURCES

MODE_ICON_SIZE = QSize(48, 22)
_NAME = "iconName"


def app_icon() -> QIcon:
    renderer = QSvgRenderer(str(RESOURCES / "icons" / "prviz.svg"))
    return _drawn(QSize(128, 128), lambda painter: renderer.render(painter, QRectF(0, 0, 128, 128)))


def set_icon(target: QAction | QAbstractButton, name: str) -> None:
    target.setProperty(_NAME, name)
    target.setIcon(_line_icon(name, theme().figure_style.colour(INK).name()))


def recolour_icons(window: QWidget) -> None:
    targets: list[QAction | QAbstractButton] = [
        *window.findChildren(QAction),
        *window.findChildren(QAbstractButton),
    ]
    for target in targets:
        if name := target.property(_NAME):
            set_icon(target, name)


@cache
def marker_icon(style: ClassStyle, dark: bool) -> QIcon:
    marker, centre = Marker(style.colour, style.shape, 11.5), np.array([[8.0, 8.5]])
    return _drawn(
        QSize(16, 16),
        lambda p: draw_outlines(p, centre, np.zeros(1, dtype=np.intp), [marker], Style(dark)),
    )


def mode_icon(mode: CovarianceMode) -> QIcon:
    first, second = {
        "full": ((11, 4.5, -35), (9.5, 6, 50)),
        "diagonal": ((10.5, 5, 0), (5.5, 9.5, 0)),
        "spherical": ((9, 9, 0), (5.5, 5.5, 0)),
    }[mode.shape]

    def draw(painter: QPainter) -> None:
        for x, (across, up, angle), colour in zip(
            (12, 36), (first, first if mode.shared else second), COLOURS, strict=False
        ):
            painter.save()
            painter.translate(x, 11)
            painter.rotate(angle)
            painter.setPen(Style().pen(Stroke(colour, 1.5)))
            painter.setBrush(Style().colour(colour, 0.2))
            painter.drawEllipse(QPointF(), across, up)
            painter.restore()

    return _drawn(MODE_ICON_SIZE, draw)


@cache
def _line_icon(name: str, colour: str) -> QIcon:
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(source.replace(b"currentColor", colour.encode()))
    return _drawn(QSize(20, 20), lambda painter: renderer.render(painter, QRectF(0, 0, 20, 20)))


def _drawn(size: QSize, draw: Callable[[QPainter], None]) -> QIcon:
    icon = QIcon()
    for density in (1, 2):
        pixmap = QPixmap(size * density)
        pixmap.setDevicePixelRatio(density)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw(painter)
        icon.addPixmap(pixmap)
    return icon
