"""Shows a report, and copies it for a word processor or for LaTeX."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QGuiApplication, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from prviz.gui.theme import theme
from prviz.reports.blocks import Block
from prviz.reports.rendering import as_html, as_latex, as_text, wrapped


class ReportView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.blocks: Sequence[Block] = ()
        self._html = ""
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(8)
        theme().changed.connect(self._render)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._render()

    def copy_text(self) -> None:
        content = QMimeData()
        content.setText(as_text(self.blocks))
        content.setHtml(as_html(self.blocks, linked=False))
        QGuiApplication.clipboard().setMimeData(content)

    def copy_latex(self) -> None:
        QGuiApplication.clipboard().setText(as_latex(self.blocks))

    def sizeHint(self) -> QSize:
        return QSize(200, int(self.document().size().height()) + 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._render()

    def _render(self) -> None:
        palette = QGuiApplication.palette()
        room = (self.width() - 36) / self.fontMetrics().horizontalAdvance("0")
        rule, mark = (
            palette.color(role).name() for role in (QPalette.ColorRole.Mid, QPalette.ColorRole.AlternateBase)
        )
        html = as_html(wrapped(self.blocks, room), rule, mark)
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
            self.updateGeometry()
