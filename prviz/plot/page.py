"""The page around the plots: where each goes, and the titles and legend."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from prviz.core.plane.view import View
from prviz.figures.figure import Figure, LegendEntry, Plot
from prviz.figures.marks import INK, MUTED, Fill, Marker, Stroke
from prviz.figures.notation import Notation, notation_for, tick_text
from prviz.plot.markers import draw_outlines
from prviz.plot.painting import Viewport, fill_rings
from prviz.plot.style import LARGE, NORMAL, SMALL, Style, printable

TICK_SIZE = SMALL + 1


class _Text(NamedTuple):
    text: str
    centre: QPointF
    room: float
    size: int = NORMAL
    bold: bool = False
    upright: bool = False


class Axes(NamedTuple):
    """One plot on the page. Plots that share their axes number only the outer ones."""

    viewport: Viewport
    x_notation: Notation
    y_notation: Notation
    x_numbers: bool
    y_numbers: bool


@dataclass
class Page:
    style: Style
    axes: list[Axes] = field(default_factory=list)
    frames: list[QRect] = field(default_factory=list)
    texts: list[_Text] = field(default_factory=list)
    legend: list[tuple[LegendEntry, QPointF]] = field(default_factory=list)

    def paint(self, painter: QPainter) -> None:
        style = self.style
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = style.pen(Stroke(MUTED, 1 / style.scale))
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for frame in self.frames:
            painter.drawRect(QRectF(frame).adjusted(-0.5, -0.5, 0.5, 0.5))
        for text in self.texts:
            self._paint_text(painter, text)
        for entry, left in self.legend:
            self._paint_entry(painter, entry, left)

    def _paint_text(self, painter: QPainter, text: _Text) -> None:
        metrics = self.style.metrics(text.size, text.bold)
        size = text.size
        while size > SMALL and metrics.horizontalAdvance(text.text) > text.room:
            size -= 1
            metrics = self.style.metrics(size, text.bold)
        shown = metrics.elidedText(printable(text.text), Qt.TextElideMode.ElideMiddle, text.room)
        painter.save()
        painter.translate(text.centre)
        if text.upright:
            painter.rotate(-90)
        painter.setFont(self.style.font(size, text.bold))
        painter.setPen(self.style.colour(INK))
        painter.drawText(QPointF(-metrics.horizontalAdvance(shown) / 2, metrics.capHeight() / 2), shown)
        painter.restore()

    def _paint_entry(self, painter: QPainter, entry: LegendEntry, left: QPointF) -> None:
        style, width = self.style, _swatch_width(entry) * self.style.scale
        centre = np.array([left.x() + width / 2, left.y()])
        match entry.swatch:
            case Marker():
                draw_outlines(painter, centre[None], np.zeros(1, dtype=np.intp), [entry.swatch], style)
            case Stroke():
                painter.setPen(style.pen(entry.swatch))
                painter.drawLine(left, left + QPointF(width, 0))
            case Fill():
                fill_rings(
                    painter, [centre + View(-1, 1, -0.8, 0.8).corners * width / 2], entry.swatch, style
                )
        painter.setFont(style.font())
        painter.setPen(style.colour(INK))
        painter.drawText(left + QPointF(width + 5 * style.scale, style.metrics().capHeight() / 2), entry.text)


def lay_out(figure: Figure, width: int, height: int, style: Style, steady: bool = False) -> Page:
    """With `steady`, the left margin has room to spare, so that panning seldom moves the plot."""
    page, unit = Page(style), style.scale
    box = QRectF(0, 0, width, height).adjusted(6 * unit, 6 * unit, -14 * unit, -4 * unit)
    plots = figure.plots
    if not plots:
        return page
    shared = all(_axes_of(plot) == _axes_of(plots[0]) for plot in plots)
    lefts = [_left_margin(plot, box, style, steady) for plot in plots]
    heading = box.adjusted(lefts[0], 0, 0, 0)
    if figure.title:
        centre = QPointF(heading.center().x(), box.top() + 13 * unit)
        page.texts.append(_Text(figure.title, centre, heading.width(), LARGE, bold=True))
        box.setTop(box.top() + 27 * unit)
    box.setTop(box.top() + _lay_out_legend(page, figure, box, heading.center().x()) + 3 * unit)

    columns = figure.columns or _best_columns(len(plots), box)
    rows = math.ceil(len(plots) / columns)
    # Stacked plots line up, and those with one x axis label it once.
    stacked = columns == 1 and all(_axes_of(plot)[:2] == _axes_of(plots[0])[:2] for plot in plots)
    gap, left, bottom = 12 * unit, max(lefts), max(map(_bottom_margin, plots)) * unit
    inner_left, inner_bottom = (0 if shared else left), (0 if shared or stacked else bottom)
    above = 20 * unit if any(plot.title for plot in plots) else 0
    plot_width = (box.width() - left - (columns - 1) * (gap + inner_left)) / columns
    plot_height = (box.height() - bottom - rows * above - (rows - 1) * (gap / 1.5 + inner_bottom)) / rows
    for index, plot in enumerate(plots):
        row, column = divmod(index, columns)
        x = box.left() + left + column * (plot_width + gap + inner_left)
        y = box.top() + above + row * (plot_height + above + gap / 1.5 + inner_bottom)
        rect = QRect(round(x), round(y), max(int(plot_width), 8), max(int(plot_height), 8))
        x_numbers = not (shared or stacked) or index + columns >= len(plots)
        _add_axes(page, plot, rect, left, x_numbers, y_numbers=not shared or column == 0)
    return page


def _add_axes(page: Page, plot: Plot, rect: QRect, left: float, x_numbers: bool, y_numbers: bool) -> None:
    unit, frame = page.style.scale, QRectF(rect)
    view = plot.view.with_equal_scales(rect.width(), rect.height()) if plot.equal_scales else plot.view
    x_notation = notation_for(view.x0, view.x1) if plot.x_ticks is None else Notation()
    y_notation = notation_for(view.y0, view.y1) if plot.y_ticks is None else Notation()
    page.axes.append(Axes(Viewport(rect, view), x_notation, y_notation, x_numbers, y_numbers))
    if plot.title:
        centre = QPointF(frame.center().x(), frame.top() - 10 * unit)
        page.texts.append(_Text(plot.title, centre, frame.width() + 8, bold=True))
    if not plot.has_axes:
        return
    page.frames.append(rect)
    if x_numbers and plot.x_label:
        centre = QPointF(frame.center().x(), frame.bottom() + (_numbers_height(plot) + 10) * unit)
        page.texts.append(_Text(x_notation.title(plot.x_label), centre, frame.width()))
    if y_numbers and plot.y_label:
        centre = QPointF(frame.left() - left + 8 * unit, frame.center().y())
        page.texts.append(_Text(y_notation.title(plot.y_label), centre, frame.height() + 10, upright=True))


def _numbers_height(plot: Plot) -> int:
    return 22 if plot.x_ticks is None or plot.x_ticks else 4


def _bottom_margin(plot: Plot) -> int:
    if not plot.has_axes:
        return 0
    return _numbers_height(plot) + 19 if plot.x_label else _numbers_height(plot)


def _axes_of(plot: Plot) -> tuple[object, ...]:
    return plot.view[:2], plot.x_label, plot.view[2:], plot.y_label, plot.has_axes


def _left_margin(plot: Plot, box: QRectF, style: Style, steady: bool) -> float:
    if not plot.has_axes:
        return 0
    if plot.y_ticks is None:
        view = plot.view.with_equal_scales(box.width(), box.height()) if plot.equal_scales else plot.view
        low, high = map(notation_for(view.y0, view.y1).shown, (view.y0, view.y1))
        texts = [tick_text(end, (high - low) / 9) for end in (low, high)]
    else:
        texts = [text for _, text in plot.y_ticks]
    if steady:
        texts.append("−00.0")
    widest = max(map(style.metrics(TICK_SIZE).horizontalAdvance, texts), default=0)
    return widest + (30 if plot.y_label else 10) * style.scale


def _best_columns(count: int, box: QRectF) -> int:
    """The arrangement in which plots of a pleasing shape come out largest."""
    return max(
        range(1, count + 1),
        key=lambda columns: (
            min(box.width() / columns / 1.2, box.height() / math.ceil(count / columns))
            * (1 if count % columns == 0 else 0.8)
        ),
    )


def _swatch_width(entry: LegendEntry) -> float:
    return 22 if isinstance(entry.swatch, Stroke) else 14


def _lay_out_legend(page: Page, figure: Figure, room: QRectF, centre: float) -> float:
    """Centred rows above the plots, where they hide no sample. Returns their height."""
    unit, metrics = page.style.scale, page.style.metrics()
    gap, pitch = 16 * unit, 20 * unit
    entries = []
    for entry in figure.legend:
        text = metrics.elidedText(
            printable(entry.text), Qt.TextElideMode.ElideMiddle, room.width() - 30 * unit
        )
        width = (_swatch_width(entry) + 5) * unit + metrics.horizontalAdvance(text) + gap
        entries.append((entry._replace(text=text), width))
    rows = _wrap(entries, room.width() + gap)
    # The narrowest rows that need no further one leave no entry alone at the end.
    for share in np.arange(0.5, 1, 0.05) if len(rows) > 1 else ():
        if len(narrower := _wrap(entries, share * room.width())) == len(rows):
            rows = narrower
            break
    for index, row in enumerate(rows):
        length = sum(width for _, width in row) - gap
        x = min(centre - length / 2, room.right() - length)
        for entry, width in row:
            page.legend.append((entry, QPointF(x, room.top() + (index + 0.5) * pitch)))
            x += width
    return max(len(rows), figure.keeps_legend_row) * pitch


def _wrap(entries: list[tuple[LegendEntry, float]], room: float) -> list[list[tuple[LegendEntry, float]]]:
    rows: list[list[tuple[LegendEntry, float]]] = []
    used = math.inf
    for entry, width in entries:
        if used + width > room:
            rows.append([])
            used = 0
        rows[-1].append((entry, width))
        used += width
    return rows
