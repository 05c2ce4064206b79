"""Errors on samples that the fit did not see, and ROC."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QHideEvent

from prviz.core.basics.wording import counted
from prviz.core.evaluation.evaluate import Evaluation
from prviz.core.evaluation.roc import Roc, roc
from prviz.document.analysis import Analysis, evaluate_method, training_confusion
from prviz.document.choices import chosen_method, drawn_samples
from prviz.document.document import Document
from prviz.document.space import Space
from prviz.figures.charts.errors import roc_figure
from prviz.files.project.columns import leak_notes
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.scheme import SchemePanel
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import group, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Menu
from prviz.gui.widgets.progress import WorkBar
from prviz.gui.widgets.report_view import ReportView
from prviz.reports.blocks import Block, Sentence
from prviz.reports.evaluation import confusion_report

_LEAVE_ONE_OUT_BIAS = (
    "Pooled leave-one-out biases the area low: each fit leans away from the class of the sample that it "
    "lacks. A hold-out has no such bias."
)


class _Result(NamedTuple):
    blocks: list[Block]
    evaluation: Evaluation
    space: Space


def _evaluate(analysis: Analysis) -> _Result:
    document = analysis.document
    method = chosen_method(document)
    evaluation = evaluate_method(document, method, analysis.model)
    rule, title = analysis.model.rule, f"{method.title}. {document.scheme.title}"
    blocks = [
        *confusion_report(title, evaluation.confusion, evaluation.samples.classes, rule),
        *map(Sentence, [*evaluation.notes, *leak_notes(document)]),
    ]
    if evaluation.validation:
        title = f"{method.title}. Validation error"
        blocks += confusion_report(title, evaluation.validation, document.classes, rule, linked=False)
    if on_all := analysis.on_all:
        title = f"{method.title}. {document.scheme.name} (fitted on all)"
        blocks += confusion_report(
            title, training_confusion(on_all), document.classes, on_all.rule, linked=False
        )
    return _Result(blocks, evaluation, analysis.space)


class EvaluateTab(Tab):
    title, tip = "Counted", "Confusion matrix, cross-validation and ROC"

    def __init__(self, canvas: Canvas, open_test_file: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._result: _Result | None = None
        self.scheme = SchemePanel(self.session, open_test_file)
        self.report = ReportView("Confusion matrix")
        self.positive = Menu(
            "Positive class", {}, lambda _: self._show_chart(), "The class that counts as positive"
        )
        self._positive = group(row("Positive", self.positive))
        self.chart = Chart("Evaluation chart", self.export_wanted.emit)
        self.hint = label(role="hint", wrap=True)
        self.sweeper = Worker(self)
        self.arrange(
            self.scheme,
            self.report,
            self._positive,
            self.chart,
            self.hint,
            WorkBar([self.sweeper], lambda: show_text(self.hint, "Cancelled before the last value.")),
            report=self.report,
            chart=self.chart,
        )
        self.report.anchorClicked.connect(self._highlight)

    def watched(self, document: Document) -> object:
        return document.scheme, document.classes, document.method.classifier

    def show_document(self, document: Document) -> None:
        self.positive.offer({str(index): name for index, name in enumerate(document.classes)})

    def show_analysis(self, analysis: Analysis) -> None:
        self.canvas.highlight()
        self.compute(partial(_evaluate, analysis), self._show)

    def refuse(self, message: str) -> None:
        self._result = None
        self.sweeper.cancel()
        show_text(self.hint, "")
        super().refuse(message)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self.sweeper.cancel()
            self.canvas.highlight()

    def _show(self, result: _Result) -> None:
        self._result = result
        self.report.show_blocks(result.blocks)
        self._show_chart()

    def _show_chart(self) -> None:
        document = self.session.document
        if self._result and document.classes:
            index = int(self.positive.value)
            name, colour = document.classes[index], document.styles[index].colour
            curve = partial(roc, self._result.evaluation, index)
            self.sweeper.submit(
                curve, partial(self._show_roc, name, colour), self.chart.show_message, let_finish=True
            )

    def _show_roc(self, name: str, colour: str, curve: Roc) -> None:
        self.chart.show_figure(roc_figure(curve, name, colour))
        advice = "Click a count in the matrix to mark its samples on the canvas."
        show_text(self.hint, _LEAVE_ONE_OUT_BIAS if curve.biased_low else advice)

    def _highlight(self, link: QUrl) -> None:
        if self._result:
            result = self._result.evaluation
            true, decided = map(int, link.toString().split(","))
            rows = result.rows[(result.samples.labels == true) & (result.decisions == decided)]
            points = drawn_samples(self._result.space.drawn)[-1].points[rows]
            again = np.array_equal(points, self.canvas.highlighted)
            self.canvas.highlight(None if again else points)
            count, names = counted(len(points), "sample"), result.samples.classes
            if decided >= 0:
                text = f"Boxed: {count} of {names[true]} decided as {names[decided]}."
            else:
                text = f"Boxed: {count} of {names[true]} rejected."
            self.session.message.emit("" if again else text)
