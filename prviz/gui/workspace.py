"""One open project: its session, and the canvas, panels and tabs that show it. Commands act on this."""

from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

from prviz.document.figure_settings import FigureSettings
from prviz.document.viewpoint_edits import why_no_new_samples
from prviz.files.project import Project
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.canvas.cards import Cards
from prviz.gui.panels.axes import AxesPanel
from prviz.gui.panels.headline import Headline
from prviz.gui.panels.layers import LayersPanel
from prviz.gui.panels.notes import Notes
from prviz.gui.panels.side_panel import SidePanel
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.state.session import Session
from prviz.gui.tabs.pane import Pane
from prviz.gui.widgets.basics import DIVIDER, column, group, row, rule
from prviz.gui.widgets.fields import Caption
from prviz.scenes.framing import home_view

_NARROWEST_CANVAS = 380


class Workspace(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = Session(self)
        self.figures: dict[str, FigureSettings] = {}
        self.canvas = Canvas(self.session)
        self.live_errors = LiveErrors(self.session)
        self.notes = Notes(self.session)
        self.side = SidePanel(self.canvas, self.live_errors)
        self.pane = Pane(self.canvas, self.live_errors)
        self.headline = Headline(self.session, self.live_errors, self.pane.test_file_wanted.emit)
        self.cards = Cards(
            self.canvas,
            {
                Caption("Layers", "Choose what is drawn"): LayersPanel(self.session),
                Caption("Axes", "Names, limits and scales"): AxesPanel(self.canvas),
            },
        )
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=DIVIDER)
        self.live_errors.changed.connect(self._ring_the_folds)
        self.pane.toggled.connect(self._make_room)
        self._gave_way = False
        self._arrange()

    def project(self) -> Project:
        return Project(self.session.history.committed, self.canvas.view, self.pane.opened, dict(self.figures))

    def show_project(
        self, project: Project, name: str = "Untitled", path: Path | None = None, saved: bool = True
    ) -> None:
        self.canvas.view = project.view or home_view(project.document)
        self.figures = dict(project.figures)
        self.pane.open(None)
        self.session.start(project.document, name, path, saved)
        document = project.document
        if not len(document.samples):
            # Among true densities, a press is more likely meant to drag one.
            self.canvas.choose_tool("move" if document.truth or why_no_new_samples(document) else "add")
        only_truth = document.truth is not None and not len(document.samples)
        self.side.data.show_kind("densities" if only_truth or project.tab == "truth" else "samples")
        self.pane.open(project.tab)
        self.session.message.emit(" ".join(project.document.samples.notes))

    def toggle_side(self) -> None:
        self._gave_way = False
        self.side.setVisible(self.side.isHidden())

    def _make_room(self) -> None:
        """In a narrow window, the side panel gives way to an open tab, so that the canvas need not."""
        left = self.width() - self.side.sizeHint().width() - self.pane.minimumSizeHint().width()
        if self.pane.opened and self.side.isVisible() and left < _NARROWEST_CANVAS:
            self._gave_way = True
            self.side.hide()
        elif not self.pane.opened and self._gave_way:
            self.toggle_side()

    def _ring_the_folds(self) -> None:
        errors = self.live_errors.latest
        if (
            errors
            and errors.folds
            and not errors.analysis.draft
            and "misclassified" in self.session.document.layers
        ):
            self.canvas.refresh()

    def _arrange(self) -> None:
        picture = group(self.notes, self.canvas)
        cast(QBoxLayout, picture.layout()).setSpacing(0)
        self.splitter.addWidget(picture)
        self.splitter.addWidget(self.pane)
        self.splitter.setStretchFactor(0, 1)
        bar = QWidget()
        bar.setLayout(top := row(self.headline, self.cards, self.pane.bar))
        top.setStretch(0, 1)
        top.setContentsMargins(8, 2, 8, 3)
        answers = QWidget()
        layout = column(bar, rule(), self.splitter, into=answers)
        layout.setSpacing(0)
        layout.setStretch(2, 1)
        whole = QSplitter(childrenCollapsible=False, handleWidth=DIVIDER)
        whole.addWidget(self.side)
        whole.addWidget(answers)
        whole.setStretchFactor(1, 1)
        column(whole, into=self)
