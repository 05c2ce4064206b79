"""The names, limits and scales of the canvas's axes."""

from functools import partial
from itertools import product

import numpy as np
from PySide6.QtGui import QShowEvent

from prviz.core.basics.errors import PrvizError
from prviz.core.plane.view import View, centred_view
from prviz.document.edits.samples import name_feature
from prviz.document.state.document import Document
from prviz.document.state.space import drawn_features
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.panel import Panel
from prviz.gui.widgets.basics import STRETCH, column, group, row
from prviz.gui.widgets.fields import NumberField, TextField, check_box


class AxesPanel(Panel):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.session)
        session, self._canvas = canvas.session, canvas
        self.names = [
            TextField(f"Name of the {axis} axis", partial(self._rename, index), self.problem)
            for index, axis in enumerate("xy")
        ]
        tip = "One unit is as long on both axes, so circles look round"
        self.equal = check_box("Equal scales", tip, lambda on: session.change("Axis Scales", equal_axes=on))
        self._rows = [group(row(axis, field)) for axis, field in zip("xy", self.names, strict=True)]
        self.limits = [
            NumberField(f"{axis} {end}", partial(self._limit, index), self.problem, digits=5)
            for index, (axis, end) in enumerate(product("xy", ("from", "to")))
        ]
        x0, x1, y0, y1 = self.limits
        self._y_limits = group(row("y from", y0, "to", y1, STRETCH))
        x_limits = row("x from", x0, "to", x1, STRETCH)
        column(*self._rows, x_limits, self._y_limits, self.equal, self.problem, into=self)
        canvas.view_changed.connect(self._show_limits)

    def watched(self, document: Document) -> object:
        return document.samples.features, drawn_features(document), document.equal_axes

    def show_document(self, document: Document) -> None:
        drawn = drawn_features(document)
        for axis, each in enumerate(self._rows):
            each.setVisible(axis < len(drawn))
        for field, feature in zip(self.names, drawn, strict=False):
            field.show_value(document.samples.features[feature])
        self.equal.setChecked(document.equal_axes)
        for each in (self.equal, self._y_limits):
            each.setHidden(len(drawn) == 1)
        self._show_limits()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_limits()

    def _show_limits(self) -> None:
        if self.isVisible():
            for field, limit in zip(self.limits, self._canvas.visible_view, strict=True):
                field.show_number(limit)

    def _limit(self, index: int, value: float) -> None:
        limits = list(self._canvas.visible_view)
        limits[index] = value
        view = View(*limits)
        if not np.allclose(centred_view(view.centre, view.span).span, view.span, rtol=0.01, atol=0):
            raise PrvizError("An axis must run from a smaller number to a larger one.")
        was_equal = self._canvas.space.drawn.equal_axes
        # Equal scales would widen one of the two ranges.
        self.session.change("Axis Scales", equal_axes=False)
        self._canvas.look_at(view)
        if was_equal:
            self.session.message.emit("Equal scales are now off, so that the limits are exact.")

    def _rename(self, axis: int, name: str) -> None:
        feature = drawn_features(self.session.document)[axis]
        self.session.apply("Name Axis", lambda document: name_feature(document, feature, name))
