"""The Samples tab: type in the points of a problem, and label rows."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QCompleter,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from prviz.core.basics.checks import PrvizError
from prviz.core.data.samples import UNLABELLED
from prviz.document.edits.classes import add_class, single_line
from prviz.document.edits.samples import add_samples, move_samples, relabel_samples
from prviz.document.state.document import Document
from prviz.files.tables import parse_number
from prviz.gui.appearance import marker_icon, theme
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.session import Session
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, button, column, group, label, row, show_text
from prviz.gui.widgets.enlarger import Enlarger
from prviz.gui.widgets.fields import Menu, NumberField
from prviz.gui.widgets.number_table import starts_typing
from prviz.pages.page import Content, Page

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_MOST_SHOWN_RUNS = 500
_Hint = QAbstractItemDelegate.EndEditHint


class SamplesModel(QAbstractTableModel):
    refused = Signal(str)
    typed = Signal(object)
    """The row, as an array, of a sample that was typed in."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._document = session, session.document
        self._new_row: dict[int, Any] = {}

    @property
    def class_column(self) -> int:
        return len(self._document.samples.features)

    def show_document(self, document: Document) -> None:
        before, after = self._document.samples.points, document.samples.points
        if (
            self._session.in_gesture
            and before.shape == after.shape
            and len(moved := (before != after).nonzero()[0])
        ):
            # Repainting every row in sight would halve the pace of a drag.
            self._document = document
            self.dataChanged.emit(self.index(moved[0], 0), self.index(moved[-1], self.class_column))
            return
        if len(document.samples.features) != self.class_column:
            self.beginResetModel()
            self._document, self._new_row = document, {}
            self.endResetModel()
        # Rows come and go at the end, since a reset would close the editor and lose the place.
        old, new = len(self._document.samples), len(document.samples)
        if new > old:
            self.beginInsertRows(QModelIndex(), old + 1, new)
        elif new < old:
            self.beginRemoveRows(QModelIndex(), new + 1, old)
        self._document = document
        if new != old:
            self._new_row = {}
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0, 0), self.index(new, self.class_column), [_Role.DisplayRole])
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.class_column)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self._document.samples) + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return self.class_column + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return (*self._document.samples.features, "Class")[section]
        return str(section + 1) if section < len(self._document.samples) else "new"

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        samples, row, column = self._document.samples, index.row(), index.column()
        is_new, shows_text = row == len(samples), role in (_Role.DisplayRole, _Role.EditRole)
        if column < self.class_column:
            if role == _Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            value = self._new_row.get(column) if is_new else float(samples.points[row, column])
            return None if value is None or not shows_text else f"{value:.15g}"
        if is_new:
            return self._new_row.get(column) if shows_text else None
        if (label := samples.labels[row]) == UNLABELLED:
            return "(unlabelled)" if role == _Role.DisplayRole else None
        if role == _Role.DecorationRole:
            return marker_icon(self._document.styles[label], theme().figure_style.dark)
        return samples.classes[label] if shows_text else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row, column, text = index.row(), index.column(), single_line(str(value))
        if text == (self.data(index, _Role.EditRole) or ""):
            return False
        try:
            entry = text if column == self.class_column else parse_number(text)
            if row == len(self._document.samples):
                self._extend_new_row(column, entry)
            else:
                self._change(row, column, entry)
        except PrvizError as error:
            self.refused.emit(f"Row {row + 1}: {error}")
            return False
        self.refused.emit("")
        return True

    def _change(self, row: int, column: int, entry: str | float) -> None:
        rows = np.array([row])
        if isinstance(entry, str):

            def relabel(document: Document) -> Document:
                document, label = _with_class(document, entry)
                return relabel_samples(document, rows, label)

            self._session.apply("Relabel Sample", relabel)
            return
        point = self._document.samples.points[rows]
        point[0, column] = entry
        self._session.apply(
            "Edit Sample", lambda document: move_samples(document, rows, point), own_samples=True
        )
        self.typed.emit(rows)

    def _extend_new_row(self, column: int, entry: str | float) -> None:
        entries = self._new_row | {column: entry}
        features = range(self.class_column)
        if all(feature in entries for feature in features):
            point, name = (
                np.array([[entries[feature] for feature in features]]),
                str(entries.get(self.class_column, "")),
            )

            def add(document: Document) -> Document:
                label = self._session.current_class
                if name:
                    document, label = _with_class(document, name)
                return add_samples(document, point, label)

            self._session.apply("Add Sample", add, own_samples=True)
            self.typed.emit(np.array([-1]))
        else:
            self._new_row = entries


def _with_class(document: Document, name: str) -> tuple[Document, int]:
    """The document with a class of this name, which may be new, and its label."""
    if not name:
        return document, UNLABELLED
    if name not in document.classes:
        document = add_class(document, name)
    return document, document.classes.index(name)


class _Editors(QStyledItemDelegate):
    def __init__(self, tab: "SamplesTab") -> None:
        super().__init__(tab)
        self._session = tab.session

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        if index.column() == index.model().columnCount() - 1:
            editor.setCompleter(QCompleter(self._session.document.classes, editor))
            editor.returnPressed.connect(partial(self._finish_past_the_list, editor))
        return editor

    def _finish_past_the_list(self, editor: QLineEdit) -> None:
        """An open list of completions would keep Enter to itself."""
        if (popup := editor.completer().popup()) and popup.isVisible():
            popup.hide()
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, _Hint.SubmitModelCache)


class _Table(QTableView):
    def event(self, event: QEvent) -> bool:
        if starts_typing(event):
            event.accept()
            return True
        return super().event(event)

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """Enter goes through the features and on to the next row, so that a list types straight in."""
        super().closeEditor(editor, hint)
        here = self.currentIndex()
        if hint == _Hint.SubmitModelCache and here.data() is not None:
            more = here.column() < self.model().columnCount() - 2
            onward = here.siblingAtColumn(here.column() + 1) if more else here.sibling(here.row() + 1, 0)
            if onward.isValid():
                self.setCurrentIndex(onward)


class SamplesTab(Tab):
    def __init__(self, page: Page[Content], canvas: Canvas) -> None:
        super().__init__(page, canvas)
        self._syncing, self._range = False, [1, 1]
        self.model = SamplesModel(self.session, self)
        self.table = _Table()
        self.table.setAccessibleName("Samples")
        self.table.setModel(self.model)
        self.table.setItemDelegate(_Editors(self))
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        # Qt would otherwise ask about every selected cell to decide whether a header is bold.
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.setHighlightSections(False)
            header.setSelectionModel(QItemSelectionModel(self.model, self))
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setCornerButtonEnabled(False)
        self.table.clicked.connect(self._edit_if_new)
        self.ends = [
            NumberField(name, partial(self._set_end, end), self.problem, whole=True)
            for end, name in enumerate(("First row", "Last row"))
        ]
        self.label_menu = Menu("Class for these rows", {}, lambda _: None)
        self.relabel = button("Apply", "Give these rows this class", self._relabel)
        self._labelling = group(
            row("Label rows", self.ends[0], "to", self.ends[1], STRETCH),
            row("as", self.label_menu, self.relabel),
        )
        hint = label(
            "Type each number and Enter in the last row, or paste from a spreadsheet.", "hint", wrap=True
        )
        column(hint, self.table, self.problem, self._labelling, into=self, margin=8)
        Enlarger(self.table)
        self.model.refused.connect(lambda message: show_text(self.problem, message))
        self.model.typed.connect(canvas.reveal_samples)
        self.table.selectionModel().selectionChanged.connect(self._selected_in_table)
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._show_selection)
        self.session.selection_changed.connect(self._selected_elsewhere)

    def watched(self, document: Document) -> object:
        return document.samples, document.styles

    def show_document(self, document: Document) -> None:
        self._syncing = True
        self.model.show_document(document)
        self._syncing = False
        modes, advance = QHeaderView.ResizeMode, self.fontMetrics().horizontalAdvance
        widest = max(map(advance, ["0" * 7, *document.samples.features[:20]]))
        self.table.horizontalHeader().setDefaultSectionSize(min(widest, advance("0" * 20)) + 14)
        self.table.horizontalHeader().setSectionResizeMode(
            modes.Stretch if self.model.class_column <= 3 else modes.Interactive
        )
        icons = [marker_icon(style, theme().figure_style.dark) for style in document.styles]
        self.label_menu.offer(
            {str(index): name for index, name in enumerate(document.classes)} | {"-1": "(unlabelled)"}, icons
        )
        self._labelling.setVisible(len(document.samples) > 0)
        self._show_range(*np.clip(self._range, 1, max(len(document.samples), 1)).tolist())

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._show_selection()

    def _edit_if_new(self, index: Index) -> None:
        if index.row() == self.model.rowCount() - 1:
            self.table.edit(index)

    def _selected_elsewhere(self) -> None:
        if not self._syncing:
            self._later.start()

    def _selected_in_table(self) -> None:
        if self._syncing:
            return
        chosen = np.zeros(self.model.rowCount(), dtype=bool)
        selection = self.table.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            chosen[part.top() : part.bottom() + 1] = True
        rows = np.flatnonzero(chosen[:-1])
        self._syncing = True
        self.session.select(rows)
        self._syncing = False
        if len(rows) > 1:
            self._show_range(int(rows[0]) + 1, int(rows[-1]) + 1)

    def _show_selection(self) -> None:
        if not self.isVisible():
            return
        rows, selection = self.session.selection, QItemSelection()
        starts, ends = rows[np.diff(rows, prepend=-2) > 1], rows[np.diff(rows, append=2**31) > 1]
        for start, end in zip(starts[:_MOST_SHOWN_RUNS].tolist(), ends.tolist(), strict=False):
            selection.select(self.model.index(start, 0), self.model.index(end, self.model.class_column))
        self._syncing = True
        self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        if len(rows):
            self.table.scrollTo(self.model.index(int(rows[0]), 0))

    def _show_range(self, first: int, last: int) -> None:
        self._range = [first, last]
        for field, end in zip(self.ends, self._range, strict=True):
            field.show_number(end)

    def _set_end(self, end: int, number: float) -> None:
        count = len(self.session.document.samples)
        if not isinstance(number, int) or not 1 <= number <= count:
            raise PrvizError(f"Rows are numbered from 1 to {count:,}.")
        self._range[end] = number
        self._show_range(*self._range)

    def _relabel(self) -> None:
        if not any(field.property("refused") for field in self.ends):
            rows = np.arange(min(self._range) - 1, max(self._range))
            self.session.apply(
                "Label Rows", lambda document: relabel_samples(document, rows, int(self.label_menu.value))
            )
