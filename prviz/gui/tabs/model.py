"""The gestures of the model's page: pointing at its chart, or at a part of its report, marks the canvas."""

from collections.abc import Sequence
from typing import cast

from prviz.figures.marks import Mark
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import PlainTab
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.formula_view import FormulaView
from prviz.pages.model import ModelContent
from prviz.pages.page import Page
from prviz.reports.blocks import Topic
from prviz.scenes.canvas import PageMarks


class ModelTab(PlainTab[ModelContent]):
    def __init__(self, page: Page[ModelContent], canvas: Canvas) -> None:
        super().__init__(page, canvas)
        cast(FormulaView, self.report).pointed.connect(self._point_at)
        self.chart.view.hovered.connect(self._hover)

    def show_on_canvas(self, content: ModelContent) -> None:
        self._hover(None)

    def _hover(self, pointer: Pointer | None) -> None:
        on_chart: list[Mark] = []
        on_canvas: list[Mark] = []
        if pointer and (content := self.content):
            view = self.canvas.visible_view
            on_chart, on_canvas = content.presenter.chart_hover(content.styles, pointer.point, view)
        self.chart.view.show_overlay(on_chart)
        if on_canvas or self.canvas.page_marks.marks:
            self.decorate(PageMarks(on_canvas))

    def _point_at(self, topics: Sequence[Topic]) -> None:
        if content := self.content:
            parts, view = [topic.label for topic in topics if topic.kind == "part"], self.canvas.visible_view
            marks = [content.presenter.part_marks(content.styles, part, view) for part in parts]
            self.decorate(PageMarks([mark for each in marks for mark in each]))
