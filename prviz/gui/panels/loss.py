"""The loss matrix and the reject cost, with the risk and the threshold that follow from them."""

import numpy as np

from prviz.core.basics.wording import number, percent
from prviz.document.state.choices import chosen_method, truth_decides
from prviz.document.state.document import Document
from prviz.gui.panels.panel import Panel, method_edit
from prviz.gui.state.live_errors import Errors, LiveErrors
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import STRETCH, button, column, group, label, row, show_text
from prviz.gui.widgets.fields import NumberField, check_box
from prviz.gui.widgets.number_table import NumberTable
from prviz.presenters.general.boundaries import ratio_test_report
from prviz.reports.blocks import Sentence
from prviz.reports.rendering import as_text

_FIRST_REJECT_COST = 0.2


class LossPanel(Panel):
    def __init__(self, session: Session, live_errors: LiveErrors) -> None:
        super().__init__(session)
        self._live_errors = live_errors
        self.table = NumberTable("Loss matrix", self._set_loss, self.problem, most_rows=5)
        self.reset = button("Reset", "Make every error cost 1", lambda: self._change("Reset Loss", loss=None))
        tip = "Make no decision where the least risk is above this cost"
        self.rejects = check_box(
            "Reject at cost", tip, lambda on: self._set_reject(_FIRST_REJECT_COST if on else None)
        )
        self.cost = NumberField(
            "Reject cost", self._set_reject, self.problem, tip, lambda: self._set_reject(None), digits=4
        )
        self.figures, self._reason = label(wrap=True), label(role="hint", wrap=True)
        self._controls = group(
            label("The cost of each decision (columns) for each true class (rows).", "hint", wrap=True),
            self.table,
            row(self.rejects, self.cost, STRETCH, self.reset),
            self.problem,
            self.figures,
        )
        column(self._controls, self._reason, into=self)
        live_errors.changed.connect(self._show_risks)

    def watched(self, document: Document) -> object:
        return document.method, document.classes, truth_decides(document)

    def show_document(self, document: Document) -> None:
        method, names = document.method, document.classes
        usable = chosen_method(document).takes_rule
        self._controls.setVisible(usable)
        show_text(
            self._reason,
            "" if usable else f"{method.kind.title} weighs no risks. Choose a classifier that takes priors.",
        )
        losses = method.loss or (1 - np.eye(len(names))).tolist()
        self.table.show_numbers(
            losses, [f"truly {name}" for name in names], [f"decide\n{name}" for name in names]
        )
        self.reset.setVisible(method.loss is not None)
        self.rejects.setChecked(method.reject is not None)
        self.cost.show_number(method.reject)
        self._show_risks()

    def _show_risks(self) -> None:
        if self.isVisible():
            errors = self._live_errors.latest
            show_text(self.figures, "…" if errors is None else "\n".join(_risk_lines(errors)))

    def _set_loss(self, true: int, decided: int, cost: float) -> None:
        document = self.session.document
        plain = 1 - np.eye(len(document.classes))
        matrix = np.array(document.method.loss or plain)
        matrix[true, decided] = cost
        self._change(
            "Change Loss", loss=None if (matrix == plain).all() else tuple(map(tuple, matrix.tolist()))
        )

    def _set_reject(self, cost: float | None) -> None:
        self._change("Change Reject Cost", reject=cost)

    def _change(self, step: str, **changes: object) -> None:
        self.session.apply(step, method_edit(lambda method: method.but(**changes)))


def _risk_lines(errors: Errors) -> list[str]:
    model, lines = errors.analysis.model, []
    for name, counts in (("training", errors.training), ("test", errors.test)):
        if counts:
            line = f"Average {name} risk: {number(counts.risk(model.rule), 4)}"
            lines.append(f"{line}, {percent(counts.reject_rate)} rejected" if counts.reject_rate else line)
    if (truth := errors.truth) and truth.least_risk:
        risks = {
            "Bayes risk": truth.least_risk,
            "Risk of the minimum-error rule": truth.least_error,
            f"True risk of {truth.in_use}": truth.fitted,
        }
        if truth.stand_in:
            lines.append(f"Under {truth.stand_in}:")
        for name, each in risks.items():
            if each:
                lines.append(f"{name}: {each.risk(truth.rule).text()}")
    for block in ratio_test_report(model):
        parts = [block]
        if isinstance(block, Sentence) and isinstance(block.content, tuple):  # its formula starts a line
            parts = [Sentence(block.content[0]), Sentence(block.content[1:])]
        lines += [as_text([part]).strip() for part in parts]
    return lines
