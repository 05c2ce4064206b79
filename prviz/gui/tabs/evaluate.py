"""The Evaluate tab: errors on samples that the fit did not see, ROC, and error against an option."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy

from prviz.core.basics.arrays import Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted, number, percent
from prviz.core.data.samples import Samples
from prviz.core.evaluation.confusion import confusion
from prviz.core.evaluation.evaluate import Evaluation, evaluate
from prviz.core.evaluation.roc import roc
from prviz.core.evaluation.schemes import FOLDS, KIND, KINDS, SEED, SHARE, Scheme, split
from prviz.core.evaluation.sweep import Sweep, sweep, swept_option
from prviz.document.analysis import Analysis, compared_methods, truth_decides
from prviz.document.document import Document
from prviz.figures.charts.errors import roc_figure, sweep_figure, sweep_scale
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.panel import method_edit
from prviz.gui.tabs.tab import Chart, Tab
from prviz.gui.widgets.basics import STRETCH, button, describe, group, label, row, show_text
from prviz.gui.widgets.fields import Menu, NumberField, Segments
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.progress import WorkBar
from prviz.gui.widgets.report_view import ReportView
from prviz.gui.worker import Worker
from prviz.reports.blocks import Block, Heading, Sentence, Table
from prviz.reports.evaluation import confusion_report


class _Result(NamedTuple):
    blocks: list[Block]
    samples: Samples
    decisions: Ints
    evaluation: Evaluation | None


def _evaluate(analysis: Analysis) -> _Result:
    document, method = analysis.document, analysis.document.method
    scheme, evaluation = document.scheme, None
    if truth_decides(document):
        plan = split(document.samples, scheme, document.test)
        samples, decisions, notes = plan.judged, analysis.model.decide(plan.judged.points), plan.notes
    else:
        evaluation = evaluate(document.samples, method.classifier, method.arguments, scheme, document.test)
        samples, decisions, notes = evaluation.samples, evaluation.decisions, evaluation.notes
    counts = confusion(samples.labels, decisions, len(samples.classes))
    title = "Bayes rule of the truth" if truth_decides(document) else method.title
    blocks = [
        *confusion_report(f"{title}. {scheme.title}", counts, samples.classes, analysis.model.rule),
        *map(Sentence, notes),
    ]
    others: list[Block] = []
    for index, (each, model) in enumerate(zip(compared_methods(document), analysis.compared, strict=True)):
        if (truth_decides(document) or each.pin != method.pin) and (judged := analysis.judged(index)):
            report = confusion_report(f"{each.title}. {scheme.title}", judged, samples.classes, model.rule)
            others += [replace(block, links={}) if isinstance(block, Table) else block for block in report]
    blocks += [Heading("Compared"), *others] * bool(others)
    return _Result(blocks, samples, decisions, evaluation)


class EvaluateTab(Tab):
    title, tip, icon = "Evaluate", "Confusion matrix, cross-validation, ROC and the choice of k", "evaluate"

    def __init__(self, canvas: Canvas, open_test_file: Callable[[], object]) -> None:
        super().__init__(canvas)
        self._open_test_file = open_test_file
        self._result: _Result | None = None
        self._sweep: Sweep | None = None
        self._swept: object = None
        self.scheme = Menu(KIND.label, KINDS, self._choose_scheme, KIND.help)
        self.fields = {
            option.name: NumberField(
                option.label,
                partial(self._set, option.name),
                self.problem,
                option.help,
                whole=option.whole,
                digits=4,
            )
            for option in (SHARE, FOLDS, SEED)
        }
        self._settings = {
            option.name: group(row(option.label, self.fields[option.name])) for option in (SHARE, FOLDS, SEED)
        }
        self.test_file = button("Open…", "Choose the file of test samples", open_test_file, "open")
        self.report = ReportView("Confusion matrix")
        self.report.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.report.setMaximumHeight(15 * self.fontMetrics().lineSpacing())
        self.charts = Segments(
            {"roc": ("ROC", "One class against the rest"), "sweep": ("Error against k", "")},
            lambda _: self._show_chart(),
        )
        self.positive = Menu(
            "Positive class", {}, lambda _: self._show_chart(), "The class that counts as positive"
        )
        self._positive = group(row("Positive", self.positive))
        self.chart, self.hint = (
            Chart("Evaluation chart", self.export_wanted.emit),
            label(role="hint", wrap=True),
        )
        self.sweeper = Worker(self)
        self.arrange(
            row(KIND.label, self.scheme, *self._settings.values(), self.test_file),
            *(self.problem, self.report, row(self.charts, STRETCH, self._positive), self.chart, self.hint),
            WorkBar([self.sweeper], lambda: show_text(self.hint, "Cancelled before the last value.")),
            report=self.report,
            chart=self.chart,
        )
        self.report.anchorClicked.connect(self._highlight)
        self.chart.view.pressed.connect(self._take_value)

    def watched(self, document: Document) -> object:
        return document.scheme, document.classes, document.method.classifier

    def show_document(self, document: Document) -> None:
        scheme, option = document.scheme, swept_option(document.method.classifier)
        self.scheme.show_value(scheme.kind)
        used = {"hold-out": ("share", "seed"), "k-fold": ("folds", "seed")}.get(scheme.kind, ())
        for name, field in self.fields.items():
            field.show_number(getattr(scheme, name))
            self._settings[name].setVisible(name in used)
        self.test_file.setVisible(scheme.kind == "test-file")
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
        if truth_decides(document):
            self.chart.show_message("These charts are of a fitted classifier. Choose one in the side panel.")
        elif not is_roc:
            self._start_sweep(document)
        elif self._result and (evaluation := self._result.evaluation) and document.classes:
            self._swept, index = None, int(self.positive.value)
            name, colour = document.classes[index], document.styles[index].colour
            show_text(self.hint, "Click a count in the matrix to mark its samples on the canvas.")
            self.sweeper.submit(
                lambda: roc_figure(roc(evaluation, index), name, colour),
                self.chart.show_figure,
                self.chart.show_message,
                patient=True,
            )

    def _start_sweep(self, document: Document) -> None:
        method, option = document.method, swept_option(document.method.classifier)
        fixed = {name: value for name, value in method.arguments.items() if not option or name != option.name}
        inputs = (document.samples, method.classifier, fixed, document.scheme, document.test)
        if inputs != self._swept:
            self._swept, self._sweep = inputs, None
            quick = self.session.in_gesture and self.sweeper.seconds < 0.3
            if not quick:
                self.chart.show_message("Computing…")
            self.sweeper.stream(
                lambda: sweep(*inputs), self._show_sweep, self.chart.show_message, patient=quick
            )
        elif self._sweep:
            self._show_sweep(self._sweep)

    def _show_sweep(self, result: Sweep) -> None:
        self._sweep = result
        current: Any = self.session.document.method.values.get(result.option.name)
        self.chart.show_figure(sweep_figure(result, current))
        best = int(np.argmin(result.errors))
        least = (
            f"Least: {percent(result.errors[best])} at {result.option.name} = {number(result.values[best])}."
        )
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

    def _choose_scheme(self, kind: str) -> None:
        if kind == "test-file" and self.session.document.test is None:
            self.scheme.show_value(self.session.document.scheme.kind)
            self._open_test_file()
        else:
            self._set("kind", kind)

    def _set(self, name: str, value: Any) -> None:
        if name == "share" and not 0 < value < 1:
            raise PrvizError("The share held out must be between 0 and 1, such as 0.25 or 1/4.")
        scheme: Scheme = replace(self.session.document.scheme, **{name: value})
        self.session.apply("Change Evaluation", lambda document: document.but(scheme=scheme))

    def _highlight(self, link: QUrl) -> None:
        if result := self._result:
            true, decided = map(int, link.toString().split(","))
            points = result.samples.points[(result.samples.labels == true) & (result.decisions == decided)]
            again = np.array_equal(points, self.canvas.highlighted)
            self.canvas.highlight(None if again else points)
            verdict = f"decided as {result.samples.classes[decided]}" if decided >= 0 else "rejected"
            text = f"Boxed: {counted(len(points), 'sample')} of {result.samples.classes[true]} {verdict}."
            self.session.message.emit("" if again else text)
