"""A figure as PNG, SVG or PDF, with its layers recomputed for the output."""

import math
import re
from pathlib import Path

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import check_size
from prviz.core.basics.progress import checkpoint
from prviz.figures.figure import Figure
from prviz.figures.formats import check_format
from prviz.figures.marks import PAPER
from prviz.files.atomic import write_atomically
from prviz.plot.backdrop import slow_marks_of
from prviz.plot.figure_widget import FigureWidget
from prviz.plot.painting import MarkPainter
from prviz.plot.style import Style, svg_families

# Type and lines are sized for a page of about this many logical pixels, whatever the output's size.
_PAGE = (640, 480)
_DPI = 96
# Vector files get outlines at least this fine, since readers zoom into them.
_LEAST_VECTOR_DENSITY = 2.0


class Export:
    """Make it on the GUI thread. Its methods are slow, and may run on any thread."""

    def __init__(self, figure: Figure, size: tuple[int, int], transparent: bool = False) -> None:
        self._figure, self._transparent, self._style = figure, transparent, Style()
        self.notes: list[str] = []
        """What the canvas would say of the picture, once it has been drawn."""
        width, height = self._size = check_size(size)
        room = len(figure.plots) ** 0.3 * max(1, len(figure.legend) / 16) ** 0.3
        self._zoom = min(math.sqrt(width * height / math.prod(_PAGE)), width / 400, height / 240) / room
        # A sliver of a page would be millions of logical pixels long.
        self._zoom = max(self._zoom, max(width, height) / 8000)
        self._page = QSizeF(width / self._zoom, height / self._zoom)
        widget = FigureWidget()
        widget.resize(self._page.toSize())
        widget.show_figure(figure, self._style)
        self._viewports, self._surround = widget.viewports, widget.record_page()
        widget.close()
        # At once and on this thread, where the garbage collector would pick any.
        shiboken6.delete(widget)

    def image(self, shrink: float = 1.0) -> QImage:
        """`shrink` below 1 gives a preview of the same layout."""
        pixels = (
            QImage.Format.Format_ARGB32_Premultiplied if self._transparent else QImage.Format.Format_RGB32
        )
        width, height = (max(1, round(side * shrink)) for side in self._size)
        image = QImage(width, height, pixels)
        if image.isNull():
            raise PrvizError("There is not enough memory for a picture of this size: choose a smaller one.")
        image.fill(Qt.GlobalColor.transparent if self._transparent else self._style.colour(PAPER))
        with QPainter(image) as painter:
            self._paint(painter, self._zoom * shrink, self._zoom * shrink)
        # With this, a word processor places the picture with its type at the intended size.
        image.setDotsPerMeterX(round(_DPI * self._zoom * shrink / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def save(self, path: Path) -> None:
        suffix = check_format(path)
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            if not self.image().save(buffer, "PNG"):  # type: ignore[call-overload]
                raise PrvizError(f"Cannot encode {path}: choose a smaller size.")
        elif suffix == ".svg":
            self._write_svg(buffer)
        else:
            self._write_pdf(buffer)
        content = bytes(buffer.data().data())
        write_atomically(path, self._portable_svg(content) if suffix == ".svg" else content)

    def _write_svg(self, buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_DPI)
        generator.setSize(QSize(*self._size))
        generator.setViewBox(QRectF(0, 0, *self._size))
        generator.setTitle("prviz figure")
        generator.setDescription("")
        self._paint_vectors(generator, self._zoom)

    def _portable_svg(self, content: bytes) -> bytes:
        """Qt takes the size on paper from the size in pixels, and names only one font."""
        width, height = (side * 25.4 / _DPI for side in (self._page.width(), self._page.height()))
        size = f'width="{width:g}mm" height="{height:g}mm"'
        svg = re.sub(r'width="[^"]*" height="[^"]*"', size, content.decode(), count=1)
        return re.sub(r'font-family="[^"]*"', f'font-family="{svg_families()}"', svg).encode()

    def _write_pdf(self, buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setResolution(_DPI)
        writer.setCreator("prviz")
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(self._page * 72 / _DPI, QPageSize.Unit.Point, "", exact))
        writer.setPageMargins(QMarginsF())
        self._paint_vectors(writer, 1.0)

    def _paint_vectors(self, device: QSvgGenerator | QPdfWriter, zoom: float) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            if not self._transparent:
                painter.fillRect(
                    QRectF(0, 0, device.width() + 1, device.height() + 1), self._style.colour(PAPER)
                )
            self._paint(painter, zoom, max(self._zoom, _LEAST_VECTOR_DENSITY))

    def _paint(self, painter: QPainter, zoom: float, density: float) -> None:
        painter.scale(zoom, zoom)
        for index, (plot, viewport) in enumerate(zip(self._figure.plots, self._viewports, strict=True)):
            checkpoint(index / len(self._viewports) or None)
            slow = slow_marks_of(plot, viewport, density)
            self.notes += slow.notes
            painter.save()
            try:
                painter.setClipRect(QRectF(viewport.rect))
                painter.translate(viewport.rect.topLeft())
                MarkPainter(painter, viewport, self._style, density).paint(
                    [*slow.under, *plot.marks, *slow.over]
                )
            finally:
                painter.restore()
        # A picture replays at the ratio of the two resolutions, which is not wanted here.
        ratio = self._surround.logicalDpiX() / painter.device().logicalDpiX()
        painter.scale(ratio, ratio)
        painter.drawPicture(0, 0, self._surround)
