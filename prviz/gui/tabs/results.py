"""The results table of the compared classifiers and the swept values, with their curve and their matrices."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QSplitter, QToolButton

from prviz.document.analysis.analysis import Analysis
from prviz.document.state.choices import chosen_method, keeping_row, tabled_methods
from prviz.files.project.columns import leak_notes
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.dialogs.messages import choose_target, guarded
from prviz.gui.panels.scheme import SchemePanel
from prviz.gui.panels.sweep import SweepPanel
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import DIVIDER, STRETCH, button, column, group, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.enlarger import Enlarger
from prviz.gui.widgets.fields import Caption, Segments
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.pasting import copy_table, pasteable
from prviz.gui.widgets.report_view import ReportView
from prviz.gui.widgets.results_view import ResultsView
from prviz.pages.results.chart import sweep_figure, sweep_scale
from prviz.pages.results.file import save_results
from prviz.pages.results.report import (
    best_sentence,
    captioned_table,
    problems,
    results_caption,
    results_report,
    row_report,
)
from prviz.pages.results.rows import Results, tabulate, with_method
from prviz.reports.blocks import Sentence
from prviz.reports.rendering import as_latex_box

_FILES = {".csv": "CSV for a spreadsheet", ".tex": "LaTeX"}
_ONE_ROW = "For more rows, vary an option, or choose Compare and pin classifiers."


class ResultsTab(Tab):
    title, tip = "Table", "Compare classifiers, or values of an option, in one table"

    def __init__(self, canvas: Canvas, open_test_file: Callable[[], object]) -> None:
        super().__init__(canvas)
        self.results: Results | None = None
        self.scheme, self.sweep = SchemePanel(self.session, open_test_file), SweepPanel(self.session)
        self.table, self.summary = ResultsView(self._choose, self._copy), label(role="hint", wrap=True)
        self.report, self.chart = (
            ReportView("Confusion matrix"),
            Chart("Error curve", self.export_wanted.emit),
        )
        captions = {
            "curve": Caption("Curve", "The error against the values. Click it to take one"),
            "matrix": Caption("Matrix", "The confusion matrix of the chosen row"),
        }
        self.details = Segments(captions, lambda _: self._show_details())
        self.copy = button("Copy", "Copy the table for Word or Excel", self._copy, "copy")
        self.matrices = button("All matrices", "Copy the confusion matrix of every row", self._copy_matrices)
        self.latex = button("LaTeX", "Copy the table as LaTeX", self._copy_latex)
        self.save = button("Save…", "Save the table as CSV or LaTeX", lambda: None, "save")
        self.save.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.save.setMenu(menu := QMenu(self))
        for suffix, kind in _FILES.items():
            menu.addAction(f"{kind}…", partial(guarded, self, partial(self._save, suffix)))
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=DIVIDER)
        tools = row(self.copy, self.latex, self.save, self.matrices, STRETCH)
        self._switch = group(row(self.details, self.chart.numbers, self.chart.export))
        self._rows = group(self.table, self.summary, self.backstage(tools))
        parts.addWidget(self._rows)
        parts.addWidget(group(self.backstage(self._switch), self.chart, self.report))
        parts.setSizes([3000, 2000])
        layout = column(self.backstage(self.scheme, self.sweep), parts, self.work, into=self, margin=8)
        layout.setStretchFactor(parts, 1)
        self.chart.setMinimumHeight(170)
        Enlarger(self.table, at_top_left=True)
        Enlarger(self.report)
        Enlarger(self.chart.view)
        self.chart.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.chart.view.pressed.connect(self._take_value)
        self.work.overdue.connect(self._drop_stale)
        self._show(None)

    def show_analysis(self, analysis: Analysis) -> None:
        document = analysis.document
        quick = self.session.in_gesture and self.worker.seconds < 0.3
        rows = partial(tabulate, document, tabled_methods(document), self.results)
        self.worker.stream(rows, self._show, self.refuse, let_finish=quick)

    def present(self, presenting: bool, is_wide: bool) -> None:
        """An audience sees a sweep as its curve."""
        super().present(presenting, is_wide)
        has_curve = presenting and self.session.document.comparison.sweep is not None
        self._rows.setHidden(has_curve)
        if has_curve:
            self.details.show_value("curve")
            self._show_details()

    def cancelled(self) -> None:
        self._drop_stale()
        show_text(self.summary, "Cancelled. Any change goes on from here.")

    def refuse(self, message: str) -> None:
        self._show(None)
        show_text(self.summary, message)

    def _drop_stale(self) -> None:
        if self.results and self.results.document is not self.session.document:
            self.refuse("Computing…")

    def _show(self, results: Results | None) -> None:
        self.results = results
        self.table.show_results(results, self._chosen_row())
        for each in (self.copy, self.latex, self.save, self.matrices):
            each.setEnabled(bool(results and results.rows))
        if results:
            advice = _ONE_ROW if len(results.methods) == 1 else best_sentence(results)
            sentences = [
                results_caption(results),
                advice,
                *problems(results)[:2],
                *leak_notes(results.document),
            ]
            show_text(self.summary, " ".join(filter(None, sentences)))
        self._show_details()

    def _show_details(self) -> None:
        results, chosen = self.results, self._chosen_row()
        sweep = results.document.comparison.sweep if results else None
        curve = None
        if results and sweep and self.details.value == "curve":
            curve = sweep_figure(results, sweep, chosen)
        self._switch.setVisible(sweep is not None)
        self.chart.show_or_hide(curve)
        self.report.setVisible(curve is None)
        if results and chosen is not None and chosen < len(results.rows):
            self.report.show_blocks(row_report(results, chosen))
        else:
            self.report.show_blocks(
                [Sentence("Click a row to see its regions and its matrix.")] if results else []
            )

    def _chosen_row(self) -> int | None:
        if self.results is None:
            return None
        chosen, methods = chosen_method(self.results.document).pin, self.results.methods
        return methods.index(chosen) if chosen in methods else None

    def _choose(self, index: int, details: str = "matrix") -> None:
        if self.results:
            self.details.show_value(details)
            method = self.results.methods[index]
            self.session.apply("Choose a Row", lambda document: with_method(keeping_row(document), method))
            self._show_details()

    def _take_value(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        if self.results and (sweep := self.results.document.comparison.sweep):
            places = np.log10(sweep.values) if sweep_scale(sweep) == "log" else np.array(sweep.values)
            self._choose(int(np.abs(places - pointer.point[0]).argmin()), "curve")

    def _copy(self) -> None:
        if self.results:
            copy_table(captioned_table(self.results), results_report(self.results))
            self.session.message.emit("Copied the table. Paste it into Word or Excel.")

    def _copy_matrices(self) -> None:
        if results := self.results:
            blocks = [block for index in range(len(results.rows)) for block in row_report(results, index)]
            QGuiApplication.clipboard().setMimeData(pasteable(blocks))
            self.session.message.emit("Copied every confusion matrix.")

    def _copy_latex(self) -> None:
        if self.results:
            QGuiApplication.clipboard().setText(as_latex_box(results_report(self.results)))
            self.session.message.emit("Copied the table as LaTeX.")

    def _save(self, suffix: str) -> None:
        results, name = self.results, f"{self.session.name} results{suffix}"
        if results and (path := choose_target(self, "Save the Table", name, _FILES[suffix])):
            save_results(results, path, suffix)
            self.session.message.emit(f"Saved {path.name}.")
