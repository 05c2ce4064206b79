"""Which option of the classifier is varied, and over which values."""

from prviz.core.models.options import Number
from prviz.core.models.typed_values import typed_values, values_as_typed
from prviz.document.state.choices import truth_decides
from prviz.document.state.document import Document
from prviz.document.state.method import Sweep
from prviz.document.state.sweeps import usual_values
from prviz.gui.panels.compare import compare
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import button, column, row
from prviz.gui.widgets.fields import Menu, TextField


class SweepPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._offered: dict[str, Sweep] = {}
        self.option = Menu("Vary", {}, self._choose, "Try many values of an option: each becomes a row")
        tip = "Such as 1,5,9 or 1,3..25, which goes on by the step, or 1,2,4..64, which goes on by the ratio"
        self.values = TextField("Values", self._type, self.problem, tip)
        self.side_by_side = button("", "Show the values side by side", self._toggle, "compare")
        self.side_by_side.setCheckable(True)
        column(row("Vary", self.option, self.values, self.side_by_side), self.problem, into=self)
        self.values.setSizePolicy(self.option.sizePolicy())

    def watched(self, document: Document) -> object:
        return document.comparison, document.method, truth_decides(document)

    def show_document(self, document: Document) -> None:
        method, sweep = document.method, document.comparison.sweep
        numbers = [] if truth_decides(document) else [o for o in method.kind.options if isinstance(o, Number)]
        sweeps = [Sweep(method.classifier, option.name, ()) for option in numbers]
        self._offered = {_key(each): each for each in [*sweeps, *filter(None, [sweep])]}
        names = {
            key: each.varied.label
            if each.classifier == method.classifier
            else f"{each.varied.label} ({each.classifier})"
            for key, each in self._offered.items()
        }
        self.option.offer({"": "Nothing", **names})
        self.option.show_value(_key(sweep) if sweep else "")
        self.option.setEnabled(bool(names))
        self.values.show_value(values_as_typed(sweep.values) if sweep else "")
        self.values.setVisible(sweep is not None)
        self.side_by_side.setVisible(sweep is not None)
        self.side_by_side.setChecked(document.comparison.show == "sweep")

    def _choose(self, key: str) -> None:
        sweep = self._offered.get(key)
        self._set(sweep and sweep.but(values=sweep.values or usual_values(self.session.document, sweep)))
        self.values.setFocus()
        self.values.selectAll()

    def _type(self, text: str) -> None:
        if sweep := self.session.document.comparison.sweep:
            self._set(sweep.but(values=typed_values(text, sweep.varied)))

    def _set(self, sweep: Sweep | None) -> None:
        self.session.apply("Vary an Option", lambda d: d.but(comparison=d.comparison.sweeping(sweep)))

    def _toggle(self) -> None:
        compare(self.session, "sweep" if self.side_by_side.isChecked() else "off")


def _key(sweep: Sweep) -> str:
    return f"{sweep.classifier} {sweep.option}"
