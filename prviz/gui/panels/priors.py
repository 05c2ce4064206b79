"""The priors: from the counts, equal, or set by linked sliders and typed numbers."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from prviz.document.edits.priors import priors_of, set_prior, with_left_out
from prviz.document.state.choices import truth_decides
from prviz.document.state.document import Document
from prviz.document.state.left_out import left_out_classes
from prviz.gui.appearance.icons import marker_icon
from prviz.gui.appearance.theme import theme
from prviz.gui.panels.panel import EditSlider, Panel, method_edit
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import column, describe, group, label, row, show_text
from prviz.gui.widgets.containers import RowList
from prviz.gui.widgets.fields import Caption, NumberField, Segments

_STEP = "Change Priors"


class PriorRow(QWidget):
    def __init__(self, panel: "PriorsPanel", index: int) -> None:
        super().__init__()
        session = panel.session
        self.marker, self.name = QLabel(), label()
        self.slider = EditSlider(
            session, "Prior", _STEP, lambda position: partial(set_prior, index=index, share=position / 100)
        )
        self.field = NumberField("Prior", partial(panel.type_prior, index), panel.problem, digits=4)
        self.setLayout(row(self.marker, self.name, self.slider, self.field))


class PriorsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._typed: set[int] = set()
        session.replaced.connect(self._typed.clear)
        self.modes = Segments(
            {
                "counts": Caption("Counts", "Each class's share of the samples"),
                "equal": Caption("Equal", "The same prior for every class that has samples"),
                "custom": Caption("Custom", "Drag a slider, or type a number such as 0.3 or 1/3"),
            },
            self._choose,
        )
        self.list = RowList(lambda index: PriorRow(self, index))
        self._controls = group(row("Priors", self.modes), self.list)
        self._reason = label(role="hint", wrap=True)
        column(self._controls, self._reason, self.problem, into=self)

    def watched(self, document: Document) -> object:
        method = document.method
        return (
            method.priors,
            method.classifier,
            priors_of(document),
            document.classes,
            document.styles,
            truth_decides(document),
        )

    def show_document(self, document: Document) -> None:
        method, reason = document.method, ""
        if truth_decides(document):
            reason = "The true priors apply. Set them under Data › Densities."
        elif not method.kind.takes_rule:
            reason = f"{method.kind.title} uses no priors."
        self._controls.setHidden(bool(reason) or not document.classes)
        show_text(self._reason, reason)
        self.modes.show_value(method.priors if isinstance(method.priors, str) else "custom")
        self.list.set_count(len(document.classes))
        advance = self.fontMetrics().horizontalAdvance
        name_width = min(max(map(advance, document.classes), default=0) + 2, advance("0" * 10))
        for each, name, style, prior in zip(
            self.list.rows, document.classes, document.styles, priors_of(document), strict=True
        ):
            each.marker.setPixmap(marker_icon(style, theme().figure_style.dark).pixmap(16))
            each.name.setFixedWidth(name_width)
            each.name.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, name_width))
            each.setEnabled(not style.left_out)
            each.slider.show_position(round(100 * prior), 100)
            each.field.show_number(prior)
            describe(each.slider, f"Prior slider of {name}", f"Prior of {name}")
            describe(each.field, f"Prior of {name}")

    def type_prior(self, index: int, share: float) -> None:
        self.session.apply(_STEP, lambda document: set_prior(document, index, share, True, self._typed))
        self._typed.add(index)

    def _choose(self, mode: str) -> None:
        self._typed.clear()
        document = self.session.document
        shares = tuple(np.delete(priors_of(document), list(left_out_classes(document))).tolist())
        priors = with_left_out(document, shares) if mode == "custom" else mode
        self.session.apply(_STEP, method_edit(lambda method: method.but(priors=priors)))
