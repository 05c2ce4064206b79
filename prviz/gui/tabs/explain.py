"""The gestures of Why: its point is hovered, pinned or typed, and a term marks what it is about."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number
from prviz.document.analysis.analysis import Analysis
from prviz.document.edits.picture import pin_point, pin_query_point
from prviz.document.state.document import Document
from prviz.document.state.space import space_of
from prviz.figures.figure import Resolution
from prviz.files.tables import parse_number
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.canvas.picking import snapped
from prviz.gui.state.worker import Worker
from prviz.gui.tabs.tab import PageTab
from prviz.gui.widgets.basics import STRETCH, button, describe, row
from prviz.gui.widgets.fields import NumberField, TextField
from prviz.gui.widgets.figure_view import Pointer
from prviz.gui.widgets.formula_view import FormulaView
from prviz.pages.explain import Explanation, explanation
from prviz.pages.page import Page
from prviz.reports.blocks import Topic


class ExplainTab(PageTab[Explanation]):
    def __init__(self, page: Page[Explanation], canvas: Canvas) -> None:
        super().__init__(page, canvas)
        self._point: Floats | None = None
        self._marker = Worker(self)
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
        controls = row("Point", self.fields[0], self.fields[1], self.whole, self.pin, STRETCH)
        controls.setStretchFactor(self.whole, 20)
        self.arrange(self.unpresented(controls, self.problem, self.hint), self.report)
        cast(FormulaView, self.report).pointed.connect(self._point_at)
        canvas.hovered.connect(self._hover)
        canvas.view_changed.connect(self.update_analysis)

    def watched(self, document: Document) -> object:
        return document.query_point, space_of(document).features

    def show_document(self, document: Document) -> None:
        pinned = document.query_point is not None
        if pinned:
            self._point = np.array(document.query_point)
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
        self.hint.setText(hint)

    def show_analysis(self, analysis: Analysis) -> None:
        viewport, document = self.canvas.viewports[0], analysis.document
        if document.query_point is not None:
            self._point = np.array(document.query_point)
        elif self._point is None or not viewport.view.contains(self._point[None])[0]:
            self._point = snapped(viewport.view.centre, viewport)
        place = self._point
        point = analysis.space.points(place[None])[0]
        resolution = Resolution(viewport.view, viewport.rect.width(), viewport.rect.height())
        self.whole.show_value(
            ", ".join(number(value, 10 if document.query_point else 4) for value in point.tolist())
        )
        for field, value in zip(self.fields, place.tolist(), strict=True):
            field.show_number(value)
        self.compute(lambda: [explanation(analysis, place, resolution)], let_finish=True)

    def show_on_canvas(self, content: Explanation) -> None:
        self._point_at(())

    def _point_at(self, topics: Sequence[Topic]) -> None:
        if (content := self.content) is None:
            return
        marks, handles = content.marks, content.handles
        self._marker.cancel()
        self.decorate(marks, handles)
        if topics:
            self._marker.submit(
                partial(content.glow, topics),
                lambda glow: self.decorate(marks._replace(marks=[*glow, *marks.marks]), handles),
            )

    def _hover(self, pointer: Pointer | None) -> None:
        if pointer and self.isVisible() and self.session.document.query_point is None:
            self._point = snapped(pointer.point, pointer.viewport)
            self.update_analysis()

    def _type(self, axis: int, value: float) -> None:
        point = np.where(np.arange(2) == axis, value, 0 if self._point is None else self._point)
        self.session.apply("Move the Query Point", lambda document: pin_query_point(document, point))
        self.fields[axis].show_number(value)
        self.canvas.reveal(np.array([self.session.document.query_point]))

    def _type_whole(self, text: str) -> None:
        point = np.array([parse_number(part) for part in text.strip("() ").split(",")])
        self.session.apply("Move the Query Point", lambda document: pin_point(document, point))
        self.canvas.reveal(np.array([self.session.document.query_point]))

    def _toggle_pin(self) -> None:
        point = self.canvas.view.centre if self._point is None else self._point
        self.session.apply(
            "Pin the Query Point",
            lambda d: d.but(query_point=None) if d.query_point else pin_query_point(d, point),
        )
