"""Shows a report, and copies it for a word processor or for LaTeX."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QFontMetricsF, QGuiApplication, QPalette, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from prviz.gui.appearance.theme import theme
from prviz.gui.widgets.pasting import for_pasting, inert
from prviz.reports.blocks import Block
from prviz.reports.rendering import as_html, as_latex, as_text, wrapped
from prviz.reports.shortening import shortened


class ReportView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.blocks: Sequence[Block] = ()
        self._html = ""
        self._whole_names: dict[str, str] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(8)
        theme().changed.connect(self._render)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._render()

    def copy_text(self) -> None:
        content, blocks = QMimeData(), for_pasting(self.blocks)
        content.setText(as_text(blocks))
        content.setHtml(as_html(blocks))
        QGuiApplication.clipboard().setMimeData(content)

    def copy_latex(self) -> None:
        QGuiApplication.clipboard().setText(as_latex(self.blocks))

    def createMimeDataFromSelection(self) -> QMimeData:
        """Ctrl+C copies from the screen, so its names too must be made whole and guarded."""
        selection = QTextDocument()
        QTextCursor(selection).insertFragment(self.textCursor().selection())
        for number in range(selection.blockCount()):
            paragraph = selection.findBlockByNumber(number)
            shown = paragraph.text().replace("\xa0", " ")  # how Qt keeps a cell from wrapping
            text = inert(self._with_whole_name(shown))
            if text != shown:
                cursor = QTextCursor(paragraph)
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText(text)
        content = QMimeData()
        content.setText(selection.toPlainText())
        content.setHtml(selection.toHtml())
        return content

    def sizeHint(self) -> QSize:
        return QSize(200, int(self.document().size().height()) + 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._render()

    def _with_whole_name(self, cell: str) -> str:
        for short in sorted(self._whole_names, key=len, reverse=True):
            if cell.endswith(short):
                return cell.removesuffix(short) + self._whole_names[short]
        return cell

    def _render(self) -> None:
        palette = QGuiApplication.palette()
        digit = self.fontMetrics().horizontalAdvance("0")
        room = (self.width() - 36) / digit
        heading_font = self.font()
        heading_font.setBold(True)
        metrics = QFontMetricsF(heading_font)
        blocks, self._whole_names = shortened(
            self.blocks, room, lambda text: metrics.horizontalAdvance(text) / digit
        )
        rule, mark = (
            palette.color(role).name() for role in (QPalette.ColorRole.Mid, QPalette.ColorRole.AlternateBase)
        )
        html = as_html(wrapped(blocks, room), rule, mark)
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)
            self.updateGeometry()
