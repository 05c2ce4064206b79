"""pyqtgraph's axis, set up to look the same on screen and in files."""

from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from prviz.figures.figure import Ticks
from prviz.figures.marks import INK, MUTED, Stroke
from prviz.figures.notation import tick_text
from prviz.plot.page import TICK_SIZE, Axes
from prviz.plot.style import Style


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: Literal["left", "bottom"]) -> None:
        super().__init__(side)
        self._state: tuple[object, ...] = ()
        self._figure_style = Style()
        self.setTickDensity(1.7)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def show_axes(self, axes: Axes, ticks: Ticks | None, style: Style) -> None:
        if self._state == (axes, ticks, style):
            return
        self._state, self._figure_style = (axes, ticks, style), style
        rect, view = QRectF(axes.viewport.rect), axes.viewport.view
        left = self.orientation == "left"
        self.setStyle(
            tickFont=style.font(TICK_SIZE),
            tickLength=round(4 * style.scale),
            tickTextOffset=round((3 if left else 4) * style.scale),
            maxTickLevel=0,
            maxTextLevel=0,
            showValues=axes.y_numbers if left else axes.x_numbers,
        )
        self.setTicks(None if ticks is None else [list(ticks)])
        self.setTickDensity(1.7 / style.scale**0.5)
        depth = 90 * style.scale
        if left:
            self.setWidth(depth)
            self.setRange(*map(axes.y_notation.shown, (view.y0, view.y1)))
            self.setGeometry(QRectF(rect.left() - depth, rect.top(), depth, rect.height()))
        else:
            self.setHeight(depth / 4)
            self.setRange(*map(axes.x_notation.shown, (view.x0, view.x1)))
            self.setGeometry(QRectF(rect.left(), rect.bottom(), rect.width(), depth / 4))

    def boundingRect(self) -> QRectF:
        # Room for the first and last numbers, which pyqtgraph would otherwise leave out.
        across, down = (0, 8) if self.orientation == "left" else (14, 0)
        rect: QRectF = self.mapRectFromParent(self.geometry())
        return rect.adjusted(-across, -down, across, down)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [tick_text(value, spacing) for value in values]

    def drawPicture(self, painter: QPainter, line: Any, ticks: list[Any], texts: list[Any]) -> None:
        """The page draws the frame. Text goes on its baseline, which every output places alike."""
        style = self._figure_style
        pen = style.pen(Stroke(MUTED, 1 / style.scale))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        for _, start, end in ticks:
            painter.drawLine(start, end)
        painter.setFont(style.font(TICK_SIZE))
        painter.setPen(style.colour(INK))
        lift = style.metrics(TICK_SIZE).capHeight() / 2
        for rect, _, text in texts:
            painter.drawText(QPointF(rect.left(), rect.center().y() + lift), text)
