"""The confusion matrix, on the samples that the scheme judges by."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QHideEvent

from prviz.core.basics.wording import counted
from prviz.core.evaluation.evaluate import Evaluation
from prviz.document.analysis.analysis import Analysis, evaluation_of, training_confusion
from prviz.document.state.choices import chosen_method, drawn_samples
from prviz.document.state.space import Space
from prviz.files.project.columns import leak_notes
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.scheme import SchemePanel
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.report_view import ReportView
from prviz.presenters.general.errors import confusion_report
from prviz.reports.blocks import Block, Sentence


class _Result(NamedTuple):
    blocks: list[Block]
    evaluation: Evaluation
    space: Space


def _evaluate(analysis: Analysis) -> _Result:
    document = analysis.document
    method, evaluation = chosen_method(document), evaluation_of(analysis)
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
    title, tip = "Counted", "The confusion matrix, with precision and recall"

    def __init__(self, canvas: Canvas, open_test_file: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._result: _Result | None = None
        self.scheme = SchemePanel(self.session, open_test_file)
        self.report = ReportView("Confusion matrix")
        self.hint = label("Click a count in the matrix to mark its samples on the canvas.", "hint", wrap=True)
        self.arrange(self.backstage(self.scheme), self.report, self.backstage(self.hint), report=self.report)
        self.report.anchorClicked.connect(self._highlight)

    def show_analysis(self, analysis: Analysis) -> None:
        self.canvas.highlight()
        self.compute(partial(_evaluate, analysis), self._show)

    def refuse(self, message: str) -> None:
        self._result = None
        self.hint.hide()
        super().refuse(message)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self.canvas.highlight()

    def _show(self, result: _Result) -> None:
        self._result = result
        self.report.show_blocks(result.blocks)
        self.hint.show()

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
