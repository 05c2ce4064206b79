"""Several classifiers on the same samples: side by side, or with their boundaries overlaid."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from prviz.document.state.choices import chosen_method
from prviz.document.state.document import Document
from prviz.document.state.method import MOST_PINS
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import STRETCH, button, column, describe, label, row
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
            segment, caption = self.modes.buttons[show], _VIEWS[show]
            segment.setEnabled(bool(pinned))
            describe(segment, caption.text, caption.tip if pinned else "Pin a classifier first")
        self.list.set_count(len(pinned))
        for each, method in zip(self.list.rows, pinned, strict=True):
            each.title.setText(
                self.fontMetrics().elidedText(method.title, Qt.TextElideMode.ElideRight, self.width() - 50)
            )
            describe(each.title, method.title)
        reason = "It is pinned already" if chosen_method(document).pin in pinned else ""
        if len(pinned) == MOST_PINS:
            reason = f"{MOST_PINS} pins are the limit"
        self.pin.setEnabled(not reason)
        describe(
            self.pin,
            self.pin.text(),
            reason or "Keep the classifier as it is set now, to compare with others",
        )

    def unpin(self, index: int) -> None:
        def edit(document: Document) -> Document:
            comparison = document.comparison
            pinned = comparison.pinned[:index] + comparison.pinned[index + 1 :]
            return document.but(comparison=comparison.keeping(pinned))

        self.session.apply("Unpin", edit)

    def _pin(self) -> None:
        def edit(document: Document) -> Document:
            comparison = document.comparison
            show = "pinned" if comparison.show == "modes" else comparison.show
            return document.but(
                comparison=comparison.but(pinned=(*comparison.pinned, chosen_method(document).pin), show=show)
            )

        self.session.apply("Pin", edit)
