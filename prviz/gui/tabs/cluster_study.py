"""Studies of a clustering: the number of clusters, the two kinds of start, and the linkages."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QHideEvent

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.clustering.linkage import LINKAGES
from prviz.core.models.typed_values import typed_values
from prviz.document.analysis.analysis import Analysis
from prviz.document.edits.clustering import CLUSTER_COUNT
from prviz.document.state.settings import Clustering
from prviz.document.state.space import Space
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, group, label, row
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Caption, Segments, TextField, check_box
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.report_view import ReportView
from prviz.pages.cluster_study.report import by_k_report, linkages_report, restarts_report
from prviz.pages.cluster_study.runs import Trial, all_linkages, restarts, trials_by_k
from prviz.pages.clusters.chart import by_k_figure, dendrogram_figure, k_places, restarts_figure
from prviz.scenes.cluster_grid import cluster_grid

_STUDIES = {
    "k": Caption(
        "Against k",
        "Click the elbow or the highest silhouette. For k-means, each is the best of several starts.",
    ),
    "restarts": Caption("Restarts", "Each start ends in a local minimum. Click one to see it."),
    "linkages": Caption("Linkages", "The same samples under each linkage, cut into k clusters. Click one."),
}


class _Study(NamedTuple):
    """All that a result depends on, but for the samples. `counts` are the typed values of k."""

    name: str
    settings: Clustering
    counts: tuple[int, ...] = ()
    linkages: tuple[str, ...] = ()


def _run(study: _Study, points: Floats) -> Iterator[list[Trial]]:
    if study.name == "linkages" and not study.linkages:
        raise PrvizError("Tick at least one linkage.")
    if study.name == "restarts" and study.settings.method in LINKAGES:
        raise PrvizError("A hierarchy has no start. Choose k-means or EM to see restarts.")
    if study.name == "linkages":
        return all_linkages(points, study.settings, study.linkages)
    if study.name == "restarts":
        return restarts(points, study.settings)
    return trials_by_k(points, study.settings, study.counts)


class ClusterStudyTab(Tab):
    title, tip = "Study", "The choice of k, random against k-means++ starts, and linkages side by side"
    modes = ("cluster",)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._inputs: object = None
        self._trials: Sequence[Trial] = ()
        self._counts: tuple[int, ...] = ()
        self.studies = Segments(_STUDIES, lambda _: self.update_analysis())
        self.values = TextField(
            "Values of k", self._type_counts, self.problem, "Such as 2..10, or 1,3..25, or 2,4,8..256"
        )
        self.values.setPlaceholderText("such as 2,4,8..64")
        self._values = group(row("Values of k", self.values))
        self.linkages = {
            name: check_box(name.capitalize(), f"Show {name} linkage", lambda _: self.update_analysis())
            for name in LINKAGES
        }
        for name, box in self.linkages.items():
            box.setChecked(name != "ward")
        self._choices = group(row(*self.linkages.values(), STRETCH))
        self.side_by_side = check_box(
            "Side by side",
            "Draw the clusters of each in place of the chart",
            lambda _: self.update_analysis(),
        )
        self._hint = label(role="hint", wrap=True)
        self.chart, self.report = Chart("Clustering study", self.export_wanted.emit), ReportView("Study")
        self.chart.setMinimumHeight(310)
        self.arrange(
            self.studies,
            self._choices,
            row(self._values, self.side_by_side),
            self.problem,
            self._hint,
            self.chart,
            self.report,
            report=self.report,
            chart=self.chart,
        )
        self.chart.view.pressed.connect(self._take_clicked)
        self.report.anchorClicked.connect(self._take_linked)

    def show_analysis(self, analysis: Analysis) -> None:
        study, space = self._study(analysis.document.clustering), analysis.space
        self._choices.setVisible(study.name == "linkages")
        self._values.setVisible(study.name == "k")
        self.side_by_side.setVisible(study.name != "restarts")
        inputs = (study, space.seen.samples)
        if inputs == self._inputs:
            if self._trials:
                self._show(study, space, self._trials)
            return
        self._inputs, self._trials = inputs, ()
        self._hint.setText(_STUDIES[study.name].tip)
        quick = analysis.draft and self.worker.seconds < 0.5 and self.work.isHidden()
        if not analysis.draft:
            self.chart.show_message("Computing…")
        work = partial(_run, study, space.seen.samples.points)
        # A drag shows only whole results, since a chart that keeps starting over would flicker.
        self.worker.stream(
            (lambda: list(work())[-1:]) if quick else work,
            partial(self._show, study, space),
            self.refuse,
            quick,
        )

    def refuse(self, message: str) -> None:
        self._inputs, self._trials = None, ()
        super().refuse(message)

    def cancelled(self) -> None:
        if not self._trials:
            super().cancelled()
        else:
            self._hint.setText("Cancelled. What was finished is shown.")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._inputs = None

    def _study(self, clustering: Clustering) -> _Study:
        name, plain = self.studies.value, Clustering(standardise=clustering.standardise)
        if name == "k":
            return _Study(name, plain.but(method=clustering.method), self._counts)
        if name == "restarts":
            return _Study(name, plain.but(method=clustering.method, k=clustering.k))
        linkages = tuple(each for each, box in self.linkages.items() if box.isChecked())
        return _Study(name, plain.but(k=clustering.k), (), linkages)

    def _type_counts(self, text: str) -> None:
        self._counts = tuple(map(int, typed_values(text, CLUSTER_COUNT))) if text.strip() else ()
        self.values.show_value(text.strip())
        self.update_analysis()

    def _show(self, study: _Study, space: Space, trials: Sequence[Trial]) -> None:
        self._trials, in_use = trials, self.session.document.clustering
        kept, hint = [each.clusters for each in trials if each.clusters], _STUDIES[study.name].tip
        if study.name == "restarts":
            figure, blocks = restarts_figure(trials, in_use), restarts_report(trials)
        elif study.name == "k":
            figure, blocks = by_k_figure(trials, in_use.k), by_k_report(trials)
        else:
            figure, blocks = dendrogram_figure(kept), linkages_report(kept)
        if kept and self.side_by_side.isChecked():
            figure = cluster_grid(kept, space, by_method=study.name == "linkages")
            hint = "Click one to take it. The button in the corner enlarges them."
            if len(kept) < len(trials):
                hint += f" These are the first {len(kept)} values."
        self._hint.setText(hint)
        self.chart.show_figure(figure)
        self.report.show_blocks(blocks)

    def _take_clicked(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        trials, name = self._trials, self.studies.value
        if not trials:
            return
        if name == "restarts":
            pixels = pointer.viewport.to_pixels(
                np.array([(each.settings.seed, each.error) for each in trials])
            )
            index = int(np.linalg.norm(pixels - pointer.pixel, axis=1).argmin())
        elif name == "linkages" or self.side_by_side.isChecked():
            index = [viewport.rect for viewport in self.chart.view.viewports].index(pointer.viewport.rect)
        else:
            index = int(np.abs(k_places(trials) - pointer.point[0]).argmin())
        self._take(trials[index].settings)

    def _take_linked(self, link: QUrl) -> None:
        if self._trials:
            self._take(self._trials[int(link.toString())].settings)

    def _take(self, settings: Clustering) -> None:
        self.session.apply("Change Clustering", lambda document: document.but(clustering=settings))
