"""Seeded studies that run in the background."""

from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter

from prviz.core.basics.wording import counted
from prviz.core.data.samples import Samples
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves
from prviz.core.experiments.trials import MAX_REPEATS
from prviz.core.models.options import Number
from prviz.document.state.document import Document
from prviz.document.state.space import space_of
from prviz.document.state.truth import stand_in_name, truth_of
from prviz.figures.figure import LegendEntry
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import DIVIDER, STRETCH, button, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.enlarger import Enlarger
from prviz.gui.widgets.fields import Menu, NumberField
from prviz.gui.widgets.formula_view import FormulaView
from prviz.pages.experiments.chart import experiment_figure, features_figure
from prviz.pages.experiments.report import THEORY_OF_EXPERIMENTS
from prviz.pages.experiments.runs import EXPERIMENTS, NEEDS_TRUTH, Outcome, inputs_of, run_experiment
from prviz.pages.experiments.stability import RESAMPLED, BoundaryBundle
from prviz.presenters.general.errors import stand_in_report
from prviz.reports.blocks import Block, Sentence
from prviz.scenes.canvas import TabMarks

_REPEATS = Number("repeats", "Repeats", "How many times to draw and fit", 10, 1, MAX_REPEATS)
_SEED = Number("seed", "Seed", "The same seed gives the same result", 0, 0, 2**31 - 1)
_TRUNK = "With fewer than 3 features here, it uses two unit Gaussians with means ±1/√i in feature i."
_PLAIN_RULE = "No loss or reject applies here."


def _subject(samples: Samples) -> object:
    return samples.classes, len(samples.features)


class ExperimentsTab(Tab):
    title, tip = "Experiments", "Nearest-neighbour bounds, learning curves and stability"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.results: dict[str, tuple[object, Outcome]] = {}
        self._settings = {"seed": 0}
        self._bundle, self._shown = BoundaryBundle(), tuple[object, ...]()
        self.menu = Menu("Experiment", {name: each.title for name, each in EXPERIMENTS.items()}, self._choose)
        self.fields = {
            option.name: NumberField(
                option.label, partial(self._set, option), self.problem, option.help, whole=True, digits=4
            )
            for option in (_REPEATS, _SEED)
        }
        self.run = button("Run", "Start the experiment", self._run, "play")
        self.stale, self._hint = label(role="note", wrap=True), label(role="hint", wrap=True)
        self.chart = Chart("Experiment", self.export_wanted.emit)
        self.theory, self._theorist = FormulaView("Bounds"), Worker(self)
        self.theory.setMinimumHeight(7 * self.fontMetrics().lineSpacing())
        Enlarger(self.theory)
        self._theory_of: object = None
        controls = row("Repeats", self.fields["repeats"], "Seed", self.fields["seed"], STRETCH, self.run)
        self.parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=DIVIDER)
        self.parts.addWidget(self.chart)
        self.parts.addWidget(self.theory)
        self.parts.setSizes([3000, 1200])
        settings, hint = self.backstage(self.menu, controls), self.backstage(self._hint)
        self.arrange(settings, self.problem, self.stale, self.parts, hint, chart=self.chart)
        cast(QBoxLayout, self.layout()).setStretchFactor(self.parts, 1)
        self.session.replaced.connect(self._forget)
        self._choose(self.menu.value)

    @property
    def part(self) -> str | None:
        return self.menu.value if self.menu.value in self.results else None

    def show_part(self, part: str | None) -> None:
        if part in EXPERIMENTS:
            self.menu.show_value(part)
            self._choose(part)
            self._run()

    def refuse(self, message: str) -> None:
        self._shown = ()
        super().refuse(message)

    def update_analysis(self) -> None:
        """An experiment makes its own fits, so it goes on whatever became of the session's."""
        self._show()

    def cancelled(self) -> None:
        show_text(self._hint, "Cancelled. The repeats that were finished are shown.")

    def hideEvent(self, event: QHideEvent) -> None:
        """An experiment was asked for, so it goes on behind other tabs."""
        self._shown = ()

    def _forget(self) -> None:
        self.worker.cancel()
        self.results, self._bundle = {}, BoundaryBundle()

    def _choose(self, name: str) -> None:
        self._set(_REPEATS, EXPERIMENTS[name].usual_repeats)
        self._show()

    def _set(self, option: Number, value: float) -> None:
        self._settings[option.name] = int(option.check(value) or 0)
        for name, field in self.fields.items():
            field.show_number(self._settings[name])

    def _run(self) -> None:
        self.setFocus()  # finishes a number that is still being typed
        name, document = self.menu.value, self.session.document
        self.results.pop(name, None)
        self._bundle = BoundaryBundle()
        self._show()
        self.chart.show_message("Running…")

        def arrived(outcome: Outcome) -> None:
            self.results[name] = inputs_of(name, document), outcome
            self._show()

        self.worker.stream(partial(run_experiment, name, document, **self._settings), arrived, self.refuse)

    def _show_theory(self, name: str, document: Document) -> None:
        report = THEORY_OF_EXPERIMENTS.get(name) if document.truth else None
        self.theory.setVisible(report is not None)
        subject = name, inputs_of(name, document), stand_in_name(document)
        if report and self.isVisible() and self._theory_of != subject:
            self._theory_of = subject

            def work() -> list[Block]:
                truth = truth_of(space_of(document).seen)
                assert truth is not None
                return [*stand_in_report(stand_in_name(document)), *report(truth)]

            self._theorist.submit(
                work, self.theory.show_blocks, lambda text: self.theory.show_blocks([Sentence(text)])
            )

    def _show(self) -> None:
        name, document = self.menu.value, self.session.document
        self._show_theory(name, document)
        inputs, outcome = self.results.get(name, (None, None))
        space = space_of(document)
        if isinstance(outcome, list) and _subject(outcome[0].samples) != _subject(space.seen.samples):
            outcome = None  # boundaries between other classes, or in other features, say nothing about these
        stale = outcome is not None and inputs != inputs_of(name, document)
        lacks_truth = name in ("by-size", "by-k") and document.truth is None
        state = name, id(outcome), stale, lacks_truth, document.subspace
        if not self.isVisible() or self._shown == state:
            return
        self._shown, tab_marks = state, TabMarks()
        show_text(self.stale, "Stale: the document has changed since this run." if stale else "")
        curves = outcome.errors if isinstance(outcome, FeatureCurves) else outcome
        notes = [*curves.notes, _PLAIN_RULE] if isinstance(curves, Curves) else []
        if name == "features" and len(document.samples.features) < 3:
            notes.insert(0, _TRUNK)
        show_text(self._hint, " ".join(notes))
        if outcome is None:
            advice = NEEDS_TRUTH if lacks_truth else "Press Run."
            self.chart.show_message(f"{EXPERIMENTS[name].about}\n\n{advice}")
        elif isinstance(outcome, FeatureCurves):
            self.chart.show_figure(replace(features_figure(outcome), title="Stale result" if stale else ""))
        elif isinstance(outcome, Curves):
            self.chart.show_figure(replace(experiment_figure(outcome), title="Stale result" if stale else ""))
        else:
            count = counted(len(outcome), "boundary", "boundaries")
            self.chart.show_message(
                f"The canvas shows {count}, each fitted to other samples. Export it from the toolbar."
            )
            text = f"{count} of other samples (stale)" if stale else f"{count} of other samples"
            key = LegendEntry(text, RESAMPLED._replace(opacity=0.8))
            tab_marks = TabMarks(legend=(key,), slow_marks=partial(self._bundle.marks, outcome, space.plane))
        self.decorate(tab_marks)
