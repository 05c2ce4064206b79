"""Cluster mode's controls: the method, its start, and stepping through the run."""

from functools import partial
from typing import Any

import numpy as np

from prviz.core.basics.checks import MAX_CLASSES
from prviz.core.clustering.hierarchy import Hierarchy
from prviz.core.clustering.linkage import LINKAGES
from prviz.document.analysis.clusters import METHODS, Clusters
from prviz.document.edits.clustering import (
    CLUSTER_COUNT,
    CLUSTER_SEED,
    change_clustering,
    clusters_to_classes,
    place_centre,
)
from prviz.document.state.document import Document
from prviz.document.state.space import space_of
from prviz.gui.panels.panel import EditSlider, Panel
from prviz.gui.panels.player import Player
from prviz.gui.state.session import Edit, Session, State
from prviz.gui.widgets.basics import STRETCH, button, column, describe, enable_unless, group, label, row
from prviz.gui.widgets.fields import Caption, Menu, Segments, check_box, option_field
from prviz.gui.widgets.number_table import NumberTable
from prviz.presenters.clusters import step_name

_STARTS = {
    "k-means++": Caption(
        "k-means++", "Samples chosen at random, but far apart; EM takes the best of several"
    ),
    "random": Caption("Random", "Samples chosen at random"),
    "placed": Caption("Placed", "Type the starting centres, or drag them on the canvas"),
}


class ClusteringPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.method = Menu("Clustering method", METHODS, lambda name: self._change(method=name, step=None))
        self.k = option_field(CLUSTER_COUNT, lambda k: self._change(k=k), self.problem)
        self.k_slider = EditSlider(
            session, "Clusters k slider", "Change k", lambda at: partial(change_clustering, k=at + 1)
        )
        tip = "Give every feature a standard deviation of 1 first"
        self.standardise = check_box("Standardise the features", tip, lambda on: self._change(standardise=on))
        self.start = Segments(_STARTS, self._choose_start)
        self.seed = option_field(CLUSTER_SEED, lambda seed: self._change(seed=seed), self.problem)
        self.restart = button(
            "New start", "Try the next seed", lambda: self._change(seed=session.document.clustering.seed + 1)
        )
        self.centres = NumberTable("Starting centres", self._type_centre, self.problem, most_rows=4)
        self._seeding = group(row("Seed", self.seed, STRETCH, self.restart))
        self._starting = group(label("Start", "hint"), self.start, self._seeding, self.centres)

        self.count = group(row("Clusters k", self.k_slider, self.k))
        self.player = Player(session, self._position, self._step_edit)
        self.adopt = button("Turn the clusters into classes", "", self._adopt)
        column(
            self.method,
            self.count,
            self.standardise,
            self._starting,
            self.problem,
            label("Steps", "hint"),
            self.player,
            self.adopt,
            into=self,
        )
        session.analysed.connect(self._show_run)

    @property
    def _clusters(self) -> Clusters | None:
        return self.session.analysis.clusters if self.session.analysis else None

    def watched(self, document: Document) -> object:
        return document.clustering, space_of(document).seen.samples.features

    def show_document(self, document: Document) -> None:
        settings = document.clustering
        self.method.show_value(settings.method)
        self.k.show_number(settings.k)
        self.k_slider.show_position(settings.k - 1, 19)
        self.standardise.setChecked(settings.standardise)
        self.start.show_value(settings.start)
        self.seed.show_number(settings.seed)
        self._starting.setHidden(settings.method in LINKAGES)
        self._seeding.setHidden(settings.start == "placed")
        self.centres.setVisible(settings.start == "placed")
        names = [str(number) for number in range(1, len(settings.centres) + 1)]
        self.centres.show_numbers(settings.centres, names, space_of(document).seen.samples.features)
        self._show_run()

    def _show_run(self) -> None:
        clusters = self._clusters
        self.player.caption.setText(step_name(clusters) if clusters else "")
        self.player.setEnabled(clusters is not None)
        describe(self.player, "Steps", "Step through the run" if clusters else "There is no run yet")
        reason = "" if clusters and clusters.sizes.any() else "No sample is in a cluster yet"
        if clusters and clusters.settings.k > MAX_CLASSES:
            reason = f"{MAX_CLASSES} classes are the limit"
        enable_unless(reason, self.adopt, "Replace the labels by the clusters, and go to Classify")

    def _change(self, **changes: Any) -> None:
        self.session.apply("Change Clustering", partial(change_clustering, **changes))

    def _choose_start(self, start: str) -> None:
        clusters = self._clusters
        starts = tuple(map(tuple, clusters.paths[0].tolist())) if clusters else ()
        self._change(start=start, centres=starts)

    def _type_centre(self, index: int, axis: int, value: float) -> None:
        starts = np.array(self.session.document.clustering.centres)
        point = np.where(np.arange(starts.shape[1]) == axis, value, starts[index])
        self.session.apply("Move Centre", lambda document: place_centre(document, starts, index, point))

    def _position(self) -> tuple[int, int]:
        """The step reached and the last one. A hierarchy's steps are its last merges, down to one cluster."""
        clusters, settings = self._clusters, self.session.document.clustering
        if clusters is None:
            return 0, 0
        if isinstance(clusters.run, Hierarchy):
            most = min(clusters.run.distinct, MAX_CLASSES)
            return most - settings.k, most - 1
        last = clusters.last_step
        step = last if settings.step is None else min(settings.step, last)
        return step, last

    def _step_edit(self, step: int, last: int) -> Edit:
        if self.session.document.clustering.method in LINKAGES:
            return partial(change_clustering, k=last + 1 - step)
        return partial(change_clustering, step=None if step == last else step)

    def _adopt(self) -> None:
        self.player.pause()
        clusters, document = self._clusters, self.session.document
        if clusters and self.session.state is State.READY and clusters.settings == document.clustering:
            self.session.apply(
                "Turn Clusters into Classes", lambda current: clusters_to_classes(current, clusters)
            )
        else:
            self.session.message.emit("The clusters are still being computed. Try again when they are drawn.")
