"""The rail of tab buttons, and the pane that shows the open tab. A tab is built when it is first opened."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from prviz.gui.appearance.theme import theme
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.tabs.cluster_study import ClusterStudyTab
from prviz.gui.tabs.clusters import ClustersTab
from prviz.gui.tabs.evaluate import EvaluateTab
from prviz.gui.tabs.experiments import ExperimentsTab
from prviz.gui.tabs.explain import ExplainTab
from prviz.gui.tabs.model import ModelTab
from prviz.gui.tabs.samples import SamplesTab
from prviz.gui.tabs.section import SectionTab
from prviz.gui.tabs.surface import SurfaceTab
from prviz.gui.tabs.tab import Tab
from prviz.gui.tabs.truth import TruthTab
from prviz.gui.widgets.basics import STRETCH, button, column
from prviz.scenes.canvas import TabMarks

# Project files store these keys.
TABS: dict[str, type[Tab]] = {
    "samples": SamplesTab,
    "explain": ExplainTab,
    "model": ModelTab,
    "section": SectionTab,
    "surface": SurfaceTab,
    "truth": TruthTab,
    "evaluate": EvaluateTab,
    "experiments": ExperimentsTab,
    "clusters": ClustersTab,
    "study": ClusterStudyTab,
}


class Pane(QStackedWidget):
    export_wanted = Signal(object)
    test_file_wanted = Signal()

    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__()
        self._canvas = canvas
        self._extra_arguments = {"truth": (live_errors,), "evaluate": (self.test_file_wanted.emit,)}
        self.tabs: dict[str, Tab] = {}
        self.opened: str | None = None
        self.buttons = {
            name: button(kind.title, kind.tip, partial(self.toggle, name), kind.icon)
            for name, kind in TABS.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setProperty("framed", False)
            each.setProperty("small", True)
            each.setIconSize(QSize(20, 20))
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            each.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.rail = QWidget()
        self.rail.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        column(*self.buttons.values(), STRETCH, into=self.rail, margin=3).setSpacing(3)
        canvas.session.changed.connect(self._show_mode)
        canvas.probed.connect(lambda: self.open("explain"))
        self._show_mode()
        self.hide()

    def minimumSizeHint(self) -> QSize:
        """The same for every tab, so that the canvas keeps its size from one to the next."""
        return QSize(self.fontMetrics().horizontalAdvance("0") * (44 if theme().presenting else 49), 200)

    def toggle(self, name: str) -> None:
        self.open(None if name == self.opened else name)

    def open(self, name: str | None) -> None:
        """None, or a tab of the other mode, folds the pane."""
        if name not in TABS or self._canvas.session.document.mode not in TABS[name].modes:
            name = None
        for each, widget in self.buttons.items():
            widget.setChecked(each == name)
        if name == self.opened:
            return
        self.opened = name
        self._canvas.decorate(TabMarks())
        if name is not None:
            if name not in self.tabs:
                self.tabs[name] = TABS[name](self._canvas, *self._extra_arguments.get(name, ()))
                self.tabs[name].export_wanted.connect(self.export_wanted)
                self.addWidget(self.tabs[name])
            self.setCurrentWidget(self.tabs[name])
        self.setVisible(name is not None)

    def _show_mode(self) -> None:
        mode = self._canvas.session.document.mode
        for name, widget in self.buttons.items():
            widget.setVisible(mode in TABS[name].modes)
        if self.opened and mode not in TABS[self.opened].modes:
            self.open("clusters" if mode == "cluster" else None)
