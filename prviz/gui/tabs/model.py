"""The Model tab: what was fitted, and the equations that follow."""

from prviz.core.classifiers.mixture import FittedMixtureScorer
from prviz.document.analysis import Analysis
from prviz.figures.charts.errors import likelihood_figure
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Chart, Tab
from prviz.gui.widgets.report_view import ReportView
from prviz.reports.blocks import Block, Sentence
from prviz.reports.model import parameter_report, rule_report


class ModelTab(Tab):
    title, tip, icon = "Model", "Parameters, discriminants and the equations of the boundaries", "model"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.report, self.chart = ReportView("Model"), Chart("Log-likelihood", self.export_wanted.emit)
        self.arrange(self.report, self.chart, report=self.report, chart=self.chart)
        self.layout().setStretchFactor(self.report, 2)  # type: ignore[union-attr]
        self.chart.hide()

    def show_analysis(self, analysis: Analysis) -> None:
        model = analysis.model

        def work() -> list[Block]:
            return [*map(Sentence, analysis.notes), *parameter_report(model), *rule_report(model)]

        def show(blocks: list[Block]) -> None:
            self.report.show_blocks(blocks)
            for widget in (self.chart, self.chart.export):
                widget.setVisible(isinstance(model.scorer, FittedMixtureScorer))
            if isinstance(model.scorer, FittedMixtureScorer):
                self.chart.show_figure(likelihood_figure(analysis.document, model.scorer))

        self.compute(work, show)
