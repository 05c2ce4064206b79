"""The pyqtgraph scene that shows a figure. GUI thread only."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion

from prviz.figures.figure import Figure
from prviz.figures.marks import PAPER, Mark
from prviz.render.backdrop import Backdrop
from prviz.render.layout import FigureLayout, lay_out
from prviz.render.painting import MarkPainter, Viewport
from prviz.render.style import Style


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


class FigureWidget(pg.GraphicsView):  # type: ignore[misc]
    """Draws each plot's own marks at once. Its slow marks arrive later, as backdrops."""

    def __init__(self, steady: bool = False) -> None:
        self.figure = Figure(())
        self.figure_style = Style()
        self.page = FigureLayout(self.figure_style)
        self.backdrops: Sequence[Backdrop] = ()
        self.overlay: Sequence[Mark] = ()
        self.drafting = False
        """The figure will soon be replaced, so its own marks too are painted the quick way."""
        self._steady = steady
        super().__init__(background=None)
        self._plots = _Painted(self._paint_plots)
        self._surround: QPixmap | None = None
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # pyqtgraph's would keep outdated axes
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.addItem(self._plots)

    @property
    def viewports(self) -> list[Viewport]:
        return self.page.viewports

    def show_figure(self, figure: Figure, figure_style: Style) -> None:
        if len(figure.plots) != len(self.figure.plots):
            self.backdrops = ()
        self.figure, self.figure_style = figure, figure_style
        page = lay_out(figure, self.width(), self.height(), figure_style, self._steady)
        if page != self.page:
            self._surround = None
            self.viewport().update()
        self.page = page
        bounds = QRectF(self.rect()) if page.subtitles else QRectF()
        for viewport in self.viewports:
            bounds |= QRectF(viewport.rect)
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

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        """The paper, the axes and the legend, wherever no backdrop will cover them."""
        bare = QRegion(exposed.toAlignedRect())
        for viewport, backdrop in zip(self.viewports, self.backdrops, strict=False):
            if backdrop.under is not None and _fits(backdrop.under, viewport, backdrop):
                # At 150%, a picture's edge may fall inside a pixel.
                bare -= viewport.rect.adjusted(1, 1, -1, -1)
        painter.save()
        painter.setClipRegion(bare)
        painter.drawPixmap(0, 0, self._surround_picture())
        painter.restore()

    def _surround_picture(self) -> QPixmap:
        density = self.devicePixelRatioF()
        size = (self.size() + QSize(1, 1)) * density
        if self._surround is None or self._surround.size() != size:
            self._surround = QPixmap(size)
            self._surround.setDevicePixelRatio(density)
            self._surround.fill(self.figure_style.colour(PAPER))
            with QPainter(self._surround) as painter:
                self.page.paint(painter)
        return self._surround

    def _paint_plots(self, painter: QPainter) -> None:
        self.page.paint_subtitles(painter)
        for index, (plot, viewport) in enumerate(zip(self.figure.plots, self.viewports, strict=True)):
            backdrop = self.backdrops[index] if self.backdrops else Backdrop(viewport.view, None, None)
            painter.save()
            painter.setClipRect(viewport.rect)
            painter.translate(viewport.rect.topLeft())
            style, density = self.figure_style, self.devicePixelRatioF()
            _copy(painter, backdrop.under, viewport, backdrop)
            if backdrop.sharp:
                drafts = MarkPainter(painter, viewport, style, density, stamps=True, draft=True)
                drafts.keep_clear_of(plot.quick_marks)
                drafts.paint(backdrop.sharp)
            marks = MarkPainter(painter, viewport, style, density, stamps=True, draft=self.drafting)
            marks.paint(plot.quick_marks)
            _copy(painter, backdrop.over, viewport, backdrop)
            marks.paint([*backdrop.markers, *self.overlay])
            painter.restore()


def _copy(painter: QPainter, image: QImage | None, viewport: Viewport, backdrop: Backdrop) -> None:
    """A backdrop made for an earlier view stretches to its place in this one until the next arrives."""
    if image is None:
        return
    box, size = viewport.box_of(backdrop.view), image.deviceIndependentSize()
    painter.setRenderHints(painter.renderHints(), False)
    if _fits(image, viewport, backdrop):
        painter.drawImage(QPointF(), image)
    elif box.width() < 50 * size.width() and box.height() < 50 * size.height():
        painter.drawImage(box, image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _fits(image: QImage, viewport: Viewport, backdrop: Backdrop) -> bool:
    return backdrop.view == viewport.view and image.size() == viewport.rect.size() * image.devicePixelRatio()
