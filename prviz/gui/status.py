"""The status bar: the decision under the cursor, and the errors."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from prviz.core.basics.wording import number, percent
from prviz.document.analysis import Analysis, truth_decides
from prviz.figures.notation import coordinate_text
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.measures import Measures, Meter
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.progress import WorkBar
from prviz.reports.clusters import step_name
from prviz.reports.evaluation import error_phrase

_GAP = "      "


class StatusBar(QStatusBar):
    def __init__(self, canvas: Canvas, meter: Meter) -> None:
        super().__init__(sizeGripEnabled=False)
        self._canvas, self._meter = canvas, meter
        self.cursor_text, self.error_text = label(), label()
        for each in (self.cursor_text, self.error_text):
            each.setContentsMargins(8, 0, 8, 0)
            # Their text changes with every frame, and must not resize anything.
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.error_text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.work = WorkBar([canvas.worker], canvas.abandon, delay=700)
        self.work.setFixedWidth(190)
        self.setMinimumHeight(self.work.sizeHint().height() + 6)
        self.addWidget(self.cursor_text, 2)
        self.addWidget(self.work)
        self.addWidget(self.error_text, 3)
        canvas.hovered.connect(self._show_cursor)
        canvas.session.analysed.connect(self._show_cursor)
        canvas.session.analysed.connect(self.work.restart)
        meter.changed.connect(self._show_errors)

    def _show_cursor(self) -> None:
        pointer, session = self._canvas.hover, self._canvas.session
        parts = []
        if pointer:
            places = zip(session.document.samples.features, pointer.point, pointer.area.pitch, strict=True)
            parts = [f"{name} {coordinate_text(value, step)}" for name, value, step in places]
        if pointer and session.analysis:
            areas = self._canvas.areas
            parts += _decision(
                session.analysis, pointer, areas.index(pointer.area) if pointer.area in areas else 0
            )
        self.cursor_text.setText(_GAP.join(parts))

    def _show_errors(self) -> None:
        measures = self._meter.latest
        self.error_text.setText("…" if measures is None else _GAP.join(_errors(measures)))


def _decision(analysis: Analysis, pointer: Pointer, plot: int) -> list[str]:
    point, names = pointer.point[None], analysis.document.classes
    if analysis.clusters:
        cells = analysis.clusters.cells
        return [f"cluster {cells.decide(point)[0] + 1}"] if cells else []
    side_by_side = analysis.document.comparison.show != "overlay" and plot < len(analysis.compared)
    model = analysis.compared[plot] if side_by_side else analysis.model
    if not len(model.rule.live):
        return []
    decision = int(model.predict(point)[0])
    if decision < 0:
        return ["rejected"]
    sureness = f" ({percent(model.posteriors(point)[0, decision])})" if model.classifier.takes_rule else ""
    return [f"decided as {names[decision]}{sureness}"]


def _errors(measures: Measures) -> list[str]:
    analysis, parts = measures.analysis, []
    if (clusters := analysis.clusters) is not None:
        error = [f"squared error {number(clusters.squared_error)}"] if clusters.sizes.any() else []
        return [step_name(clusters), *error]
    if measures.training:
        parts.append(f"training error {error_phrase(measures.training)}")
    if measures.test:
        kind = "hold-out" if analysis.document.scheme.kind == "hold-out" else "test"
        parts.append(f"{kind} error {error_phrase(measures.test)}")
    figures = {name: amount for name, amount, _ in measures.truth}
    drawn = "Error at that risk" if truth_decides(analysis.document) else "True error of the fit"
    for name, short in ((drawn, "true error"), ("Bayes error", "Bayes error")):
        if name in figures:
            parts.append(f"{short} {percent(figures[name], 2)}")
    if analysis.compared and parts and not truth_decides(analysis.document):
        parts[0] = f"{analysis.document.method.title}: {parts[0]}"
    return parts
