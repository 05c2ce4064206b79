"""The status bar: the decision under the cursor, and the errors."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number, percent
from prviz.core.decision.rule import REJECTED
from prviz.document.analysis import Analysis
from prviz.document.choices import side_by_side
from prviz.figures.notation import coordinate_text
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.canvas.picking import snapped
from prviz.gui.state.live_errors import Errors, LiveErrors
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.progress import WorkBar
from prviz.reports.clusters import step_name
from prviz.reports.evaluation import error_phrase, true_error_phrase

_GAP = "      "


class StatusBar(QStatusBar):
    def __init__(self, canvas: Canvas, live_errors: LiveErrors) -> None:
        super().__init__(sizeGripEnabled=False)
        self._canvas, self._live_errors, self._worker = canvas, live_errors, Worker(self)
        self.cursor_text, self.error_text = label(), label()
        for each in (self.cursor_text, self.error_text):
            each.setContentsMargins(8, 0, 8, 0)
            # Their text changes with every frame, and must not resize anything.
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.error_text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.work = WorkBar([canvas.session.worker, canvas.worker], canvas.abandon, delay=700)
        self.work.setFixedWidth(190)
        self.setMinimumHeight(self.work.sizeHint().height() + 6)
        self.addWidget(self.cursor_text, 2)
        self.addWidget(self.work)
        self.addWidget(self.error_text, 3)
        canvas.hovered.connect(self._show_cursor)
        canvas.session.analysed.connect(self.work.restart)
        live_errors.changed.connect(self._show_cursor)
        live_errors.changed.connect(self._show_errors)

    def _show_cursor(self) -> None:
        pointer, session, viewports = self._canvas.hover, self._canvas.session, self._canvas.viewports
        if pointer is None:
            self._worker.cancel()
            self.cursor_text.clear()
            return
        # The very point whose coordinates are shown, as in the Explain tab.
        point = snapped(pointer.point, pointer.viewport)
        places = zip(self._canvas.space.drawn.samples.features, point, pointer.viewport.pitch, strict=True)
        parts = [f"{name} {coordinate_text(value, step)}" for name, value, step in places if name]
        plot = viewports.index(pointer.viewport) if pointer.viewport in viewports else 0
        self._worker.submit(
            partial(_decision, session.analysis, point, plot),
            lambda decision: self.cursor_text.setText(_GAP.join([*parts, decision]).strip()),
            let_finish=True,
        )

    def _show_errors(self) -> None:
        errors = self._live_errors.latest
        if errors is None:
            self.error_text.setText("" if self._canvas.session.problem else "…")
        else:
            self.error_text.setText(_GAP.join(_error_phrases(errors)))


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
    return f"{verdict} ({percent(model.posteriors(point[None])[0, decision])})"


def _error_phrases(errors: Errors) -> list[str]:
    analysis, parts = errors.analysis, []
    if (clusters := analysis.clusters) is not None:
        error = [f"squared error {number(clusters.squared_error)}"] if clusters.sizes.any() else []
        return [step_name(clusters), *error]
    if errors.training:
        parts.append(f"training error {error_phrase(errors.training)}")
    if errors.test:
        name = "hold-out error" if analysis.document.scheme.kind == "hold-out" else "test error"
        parts.append(f"{name} {error_phrase(errors.test)}")
    if truth := errors.truth:
        drawn = truth.fitted or truth.least_risk
        if drawn:
            parts.append(f"true error {true_error_phrase(drawn)}")
        parts.append(f"Bayes error {true_error_phrase(truth.least_error)}")
    if analysis.compared and parts and analysis.model.fitted:
        parts[0] = f"{analysis.document.method.title}: {parts[0]}"
    return parts
