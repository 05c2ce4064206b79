"""The Why tab: the worked decision at a point that is hovered, pinned or typed."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number
from prviz.document.analysis.analysis import Analysis
from prviz.document.edits.subspace import pin_point, pin_probe
from prviz.document.state.document import Document
from prviz.document.state.space import space_of
from prviz.figures.figure import LegendEntry, Resolution
from prviz.figures.marks import DASHED, GREY, Lines, Mark, Stroke
from prviz.files.tables import parse_number
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.canvas.picking import snapped
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import STRETCH, button, describe, label, row
from prviz.gui.widgets.fields import NumberField, TextField
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.formula_view import FormulaView
from prviz.presenters.general.handle import Handle
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Block, Topic
from prviz.scenes.canvas import TabMarks, query_marks
from prviz.scenes.topics import topic_marks

_CONTOUR_ENTRY = LegendEntry("through the query point", Stroke(GREY, 1.8, DASHED))


class ExplainTab(Tab):
    title, tip = "Why", "Why a point is decided as it is"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._point: Floats | None = None
        self._marker = Worker(self)
        self._show_topics: Callable[[Sequence[Topic]], None] | None = None
        self.fields = [
            NumberField(f"{axis} of the point", partial(self._type, index), self.problem, digits=10)
            for index, axis in enumerate("xy")
        ]
        self.whole = TextField(
            "Every feature of the point",
            self._type_whole,
            self.problem,
            "A number for each feature, with commas between",
        )
        self.pin = button("Pin", "", self._toggle_pin)
        self.pin.setCheckable(True)
        self.report, self._hint = FormulaView("Worked decision"), label(role="hint", wrap=True)
        controls = row("Point", self.fields[0], self.fields[1], self.whole, self.pin, STRETCH)
        controls.setStretchFactor(self.whole, 20)
        self.arrange(self.backstage(controls, self.problem, self._hint), self.report, report=self.report)
        self.report.pointed.connect(self._point_at)
        canvas.hovered.connect(self._hover)
        canvas.view_changed.connect(self.update_analysis)

    def watched(self, document: Document) -> object:
        return document.probe, space_of(document).features

    def show_document(self, document: Document) -> None:
        pinned = document.probe is not None
        if pinned:
            self._point = np.array(document.probe)
        self.pin.setChecked(pinned)
        describe(
            self.pin, "Pin", "Let the point follow the cursor" if pinned else "Keep the point where it is"
        )
        following = "It follows the cursor. Type it, or click with Move, to pin it."
        hint = "It is pinned. Drag it on the canvas, or type it." if pinned else following
        space = space_of(document)
        self.whole.setVisible(space.is_slice)
        self.fields[0].setHidden(space.is_slice)
        self.fields[1].setVisible(space.features == 2)
        self._hint.setText(hint)

    def show_analysis(self, analysis: Analysis) -> None:
        viewport, document = self.canvas.viewports[0], analysis.document
        if document.probe is not None:
            self._point = np.array(document.probe)
        elif self._point is None or not viewport.view.contains(self._point[None])[0]:
            self._point = snapped(viewport.view.centre, viewport)
        place, space = self._point, analysis.space
        point = space.points(place[None])[0]
        self.whole.show_value(
            ", ".join(number(value, 10 if document.probe else 4) for value in point.tolist())
        )
        resolution = Resolution(viewport.view, viewport.rect.width(), viewport.rect.height())
        for field, value in zip(self.fields, place.tolist(), strict=True):
            field.show_number(value)

        def work() -> tuple[list[Block], list[Mark]]:
            return presenter_of(analysis.model).explain(point), query_marks(analysis, place, resolution)

        def show(result: tuple[list[Block], list[Mark]]) -> None:
            blocks, marks = result
            handles = [Handle(place, "Move the Query Point", pin_probe)] if document.probe else []

            dashed = any(isinstance(mark, Lines) and mark.stroke.dashes for mark in marks)
            legend = [_CONTOUR_ENTRY] if dashed and space.features == 2 else []

            def show_topics(topics: Sequence[Topic]) -> None:
                self._marker.cancel()
                self.decorate(TabMarks(marks, legend), handles)
                if topics:
                    self._marker.submit(
                        lambda: topic_marks(analysis, topics, point, resolution),
                        lambda glow: self.decorate(TabMarks([*glow, *marks], legend), handles),
                    )

            self._show_topics = show_topics
            self.report.show_blocks(blocks)
            show_topics(())

        self.compute(work, show, let_finish=True)

    def _point_at(self, topics: Sequence[Topic]) -> None:
        if self._show_topics:
            self._show_topics(topics)

    def _hover(self, pointer: Pointer | None) -> None:
        if pointer and self.isVisible() and self.session.document.probe is None:
            self._point = snapped(pointer.point, pointer.viewport)
            self.update_analysis()

    def _type(self, axis: int, value: float) -> None:
        point = np.where(np.arange(2) == axis, value, 0 if self._point is None else self._point)
        self.session.apply("Move the Query Point", lambda document: pin_probe(document, point))
        self.fields[axis].show_number(value)
        self.canvas.reveal(np.array([self.session.document.probe]))

    def _type_whole(self, text: str) -> None:
        point = np.array([parse_number(part) for part in text.strip("() ").split(",")])
        self.session.apply("Move the Query Point", lambda document: pin_point(document, point))
        self.canvas.reveal(np.array([self.session.document.probe]))

    def _toggle_pin(self) -> None:
        point = self.canvas.view.centre if self._point is None else self._point
        self.session.apply(
            "Pin the Query Point", lambda d: d.but(probe=None) if d.probe else pin_probe(d, point)
        )
