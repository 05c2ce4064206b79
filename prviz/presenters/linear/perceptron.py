"""The perceptron: its weight vector, the sample that it corrects next, and the table of its updates."""

from typing import cast

import numpy as np

from prviz.core.basics.arrays import Ints
from prviz.core.basics.wording import counted
from prviz.core.classifiers.perceptron import Updates
from prviz.figures.arrows import arrow, label_anchor, uphill
from prviz.figures.decisions import boundaries_of
from prviz.figures.figure import Figure, Resolution
from prviz.figures.levels import line_label
from prviz.figures.marks import DASHED, INK, MUTED, Label, Lines, Mark, Marker, Scatter, Stroke
from prviz.figures.shapes import uprights
from prviz.presenters.general.presenter import FamilyLayer, Styles
from prviz.presenters.general.training import training_figure
from prviz.presenters.linear.presenter import LinearPresenter, pitch_of
from prviz.presenters.linear.updates import update_report
from prviz.reports.blocks import Block

_NEXT = Stroke(MUTED, 1.4, DASHED)
_ARROW_PIXELS = 70
_MOST_RINGS = 500
_MOST_CHARTED = 400


class PerceptronPresenter(LinearPresenter):
    layers_name = "Weights and the next update"

    @property
    def updates(self) -> Updates:
        return cast(Updates, self.model.training)

    @classmethod
    def plane_layers(cls) -> list[FamilyLayer]:
        return [
            FamilyLayer("next boundary", cls.next_boundary),
            FamilyLayer("weights", cls.weight_arrows, over=True),
            FamilyLayer("next samples", cls.next_rings, over=True),
        ]

    @classmethod
    def line_layers(cls) -> list[FamilyLayer]:
        return [
            FamilyLayer("next samples", cls.next_uprights),
            FamilyLayer("name of next samples", cls.next_name, over=True),
        ]

    def next_boundary(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        if not len(self._next_wrong()):
            return []
        assert self.model.step is not None
        assert self.model.original is not None
        paths = boundaries_of(self.model.original.at_step(self.model.step + 1), self.plane, resolution)
        return [Lines(paths, _NEXT), *line_label("after the update", paths, MUTED)]

    def next_rings(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        if not len(rows := self._next_wrong()):
            return []
        places = self.drawn(self.scorer.samples.points[rows[:_MOST_RINGS]])
        return [
            Scatter(places, [Marker(INK, "circle", 22, "hollow")]),
            Label(self._wrong_phrase(rows), places, anchor=(0.5, 1.9), small=False),
        ]

    def next_uprights(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        x = self.scorer.samples.points[self._next_wrong()[:_MOST_RINGS], 0]
        return [uprights(x, resolution.view.y0, 0.5, Stroke(INK, 1.2, DASHED))] if len(x) else []

    def next_name(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        if not len(rows := self._next_wrong()):
            return []
        x = self.scorer.samples.points[rows[:_MOST_RINGS], 0]
        places = np.column_stack([x, np.full_like(x, 0.5)])
        return [Label(self._wrong_phrase(rows), places, anchor=(0.5, 1), small=False)]

    def summary(self) -> list[Block]:
        """The updates come first, since they are what homework asks for."""
        return [*update_report(self.updates, self.model.step, self._numbers), *super().summary()]

    def chart(self, styles: Styles) -> Figure | None:
        updates = self.updates
        step = updates.kept if self.model.step is None else self.model.step
        steps = np.linspace(0, updates.count, _MOST_CHARTED).round().astype(np.intp)
        steps = np.union1d(steps, [step, updates.kept])
        errors = updates.errors_at(steps)
        return training_figure(errors.astype(float), step, "Update", "Training errors", steps)

    @property
    def _numbers(self) -> Ints:
        """Of the training samples, counted from 1 with the unlabelled ones among them."""
        return np.flatnonzero(self.model.samples.labels >= 0) + 1

    def _next_wrong(self) -> Ints:
        """The rows of the training samples that the next update corrects."""
        updates, step = self.updates, self.model.step
        if step is None or step >= updates.count:
            return np.arange(0)
        return updates.corrections.rows[updates.corrections.entries(step + 1)]

    def _wrong_phrase(self, rows: Ints) -> str:
        return (
            f"next: sample {self._numbers[rows[0]]:,}"
            if len(rows) == 1
            else f"next: {counted(len(rows), 'sample')}"
        )

    def weight_arrows(self, styles: Styles, resolution: Resolution) -> list[Mark]:
        """Of two classes it stands on the boundary. Those of more start from the middle of the view."""
        scorer, view, pitch = self.scorer, resolution.view, pitch_of(resolution)
        slopes = self.slopes(scorer)[scorer.present] if scorer.monomials.degree == 1 else np.zeros(1)
        if not slopes.any():
            return []
        if not self.two_classes:
            steps = slopes * pitch * _ARROW_PIXELS / np.linalg.norm(slopes * pitch, axis=1).max()
            strokes = [Stroke(styles[index].colour, 2.2) for index in scorer.present]
            return [
                mark
                for each in zip(steps, strokes, strict=True)
                for mark in arrow(view.centre, each[0], pitch, each[1])
            ]
        step = uphill(slopes[0], pitch)
        score = self.on_plane(scorer).scores(view.centre[None])[scorer.present[0], 0]
        foot = view.centre - step * pitch * score / (slopes[0] @ (step * pitch))
        start = foot if view.contains(foot[None])[0] else view.centre
        # Under unequal scales, what is square to the boundary on screen is not w.
        is_w = np.isclose(pitch[0], pitch[1], rtol=0.01, atol=0) and len(self.model.samples.features) == 2
        tip = start + step * _ARROW_PIXELS * pitch
        name = Label(
            "w" if is_w else "score rises", tip[None], anchor=label_anchor(step), small=False, bold=bool(is_w)
        )
        return [*arrow(start, step * _ARROW_PIXELS, pitch, Stroke(INK, 2.2)), name]
