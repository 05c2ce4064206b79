"""The Clusters tab: the run's progress or its dendrogram, and the clusters in numbers."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from prviz.core.basics.limits import MAX_CLASSES
from prviz.core.clustering.hierarchy import Hierarchy
from prviz.document.analysis.analysis import Analysis
from prviz.document.analysis.clusters import Clusters
from prviz.document.edits.clustering import change_clustering
from prviz.figures.figure import Figure
from prviz.figures.marks import INK, Lines, Stroke
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.report_view import ReportView
from prviz.pages.clusters.chart import dendrogram_figure, dendrogram_of, progress_figure
from prviz.presenters.clusters import cluster_report
from prviz.reports.blocks import Block

_BRANCH_REACH = 6


class ClustersTab(Tab):
    title, tip = "This run", "Progress by step, the dendrogram, and the clusters in numbers"
    modes = ("cluster",)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._clusters: Clusters | None = None
        self._places = canvas.places
        self._dragging = False
        self.chart, self.report = Chart("Clustering chart", self.export_wanted.emit), ReportView("Clusters")
        self._hint = label(role="hint", wrap=True)
        self.arrange(
            self.backstage(self._hint), self.chart, self.report, report=self.report, chart=self.chart
        )
        view = self.chart.view
        view.pressed.connect(self._press)
        view.dragged.connect(self._drag)
        view.released.connect(self._release)
        view.hovered.connect(self._hover)
        view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.session.interrupted.connect(self._let_go)

    def show_analysis(self, analysis: Analysis) -> None:
        self._hover(None)
        if (clusters := analysis.clusters) is None:
            self._clusters = None
            self.refuse(analysis.notes[0])
            return
        is_tree = isinstance(clusters.run, Hierarchy)

        def work() -> tuple[Figure, list[Block]]:
            figure = dendrogram_figure([clusters]) if is_tree else progress_figure(clusters)
            return figure, cluster_report(clusters, analysis.document.samples)

        def show(result: tuple[Figure, list[Block]]) -> None:
            self._clusters, self._places = clusters, analysis.space.drawn.samples.points
            figure, blocks = result
            self.chart.show_figure(figure)
            self.report.show_blocks(blocks)
            if is_tree:
                self._hint.setText("Drag the cut up or down. Hover over a branch to see its samples.")
            else:
                self._hint.setText("Click the curve to go to a step. Drag a start on the canvas.")

        self.compute(work, show)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.canvas.highlight()

    def _press(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        self.session.cancel()
        self._dragging = True
        self._drag(pointer)

    def _release(self) -> None:
        if self._dragging:
            self.session.commit("Change Clustering")

    def _let_go(self) -> None:
        self._dragging = False

    def _drag(self, pointer: Pointer) -> None:
        if not (self._dragging and (clusters := self._clusters)):
            return
        if isinstance(clusters.run, Hierarchy):
            edit = partial(change_clustering, k=min(clusters.run.count_at(pointer.point[1]), MAX_CLASSES))
        else:
            step = max(round(pointer.point[0]), 0)
            edit = partial(change_clustering, step=step if step < clusters.last_step else None)
        if (document := edit(self.session.document)).clustering != self.session.document.clustering:
            self.session.preview(document)

    def _hover(self, pointer: Pointer | None) -> None:
        clusters, members, marks = self._clusters, None, []
        if pointer and clusters and isinstance(clusters.run, Hierarchy) and len(clusters.points) > 1:
            layout = dendrogram_of(clusters)
            links = np.stack([layout.xs, layout.ys], axis=-1)
            corners = pointer.viewport.to_pixels(links.reshape(-1, 2)).reshape(links.shape)
            low = np.minimum(corners[:, :-1], corners[:, 1:])
            high = np.maximum(corners[:, :-1], corners[:, 1:])
            gaps = np.linalg.norm(np.clip(pointer.pixel, low, high) - pointer.pixel, axis=2)
            link, side = np.unravel_index(gaps.argmin(), gaps.shape)
            if gaps.min() <= _BRANCH_REACH:
                # A leg stands for the child below it, and the bar for the merge.
                node = layout.nodes[link] if side == 1 else layout.children[link, side // 2]
                members = self._places[clusters.run.members(int(node))]
                marks = [Lines([links[link] if side == 1 else links[link, side : side + 2]], Stroke(INK, 3))]
        self.chart.view.show_overlay(marks)
        self.canvas.highlight(members)
