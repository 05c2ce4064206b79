"""The toolbar: files, tools, history and view on the left; the mode and showing the result on the right."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolBar, QToolButton, QWidget

from prviz.gui.canvas.canvas import LARGEST_BRUSH, SMALLEST_BRUSH
from prviz.gui.widgets.basics import describe

_TOOLS = ("move", "add", "spray", "erase", "text")
_GROUPS = (("panel", "open", "save"), _TOOLS, ("undo", "redo"), ("fit",))
_RESULTS = ("compare", "present", "export")
_MODES = ("classify", "cluster")


class ToolBar(QToolBar):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(20, 20))
        self.toggleViewAction().setVisible(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.buttons: dict[str, QToolButton] = {}
        actions["export"].setIconText("Export")
        actions["fit"].setIconText("Fit view")
        for names in _GROUPS:
            for name in names:
                self._add(name, actions[name])
            self.addSeparator()
        self.brush = QSlider(Qt.Orientation.Horizontal)
        self.brush.setRange(SMALLEST_BRUSH, LARGEST_BRUSH)
        self.brush.setMaximumWidth(90)
        describe(self.brush, "Brush size", "Brush size (keys [ and ])")
        self.brush_action = self.addWidget(self.brush)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        for name in _MODES:
            self._add(name, actions[name]).setProperty("framed", True)
        self.addSeparator()
        for name in _RESULTS:
            self._add(name, actions[name])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_names()

    def fit_names(self) -> None:
        """Names give way to icons where the window is too narrow for them, those of the tools last."""
        room, styles = self.width() - 35 * len(self.buttons) - 150, Qt.ToolButtonStyle
        for names in (_MODES, _TOOLS, ("fit", *_RESULTS)):
            room -= self.fontMetrics().horizontalAdvance("".join(self.buttons[name].text() for name in names))
            for name in set(names) - set(_MODES):
                self.buttons[name].setToolButtonStyle(
                    styles.ToolButtonTextBesideIcon if room > 0 else styles.ToolButtonIconOnly
                )

    def _add(self, name: str, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setAccessibleName(action.iconText())
        self.buttons[name] = button
        return button
