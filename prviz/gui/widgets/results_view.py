"""The results table on screen. The names stay in sight while the columns scroll."""

import html
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from prviz.core.basics.wording import number
from prviz.pages.results.report import Column, result_columns
from prviz.pages.results.rows import Results

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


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
