"""The project's notes, in a strip above the canvas."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QFocusEvent, QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from prviz.gui.session import Session

_MOST_LINES = 6


class _BoldTitle(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if self.currentBlock().blockNumber() == 0:
            bold = QTextCharFormat()
            bold.setFontWeight(QFont.Weight.Bold)
            self.setFormat(0, len(text), bold)


class Notes(QTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setObjectName("notes")
        self.setAccessibleName("Notes")
        self._session, self._shown = session, ""
        self.setPlaceholderText("Notes are saved with the project. The first line is their title.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(6)
        _BoldTitle(self.document())
        self._pause = QTimer(self, singleShot=True, interval=700)
        self._pause.timeout.connect(self.commit)
        self.textChanged.connect(self._pause.start)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        session.changed.connect(self._show_document)
        session.replaced.connect(lambda: self.setVisible(bool(session.document.notes)))
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        if not self.isHidden():
            self.setFocus()

    def commit(self) -> None:
        """What was typed since the last pause is one step."""
        if (text := self.toPlainText()) != self._shown:
            self._shown = text
            self._session.apply("Edit Notes", lambda document: document.but(notes=text))

    def sizeHint(self) -> QSize:
        most = _MOST_LINES * self.fontMetrics().lineSpacing() + 14
        return QSize(200, min(int(self.document().size().height()) + 2, most))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        super().focusOutEvent(event)

    def _show_document(self) -> None:
        if self._session.document.notes != self._shown:
            self.setPlainText(self._session.document.notes)
            self._shown = self._session.document.notes
            self._pause.stop()
