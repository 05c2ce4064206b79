"""The cross-section: densities and posteriors along a line, with thresholds that can be dragged."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.models.section import CrossSection, cut_along, default_ends
from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document
from prviz.document.state.settings import Section
from prviz.figures.figure import Figure
from prviz.figures.marks import GREY
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, button, label, row
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.report_view import ReportView
from prviz.pages.section.chart import Ruler, ruler_for, section_figure, section_line_marks
from prviz.pages.section.report import section_report
from prviz.presenters.general.handle import Handle
from prviz.reports.blocks import Block
from prviz.scenes.canvas import TabMarks

_GRIP_PIXELS = 30


class _Result(NamedTuple):
    ends: Floats
    cut: CrossSection
    ruler: Ruler
    figure: Figure
    blocks: list[Block]


def _compute(analysis: Analysis) -> _Result:
    if analysis.space.is_line:
        raise PrvizError("With one feature, the canvas itself shows the curves and the thresholds.")
    document, model = analysis.space.drawn, analysis.space.sliced(analysis.model)
    ends = default_ends(model) if document.section.ends is None else np.array(document.section.ends)
    if ends is None or not len(model.rule.live):
        raise PrvizError("A cross-section needs two classes. Add samples of both, or define a truth.")
    if (ends[0] == ends[1]).all():
        raise PrvizError("The line has no length. Put it through the means again.")
    cut, ruler = cut_along(model, ends, document.section.moved), ruler_for(ends, document.samples.features)
    return _Result(
        ends, cut, ruler, section_figure(document, model, cut, ruler), section_report(model, ends, cut)
    )


def _move_line(ends: Floats, grip: Floats, which: list[int], document: Document, point: Floats) -> Document:
    moved = ends.copy()
    moved[which] += point - grip
    if (moved[0] == moved[1]).all():
        raise PrvizError("The line needs two different ends.")
    start, end = map(tuple, moved.tolist())
    return document.but(section=Section((start, end)))


def _grips(ends: Floats, view: View) -> Floats:
    """The ends, drawn in along the line to where they are in sight."""
    along = np.linspace(0, 1, 201)[:, None]
    points = ends[0] + along * (ends[1] - ends[0])
    seen = points[view.zoomed(view.centre, 0.96).contains(points)]
    return seen[[0, -1]] if len(seen) > 1 else ends


class SectionTab(Tab):
    title, tip = "Cross-section", "Densities, posteriors and errors along a line"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.result: _Result | None = None
        self._held: int | None = None
        self.chart, self.report = Chart("Section", self.export_wanted.emit), ReportView("Areas of error")
        self.chart.setMinimumHeight(310)
        self.through_means = button("Through the means", "Put the line back", lambda: self._reset(Section()))
        self.optimum = button(
            "Reset threshold",
            "Put it back",
            lambda: self._reset(self.session.document.section.but(moved=None)),
        )
        hint = label("Drag a threshold in the chart, or the line's handles on the canvas.", "hint", wrap=True)
        self.arrange(
            self.backstage(hint),
            self.chart,
            self.report,
            self.backstage(row(self.through_means, self.optimum, STRETCH)),
            report=self.report,
            chart=self.chart,
        )
        view = self.chart.view
        view.pressed.connect(self._press)
        view.dragged.connect(self._drag)
        view.released.connect(self._release)
        view.hovered.connect(self._hover)
        self.session.interrupted.connect(self._let_go)
        canvas.view_changed.connect(self._show_line)

    def watched(self, document: Document) -> object:
        return document.section

    def show_document(self, document: Document) -> None:
        self.through_means.setVisible(document.section.ends is not None)
        self.optimum.setVisible(document.section.moved is not None)

    def show_analysis(self, analysis: Analysis) -> None:
        self.compute(partial(_compute, analysis), self._show)

    def present(self, presenting: bool, is_wide: bool) -> None:
        super().present(presenting, is_wide)
        if self.result:
            self._show(self.result)

    def refuse(self, message: str) -> None:
        self.result = None
        super().refuse(message)

    def _show(self, result: _Result) -> None:
        self.result = result
        self.chart.show_figure(result.figure, draft=int(self.session.in_gesture))
        # All but the first sentence speak of the chart.
        self.report.show_blocks(result.blocks[:1] if self.only_report else result.blocks)
        self._show_line()

    def _show_line(self) -> None:
        if self.result is None:
            return
        ends = self.result.ends
        first, last = _grips(ends, self.canvas.visible_view)
        aside = 0.75 * first + 0.25 * last
        handles = [
            Handle(first, "Move Section", partial(_move_line, np.array([first, ends[1]]), first, [0])),
            Handle(last, "Move Section", partial(_move_line, np.array([ends[0], last]), last, [1])),
            Handle(aside, "Move Section", partial(_move_line, ends, aside, [0, 1]), GREY),
        ]
        self.decorate(TabMarks(section_line_marks(ends, first, self.result.cut)), handles)

    def _threshold_near(self, pointer: Pointer | None) -> int | None:
        if pointer is None or self.result is None or not len(self.result.cut.placed):
            return None
        gaps = (
            np.abs(self.result.ruler.position(self.result.cut.placed) - pointer.point[0])
            / pointer.viewport.pitch[0]
        )
        return int(gaps.argmin()) if gaps.min() <= _GRIP_PIXELS else None

    def _hover(self, pointer: Pointer | None) -> None:
        near = self._threshold_near(pointer) is not None
        self.chart.view.viewport().setCursor(
            Qt.CursorShape.SplitHCursor if near else Qt.CursorShape.ArrowCursor
        )

    def _press(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        self.session.cancel()
        self._held = self._threshold_near(pointer)

    def _release(self) -> None:
        if self._held is not None:
            self.session.commit("Move Threshold")

    def _let_go(self) -> None:
        self._held = None

    def _drag(self, pointer: Pointer) -> None:
        if self._held is not None and self.result:
            along = float(np.clip(self.result.ruler.along(pointer.point[0]), 0, 1))
            document = self.session.document
            self.session.preview(document.but(section=document.section.but(moved=(self._held, along))))

    def _reset(self, section: Section) -> None:
        self.session.apply("Reset Section", lambda document: document.but(section=section))
