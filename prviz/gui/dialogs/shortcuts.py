"""The sheet of shortcuts, made from the actions themselves."""

import math
from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from prviz.gui.widgets.basics import column, row
from prviz.gui.widgets.containers import Dialog
from prviz.gui.widgets.report_view import ReportView
from prviz.reports.blocks import Table

_ON_THE_CANVAS = (
    ("Choose a class", "1 to 9"),
    ("Move a sample, or a class", "Drag it, or the mean"),
    ("Remove a sample", "Right click"),
    ("Add to the selection", "Shift and drag"),
    ("Nudge the selection, or pan", "Arrow keys"),
    ("Zoom", "Wheel, or pinch"),
    ("Zoom x or y alone (free axes)", "Shift or Alt and wheel"),
    ("Pan", "Two fingers, middle drag, or Space and drag"),
    ("Cancel a gesture", "Esc"),
)


class ShortcutSheet(Dialog):
    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent, "Shortcuts")
        keyed = [
            (
                action.text().replace("&", "").rstrip("…"),
                action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
            )
            for action in actions
            if not action.shortcut().isEmpty()
        ]
        entries = [*_ON_THE_CANVAS, *keyed]
        self.views = [ReportView("Shortcuts") for _ in range(3)]
        length = math.ceil(len(entries) / 3)
        for index, view in enumerate(self.views):
            view.show_blocks([Table([], entries[index * length : (index + 1) * length])])
        buttons = self.button_box(QDialogButtonBox.StandardButton.Close)
        columns = row(*self.views)
        for index, share in enumerate((8, 5, 5)):
            columns.setStretch(index, share)
        column(columns, buttons, into=self, margin=12)
        self.resize(1020, length * (self.fontMetrics().lineSpacing() + 5) + 90)
