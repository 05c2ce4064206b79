"""What the true densities imply: errors, their bounds, and how near the estimates come."""

from functools import partial

import numpy as np

from prviz.core.basics.wording import counted
from prviz.document.analysis.analysis import Analysis, samples_are_outdated
from prviz.document.analysis.true_errors import TrueErrors
from prviz.document.state.choices import chosen_method
from prviz.figures.figure import Figure
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.report_view import ReportView
from prviz.pages.true_errors.chart import chernoff_figure
from prviz.pages.true_errors.estimates import estimates_report, likelihood_report
from prviz.presenters.general.errors import truth_report
from prviz.reports.blocks import Block, Sentence

_OLD_SAMPLES = "These samples were made before the densities were changed."


def _report(analysis: Analysis, errors: TrueErrors) -> tuple[list[Block], Figure | None]:
    document, truth = analysis.document, analysis.truth
    assert truth is not None
    assert analysis.bayes is not None
    features = counted(analysis.space.features, "feature")
    estimates = estimates_report(truth, analysis.model, chosen_method(document).title)
    if estimates and samples_are_outdated(document):
        estimates.insert(1, Sentence(_OLD_SAMPLES, strong=True))
    blocks = [
        *truth_report(errors),
        Sentence(f"These are integrals over all values of the {features} that the classifier sees."),
        *likelihood_report(analysis.bayes, analysis.model),
        *estimates,
    ]
    if errors.bounds is None:
        return blocks, None
    first = truth.classes[np.flatnonzero(truth.priors)[0]]
    return blocks, chernoff_figure(errors.bounds, errors.least_error.error.known, first, errors.stand_in)


class TrueErrorsTab(Tab):
    title, tip = (
        "True",
        "The Bayes error and its bounds, the true error, and true against estimated parameters",
    )

    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__(canvas)
        self._live_errors = live_errors
        self.report, self.chart = ReportView("True errors"), Chart("Chernoff bound", self.export_wanted.emit)
        self.arrange(self.report, self.chart, report=self.report, chart=self.chart)
        self.chart.show_or_hide(None)
        live_errors.changed.connect(self.update_analysis)

    def show_analysis(self, analysis: Analysis) -> None:
        errors = self._live_errors.latest
        if errors and errors.truth:
            self.compute(partial(_report, errors.analysis, errors.truth), self._show, let_finish=True)
            return
        self.worker.cancel()
        if errors is None:
            self.refuse("Computing…")
        else:
            self.refuse(
                "A true error needs true densities. Define them in the side panel (F9), under Densities."
            )
            self.chart.show_or_hide(None)

    def _show(self, result: tuple[list[Block], Figure | None]) -> None:
        blocks, figure = result
        self.report.show_blocks(blocks)
        self.chart.show_or_hide(figure)
