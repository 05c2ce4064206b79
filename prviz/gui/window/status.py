"""The status bar: the decision under the cursor, and the progress of long work."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QStatusBar

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import percent
from prviz.core.decision.rule import REJECTED
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.choices import side_by_side
from prviz.figures.notation import coordinate_text
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.canvas.picking import snapped
from prviz.gui.state.live_errors import LiveErrors
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.progress import WorkBar

_GAP = "      "


class StatusBar(QStatusBar):
    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__(sizeGripEnabled=False)
        self._canvas, self._worker = canvas, Worker(self)
        self.cursor_text = label()
        self.cursor_text.setContentsMargins(8, 0, 8, 0)
        # Its text changes with every frame, and must not resize anything.
        self.cursor_text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.work = WorkBar([canvas.session.worker, canvas.worker], canvas.abandon, delay=700)
        self.work.setFixedWidth(190)
        self.setMinimumHeight(self.work.sizeHint().height() + 6)
        self.addWidget(self.cursor_text, 2)
        self.addWidget(self.work)
        self.counting = WorkBar([live_errors.worker], live_errors.worker.cancel, delay=700)
        self.counting.setFixedWidth(190)
        self.addWidget(self.counting)
        canvas.hovered.connect(self._show_cursor)
        canvas.session.analysed.connect(self.work.restart)
        live_errors.changed.connect(self._show_cursor)
        canvas.session.answer_toggled.connect(self._show_cursor)

    def _show_cursor(self) -> None:
        pointer, session, viewports = self._canvas.hover, self._canvas.session, self._canvas.viewports
        if pointer is None:
            self._worker.cancel()
            self.cursor_text.clear()
            return
        # The very point whose coordinates are shown, as in the Why tab.
        point = snapped(pointer.point, pointer.viewport)
        axes = zip(self._canvas.space.drawn.samples.features, point, pointer.viewport.pitch, strict=True)
        parts = [f"{name} {coordinate_text(value, step)}" for name, value, step in axes if name]
        plot = viewports.index(pointer.viewport) if pointer.viewport in viewports else 0
        self._worker.submit(
            partial(_decision, None if session.hides_answer else session.analysis, point, plot),
            lambda decision: self.cursor_text.setText(_GAP.join([*parts, decision]).strip()),
            self.cursor_text.setText,
            let_finish=True,
        )


def _decision(analysis: Analysis | None, place: Floats, plot: int) -> str:
    """On the worker thread."""
    if analysis is None:
        return ""
    point = analysis.space.points(place[None])[0]
    if analysis.clusters:
        regions = analysis.clusters.regions
        return f"cluster {regions.decide(point[None])[0] + 1}" if regions else ""
    model, whose = analysis.model, ""
    if side_by_side(analysis.document) and plot < len(analysis.compared):
        model, whose = analysis.compared[plot].model, f"{analysis.compared[plot].method.title}: "
    if not len(model.rule.live):
        return ""
    decision = int(model.predict(point[None])[0])
    if decision == REJECTED:
        return f"{whose}rejected"
    verdict = f"{whose}decided as {analysis.document.classes[decision]}"
    if not model.classifier.takes_rule:
        return verdict
    return f"{verdict} (posterior {percent(model.posteriors(point[None])[0, decision])})"
