"""Small panels that float over the top right corner of the canvas, one at a time."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from prviz.gui.widgets.basics import button, row
from prviz.gui.widgets.fields import Caption

_MARGIN = 6


class Cards(QWidget):
    """The row of buttons that open them."""

    def __init__(self, canvas: QWidget, panels: Mapping[Caption, QWidget]) -> None:
        super().__init__()
        self._canvas = canvas
        self._cards = {caption: self._card(panel) for caption, panel in panels.items()}
        self._buttons = {
            caption: button(f"{caption.text} ▾", caption.tip, partial(self._toggle, caption))
            for caption in panels
        }
        for caption, each in self._buttons.items():
            each.setAccessibleName(caption.text)
            each.setCheckable(True)
            each.setProperty("framed", False)
        self.setLayout(layout := row(*self._buttons.values()))
        layout.setSpacing(0)
        canvas.installEventFilter(self)

    def close_all(self) -> None:
        self._toggle(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return False

    def _card(self, panel: QWidget) -> QScrollArea:
        card = QScrollArea(self._canvas, widgetResizable=True)
        card.setObjectName("card")
        card.setFrameShape(QFrame.Shape.StyledPanel)
        card.setCursor(Qt.CursorShape.ArrowCursor)
        card.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        card.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        panel.setContentsMargins(8, 8, 8, 8)
        card.setWidget(panel)
        panel.installEventFilter(self)
        card.hide()
        return card

    def _toggle(self, chosen: Caption | None) -> None:
        for caption, card in self._cards.items():
            card.setVisible(caption == chosen and card.isHidden())
            card.raise_()
            self._buttons[caption].setChecked(not card.isHidden())
        self._place()

    def _place(self) -> None:
        for card in self._cards.values():
            if not card.isHidden() and (panel := card.widget()):
                size, room = panel.sizeHint(), self._canvas.height() - 2 * _MARGIN
                width = (
                    size.width()
                    + 4
                    + card.verticalScrollBar().sizeHint().width() * (size.height() + 4 > room)
                )
                card.setGeometry(
                    self._canvas.width() - width - _MARGIN, _MARGIN, width, min(size.height() + 4, room)
                )
