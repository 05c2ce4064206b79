"""The dialog that makes a toy data set. The canvas previews it."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QWidget

from prviz.core.basics.checks import MAX_SAMPLES
from prviz.core.data.generators import GENERATORS, generate
from prviz.core.models.options import Number
from prviz.document.edits.classes import replace_samples
from prviz.gui.canvas.canvas import Canvas
from prviz.gui.widgets.basics import column, label
from prviz.gui.widgets.containers import Dialog
from prviz.gui.widgets.fields import option_field

_Button = QDialogButtonBox.StandardButton
_COUNT = Number("count", "Samples", "How many in all", 300, 1, MAX_SAMPLES)
_OPTIONS = (
    _COUNT,
    Number("noise", "Noise", "The standard deviation added to each coordinate", 0.5, 0.0, 100.0),
    Number("seed", "Seed", "The same seed gives the same samples", 0, 0, 2**31 - 1),
)


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, canvas: Canvas, name: str) -> None:
        title, _, noise, _ = GENERATORS[name]
        super().__init__(parent, title)
        self._canvas, self._name, self._view = canvas, name, canvas.view
        self._values = {"count": 300, "noise": noise, "seed": 0}
        problem, form = label(role="problem", wrap=True), QFormLayout()
        self.fields = {
            each.name: option_field(each, partial(self._set, each), problem, 6) for each in _OPTIONS
        }
        for option in _OPTIONS:
            form.addRow(option.label, self.fields[option.name])
        self.buttons = self.button_box(_Button.Ok | _Button.Cancel)
        column(label("These replace the samples.", "hint"), form, problem, self.buttons, into=self, margin=12)
        self.move(parent.mapToGlobal(parent.rect().topLeft()) + QPoint(20, 100))
        canvas.session.cancel()
        self._set(_COUNT, 300)

    def accept(self) -> None:
        self.setFocus()  # finishes a number that is still being typed
        if not any(field.property("refused") for field in self.fields.values()):
            self._canvas.session.commit(f"Generate {self.windowTitle()}")
            super().accept()

    def reject(self) -> None:
        self._canvas.session.cancel()
        self._canvas.look_at(self._view)
        super().reject()

    def _set(self, option: Number, value: float) -> None:
        self._values[option.name] = option.check(value) or 0
        for name, field in self.fields.items():
            field.show_number(self._values[name])
        count, noise, seed = self._values.values()
        session = self._canvas.session
        session.preview(
            replace_samples(session.history.committed, generate(self._name, int(count), noise, int(seed)))
        )
        self._canvas.fit_view()


def generate_samples(parent: QWidget, canvas: Canvas, name: str) -> None:
    GenerateDialog(parent, canvas, name).run()
