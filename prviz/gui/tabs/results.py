"""The results table on screen: a click on a row or on the curve takes that classifier."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QToolButton

from prviz.core.basics.wording import number
from prviz.core.models.options import Option, Value
from prviz.document.state.choices import keeping_row
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.dialogs.messages import choose_target, guarded
from prviz.gui.panels.compare import SweepPanel
from prviz.gui.panels.scheme import SchemePanel
from prviz.gui.tabs.tab import PageTab, divided
from prviz.gui.widgets.basics import STRETCH, button, column, group, row, show_text
from prviz.gui.widgets.enlarger import Enlarger
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.pasting import copy_table, pasteable
from prviz.pages.page import Page, Text
from prviz.pages.results.page import ResultsContent
from prviz.pages.results.report import Column, captioned_table, result_columns, row_report, save_results
from prviz.pages.results.rows import Results, with_method
from prviz.reports.rendering import as_latex_box

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FILES = {".csv": "CSV for a spreadsheet", ".tex": "LaTeX"}


class _Model(QAbstractTableModel):
    names: Sequence[str] = ()
    columns: Sequence[Column] = ()
    best: Sequence[int] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        row, column = index.row(), self.columns[index.column()]
        value = column.values[row] if row < len(column.values) else None
        if role == _Role.DisplayRole:
            return column.text(row) if row < len(column.values) else "…"
        if role == _Role.ToolTipRole and value is not None:
            return number(value, 9)
        if role == _Role.FontRole:
            return self._font(row)
        return _RIGHT if role == _Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            text, tip = _in_two_lines(self.columns[section].heading), self.columns[section].tip
        else:
            tip = self.names[section]
            text = f"★ {tip}" if section in self.best else tip
        if role == _Role.ToolTipRole:
            return f"<qt>{html.escape(tip)}</qt>"
        return text if role == _Role.DisplayRole else None

    def _font(self, row: int) -> QFont:
        font = QFont()
        font.setBold(row in self.best)
        return font


def _in_two_lines(heading: str) -> str:
    return heading.replace(" ", "\n", 1)


class ResultsView(QTableView):
    def __init__(self, choose: Callable[[int], object], copy: Callable[[], object]) -> None:
        super().__init__()
        self._model, self._choose, self._copy = _Model(self), choose, copy
        self.setModel(self._model)
        self.setAccessibleName("Results")
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        names = self.verticalHeader()
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        names.setHighlightSections(False)
        self.horizontalHeader().setHighlightSections(False)
        names.sectionClicked.connect(choose)
        self.clicked.connect(lambda index: choose(index.row()))

    def show_results(self, results: Results | None, chosen: int | None = None) -> None:
        model, scrolled = self._model, (self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        model.beginResetModel()
        model.names, model.best = (results.names, results.best) if results else ([], [])
        model.columns = result_columns(results) if results else []
        model.endResetModel()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.resizeColumnsToContents()
        if chosen is not None:
            self.selectRow(chosen)
        self.updateGeometries()
        self.horizontalScrollBar().setValue(scrolled[0])
        self.verticalScrollBar().setValue(scrolled[1])
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 7 * self.fontMetrics().lineSpacing())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verticalHeader().setMaximumWidth(self.width() // 2)
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._choose(self.currentIndex().row())

    def event(self, event: QEvent) -> bool:
        """Ctrl+C here copies the whole table, and not the selected samples."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            if event.type() == QEvent.Type.KeyPress:
                self._copy()
            event.accept()
            return True
        return super().event(event)


class ResultsTab(PageTab[ResultsContent]):
    def __init__(self, page: Page[ResultsContent], canvas: Canvas) -> None:
        super().__init__(page, canvas)
        self._only_curve = False
        self.scheme = SchemePanel(self.session, self.test_file_wanted.emit)
        self.sweep, self.table = SweepPanel(self.session), ResultsView(self._take_row, self._copy)
        self.copy = button("Copy", "Copy the table for Word or Excel", self._copy, "copy")
        self.matrices = button("All matrices", "Copy the confusion matrix of every row", self._copy_matrices)
        self.latex = button("LaTeX", "Copy the table as LaTeX", self._copy_latex)
        self.save = button("Save…", "Save the table as CSV or LaTeX", lambda: None, "save")
        self.save.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.save.setMenu(menu := QMenu(self))
        for suffix, kind in _FILES.items():
            menu.addAction(f"{kind}…", partial(guarded, self, partial(self._save, suffix)))
        tools = row(self.copy, self.latex, self.save, self.matrices, STRETCH)
        self._switch = group(row(self.controls["details"], self.chart.numbers, self.chart.export))
        self._rows = group(self.table, self.hint, self.unpresented(tools))
        details = group(self.unpresented(self._switch), self.chart, self.report)
        parts = divided(self._rows, details, [3000, 2000])
        layout = column(self.unpresented(self.scheme, self.sweep), parts, self.work, into=self, margin=8)
        layout.setStretchFactor(parts, 1)
        self.chart.setMinimumHeight(170)
        self.report.setMinimumHeight(0)
        Enlarger(self.table, at_top_left=True)
        self.chart.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.chart.view.pressed.connect(self._take_value)
        self.refuse("")

    def present(self, presenting: bool, is_wide: bool) -> None:
        """An audience sees a sweep as its curve."""
        self._only_curve = presenting and self.session.document.comparison.sweep is not None
        self._rows.setHidden(self._only_curve)
        super().present(presenting, is_wide)
        self._show_details()

    def choose(self, option: Option | Text, value: Value) -> None:
        self.change(details=value)  # without starting a slow row again
        self._show_details()

    def show_content(self, content: ResultsContent) -> None:
        self._show_table(content.summary)

    def refuse(self, message: str) -> None:
        self.content = None
        self._show_table(message)

    def show_waiting(self) -> None:
        if self.content and self.content.results.document is not self.session.document:
            self.refuse("Computing…")

    def cancelled(self) -> None:
        self.show_waiting()
        show_text(self.hint, "Cancelled. Any change goes on from here.")

    def _show_table(self, summary: str) -> None:
        content = self.content
        self.table.show_results(content.results if content else None, content.chosen if content else None)
        for each in (self.copy, self.latex, self.save, self.matrices):
            each.setEnabled(content is not None)
        show_text(self.hint, summary)
        self._show_details()

    def _show_details(self) -> None:
        curve = self.content.figure if self.content else None
        self._switch.setVisible(curve is not None)
        if self.settings["details"] == "matrix" and not self._only_curve:
            curve = None
        self.chart.show_or_hide(curve)
        self.report.setVisible(curve is None)
        self.report.show_blocks(self.content.matrix if self.content else [])

    def _take_row(self, index: int, details: str = "matrix") -> None:
        if self.content:
            self.change(details=details)
            method = self.content.results.methods[index]
            self.session.apply("Choose a Row", lambda document: with_method(keeping_row(document), method))
            self._show_details()

    def _take_value(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        if self.content and self.content.figure:
            self._take_row(self.content.row_at(pointer.point), "curve")

    def _copy(self) -> None:
        if self.content:
            copy_table(captioned_table(self.content.results), self.content.blocks)
            self.session.message.emit("Copied the table. Paste it into Word or Excel.")

    def _copy_matrices(self) -> None:
        if self.content:
            results = self.content.results
            blocks = [block for index in range(len(results.rows)) for block in row_report(results, index)]
            QGuiApplication.clipboard().setMimeData(pasteable(blocks))
            self.session.message.emit("Copied every confusion matrix.")

    def _copy_latex(self) -> None:
        if self.content:
            QGuiApplication.clipboard().setText(as_latex_box(self.content.blocks))
            self.session.message.emit("Copied the table as LaTeX.")

    def _save(self, suffix: str) -> None:
        content, name = self.content, f"{self.session.name} results{suffix}"
        if content and (path := choose_target(self, "Save the Table", name, _FILES[suffix])):
            save_results(content.results, path, suffix)
            self.session.message.emit(f"Saved {path.name}.")
