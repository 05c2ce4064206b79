"""The errors that the true densities imply."""

from prviz.core.basics.wording import counted
from prviz.document.analysis import Analysis
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.report_view import ReportView
from prviz.reports.blocks import Sentence
from prviz.reports.evaluation import truth_report


class TrueErrorsTab(Tab):
    title, tip = "True", "The Bayes error, the true error and their bounds"

    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__(canvas)
        self._live_errors = live_errors
        self.report = ReportView("True errors")
        self.arrange(self.report, report=self.report)
        live_errors.changed.connect(self.update_analysis)

    def show_analysis(self, analysis: Analysis) -> None:
        errors = self._live_errors.latest
        if errors is None:
            self.refuse("Computing…")
        elif errors.truth is None:
            self.refuse(
                "A true error needs true densities. Define them in the side panel (F9), under Densities."
            )
        else:
            features = counted(errors.analysis.space.features, "feature")
            method = Sentence(
                f"These are integrals over all values of the {features} that the classifier sees."
            )
            self.report.show_blocks([*truth_report(errors.truth), method])
