"""One open project: its session, and the canvas, panels and tabs that show it. Commands act on this."""

from pathlib import Path

from PySide6.QtWidgets import QSplitter, QWidget

from prviz.document.viewpoint_edits import why_no_new_samples
from prviz.files.project import Project
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.notes import Notes
from prviz.gui.panels.side_panel import SidePanel
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.state.session import Session
from prviz.gui.tabs.pane import Pane
from prviz.gui.widgets.basics import column, row, rule
from prviz.scenes.framing import home_view


class Workspace(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = Session(self)
        self.canvas = Canvas(self.session)
        self.live_errors = LiveErrors(self.session)
        self.notes = Notes(self.session)
        self.side = SidePanel(self.session, self.live_errors)
        self.pane = Pane(self.canvas, self.live_errors)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._arrange()

    def project(self) -> Project:
        return Project(self.session.history.committed, self.canvas.view, self.pane.opened)

    def show_project(
        self, project: Project, name: str = "Untitled", path: Path | None = None, saved: bool = True
    ) -> None:
        self.canvas.view = project.view or home_view(project.document)
        self.pane.open(None)
        self.session.start(project.document, name, path, saved)
        if (
            not len(project.document.samples)
            and not why_no_new_samples(project.document)
            and self.canvas.tool == "select"
        ):
            self.canvas.choose_tool("add")
        self.pane.open(project.tab)
        self.session.message.emit(" ".join(project.document.samples.notes))

    def _arrange(self) -> None:
        self.splitter.addWidget(self.canvas)
        self.splitter.addWidget(self.pane)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setStretchFactor(1, 1)
        middle = column(self.notes, self.splitter)
        middle.setStretch(1, 1)
        layout = row(self.side, rule(upright=True), middle, rule(upright=True), self.pane.rail)
        for each in (middle, layout):
            each.setSpacing(0)
        self.setLayout(layout)
