"""Errors on samples that the fit did not see, ROC, and error against an option."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QHideEvent

from prviz.core.basics.wording import counted, number
from prviz.core.evaluation.confusion import Confusion
from prviz.core.evaluation.evaluate import Evaluation
from prviz.core.evaluation.roc import Roc, roc
from prviz.core.evaluation.sweep import Sweep, sweep
from prviz.core.models.model import Model
from prviz.document.analysis import Analysis, evaluate_method, judging_inputs, training_confusion
from prviz.document.choices import chosen_method, drawn_samples, truth_decides
from prviz.document.document import Document
from prviz.document.method import Method
from prviz.document.space import Space
from prviz.figures.charts.errors import roc_figure, sweep_figure, sweep_scale
from prviz.files.project.columns import leak_notes
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.panel import method_edit
from prviz.gui.panels.scheme import SchemePanel
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, describe, group, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Caption, Menu, Segments
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.progress import WorkBar
from prviz.gui.widgets.report_view import ReportView
from prviz.reports.blocks import Block, Heading, Sentence, Table
from prviz.reports.evaluation import confusion_report, error_rate_phrase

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

    def report(method: Method, model: Model, counts: Confusion) -> list[Block]:
        title = f"{method.title}. {document.scheme.title}"
        return confusion_report(title, counts, evaluation.samples.classes, model.rule)

    blocks = [
        *report(method, analysis.model, evaluation.confusion),
        *map(Sentence, [*evaluation.notes, *leak_notes(document)]),
    ]
    if evaluation.validation:
        title = f"{method.title}. Validation error"
        blocks += _unlinked(
            confusion_report(title, evaluation.validation, document.classes, analysis.model.rule)
        )
    if on_all := analysis.on_all:
        title = f"{method.title}. {document.scheme.name} (fitted on all)"
        blocks += _unlinked(
            confusion_report(title, training_confusion(on_all), document.classes, on_all.rule)
        )
    others = [each for each in analysis.compared if each.method.pin != method.pin]
    if others:
        blocks.append(Heading("Compared"))
    for each in others:
        counts = each.judged or evaluate_method(document, each.method, each.model).confusion
        blocks += _unlinked(report(each.method, each.model, counts))
    return _Result(blocks, evaluation, analysis.space)


def _unlinked(blocks: list[Block]) -> list[Block]:
    """Only the samples of the first matrix can be marked."""
    return [replace(block, links={}) if isinstance(block, Table) else block for block in blocks]


class EvaluateTab(Tab):
    title, tip = "Counted", "Confusion matrix, cross-validation, ROC and the choice of k"

    def __init__(self, canvas: Canvas, open_test_file: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._result: _Result | None = None
        self._sweep: Sweep | None = None
        self._swept: object = None
        self.scheme = SchemePanel(self.session, open_test_file)
        self.report = ReportView("Confusion matrix")
        self.charts = Segments(
            {"roc": Caption("ROC", "One class against the rest"), "sweep": Caption("Error against k", "")},
            lambda _: self._show_chart(),
        )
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
            row(self.charts, STRETCH, self._positive),
            self.chart,
            self.hint,
            WorkBar([self.sweeper], lambda: show_text(self.hint, "Cancelled before the last value.")),
            report=self.report,
            chart=self.chart,
        )
        self.report.anchorClicked.connect(self._highlight)
        self.chart.view.pressed.connect(self._take_value)

    def watched(self, document: Document) -> object:
        return document.scheme, document.classes, document.method.classifier

    def show_document(self, document: Document) -> None:
        option = document.method.kind.swept_option
        self.positive.offer({str(index): name for index, name in enumerate(document.classes)})
        sweeps = self.charts.buttons["sweep"]
        sweeps.setText(f"Error against {option.name if option else 'an option'}")
        describe(sweeps, sweeps.text(), "Try many values, and click the curve to take one")

    def show_analysis(self, analysis: Analysis) -> None:
        self.canvas.highlight()
        self.compute(partial(_evaluate, analysis), self._show)
        if self.charts.value == "sweep":
            self._show_chart()

    def refuse(self, message: str) -> None:
        self._result = self._swept = None
        self.sweeper.cancel()
        show_text(self.hint, "")
        super().refuse(message)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self.sweeper.cancel()
            self._swept = None
            self.canvas.highlight()

    def _show(self, result: _Result) -> None:
        self._result = result
        self.report.show_blocks(result.blocks)
        if self.charts.value == "roc":
            self._show_chart()

    def _show_chart(self) -> None:
        is_roc, document = self.charts.value == "roc", self.session.document
        self._positive.setVisible(is_roc)
        if not self.session.in_gesture:
            show_text(self.hint, "")
        self.chart.view.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if is_roc else Qt.CursorShape.PointingHandCursor
        )
        if not is_roc and truth_decides(document):
            self.chart.show_message("The Bayes rule has no option to vary. Choose a fitted classifier.")
        elif not is_roc:
            self._start_sweep(document)
        elif self._result and document.classes:
            self._swept, index = None, int(self.positive.value)
            name, colour = document.classes[index], document.styles[index].colour
            curve = partial(roc, self._result.evaluation, index)
            self.sweeper.submit(
                curve, partial(self._show_roc, name, colour), self.chart.show_message, let_finish=True
            )

    def _show_roc(self, name: str, colour: str, curve: Roc) -> None:
        self.chart.show_figure(roc_figure(curve, name, colour))
        advice = "Click a count in the matrix to mark its samples on the canvas."
        show_text(self.hint, _LEAVE_ONE_OUT_BIAS if curve.biased_low else advice)

    def _start_sweep(self, document: Document) -> None:
        method, option = document.method, document.method.kind.swept_option
        source, options = judging_inputs(document, method)
        fixed = {name: value for name, value in options.items() if not option or name != option.name}
        inputs = (source.samples, method.classifier, fixed, document.scheme, source.test)
        if inputs != self._swept:
            self._swept, self._sweep = inputs, None
            quick = self.session.in_gesture and self.sweeper.seconds < 0.3
            if not quick:
                self.chart.show_message("Computing…")
            self.sweeper.stream(
                lambda: sweep(*inputs), self._show_sweep, self.chart.show_message, let_finish=quick
            )
        elif self._sweep:
            self._show_sweep(self._sweep)

    def _show_sweep(self, result: Sweep) -> None:
        self._sweep = result
        current: Any = self.session.document.method.values.get(result.option.name)
        self.chart.show_figure(sweep_figure(result, current))
        best = int(np.argmin(result.errors))
        where = f"{result.option.name} = {number(result.values[best])}"
        least = f"Least: {error_rate_phrase(result.judged[best])} at {where}."
        advice = {
            "training": "Training error flatters; judge on held-out samples.",
            "test-file": f"{least} Choosing by it flatters the test error.",
        }.get(result.scheme.kind, least)
        show_text(self.hint, f"{advice} Click the curve to take a value.")

    def _take_value(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        if self.charts.value == "sweep" and (result := self._sweep):
            places = np.log10(result.values) if sweep_scale(result) == "log" else np.array(result.values)
            value = {result.option.name: result.values[np.abs(places - pointer.point[0]).argmin()]}
            self.session.apply(
                f"Change {result.option.label}", method_edit(lambda method: method.with_options(**value))
            )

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
