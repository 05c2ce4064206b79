"""The pane of answers: four tabs, some with several pages. A page is built when it is first opened."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSplitter, QWidget

from prviz.gui.appearance.theme import theme
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.tabs.cluster_study import ClusterStudyTab
from prviz.gui.tabs.clusters import ClustersTab
from prviz.gui.tabs.evaluate import EvaluateTab
from prviz.gui.tabs.experiments import ExperimentsTab
from prviz.gui.tabs.explain import ExplainTab
from prviz.gui.tabs.model import ModelTab
from prviz.gui.tabs.results import ResultsTab
from prviz.gui.tabs.roc import RocTab
from prviz.gui.tabs.samples import SamplesTab
from prviz.gui.tabs.section import SectionTab
from prviz.gui.tabs.surface import SurfaceTab
from prviz.gui.tabs.tab import Tab
from prviz.gui.tabs.true_errors import TrueErrorsTab
from prviz.gui.widgets.basics import button, column, group, row
from prviz.gui.widgets.fields import Caption, Segments
from prviz.scenes.canvas import TabMarks

# Project files store these keys.
PAGES: dict[str, type[Tab]] = {
    "samples": SamplesTab,
    "explain": ExplainTab,
    "model": ModelTab,
    "section": SectionTab,
    "surface": SurfaceTab,
    "evaluate": EvaluateTab,
    "results": ResultsTab,
    "roc": RocTab,
    "truth": TrueErrorsTab,
    "experiments": ExperimentsTab,
    "clusters": ClustersTab,
    "study": ClusterStudyTab,
}


class TabGroup(NamedTuple):
    title: str
    tip: str
    pages: tuple[str, ...]


TABS = (
    TabGroup("Samples", "The samples as a table to edit and type into", ("samples",)),
    TabGroup("Why", "Why a point is decided as it is", ("explain",)),
    TabGroup(
        "Model",
        "What was fitted: its numbers, a cross-section and a surface",
        ("model", "section", "surface"),
    ),
    TabGroup(
        "Errors",
        "Confusion matrix, results table, ROC, true errors and experiments",
        ("evaluate", "results", "roc", "truth", "experiments"),
    ),
    TabGroup("Clusters", "The run in numbers, and the choice of k", ("clusters", "study")),
)


class Pane(QWidget):
    """The `bar` of buttons opens and closes it, and belongs in a place that stays in sight."""

    export_wanted = Signal(object)
    test_file_wanted = Signal()
    toggled = Signal()

    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__()
        self._canvas = canvas
        self._extra_arguments = {
            "truth": (live_errors,),
            "evaluate": (self.test_file_wanted.emit,),
            "results": (self.test_file_wanted.emit,),
        }
        self.pages: dict[str, Tab] = {}
        self.opened: str | None = None
        self._last = {tab: tab.pages[0] for tab in TABS}
        self.buttons = {tab: button(tab.title, tab.tip, partial(self.toggle, tab)) for tab in TABS}
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setObjectName("tab")
        self.bar = QWidget()
        self.bar.setLayout(layout := row(*self.buttons.values()))
        layout.setSpacing(2)
        self._choosers = {
            tab: Segments(
                {name: Caption(PAGES[name].title, PAGES[name].tip) for name in tab.pages}, self.open
            )
            for tab in TABS
            if len(tab.pages) > 1
        }
        for chooser in self._choosers.values():
            chooser.setContentsMargins(8, 8, 8, 0)
        # On a small screen, a page scrolls rather than press its chart flat.
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Given a layout with wrapped text, it would scroll to the preferred height and not the least one.
        self._body = QSplitter()
        self.scroller.setWidget(self._body)
        self._chooser_row = group(*self._choosers.values())
        column(self._chooser_row, self.scroller, into=self).setSpacing(0)
        canvas.session.changed.connect(self._show_mode)
        canvas.probed.connect(lambda: self.open("explain"))
        self._show_mode()
        self.hide()

    def minimumSizeHint(self) -> QSize:
        """The same for every page, so that the canvas keeps its size from one to the next."""
        return QSize(self.fontMetrics().horizontalAdvance("0") * (40 if theme().presenting else 50), 200)

    @property
    def part(self) -> str | None:
        return self.pages[self.opened].part if self.opened else None

    def open_at(self, name: str | None, part: str | None) -> None:
        """As a project has it. No other page keeps a part from the project before."""
        self.open(name)
        for key, page in self.pages.items():
            page.show_part(part if key == self.opened else None)

    def present(self, presenting: bool, is_wide: bool) -> None:
        self._chooser_row.setHidden(presenting)
        for page in self.pages.values():
            page.present(presenting, is_wide)

    def offers(self, tab: TabGroup) -> bool:
        return self._canvas.session.document.mode in PAGES[tab.pages[0]].modes

    def toggle(self, tab: TabGroup) -> None:
        self.open(None if self.opened in tab.pages else self._last[tab])

    def open(self, name: str | None) -> None:
        """None, or a page of the other mode, folds the pane."""
        if name not in PAGES or self._canvas.session.document.mode not in PAGES[name].modes:
            name = None
        for tab, widget in self.buttons.items():
            widget.setChecked(name in tab.pages)
            if name is not None and name in tab.pages:
                self._last[tab] = name
        if name == self.opened:
            return
        if self.opened:
            self.pages[self.opened].hide()
        self.opened = name
        self._canvas.decorate(TabMarks())
        self._canvas.explains = name == "explain"
        if name is not None:
            if name not in self.pages:
                self.pages[name] = PAGES[name](self._canvas, *self._extra_arguments.get(name, ()))
                self.pages[name].export_wanted.connect(self.export_wanted)
                self._body.addWidget(self.pages[name])
            self.pages[name].show()
        self.setVisible(name is not None)
        for tab, chooser in self._choosers.items():
            chooser.show_value(self._last[tab])
            chooser.setVisible(name in tab.pages)
        self.toggled.emit()

    def _show_mode(self) -> None:
        mode = self._canvas.session.document.mode
        for tab, widget in self.buttons.items():
            widget.setVisible(self.offers(tab))
        if self.opened and mode not in PAGES[self.opened].modes:
            self.open("clusters" if mode == "cluster" else None)
