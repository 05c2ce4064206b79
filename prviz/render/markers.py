"""Markers at three costs: outlines for files, stamped pictures on screen, and dots for crowds."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shiboken6
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap, QTransform

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.figures.marks import INK, PAPER, Marker, Stroke
from prviz.render.style import Style

# pyqtgraph's symbol for each shape, and the factor that gives them all about the same weight.
_SYMBOLS = {
    "circle": ("o", 1.0),
    "triangle": ("t1", 1.14),
    "square": ("s", 0.88),
    "diamond": ("d", 1.34),
    "wedge": ("t", 1.14),
    "star": ("star", 1.45),
    "pentagon": ("p", 1.14),
}
_MOST_DOT_PIXELS = 6_000_000
# The sub-pixel positions, across and down, that each marker has a picture for.
_PHASES = 3


@lru_cache(maxsize=512)
def marker_outline(shape: str, size: float) -> QPainterPath:
    if shape == "crosshair":
        path = QPainterPath()
        path.addEllipse(QPointF(), 0.27 * size, 0.27 * size)
        for arm in (QPointF(size, 0), QPointF(-size, 0), QPointF(0, size), QPointF(0, -size)):
            path.moveTo(arm * 0.1)
            path.lineTo(arm * 0.5)
        return path
    if shape in ("plus", "cross"):
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(-0.6, -0.2, 1.2, 0.4)
        path.addRect(-0.2, -0.6, 0.4, 1.2)
        angle = 45 if shape == "cross" else 0
        return QTransform().rotate(angle).scale(size, size).map(path.simplified())
    symbol, factor = _SYMBOLS[shape]
    # A triangle's centre of mass, not of its box, belongs on the sample.
    lift = {"triangle": -1 / 6, "wedge": 1 / 6}.get(shape, 0.0)
    outline: QPainterPath = (
        QTransform().scale(size * factor, size * factor).translate(0, lift).map(Symbols[symbol])
    )
    return outline


def draw_outlines(
    painter: QPainter, positions: Floats, kinds: Ints, markers: Sequence[Marker], style: Style
) -> None:
    tools = []
    for marker in markers:
        hollow = marker.kind in ("hollow", "faint")
        rim = {
            "solid": Stroke(PAPER, marker.size / 14),
            "faint": Stroke(marker.colour, 0.8, opacity=0.5),
            "bold": Stroke(INK, min(1.2, marker.size / 9) if style.printed else 1.2),
        }.get(marker.kind)
        pen = style.pen(rim or Stroke(marker.colour, min(1.5, marker.size / 6)))
        brush = (
            Qt.BrushStyle.NoBrush
            if hollow
            else style.colour(
                PAPER if marker.kind == "open" else marker.colour, 0.35 if marker.kind == "pale" else 1
            )
        )
        size = marker.size - min(1, marker.size / 7) if hollow or marker.kind == "open" else marker.size
        tools.append((marker_outline(marker.shape, size * style.scale), pen, brush))
    current = None
    for part in batches(len(positions), 2000):
        for (x, y), kind in zip(positions[part].tolist(), kinds[part].tolist(), strict=True):
            outline, pen, brush = tools[kind]
            if kind != current:
                painter.setPen(pen)
                painter.setBrush(brush)
                current = kind
            painter.drawPath(outline.translated(x, y))


def draw_stamps(
    painter: QPainter, positions: Floats, kinds: Ints, markers: Sequence[Marker], style: Style, density: float
) -> None:
    """GUI thread only. Each marker is copied from the picture of it nearest to its sub-pixel position."""
    atlas, side = _atlas(tuple(markers), style, density)
    steps = np.rint(positions * density * _PHASES).astype(np.intp)
    pixels, phases = np.divmod(steps, _PHASES)
    # A row has the fields of a PixmapFragment: x, y, the source's left, top, width and height, two scales,
    # the rotation and the opacity. Qt reads the table as an array of them, with no Python call for each.
    table = np.empty((len(positions), 10), dtype=np.float64)
    fragments = shiboken6.wrapInstance(table.ctypes.data, QPainter.PixmapFragment)
    table[:, 0:2] = pixels
    table[:, 2] = (phases[:, 0] * _PHASES + phases[:, 1]) * side
    table[:, 3] = kinds % len(markers) * side
    table[:, 4:] = (side, side, 1, 1, 0, 1)
    painter.save()
    painter.scale(1 / density, 1 / density)
    painter.setRenderHints(painter.renderHints(), False)
    painter.drawPixmapFragments(fragments, len(table), atlas)  # type: ignore[arg-type]
    painter.restore()


@lru_cache(maxsize=256)
def _atlas(markers: tuple[Marker, ...], style: Style, density: float) -> tuple[QPixmap, int]:
    side = 2 * int(max(marker.size for marker in markers) * style.scale * density * 0.8 + 2)
    atlas = QPixmap(side * _PHASES**2, side * len(markers))
    atlas.fill(Qt.GlobalColor.transparent)
    kinds, phase = np.divmod(np.arange(len(markers) * _PHASES**2), _PHASES**2)
    centres = (np.column_stack([phase, kinds]) + 0.5) * side
    positions = centres + np.column_stack(np.divmod(phase, _PHASES)) / _PHASES
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        draw_outlines(painter, positions / density, kinds, markers, style)
    return atlas, side


def draw_dots(
    painter: QPainter,
    positions: Floats,
    kinds: Ints,
    markers: Sequence[Marker],
    style: Style,
    box: QRectF,
    density: float,
) -> None:
    """One picture of round dots. Positions are within a few pixels of `box`."""
    density = min(density, (_MOST_DOT_PIXELS / (box.width() * box.height())) ** 0.5)
    diameter = max(1, round(markers[0].size * style.scale * density * 0.8))
    margin = int(32 * density) + diameter
    width, height = (-(-int(side * density + 2 * margin) // 4) * 4 for side in (box.width(), box.height()))
    columns, rows = (positions.T * density + (margin + (1 - diameter) / 2)).astype(np.intp)
    corners, inks = rows * width + columns, (kinds + 2).astype(np.uint8)
    seeds: NDArray[np.uint8] = np.zeros(width * height, dtype=np.uint8)
    # In strands, or the class that comes last in the file would cover the others.
    for strand in range(16):
        seeds[corners[strand::16]] = inks[strand::16]
    canvas = seeds.copy()
    down, across = np.indices((diameter, diameter)).reshape(2, -1)
    in_disc = np.hypot(down - (diameter - 1) / 2, across - (diameter - 1) / 2) <= diameter / 2
    for shift in (down * width + across)[in_disc].tolist():
        if shift:
            # Only where there is no ink yet. Multiplying by the mask is quicker than indexing with it.
            canvas[shift:] += seeds[:-shift] * (canvas[shift:] == 0)
    image = QImage(canvas.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(
        [0, *(style.colour(marker.colour, 0.85).rgba() for marker in (markers[-1], *markers))]
    )
    painter.save()
    painter.scale(1 / density, 1 / density)
    painter.drawImage(
        QPointF(-margin, -margin), image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    )
    painter.restore()
