"""The Model tab: what was fitted, and the equations that follow."""

from prviz.document.analysis import Analysis
from prviz.figures.figure import Figure
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.formula_view import FormulaView
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Block, Sentence


class ModelTab(Tab):
    title, tip = "Numbers", "Parameters, discriminants and the equations of the boundaries"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.report, self.chart = FormulaView("Model"), Chart("Progress of the fit", self.export_wanted.emit)
        self.arrange(self.report, self.chart, report=self.report, chart=self.chart)
        self.chart.hide()

    def show_analysis(self, analysis: Analysis) -> None:
        presenter = presenter_of(analysis.model, analysis.space.plane)

        def work() -> tuple[list[Block], Figure | None]:
            blocks = [*map(Sentence, analysis.notes), *presenter.summary()]
            return blocks, presenter.chart(analysis.document.styles)

        self.compute(work, self._show)

    def _show(self, result: tuple[list[Block], Figure | None]) -> None:
        blocks, figure = result
        self.report.show_blocks(blocks)
        for widget in (self.chart, self.chart.export):
            widget.setVisible(figure is not None)
        if figure:
            self.chart.show_figure(figure)
