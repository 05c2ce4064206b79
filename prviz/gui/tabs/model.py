"""The Model tab: what was fitted, and the equations that follow."""

from collections.abc import Sequence
from functools import partial

from prviz.document.analysis.analysis import Analysis
from prviz.figures.figure import Figure
from prviz.figures.marks import Mark
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.formula_view import FormulaView
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Block, Sentence, Topic
from prviz.scenes.canvas import TabMarks


class ModelTab(Tab):
    title, tip = "Numbers", "Parameters, discriminants and the equations of the boundaries"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.report, self.chart = FormulaView("Model"), Chart("Chart of the model", self.export_wanted.emit)
        self.arrange(self.report, self.chart, report=self.report, chart=self.chart)
        self.chart.show_or_hide(None)
        self._shown: Analysis | None = None
        self.report.pointed.connect(self._point_at)
        self.chart.view.hovered.connect(self._hover)

    def show_analysis(self, analysis: Analysis) -> None:
        presenter = presenter_of(analysis.model, analysis.space.plane)

        def work() -> tuple[list[Block], Figure | None]:
            blocks = [*map(Sentence, analysis.notes), *presenter.summary()]
            return blocks, presenter.chart(analysis.document.styles)

        self.compute(work, partial(self._show, analysis))

    def _show(self, analysis: Analysis, result: tuple[list[Block], Figure | None]) -> None:
        blocks, figure = result
        self._shown = analysis
        self._hover(None)
        self.report.show_blocks(blocks)
        self.chart.show_or_hide(figure)

    def _hover(self, pointer: Pointer | None) -> None:
        on_chart: list[Mark] = []
        on_canvas: list[Mark] = []
        if pointer and (analysis := self._shown):
            presenter = presenter_of(analysis.model, analysis.space.plane)
            on_chart, on_canvas = presenter.chart_hover(
                analysis.document.styles, pointer.point, self.canvas.visible_view
            )
        self.chart.view.show_overlay(on_chart)
        if on_canvas or self.canvas.tab_marks.marks:
            self.decorate(TabMarks(on_canvas))

    def _point_at(self, topics: Sequence[Topic]) -> None:
        if analysis := self._shown:
            presenter, styles = presenter_of(analysis.model, analysis.space.plane), analysis.document.styles
            parts = [topic.label for topic in topics if topic.kind == "part"]
            marks = [presenter.part_marks(styles, part, self.canvas.visible_view) for part in parts]
            self.decorate(TabMarks([mark for each in marks for mark in each]))
