"""The data: labelled samples, or true densities."""

from PySide6.QtWidgets import QWidget

from prviz.gui.canvas.canvas import Canvas
from prviz.gui.panels.classes import ClassesPanel
from prviz.gui.panels.truth import TruthPanel
from prviz.gui.widgets.basics import column
from prviz.gui.widgets.fields import Caption, Segments

_KINDS = {
    "samples": Caption("Classes", "The classes, and how many samples each has"),
    "densities": Caption("Densities", "Give each class its true density, and generate samples from it"),
}


class DataPanel(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.classes, self.truth = ClassesPanel(canvas.session), TruthPanel(canvas)
        self._kinds = Segments(_KINDS, self.show_kind)
        column(self._kinds, self.classes, self.truth, into=self)
        self.show_kind("samples")

    def show_kind(self, kind: str) -> None:
        self._kinds.show_value(kind)
        self.classes.setVisible(kind == "samples")
        self.truth.setVisible(kind == "densities")
