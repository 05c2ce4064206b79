"""A button in the corner of a chart or a table that lets it fill the window."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractScrollArea, QMainWindow, QSplitterHandle, QWidget

from prviz.gui.appearance import set_icon
from prviz.gui.widgets.basics import button, describe


class Enlarger(QObject):
    def __init__(self, target: QAbstractScrollArea, at_top_left: bool = False) -> None:
        """A table has room for the button only at its top left."""
        super().__init__(target)
        self._at_top_left = at_top_left
        self._target, self._hidden = target, list[QWidget]()
        self.button = button("", "Fill the window", self.toggle, "enlarge")
        self.button.setParent(target)
        self.button.setProperty("framed", True)
        self.button.setObjectName("segment")
        self.button.setCursor(Qt.CursorShape.ArrowCursor)
        self.button.setFixedSize(24, 24)
        target.viewport().installEventFilter(self)
        self.button.installEventFilter(self)
        self._show_state()

    def toggle(self) -> None:
        if self._hidden:
            self._restore()
            return
        widget: QWidget = self._target
        while (parent := widget.parentWidget()) and not isinstance(parent, QMainWindow):
            others = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            others = [] if isinstance(parent, QAbstractScrollArea) else others  # it manages its own bars
            self._hidden += [
                each
                for each in others
                if each is not widget and each.isVisible() and not isinstance(each, QSplitterHandle)
            ]
            widget = parent
        for each in self._hidden:
            each.hide()
        self._show_state()
        self.button.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self._at_top_left:
            corner = self._target.viewport().geometry().bottomRight()
            self.button.move(corner.x() - self.button.width(), corner.y() - self.button.height())
        elif self._hidden and event.type() == QEvent.Type.Hide and not event.spontaneous():
            self._restore()
        elif self._hidden and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._restore()
            event.accept()
            return True
        return False

    def _restore(self) -> None:
        hidden, self._hidden = self._hidden, []
        for each in hidden:
            each.show()
        self._show_state()

    def _show_state(self) -> None:
        name = self._target.accessibleName()
        self._target.setProperty("enlarged", bool(self._hidden))  # the theme sets such a report in large type
        self._target.style().polish(self._target)
        set_icon(self.button, "shrink" if self._hidden else "enlarge")
        describe(self.button, f"Enlarge: {name}", "Go back (Esc)" if self._hidden else "Fill the window")
