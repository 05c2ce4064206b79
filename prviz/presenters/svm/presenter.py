"""Support vector machines: the margins, and the support vectors with their multipliers."""

from collections import defaultdict
from itertools import combinations, islice
from typing import cast

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted, number
from prviz.core.classifiers.svm import MachineScorer, Pair, SvmScorer
from prviz.core.decision.rule import TIE
from prviz.core.models.intervals import scan
from prviz.core.plane.view import View
from prviz.figures.crowds import is_crowded
from prviz.figures.figure import LegendEntry, Resolution, SlowMarks
from prviz.figures.marks import DASHED, GREY, INK, MUTED, Label, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import CROWD, count_in_view, marker_size
from prviz.figures.thresholds import uprights
from prviz.presenters.general.presenter import Presenter, Styles
from prviz.presenters.general.summary import Rows
from prviz.presenters.svm.report import decision_steps, kernel_report, machine_report, tidy
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, value, values

MARGIN = Stroke(GREY, 1.3, DASHED)
ON_MARGIN, AT_COST = Marker(INK, "circle", 14, "hollow"), Marker(MUTED, "diamond", 14, "hollow")
_ENTRIES = (
    LegendEntry("margin", MARGIN),
    LegendEntry("support vector on it", ON_MARGIN._replace(size=11)),
    LegendEntry("past it (α = C)", AT_COST._replace(size=11)),
)
_MARGIN_STEP = 3
_MOST_LABELS = 12
# With fewer for each sample, labels would cover some.
_PIXELS_FOR_LABELS = 3000
_MOST_PAIRS = 10


class SvmPresenter(Presenter):
    legend = dict.fromkeys(("marks", "line_marks"), _ENTRIES)
    marks_name = "Margins and support vectors"
    least_classes = 2

    @property
    def scorer(self) -> SvmScorer:
        return cast(SvmScorer, self.model.scorer)

    # On the canvas

    def marks(self, styles: Styles, resolution: Resolution) -> SlowMarks:
        """A class's margin is where the least of its machines gives it 1."""
        from contourpy import LineType, contour_generator

        flat = cast(MachineScorer, self.scorer.sliced(self.plane) if self.plane else self.scorer)
        xs, ys = resolution.grid(_MARGIN_STEP, most=250_000).padded(1).axes
        least = dict[int, Floats]()
        for (first, second), function in flat.functions.items():
            checkpoint()
            table = function.table(xs, ys)
            for index, margins in ((first, table), (second, -table)):
                least[index] = np.minimum(least[index], margins) if index in least else margins
        lines: list[Mark] = []
        for index, margins in least.items():
            paths = contour_generator(xs, ys, margins, line_type=LineType.Separate).lines(1.0)
            lines.append(Lines(cast(list[Floats], paths), MARGIN._replace(colour=styles[index].colour)))
        return self._with_support(lines, styles, resolution)

    def line_marks(self, styles: Styles, resolution: Resolution) -> SlowMarks:
        view, lines = resolution.view, list[Mark]()
        for index in self.model.described:

            def is_clear(places: Floats, index: int = index) -> Ints:
                own = [(pair, f) for pair, f in self.scorer.functions.items() if index in pair]
                margins = [f.values(places[:, None]) * (1 if pair[0] == index else -1) for pair, f in own]
                return np.asarray(np.min(margins, axis=0) >= 1, dtype=np.int8)

            ends = scan(is_clear, np.linspace(view.x0, view.x1, resolution.width)).thresholds
            lines.append(uprights(ends, view.y0, 1, MARGIN._replace(colour=styles[index].colour)))
        return self._with_support(lines, styles, resolution)

    def part_marks(self, styles: Styles, index: int, view: View) -> list[Mark]:
        """A support vector, by its row."""
        return [
            Scatter(self._places(np.array([index])), [Marker(INK, "circle", size, "hollow")])
            for size in (22, 25)
        ]

    def _with_support(self, margins: list[Mark], styles: Styles, resolution: Resolution) -> SlowMarks:
        """The multipliers below C are written out, once few enough are in view."""
        scorer, view = self.scorer, resolution.view
        in_view = count_in_view(self._places(np.arange(len(scorer.samples))), view)
        if in_view > CROWD:
            return SlowMarks(margins)
        multipliers = defaultdict[int, list[float]](list)
        for machine in scorer.machines.values():
            for row, multiplier in zip(machine.rows.tolist(), machine.multipliers.tolist(), strict=True):
                if not styles[scorer.samples.labels[row]].hidden:
                    multipliers[row].append(multiplier)
        places = self._places(np.array(list(multipliers), dtype=np.intp))
        is_free = np.array([min(own) < scorer.cost for own in multipliers.values()], dtype=bool)
        size, at_cost = marker_size(in_view) * 1.4 + 3, AT_COST
        if is_crowded(in_view, resolution):
            size, at_cost = size * 0.7, AT_COST._replace(colour=INK, kind="faint")
        rings = Scatter(
            places, [at_cost._replace(size=size), ON_MARGIN._replace(size=size)], is_free.astype(int)
        )
        marks = SlowMarks([*margins, rings])
        named = is_free & view.contains(places)
        if (
            named.sum() <= _MOST_LABELS
            and in_view * _PIXELS_FOR_LABELS <= resolution.width * resolution.height
        ):
            steps = view.span / (resolution.width, resolution.height) * (size / 2 + 10)
            for place, own, is_named in zip(places, multipliers.values(), named, strict=True):
                if is_named and len(own) <= 2:
                    text = "α = " + ", ".join(number(each, 4) for each in own)
                    marks.over.append(Label(text, place + steps * np.array([[0, 1], [0, -1]])))
        return marks

    def _places(self, rows: Ints) -> Floats:
        """With one feature they are marked on the axis."""
        points = self.scorer.samples.points[rows]
        return np.column_stack([points, np.zeros(len(rows))]) if points.shape[1] == 1 else self.drawn(points)

    # The worked decision

    def derivation(self, point: Floats, classes: list[int]) -> list[Block]:
        scorer, names = self.scorer, self.model.samples.classes
        if len(scorer.machines) == 1:
            return decision_steps(scorer, next(iter(scorer.machines)), point)
        pairs = list(combinations(classes, 2))
        found = {pair: tidy(scorer.functions[pair].values(point[None])[0], scorer) for pair in pairs}
        rows: list[list[Cell]] = [
            [Math(f"ω_{i + 1}, ω_{j + 1}"), value(f), names[i if f >= -TIE else j]]
            for (i, j), f in found.items()
        ]
        decision = int(self.model.decide(point[None])[0])
        closest: Pair = min((pair for pair in pairs if decision in pair), key=lambda pair: abs(found[pair]))
        return [
            Heading("One against one"),
            Sentence(("Each pair has a machine, which votes for the first where ", Math("f(x) ≥ 0"), ".")),
            Table(["Pair", Math("f(x)"), "Vote"], rows),
            Sentence(f"The closest contest of {names[decision]} among these is worked out below."),
            *decision_steps(scorer, closest, point),
        ]

    def evidence(self, point: Floats) -> Rows:
        scores = self.scorer.deciding_scores(point[None])[:, 0]
        if len(self.scorer.machines) == 1:
            return {("Its side, ", Math("t f(x)")): [value(tidy(2 * each, self.scorer)) for each in scores]}
        return {"Votes": values(scores)}

    def tied(self, point: Floats) -> list[int]:
        return list(np.flatnonzero(self.model.rule.best(self.scorer.deciding_scores(point[None]))).tolist())

    def reason(self, point: Floats, decision: int) -> str:
        own = self.scorer.deciding_scores(point[None])[decision, 0]
        if len(self.scorer.machines) > 1:
            return f"it wins {own:.0f} of its {len(self.model.described) - 1} contests"
        where = "on the margin" if abs(2 * own - 1) < 1e-9 else "inside the margin" if 2 * own < 1 else ""
        return f"x is on its side, {where or 'beyond the margin'}"

    # The summary

    def details(self) -> list[Block]:
        scorer = self.scorer
        blocks = kernel_report(scorer, self.model.options["gamma"] is None)
        for pair in islice(scorer.machines, _MOST_PAIRS):
            blocks += machine_report(scorer, pair)
        if len(scorer.machines) > _MOST_PAIRS:
            blocks.append(
                Sentence(f"These are the first {_MOST_PAIRS} of {len(scorer.machines):,} machines.")
            )
        return blocks

    def size(self) -> str:
        return counted(len(self.scorer.support), "support vector")
