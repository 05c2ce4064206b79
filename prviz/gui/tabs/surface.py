"""The densities as bells over the plane, turned with the mouse or the arrow keys."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document
from prviz.document.state.settings import Camera
from prviz.gui.canvas.canvas import ARROWS, Canvas
from prviz.gui.tabs.tab import Tab
from prviz.gui.widgets.basics import label
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.figure_view import Pointer
from prviz.pages.surface.chart import surface_figure

_DEGREES_A_PIXEL, _DEGREES_A_KEY = 0.5, 10
_STEP = "Turn Surface"


def _turned(document: Document, right: float, down: float) -> Document:
    camera = document.camera
    return document.but(
        camera=Camera((camera.azimuth + right) % 360, float(np.clip(camera.elevation + down, 5, 90)))
    )


class SurfaceTab(Tab):
    title, tip = "Surface", "The densities as bell surfaces over the plane"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._start: Pointer | None = None
        self.chart = Chart("Density surface", self.export_wanted.emit)
        self.arrange(
            label("Drag to turn it. The colour is the decision.", "hint", wrap=True),
            self.chart,
            chart=self.chart,
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        view = self.chart.view
        view.setFocusProxy(self)
        view.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        view.pressed.connect(self._press)
        view.dragged.connect(self._drag)
        view.released.connect(self._release)
        self.session.interrupted.connect(self._let_go)

    def show_analysis(self, analysis: Analysis) -> None:
        work = partial(surface_figure, analysis.space, analysis.model)
        self.compute(work, partial(self.chart.show_figure, draft=4 if analysis.draft else 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            right, up = ARROWS[event.key()]
            self.session.apply(
                _STEP, lambda document: _turned(document, _DEGREES_A_KEY * right, -_DEGREES_A_KEY * up)
            )
        else:
            event.ignore()

    def _press(self, pointer: Pointer, _: Qt.MouseButton) -> None:
        self.session.cancel()
        self._start = pointer

    def _release(self) -> None:
        if self._start is not None:
            self.session.commit(_STEP)

    def _let_go(self) -> None:
        self._start = None

    def _drag(self, pointer: Pointer) -> None:
        if self._start:
            turn = (_DEGREES_A_PIXEL * (pointer.pixel - self._start.pixel)).tolist()
            self.session.preview(_turned(self.session.history.committed, *turn))
