"""The samples as a table, with one more row in which to type a new one."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from prviz.core.basics.errors import PrvizError
from prviz.core.data.samples import UNLABELLED
from prviz.document.edits.classes import add_class, single_line
from prviz.document.edits.samples import add_samples, place_samples, relabel_samples
from prviz.document.state.document import Document
from prviz.files.tables import parse_number
from prviz.gui.appearance.icons import marker_icon
from prviz.gui.appearance.theme import theme
from prviz.gui.state.session import Session

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class SamplesModel(QAbstractTableModel):
    refused = Signal(str)
    typed = Signal(object)
    """The row, as an array, of a sample that was typed in."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._document = session, session.document
        self._draft: dict[int, Any] = {}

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
            self._document, self._draft = document, {}
            self.endResetModel()
        # Rows come and go at the end, since a reset would close the editor and lose the place.
        old, new = len(self._document.samples), len(document.samples)
        if new > old:
            self.beginInsertRows(QModelIndex(), old + 1, new)
        elif new < old:
            self.beginRemoveRows(QModelIndex(), new + 1, old)
        self._document = document
        if new != old:
            self._draft = {}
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
            value = self._draft.get(column) if is_new else float(samples.points[row, column])
            return None if value is None or not shows_text else f"{value:.15g}"
        if is_new:
            return self._draft.get(column) if shows_text else None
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
                self._extend_draft(column, entry)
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
            "Edit Sample", lambda document: place_samples(document, rows, point), own_samples=True
        )
        self.typed.emit(rows)

    def _extend_draft(self, column: int, entry: str | float) -> None:
        draft = self._draft | {column: entry}
        features = range(self.class_column)
        if all(feature in draft for feature in features):
            point, name = (
                np.array([[draft[feature] for feature in features]]),
                str(draft.get(self.class_column, "")),
            )

            def add(document: Document) -> Document:
                label = self._session.current_class
                if name:
                    document, label = _with_class(document, name)
                return add_samples(document, point, label)

            self._session.apply("Add Sample", add, own_samples=True)
            self.typed.emit(np.array([-1]))
        else:
            self._draft = draft


def _with_class(document: Document, name: str) -> tuple[Document, int]:
    """The document with a class of this name, which may be new, and its label."""
    if not name:
        return document, UNLABELLED
    if name not in document.classes:
        document = add_class(document, name)
    return document, document.classes.index(name)
