"""ROC and DET curves, and the operating point, which can be dragged or typed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from prviz.core.basics.errors import PrvizError
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document
from prviz.figures.marks import INK, Marker, Scatter
from prviz.files.tables import parse_number
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.options import PositiveMenu
from prviz.gui.state.session import State
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, group, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Caption, Segments, TextField
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.report_view import ReportView
from prviz.pages.page_charts import roc_strokes
from prviz.pages.roc.chart import det_figure, det_places, roc_figure
from prviz.pages.roc.curves import Curve, positive_choices, positive_class, roc_curves
from prviz.pages.roc.operating_point import (
    Cut,
    neyman_pearson_cut,
    other_class,
    reachable_corners,
    why_fixed,
    with_cut,
)
from prviz.pages.roc.report import roc_report

_CHARTS = {
    "roc": Caption("ROC", "Hits against false alarms"),
    "det": Caption("DET", "Misses against false alarms, on axes that make Gaussian scores straight"),
}
_STEP = "Move Operating Point"
_ADVICE = "Dragging the ring or typing a rate sets the loss matrix."
_REACH = 14


class _Result(NamedTuple):
    analysis: Analysis
    positive: int
    curves: Sequence[Curve]


class RocTab(Tab):
    title, tip = "ROC", "ROC and DET curves, and the choice of a false-alarm rate"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._result: _Result | None = None
        self._dragged: _Result | None = None
        self.charts = Segments(_CHARTS, lambda _: self._redraw())
        self.positive = PositiveMenu(self.session)
        self.rate = TextField(
            "False alarms at most",
            self._type_rate,
            self.problem,
            "The Neyman-Pearson rule: the most hits with no more false alarms than this",
        )
        self.rate.setPlaceholderText("5% or 0.05")
        self._rate = group(row("False alarms at most", self.rate, STRETCH))
        self.hint = label(role="hint", wrap=True)
        self.chart, self.report = Chart("ROC chart", self.export_wanted.emit), ReportView("ROC numbers")
        self.chart.setMinimumHeight(310)
        self.arrange(
            self.backstage(row(self.charts, "Positive", self.positive), self._rate, self.problem, self.hint),
            self.chart,
            self.report,
            report=self.report,
            chart=self.chart,
        )
        view = self.chart.view
        view.pressed.connect(self._press)
        view.dragged.connect(self._drag)
        view.released.connect(self._release)
        view.hovered.connect(self._hover)
        self.session.interrupted.connect(self._let_go)

    def watched(self, document: Document) -> object:
        return document.classes, document.samples.positive, positive_choices(document)

    def show_document(self, document: Document) -> None:
        self.positive.show_document(document)

    def show_analysis(self, analysis: Analysis) -> None:
        positive = positive_class(analysis.document)
        self.compute(lambda: _Result(analysis, positive, roc_curves(analysis, positive)), self._show)

    def refuse(self, message: str) -> None:
        self._result = None
        self._rate.hide()
        show_text(self.hint, "")
        super().refuse(message)

    def _show(self, result: _Result) -> None:
        self._result = result
        analysis, positive, curves = result
        self.report.show_blocks(roc_report(curves, analysis, analysis.document.classes[positive]))
        self._rate.setHidden(bool(why_fixed(analysis)))
        show_text(self.hint, why_fixed(analysis) or _ADVICE)
        self._redraw()

    def _redraw(self) -> None:
        if result := self._result:
            draw = roc_figure if self.charts.value == "roc" else det_figure
            strokes = roc_strokes(result.curves, result.analysis.document.styles[result.positive].colour)
            self.chart.show_figure(
                draw(result.curves, strokes, result.analysis.document.classes[result.positive])
            )

    def _movable(self) -> _Result | None:
        """The result, if it is that of the document as it is now and its operating point can move."""
        result, session = self._result, self.session
        current = result and result.analysis is session.analysis and session.state is State.READY
        return result if result and current and not why_fixed(result.analysis) else None

    def _nearest(self, result: _Result, pointer: Pointer) -> tuple[Cut, Scatter, float] | None:
        """The corner's cut, its mark, and its distance in pixels."""
        curve = result.curves[0].roc.by_threshold
        if not len(corners := reachable_corners(curve)):
            return None
        places = np.column_stack([curve.false_positive_rates, curve.true_positive_rates])[corners]
        if self.charts.value == "det":
            view = pointer.viewport.view
            places = det_places(places).clip(view.x0, view.x1)
        distances = np.linalg.norm(pointer.viewport.to_pixels(places) - pointer.pixel, axis=1)
        best = int(distances.argmin())
        low, high = curve.cuts[corners[best]].tolist()
        return (low, high), Scatter(places[[best]], [Marker(INK, "circle", 7)]), float(distances[best])

    def _in_reach(self, pointer: Pointer | None) -> bool:
        result = self._movable()
        nearest = self._nearest(result, pointer) if result and pointer else None
        return nearest is not None and nearest[2] <= _REACH

    def _hover(self, pointer: Pointer | None) -> None:
        shape = Qt.CursorShape.OpenHandCursor if self._in_reach(pointer) else Qt.CursorShape.ArrowCursor
        self.chart.view.viewport().setCursor(shape)

    def _press(self, pointer: Pointer, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.LeftButton and self._in_reach(pointer):
            self.session.cancel()
            self._dragged = self._result
            self._drag(pointer)

    def _drag(self, pointer: Pointer) -> None:
        if (result := self._dragged) and (nearest := self._nearest(result, pointer)):
            cut, mark, _ = nearest
            self.chart.view.show_overlay([mark])  # the operating point follows once it has been counted
            negative = other_class(result.analysis, result.positive)
            document = with_cut(self.session.history.committed, result.positive, negative, cut)
            if document != self.session.document:
                self.session.preview(document)

    def _release(self) -> None:
        if self._dragged:
            self._let_go()
            self.session.commit(_STEP)

    def _let_go(self) -> None:
        self._dragged = None
        self.chart.view.show_overlay([])

    def _type_rate(self, text: str) -> None:
        if not (text := text.strip()):
            return
        rate = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if not 0 <= rate <= 1:
            raise PrvizError("A false-alarm rate must be from 0 to 1, such as 0.05 or 5%.")
        if (result := self._movable()) is None:
            raise PrvizError("The curve is still being computed. Try again when it is drawn.")
        self.problem.hide()
        search = partial(neyman_pearson_cut, result.analysis, result.positive, rate)
        self.worker.submit(search, partial(self._take_cut, result), partial(show_text, self.problem))

    def _take_cut(self, result: _Result, cut: Cut) -> None:
        if self._movable() is result:
            negative = other_class(result.analysis, result.positive)
            self.session.apply(_STEP, lambda document: with_cut(document, result.positive, negative, cut))
