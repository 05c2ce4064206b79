"""Studies of a clustering: error and silhouette against k, restarts, and linkages side by side."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from prviz.core.basics.errors import PrvizError
from prviz.core.clustering.linkage import LINKAGES
from prviz.document.analysis import Analysis
from prviz.document.cluster_studies import Trial, all_linkages, restarts, trials_by_k
from prviz.document.clusters import Clusters
from prviz.document.document import Document
from prviz.figures.charts.clustering import by_k_figure, dendrogram_figure, restarts_figure
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, group, label, row
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Caption, Segments, check_box
from prviz.gui.widgets.figure_view import Pointer

_STUDIES = {
    "k": Caption(
        "Against k",
        "Click the elbow or the highest silhouette. For k-means, each is the best of several starts.",
    ),
    "restarts": Caption("Restarts", "Each start ends in a local minimum. Click one to see it."),
    "linkages": Caption("Dendrograms", "The same samples under each linkage, cut into k clusters."),
}
_Outcome = list[Trial] | list[Clusters]


def _study(name: str, document: Document, linkages: tuple[str, ...]) -> Iterator[_Outcome]:
    points, settings = document.samples.points, document.clustering
    if name == "linkages" and not linkages:
        raise PrvizError("Tick at least one linkage.")
    if name == "restarts" and settings.method in LINKAGES:
        raise PrvizError("A hierarchy has no start. Choose k-means or EM to see restarts.")
    if name == "linkages":
        return all_linkages(points, settings, linkages)
    return trials_by_k(points, settings) if name == "k" else restarts(points, settings)


class ClusterStudyTab(Tab):
    title, tip = "Study", "The choice of k, local minima, and linkages side by side"
    modes = ("cluster",)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._inputs: object = None
        self._trials: Sequence[Trial] = ()
        self.studies = Segments(_STUDIES, lambda _: self.update_analysis())
        self.linkages = {
            name: check_box(name.capitalize(), f"Show {name} linkage", lambda _: self.update_analysis())
            for name in LINKAGES
        }
        for name, box in self.linkages.items():
            box.setChecked(name != "ward")
        self._choices = group(row(*self.linkages.values(), STRETCH))
        self._hint = label(role="hint", wrap=True)
        self.chart = Chart("Clustering study", self.export_wanted.emit)
        self.arrange(self.studies, self._choices, self._hint, self.chart, chart=self.chart)
        self.chart.view.pressed.connect(self._take)

    def show_analysis(self, analysis: Analysis) -> None:
        name, document = self.studies.value, analysis.space.seen
        self._choices.setVisible(name == "linkages")
        self._hint.setText(_STUDIES[name].tip)
        linkages = tuple(each for each, box in self.linkages.items() if box.isChecked())
        settings = document.clustering
        needs = {
            "k": (settings.method,),
            "restarts": (settings.method, settings.k, settings.start == "k-means++"),
        }
        inputs = (name, document.samples, settings.standardise, needs.get(name, (linkages, settings.k)))
        if inputs != self._inputs:
            self._inputs, self._trials = inputs, ()
            quick = analysis.draft and self.worker.seconds < 0.5 and self.work.isHidden()
            work = partial(_study, name, document, linkages)
            # A drag shows only whole results, since a chart that keeps starting over would flicker.
            self.worker.stream(
                (lambda: list(work())[-1:]) if quick else work, partial(self._show, name), self.refuse, quick
            )
        elif self._trials:
            self._show(name, list(self._trials))

    def refuse(self, message: str) -> None:
        self._inputs = None
        super().refuse(message)

    def cancelled(self) -> None:
        self._hint.setText("Cancelled. What was finished is shown.")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._inputs = None

    def _show(self, name: str, outcome: _Outcome) -> None:
        settings = self.session.document.clustering
        self._trials = [each for each in outcome if isinstance(each, Trial)]
        if name == "k":
            figure = by_k_figure(self._trials, settings.k)
        elif name == "restarts":
            figure = restarts_figure(self._trials, -1 if settings.start == "placed" else settings.seed)
        else:
            figure = dendrogram_figure([each for each in outcome if isinstance(each, Clusters)])
        self.chart.show_figure(figure)

    def _take(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        if self._trials:
            places = [
                each.settings.k if self.studies.value == "k" else each.settings.seed for each in self._trials
            ]
            settings = self._trials[np.abs(np.array(places) - pointer.point[0]).argmin()].settings
            self.session.apply(
                "Change Clustering", lambda document: document.but(clustering=settings.but(centres=()))
            )
