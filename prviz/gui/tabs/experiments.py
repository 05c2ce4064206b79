"""Seeded studies that run in the background."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QHideEvent

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted
from prviz.core.data.samples import Samples
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves, errors_by_features, trunk_truth
from prviz.core.experiments.learning import learning_curves
from prviz.core.experiments.neighbours import errors_by_k, errors_by_size
from prviz.core.experiments.stability import stability
from prviz.core.experiments.trials import MAX_REPEATS
from prviz.core.models.model import Model
from prviz.core.models.options import Number
from prviz.document.document import Document
from prviz.document.left_out import without_left_out
from prviz.document.space import sees_projection, space_of
from prviz.document.truth_edits import truth_of
from prviz.figures.charts.errors import experiment_figure, features_figure
from prviz.figures.figure import LegendEntry
from prviz.figures.stability import RESAMPLED, BoundaryBundle
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, button, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Menu, NumberField
from prviz.scenes.canvas import TabMarks


class _Experiment(NamedTuple):
    title: str
    usual_repeats: int
    about: str


_EXPERIMENTS = {
    "by-size": _Experiment(
        "Nearest neighbours as N grows",
        10,
        "The true error of 1-NN, 3-NN and kNN against their limits and bounds.",
    ),
    "by-k": _Experiment(
        "Nearest neighbours as k grows",
        10,
        "The true error of kNN on 1,000 samples against its limit and bounds.",
    ),
    "learning": _Experiment(
        "Learning curves of the covariance modes", 30, "With few samples, fewer parameters win."
    ),
    "features": _Experiment(
        "Error as features are added",
        20,
        "The six covariance modes on the first 1, 2, 3… features, with the number of samples fixed.",
    ),
    "stability": _Experiment(
        "Stability of the boundary",
        50,
        "The boundaries of many fresh draws or bootstrap samples, on the canvas.",
    ),
}
_REPEATS = Number("repeats", "Repeats", "How many times to draw and fit", 10, 1, MAX_REPEATS)
_SEED = Number("seed", "Seed", "The same seed gives the same result", 0, 0, 2**31 - 1)
_NEEDS_TRUTH = (
    "A true error needs true densities. Define them under Data › Densities. "
    "To choose k for your own samples, use the Counted page."
)
_TRUNK = "With fewer than 3 features here, it uses two unit Gaussians with means ±1/√i in feature i."
_PLAIN_RULE = "No loss or reject applies here."
# Every model of the stability experiment keeps its samples.
_MOST_KEPT_SAMPLES = 5_000_000

_Outcome = Curves | FeatureCurves | list[Model]


def _source(name: str, document: Document) -> Document:
    return without_left_out(document) if name == "features" else space_of(document).seen


def _inputs(name: str, document: Document) -> object:
    """What an experiment's result depends on."""
    document = _source(name, document)
    truth = document.truth
    source = (truth.classes, document.classes) if truth else document.samples
    if name == "stability":
        return source, document.method.classifier, document.method.arguments, _draw_size(document)
    return (source, _gaussian_options(document)) if name in ("learning", "features") else source


def _subject(samples: Samples) -> object:
    return samples.classes, len(samples.features)


def _draw_size(document: Document) -> int:
    return int(document.samples.counts.sum()) or (document.truth.total if document.truth else 0)


def _gaussian_options(document: Document) -> dict[str, object]:
    options = document.method.but(classifier="gaussian").arguments
    return {name: options[name] for name in ("unbiased", "shrinkage", "priors")}


def _experiment(name: str, document: Document, repeats: int, seed: int) -> Iterator[_Outcome]:
    if sees_projection(document) and document.truth is None and name == "learning":
        raise PrvizError(
            "The projection has seen the samples that would judge it. Draw two features, or use all."
        )
    document = _source(name, document)
    truth, method = truth_of(document), document.method
    if name == "features":
        few = len(document.samples.features) < 3
        source = trunk_truth() if few else truth or document.samples
        yield from errors_by_features(
            source, _gaussian_options(document) | ({"priors": "counts"} if few else {}), repeats, seed
        )
    elif name == "learning":
        yield from learning_curves(
            truth or document.samples, _gaussian_options(document), repeats=repeats, seed=seed
        )
    elif name == "stability":
        if repeats * _draw_size(document) > _MOST_KEPT_SAMPLES:
            raise PrvizError(
                f"Repeats times samples is past the limit of {_MOST_KEPT_SAMPLES:,}: use fewer repeats."
            )
        models: list[Model] = []
        for model in stability(
            truth or document.samples,
            method.classifier,
            method.arguments,
            _draw_size(document),
            repeats,
            seed,
        ):
            models = [*models, model]
            yield models
    elif truth is None:
        raise PrvizError(_NEEDS_TRUTH)
    else:
        study: Callable[..., Iterator[Curves]] = errors_by_size if name == "by-size" else errors_by_k
        yield from study(truth, repeats=repeats, seed=seed)


class ExperimentsTab(Tab):
    title, tip = "Experiments", "Nearest-neighbour bounds, learning curves and stability"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.results: dict[str, tuple[object, _Outcome]] = {}
        self._settings = {"seed": 0}
        self._bundle, self._shown = BoundaryBundle(), tuple[object, ...]()
        self.menu = Menu(
            "Experiment", {name: each.title for name, each in _EXPERIMENTS.items()}, self._choose
        )
        self.fields = {
            option.name: NumberField(
                option.label, partial(self._set, option), self.problem, option.help, whole=True, digits=4
            )
            for option in (_REPEATS, _SEED)
        }
        self.run = button("Run", "Start the experiment", self._run, "play")
        self.stale, self._hint = label(role="note", wrap=True), label(role="hint", wrap=True)
        self.chart = Chart("Experiment", self.export_wanted.emit)
        controls = row("Repeats", self.fields["repeats"], "Seed", self.fields["seed"], STRETCH, self.run)
        self.arrange(self.menu, controls, self.problem, self.stale, self.chart, self._hint, chart=self.chart)
        self.session.replaced.connect(self._forget)
        self._choose(self.menu.value)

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
        self._set(_REPEATS, _EXPERIMENTS[name].usual_repeats)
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

        def arrived(outcome: _Outcome) -> None:
            self.results[name] = _inputs(name, document), outcome
            self._show()

        self.worker.stream(partial(_experiment, name, document, **self._settings), arrived, self.refuse)

    def _show(self) -> None:
        name, document = self.menu.value, self.session.document
        inputs, outcome = self.results.get(name, (None, None))
        space = space_of(document)
        if isinstance(outcome, list) and _subject(outcome[0].samples) != _subject(space.seen.samples):
            outcome = None  # boundaries between other classes, or in other features, say nothing about these
        stale = outcome is not None and inputs != _inputs(name, document)
        lacks_truth = name in ("by-size", "by-k") and document.truth is None
        state = name, id(outcome), stale, lacks_truth, document.viewpoint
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
            advice = _NEEDS_TRUTH if lacks_truth else "Press Run."
            self.chart.show_message(f"{_EXPERIMENTS[name].about}\n\n{advice}")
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
