"""The classes: choose, add, rename, recolour and delete them."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QWidget

from prviz.core.basics.checks import MAX_CLASSES
from prviz.core.basics.wording import counted
from prviz.document.edits.classes import add_class, delete_class, leave_out, rename_class, restyle_class
from prviz.document.state.document import Document
from prviz.document.state.settings import COLOURS
from prviz.gui.appearance import marker_icon, theme
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import button, column, describe, enable_unless, label, row, show_text
from prviz.gui.widgets.containers import RowList
from prviz.gui.widgets.fields import TextField, check_box


def add_and_choose_class(session: Session) -> None:
    session.apply("Add Class", add_class)
    session.choose_class(len(session.document.classes) - 1)


class ClassRow(QWidget):
    def __init__(self, panel: Panel, index: int) -> None:
        super().__init__()
        self._session, self._index = panel.session, index
        self.choose = button(str(index + 1), "", lambda: self._session.choose_class(index))
        self.choose.setCheckable(True)
        self.choose.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.name = TextField("Class name", self._rename, panel.problem, "Click to rename")
        self.name.setObjectName("name")
        self.count = label(role="hint")
        self.used = check_box("", "", self._use)
        self.colour = button("", "Change the colour", self._recolour, "colour")
        self.delete = button("", "Delete this class and its samples", self._delete, "close")
        layout = row(self.choose, self.name, self.count, self.used, self.colour, self.delete)
        layout.setSpacing(3)
        self.setLayout(layout)

    def show_document(self, document: Document) -> None:
        index, name = self._index, document.classes[self._index]
        tip = f"Draw samples of {name} (key {index + 1})" if index < 9 else f"Draw samples of {name}"
        describe(self.choose, f"Class {name}", tip)
        self.choose.setIcon(marker_icon(document.styles[index], theme().figure_style.dark))
        self.name.show_value(name)
        self.count.setText(f"{document.samples.counts[index]:,}")
        left_out = document.styles[index].left_out
        in_use = sum(not style.left_out for style in document.styles)
        self.used.setVisible(len(document.classes) > 2 or in_use < len(document.classes))
        self.used.setChecked(not left_out)
        self.used.setEnabled(left_out or in_use > 2)
        tip = f"Untick to fit and judge the other classes without {name}. Its samples are kept."
        describe(self.used, f"Use {name}", tip if self.used.isEnabled() else "A boundary needs two classes")

    def _use(self, used: bool) -> None:
        step = "Use Class" if used else "Leave Class Out"
        self._session.apply(step, lambda document: leave_out(document, self._index, not used))

    def _rename(self, name: str) -> None:
        self._session.apply("Rename Class", lambda document: rename_class(document, self._index, name))

    def _delete(self) -> None:
        self._session.apply("Delete Class", lambda document: delete_class(document, self._index))

    def _recolour(self) -> None:
        style = self._session.document.styles[self._index]
        for slot, colour in enumerate(COLOURS):
            QColorDialog.setCustomColor(slot, QColor(colour))
        chosen = QColorDialog.getColor(QColor(style.colour), self, "Class colour")
        if chosen.isValid():
            style = replace(style, colour=chosen.name())
            self._session.apply(
                "Recolour Class", lambda document: restyle_class(document, self._index, style)
            )


class ClassesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = RowList(lambda index: ClassRow(self, index))
        self.add = button("Add class", "", lambda: add_and_choose_class(session), "plus")
        self.add.setProperty("framed", False)
        self._unlabelled = label(role="hint")
        column(self.list, self.problem, self._unlabelled, into=self)
        session.class_chosen.connect(self._show_current)

    def watched(self, document: Document) -> object:
        return document.classes, document.styles, document.samples.counts.tolist(), len(document.samples)

    def show_document(self, document: Document) -> None:
        self.list.set_count(len(document.classes))
        for each in self.list.rows:
            each.show_document(document)
        unlabelled = len(document.samples) - int(document.samples.counts.sum())
        show_text(self._unlabelled, counted(unlabelled, "unlabelled sample") if unlabelled else "")
        reason = f"{MAX_CLASSES} classes are the limit" if len(document.classes) >= MAX_CLASSES else ""
        enable_unless(reason, self.add, "Add a class and draw in it")
        self._show_current()

    def _show_current(self) -> None:
        for index, each in enumerate(self.list.rows):
            each.choose.setChecked(index == self.session.current_class)
            if each.choose.isChecked():
                self.list.ensureWidgetVisible(each, 0, 0)
