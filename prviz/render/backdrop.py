"""A plot's slow marks, painted on a worker thread so that the window only copies pictures."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from prviz.core.plane.view import View
from prviz.figures.figure import Plot, Resolution, SlowMarks, marks_in
from prviz.figures.marks import PAPER, Areas, Label, Lines, Mark, Picture, Scatter
from prviz.render.painting import MarkPainter, Viewport
from prviz.render.style import Style

_MOST_STAMPS, _MOST_CORNERS = 1000, 10_000
_DENSE = 1.5


class Backdrop(NamedTuple):
    view: View
    under: QImage | None
    over: QImage | None
    notes: Sequence[str] = ()
    markers: Sequence[Mark] = ()
    """Instead of `over`, where stamping them is quicker than blending a whole picture."""
    sharp: Sequence[Mark] = ()
    """What goes right over an `under` that is drafted at less than the screen's density."""


def slow_marks_of(plot: Plot, viewport: Viewport, density: float, draft: int = 0) -> SlowMarks:
    if plot.slow_marks is None:
        return SlowMarks()
    return plot.slow_marks(
        Resolution(viewport.view, viewport.rect.width(), viewport.rect.height(), density, draft)
    )


def paint_backdrop(plot: Plot, viewport: Viewport, style: Style, density: float, draft: int = 0) -> Backdrop:
    def picture(marks: list[Mark], opaque: bool, density: float = density) -> QImage | None:
        if not marks:
            return None
        pixels = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(viewport.rect.size() * density, pixels)
        image.setDevicePixelRatio(density)
        image.fill(style.colour(PAPER) if opaque else Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            mark_painter = MarkPainter(painter, viewport, style, density, draft=bool(draft))
            mark_painter.keep_clear_of(plot.quick_marks)
            mark_painter.paint(marks)
        return image

    slow = slow_marks_of(plot, viewport, density, draft)
    lower, upper = marks_in(slow.under), marks_in(slow.over)
    sharp = [mark for mark in lower if not _is_faint(mark)]
    if draft and density >= _DENSE and all(map(_is_quick, sharp)):
        under = picture(list(filter(_is_faint, lower)), opaque=True, density=max(density / 2, 1))
    else:
        under, sharp = picture(lower, opaque=True), []
    if all(isinstance(mark, Scatter) and _is_quick(mark) for mark in upper):
        return Backdrop(viewport.view, under, None, slow.notes, upper, sharp)
    return Backdrop(viewport.view, under, picture(upper, opaque=False), slow.notes, (), sharp)


def _is_faint(mark: Mark) -> bool:
    """Nobody sees at what density it was painted."""
    match mark:
        case Areas():
            return not mark.fill.hatch
        case Lines():
            return mark.stroke.opacity < 1
    return isinstance(mark, Picture)


def _is_quick(mark: Mark) -> bool:
    """The window's thread can afford to paint it for every frame."""
    match mark:
        case Scatter():
            return len(mark.points) <= _MOST_STAMPS
        case Lines():
            return sum(map(len, mark.paths)) <= _MOST_CORNERS
    return isinstance(mark, Label)
