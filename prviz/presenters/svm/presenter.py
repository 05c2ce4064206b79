"""Support vector machines: the margins, and the support vectors with their multipliers."""

from collections import defaultdict
from functools import cached_property
from itertools import combinations, islice
from typing import cast

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.basics.progress import checkpoint
from prviz.core.basics.wording import counted, number
from prviz.core.classifiers.svm import MachineScorer, Pair, SvmScorer
from prviz.core.decision.rule import TIE
from prviz.core.fast.tracers.svm import values_on_grid
from prviz.core.models.intervals import scan
from prviz.core.plane.view import View
from prviz.figures.figure import LegendEntry, Resolution
from prviz.figures.marks import DASHED, GREY, INK, MUTED, Label, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.scatter import CROWD, count_in_view, is_crowded, marker_size
from prviz.figures.shapes import uprights
from prviz.presenters.general.presenter import FamilyLayer, Presenter, Styles
from prviz.presenters.general.summary import Rows
from prviz.presenters.svm.report import decision_steps, kernel_report, machine_report, tidy
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, value, values

MARGIN = Stroke(GREY, 1.3, DASHED)
ON_MARGIN, AT_COST = Marker(INK, "circle", 14, "hollow"), Marker(MUTED, "diamond", 14, "hollow")
_MARGIN_STEP = 3
_MOST_LABELS = 12
# With fewer for each sample, labels would cover some.
_PIXELS_FOR_LABELS = 3000
_MOST_PAIRS = 10


def _ring_size(in_view: int, resolution: Resolution) -> float:
    size = marker_size(in_view) * 1.4 + 3
    return size * 0.7 if is_crowded(in_view, resolution) else size


class SvmPresenter(Presenter):
    layers_name = "Margins and support vectors"
    least_classes = 2

    @property
    def scorer(self) -> SvmScorer:
        return cast(SvmScorer, self.model.scorer)

    # On the canvas

    @classmethod
    def plane_layers(cls) -> list[FamilyLayer]:
        return [FamilyLayer("margins", cls.margins, [LegendEntry("margin", MARGIN)]), *cls._support_layers()]

    @classmethod
    def line_layers(cls) -> list[FamilyLayer]:
        margins = FamilyLayer("margins", cls.line_margins, [LegendEntry("margin", MARGIN)])
        return [margins, *cls._support_layers()]

    @classmethod
    def _support_layers(cls) -> list[FamilyLayer]:
        legend = [
            LegendEntry("support vector on it", ON_MARGIN._replace(size=11)),
            LegendEntry("past it (α = C)", AT_COST._replace(size=11)),
        ]
        return [
            FamilyLayer("support vectors", cls.support_rings, legend),
            FamilyLayer("multipliers", cls.multiplier_labels, over=True),
        ]

    def margins(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        """A class's margin is where the least of its machines gives it 1."""
        from contourpy import LineType, contour_generator

        flat = cast(MachineScorer, self.scorer.sliced(self.plane) if self.plane else self.scorer)
        xs, ys = resolution.grid(_MARGIN_STEP, most=250_000).padded(1).axes
        least = dict[int, Floats]()
        for (first, second), function in flat.functions.items():
            checkpoint()
            table = values_on_grid(function, xs, ys)
            for index, margins in ((first, table), (second, -table)):
                least[index] = np.minimum(least[index], margins) if index in least else margins
        lines: list[Mark] = []
        for index, margins in least.items():
            paths = contour_generator(xs, ys, margins, line_type=LineType.Separate).lines(1.0)
            lines.append(Lines(cast(list[Floats], paths), MARGIN._replace(colour=styles[index].colour)))
        return lines

    def line_margins(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        view, lines = resolution.view, list[Mark]()
        for index in self.model.described:

            def is_clear(places: Floats, index: int = index) -> Ints:
                own = [(pair, f) for pair, f in self.scorer.functions.items() if index in pair]
                margins = [f.values(places[:, None]) * (1 if pair[0] == index else -1) for pair, f in own]
                return np.asarray(np.min(margins, axis=0) >= 1, dtype=np.int8)

            ends = scan(is_clear, np.linspace(view.x0, view.x1, resolution.width)).thresholds
            lines.append(uprights(ends, view.y0, 1, MARGIN._replace(colour=styles[index].colour)))
        return lines

    def part_marks(self, styles: Styles, index: int, view: View) -> list[Mark]:
        """A support vector, by its row."""
        return [
            Scatter(self._places(np.array([index])), [Marker(INK, "circle", size, "hollow")])
            for size in (22, 25)
        ]

    def support_rings(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        if (in_view := self._count_in(resolution.view)) > CROWD:
            return []
        rows, is_free = self._support(styles)
        size = _ring_size(in_view, resolution)
        at_cost = AT_COST._replace(colour=INK, kind="faint") if is_crowded(in_view, resolution) else AT_COST
        markers = [at_cost._replace(size=size), ON_MARGIN._replace(size=size)]
        return [Scatter(self._places(rows), markers, is_free.astype(int))]

    def multiplier_labels(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        """Those below C are written out, once few enough are in view."""
        view, in_view = resolution.view, self._count_in(resolution.view)
        if in_view > CROWD or in_view * _PIXELS_FOR_LABELS > resolution.width * resolution.height:
            return []
        rows, is_free = self._support(styles)
        rows = rows[is_free & view.contains(self._places(rows))]
        if len(rows) > _MOST_LABELS:
            return []
        steps = view.span / (resolution.width, resolution.height) * (_ring_size(in_view, resolution) / 2 + 10)
        labels: list[Mark] = []
        for row, place in zip(rows.tolist(), self._places(rows), strict=True):
            if len(own := self._multipliers[row]) <= 2:
                text = "α = " + ", ".join(number(each, 4) for each in own)
                labels.append(Label(text, place + steps * np.array([[0, 1], [0, -1]])))
        return labels

    @cached_property
    def _multipliers(self) -> dict[int, list[float]]:
        """By the row of a support vector: one for each machine that it supports."""
        multipliers = defaultdict[int, list[float]](list)
        for machine in self.scorer.machines.values():
            for row, multiplier in zip(machine.rows.tolist(), machine.multipliers.tolist(), strict=True):
                multipliers[row].append(multiplier)
        return multipliers

    def _support(self, styles: Styles) -> tuple[Ints, Bools]:
        """The rows of the support vectors that are not hidden, and whether each is below C."""
        labels, multipliers = self.scorer.samples.labels, self._multipliers
        rows = [row for row in multipliers if not styles[labels[row]].hidden]
        is_free = [min(multipliers[row]) < self.scorer.cost for row in rows]
        return np.array(rows, dtype=np.intp), np.array(is_free, dtype=bool)

    def _count_in(self, view: View) -> int:
        return count_in_view(self._places(np.arange(len(self.scorer.samples))), view)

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
