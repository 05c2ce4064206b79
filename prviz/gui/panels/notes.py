"""The project's notes, in a strip above the canvas."""

from PySide6.QtCore import QSignalBlocker, QSize, QTimer
from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from prviz.document.state.document import Document
from prviz.gui.state.session import Session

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
        self._session = session
        # The same notes in the document and in the editor, which rewrites line ends and hard spaces.
        self._stored, self._shown = "", ""
        self._burst: Document | None = None
        """The step of history that the latest typing made."""
        self.setPlaceholderText("Notes are saved with the project. The first line is their title.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(7)
        _BoldTitle(self.document())
        self.pause = QTimer(self, singleShot=True, interval=700)
        self.pause.timeout.connect(session.changed)
        self.textChanged.connect(self._record)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        session.changed.connect(self._show_document)
        session.replaced.connect(lambda: self.setVisible(bool(session.document.notes)))
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        if not self.isHidden():
            self.setFocus()

    def start_writing(self) -> None:
        self.show()
        self.setFocus()

    def conceal(self, concealed: bool) -> None:
        """A lesson's note gives the answer away. It keeps its room, so that the figure holds still."""
        self.setProperty("concealed", concealed)
        self.style().polish(self)

    def sizeHint(self) -> QSize:
        most = _MOST_LINES * self.fontMetrics().lineSpacing() + 16
        return QSize(200, min(int(self.document().size().height()) + 2, most))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _record(self) -> None:
        """Every key reaches the document at once, and a burst of them is one step."""
        text, history = self.toPlainText(), self._session.history
        if text == self._shown:
            return
        self._stored = self._shown = text
        same_step = self.pause.isActive() and history.committed is self._burst
        self._session.type_notes(text, same_step)
        # A burst that has deleted all it typed leaves no step, and the one before is not its own.
        has_step = history.redo_label is None
        self._burst = history.committed if has_step else None
        self.pause.start()

    def _show_document(self) -> None:
        if self._session.document.notes != self._stored:
            self._stored = self._session.document.notes
            with QSignalBlocker(self):
                self.setPlainText(self._stored)
            self._shown = self.toPlainText()
            if self._stored:  # a note that Undo or Reset brings back must be seen
                self.show()
