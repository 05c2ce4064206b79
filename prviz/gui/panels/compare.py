"""Several classifiers on the same samples: side by side, or with their boundaries overlaid."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from prviz.document.state.choices import chosen_method
from prviz.document.state.document import Document
from prviz.document.state.method import MOST_PINS
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import STRETCH, button, column, describe, enable_unless, label, row
from prviz.gui.widgets.containers import RowList
from prviz.gui.widgets.fields import Caption, Segments

_VIEWS = {
    "off": Caption("Off", "Show the chosen classifier alone"),
    "modes": Caption("6 modes", "All six covariance modes side by side"),
    "pinned": Caption("Pinned", "The pinned classifiers and the chosen one, side by side"),
    "overlay": Caption("Overlay", "The boundaries of the pinned classifiers and the chosen one, on one plot"),
}


def compare(session: Session, show: str) -> None:
    session.apply("Compare", lambda document: document.but(comparison=document.comparison.but(show=show)))


class PinRow(QWidget):
    def __init__(self, panel: "ComparePanel", index: int) -> None:
        super().__init__()
        self.title = label()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.remove = button("", "Unpin", lambda: panel.unpin(index), "close")
        self.setLayout(row(self.title, self.remove))


class ComparePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.modes = Segments(_VIEWS, lambda show: compare(session, show))
        self.list = RowList(lambda index: PinRow(self, index))
        self.pin = button("Pin this classifier", "", self._pin, "plus")
        column(self.modes, row(self.pin, STRETCH), self.list, into=self)

    def watched(self, document: Document) -> object:
        return document.comparison, chosen_method(document)

    def show_document(self, document: Document) -> None:
        pinned = document.comparison.pinned
        self.modes.show_value(document.comparison.show)
        for show in ("pinned", "overlay"):
            enable_unless(
                "" if pinned else "Pin a classifier first", self.modes.buttons[show], _VIEWS[show].tip
            )
        self.list.set_count(len(pinned))
        for each, method in zip(self.list.rows, pinned, strict=True):
            each.title.setText(
                self.fontMetrics().elidedText(method.title, Qt.TextElideMode.ElideRight, self.width() - 50)
            )
            describe(each.title, method.title)
        reason = "It is pinned already" if chosen_method(document).pin in pinned else ""
        if len(pinned) == MOST_PINS:
            reason = f"{MOST_PINS} pins are the limit"
        enable_unless(reason, self.pin, "Keep the classifier as it is set now, to compare with others")

    def unpin(self, index: int) -> None:
        comparison = self.session.document.comparison
        pinned = comparison.pinned[:index] + comparison.pinned[index + 1 :]
        self.session.change("Unpin", comparison=comparison.keeping(pinned))

    def _pin(self) -> None:
        comparison, chosen = self.session.document.comparison, chosen_method(self.session.document).pin
        show = "pinned" if comparison.show == "modes" else comparison.show
        self.session.change("Pin", comparison=comparison.but(pinned=(*comparison.pinned, chosen), show=show))
