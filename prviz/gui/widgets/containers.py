"""A section that folds, and a list of rows that scrolls once it is long."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from prviz.gui.appearance.icons import set_icon
from prviz.gui.widgets.basics import button, column, row, rule

_Row = TypeVar("_Row", bound=QWidget)
_MOST_SHOWN_ROWS = 4.5  # the half row shows that there are more


class Fold(QWidget):
    """A `minor` one lies within another."""

    def __init__(
        self, title: str, content: QWidget, unfolded: bool, *tools: QWidget, minor: bool = False
    ) -> None:
        super().__init__()
        self.content = content
        self.header = button(
            title, f"Show or hide: {title}", lambda: self.unfold(content.isHidden()), "folded"
        )
        self.header.setObjectName("fold")
        self.header.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.header.setProperty("minor", minor)
        layout = column(row(self.header, *tools), content, into=self)
        layout.setSpacing(2)
        if not minor:
            content.setContentsMargins(4, 0, 2, 5)
            layout.addWidget(rule())
        self.unfold(unfolded)

    def unfold(self, unfolded: bool = True) -> None:
        self.content.setHidden(not unfolded)
        set_icon(self.header, "unfolded" if unfolded else "folded")


class RowList(QScrollArea, Generic[_Row]):
    def __init__(self, make_row: Callable[[int], _Row]) -> None:
        super().__init__()
        self.rows: list[_Row] = []
        self._make_row = make_row
        self._body = QWidget()
        self._layout = column(into=self._body)
        self._layout.setSpacing(1)
        self.setWidget(self._body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def set_count(self, count: int) -> None:
        while len(self.rows) > count:
            self.rows[-1].hide()
            self.rows.pop().deleteLater()
        while len(self.rows) < count:
            self.rows.append(self._make_row(len(self.rows)))
            self._layout.addWidget(self.rows[-1])
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        pitch = self.rows[0].sizeHint().height() + 1 if self.rows else 0
        return QSize(100, int(pitch * min(len(self.rows), _MOST_SHOWN_ROWS)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
