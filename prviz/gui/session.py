"""The one writer of a window's Document, and the little state that is not history."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from prviz.core.arrays import Ints
from prviz.document.analysis import Analysis
from prviz.document.document import Document, blank_document
from prviz.document.history import History

Edit = Callable[[Document], Document]
NO_ROWS = np.arange(0)


class Session(QObject):
    changed = Signal()
    replaced = Signal()
    interrupted = Signal()
    """A gesture was cancelled from outside, and its owner must let go."""
    selection_changed = Signal()
    class_chosen = Signal()
    analysed = Signal()
    saved_changed = Signal()
    message = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(blank_document())
        self.path: Path | None = None
        self.name = "Untitled"
        self.in_gesture = False
        self.selection: Ints = NO_ROWS
        self.analysis: Analysis | None = None
        self._current_class = 0
        self._saved: Document | None = self.document

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def modified(self) -> bool:
        return self.history.committed != self._saved

    @property
    def current_class(self) -> int:
        """-1 where there is none to give a new sample."""
        document = self.document
        return -1 if document.mode == "cluster" else min(self._current_class, len(document.classes) - 1)

    def apply(self, label: str, edit: Edit) -> None:
        """One undoable step. If the edit raises, nothing has changed."""
        self.cancel()
        self._show(edit(self.document), label)

    def type_notes(self, notes: str, same_step: bool) -> None:
        """The caller emits `changed` when the typing pauses, or every key would restart the workers."""
        self.cancel()
        document = self.document.but(notes=notes)
        if same_step:
            self.history.move(-1)
        self.history.document = document
        self.history.commit("Edit Notes")
        self.saved_changed.emit()

    def preview(self, document: Document) -> None:
        self.in_gesture = True
        self._show(document)

    def commit(self, label: str) -> None:
        if self.in_gesture:
            self.in_gesture = False
            self._show(self.document, label)

    def cancel(self) -> None:
        self.interrupted.emit()
        if self.in_gesture:
            self._travel(0)

    def undo(self) -> None:
        """During a gesture, it only takes that back."""
        self.interrupted.emit()
        self._travel(0 if self.in_gesture else -1)

    def redo(self) -> None:
        self.interrupted.emit()
        self._travel(1)

    def start(self, document: Document, name: str, path: Path | None = None, saved: bool = True) -> None:
        self.cancel()
        self.history, self.name, self.path = History(document), name, path
        self._saved, self._current_class, self.analysis = document if saved else None, 0, None
        self.select(NO_ROWS)
        for signal in (self.replaced, self.changed, self.class_chosen, self.saved_changed):
            signal.emit()

    def mark_saved(self, document: Document, path: Path) -> None:
        self._saved, self.path, self.name = document, path, path.stem
        self.saved_changed.emit()

    def rename(self, name: str) -> None:
        """The document no longer belongs to its file."""
        self.path, self.name = None, name
        self.saved_changed.emit()

    def select(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def choose_class(self, index: int) -> None:
        self._current_class = index
        self.class_chosen.emit()

    def publish(self, analysis: Analysis) -> None:
        if analysis is not self.analysis:
            self.analysis = analysis
            self.analysed.emit()

    def _travel(self, steps: int) -> None:
        before, self.in_gesture = self.document, False
        self.history.move(steps)
        self._announce(before)

    def _show(self, document: Document, label: str | None = None) -> None:
        before, self.history.document = self.document, document
        if label is not None:
            self.history.commit(label)
        self._announce(before)

    def _announce(self, before: Document) -> None:
        # Rows shift when samples come and go, so the selection would mean other samples.
        if len(before.samples) != len(self.document.samples):
            self.select(NO_ROWS)
        self.changed.emit()
        if not self.in_gesture:
            self.saved_changed.emit()
