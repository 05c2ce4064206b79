"""Present: the whole screen for the figure, its headline, its note and a few controls."""

from functools import partial
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton, QWidget

from prviz.files.project import Staging
from prviz.gui.appearance import theme
from prviz.gui.panels.presented import offered_controls
from prviz.gui.widgets.basics import action_button, button, row
from prviz.gui.workspace import Workspace

_SHOWS: dict[Literal["canvas", "page", "both"], str] = {
    "canvas": "Only the figure",
    "both": "The figure and the open tab",
    "page": "Only the open tab",
}


class Presentation(QWidget):
    """The buttons that stand in for the menus meanwhile."""

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        super().__init__()
        self._window, self._workspace = window, workspace
        self._state_before = window.windowState()
        self.hide()

    def add_buttons(self, hide_answer: QAction, present: QAction) -> None:
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        choose = button("Layout ", "Choose the controls, and what stands beside them", lambda: None)
        choose.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        choose.setMenu(self.menu)
        self.setLayout(
            row(
                action_button(hide_answer),
                choose,
                button("Leave", "Back to the window (Esc)", present.trigger),
            )
        )

    def toggle(self) -> None:
        window, presenting = self._window, not self._workspace.presenting
        if presenting:
            self._state_before = window.windowState()
        elif self._workspace.session.hides_answer:
            self._workspace.session.toggle_answer()
        for bar in (window.menuBar(), *window.findChildren(QToolBar)):
            bar.setHidden(presenting)
        self.setVisible(presenting)
        # In this order the window never needs room for the side panel in large type.
        if presenting:
            self._workspace.present(True)
            theme().present(window.screen().size().height())
        else:
            theme().present(None)
            self._workspace.present(False)
        window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state_before)
        self._workspace.canvas.setFocus()

    def _fill_menu(self) -> None:
        workspace = self._workspace
        staging, shown = workspace.staging, workspace.presented_controls

        def add(text: str, checked: bool, changed: Staging) -> None:
            action = self.menu.addAction(text, partial(workspace.change_staging, changed))
            action.setCheckable(True)
            action.setChecked(checked)

        self.menu.clear()
        for shows, text in _SHOWS.items() if workspace.pane.opened else ():
            add(text, staging.shows == shows, staging._replace(shows=shows))
        self.menu.addSeparator()
        for name, text in offered_controls(workspace.session.document).items():
            toggled = tuple(each for each in shown if each != name) if name in shown else (*shown, name)
            add(text, name in shown, staging._replace(controls=toggled))
