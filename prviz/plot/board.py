"""The pyqtgraph scene that shows a figure. GUI thread only."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPicture
from PySide6.QtWidgets import QGraphicsItem

from prviz.figures.figure import Figure
from prviz.figures.marks import PAPER, Mark
from prviz.plot.axis import Axis
from prviz.plot.backdrop import Backdrop
from prviz.plot.painting import Area, MarkPainter
from prviz.plot.sheet import Sheet, lay_out
from prviz.plot.style import Style


class _Painted(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._bounds = paint, QRectF()

    def set_bounds(self, bounds: QRectF) -> None:
        if bounds != self._bounds:
            self.prepareGeometryChange()
            self._bounds = bounds
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class Board(pg.GraphicsView):  # type: ignore[misc]
    """Draws each plot's own marks at once. Its slow layers arrive later, as backdrops."""

    def __init__(self, steady: bool = False) -> None:
        self.figure = Figure(())
        self.look = Style()
        self.sheet = Sheet(self.look)
        self.backdrops: Sequence[Backdrop] = ()
        self.overlay: Sequence[Mark] = ()
        self._steady = steady
        self._axes: list[tuple[Axis, Axis]] = []
        super().__init__(background=None)
        self._plots = _Painted(self._paint_plots)
        self._page = _Painted(lambda painter: self.sheet.paint(painter))
        self._page.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.addItem(self._page)
        self.addItem(self._plots)

    @property
    def areas(self) -> list[Area]:
        return [place.area for place in self.sheet.places]

    def show_figure(self, figure: Figure, look: Style) -> None:
        if look != self.look or not self.figure.plots:
            self.setBackground(look.colour(PAPER))
        if len(figure.plots) != len(self.figure.plots):
            self.backdrops = ()
        self.figure, self.look = figure, look
        sheet = lay_out(figure, self.width(), self.height(), look, self._steady)
        if sheet != self.sheet:
            self.sheet = sheet
            self._page.set_bounds(QRectF(self.rect()))
        self._place_axes()
        bounds = QRectF()
        for area in self.areas:
            bounds |= QRectF(area.rect)
        self._plots.set_bounds(bounds)

    def show_backdrops(self, backdrops: Sequence[Backdrop]) -> None:
        if len(backdrops) == len(self.figure.plots):
            self.backdrops = backdrops
            self._plots.update()

    def show_overlay(self, marks: Sequence[Mark]) -> None:
        """Marks over every plot that are no part of the figure, such as a lasso."""
        if marks or self.overlay:
            self.overlay = marks
            self._plots.update()

    def paint_now(self) -> None:
        """The paint that is due anyway. `repaint` would add a second one."""
        QCoreApplication.sendPostedEvents(self.scene(), QEvent.Type.MetaCall)
        QCoreApplication.sendPostedEvents(self.window(), QEvent.Type.UpdateRequest)

    def record_page(self) -> QPicture:
        """Everything outside the plot areas, in a form that any thread can replay on any output."""
        picture = QPicture()
        with QPainter(picture) as painter:
            self.sheet.paint(painter)
            for axis in (axis for pair in self._axes for axis in pair if axis.isVisible()):
                painter.save()
                painter.translate(axis.pos())
                axis.drawPicture(painter, *axis.generateDrawSpecs(painter))
                painter.restore()
        return picture

    def _place_axes(self) -> None:
        while len(self._axes) < len(self.figure.plots):
            self._axes.append((Axis("bottom"), Axis("left")))
            for axis in self._axes[-1]:
                axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
                self.addItem(axis)
        for index, (bottom, left) in enumerate(self._axes):
            shown = index < len(self.figure.plots) and self.figure.plots[index].has_axes
            bottom.setVisible(shown)
            left.setVisible(shown)
            if shown:
                bottom.show_axes(self.sheet.places[index], self.figure.plots[index].x_ticks, self.look)
                left.show_axes(self.sheet.places[index], self.figure.plots[index].y_ticks, self.look)

    def _paint_plots(self, painter: QPainter) -> None:
        for index, (plot, area) in enumerate(zip(self.figure.plots, self.areas, strict=True)):
            backdrop = self.backdrops[index] if self.backdrops else Backdrop(area.view, None, None)
            painter.save()
            painter.setClipRect(area.rect)
            painter.translate(area.rect.topLeft())
            marks = MarkPainter(painter, area, self.look, self.devicePixelRatioF(), stamps=True)
            _copy(painter, backdrop.under, area, backdrop)
            marks.paint(plot.marks)
            _copy(painter, backdrop.over, area, backdrop)
            marks.paint([*backdrop.markers, *self.overlay])
            painter.restore()


def _copy(painter: QPainter, image: QImage | None, area: Area, backdrop: Backdrop) -> None:
    """A backdrop made for an earlier view stretches to its place in this one until the next arrives."""
    if image is None:
        return
    box = area.box_of(backdrop.view)
    size = image.deviceIndependentSize()
    if backdrop.view == area.view and abs(size.width() - box.width()) + abs(size.height() - box.height()) < 1:
        painter.drawImage(QPointF(), image)
    elif box.width() < 50 * size.width() and box.height() < 50 * size.height():
        painter.drawImage(box, image)
