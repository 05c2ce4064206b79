"""The View menu: the mode, the comparison and the whole screen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from prviz.document.state.document import Mode
from prviz.gui.panels.compare import compare
from prviz.gui.state.session import Session
from prviz.gui.workspace import Workspace


def switch_mode(session: Session, mode: Mode) -> None:
    session.change("Switch to Cluster" if mode == "cluster" else "Switch to Classify", mode=mode)


def toggle_compare(workspace: Workspace) -> None:
    comparison = workspace.session.document.comparison
    if comparison.show == "off":
        compare(workspace.session, "pinned" if comparison.pinned else "modes")
        workspace.side.reveal("compare")
    else:
        compare(workspace.session, "off")


def toggle_full_screen(window: QWidget) -> None:
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)
