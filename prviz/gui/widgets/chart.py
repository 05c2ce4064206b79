"""A figure that can be exported, or a sentence on why there is none."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from prviz.figures.figure import Figure
from prviz.figures.numbers import figure_numbers
from prviz.gui.widgets.basics import button, describe, label
from prviz.gui.widgets.figure_view import FigureView
from prviz.gui.widgets.pasting import copy_table
from prviz.reports.blocks import Table, exact


class Chart(QStackedWidget):
    def __init__(self, name: str, export: Callable[[Figure], object]) -> None:
        super().__init__()
        self.view, self.message = FigureView(name), label(role="hint", wrap=True)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.failed.connect(self.show_message)
        self.setMinimumHeight(230)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(20)
        self.addWidget(self.message)
        self.addWidget(self.view)
        self.export = button("Export…", "", lambda: export(self.view.figure), "export")
        self.numbers = button("Numbers", "Copy the numbers of this chart", self._copy_numbers, "copy")
        self._is_left_out, self._has_figure = False, True
        self.show_message("")

    def show_figure(self, figure: Figure, draft: int = 0) -> None:
        self.setCurrentWidget(self.view)
        self.view.present(figure, draft)
        self.export.setEnabled(True)
        self.numbers.setEnabled(bool(figure.series))
        describe(self.export, "Export the chart", "Save or copy this chart")

    def show_or_hide(self, figure: Figure | None) -> None:
        """Without a figure it takes no room, and neither do its buttons."""
        self._has_figure = figure is not None
        for widget in (self, self.numbers, self.export):
            widget.setVisible(self._has_figure and not self._is_left_out)
        if figure:
            self.show_figure(figure)

    def leave_out(self, left_out: bool) -> None:
        self._is_left_out = left_out
        for widget in (self, self.numbers, self.export):
            widget.setVisible(self._has_figure and not left_out)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.setCurrentWidget(self.message)
        self.export.setEnabled(False)
        self.numbers.setEnabled(False)
        describe(self.export, "Export the chart", "There is no chart yet")

    def _copy_numbers(self) -> None:
        # A gap is copied as nan, which other programs read as a number.
        header, *rows = (
            [str(cell) if isinstance(cell, str) or math.isnan(cell) else exact(cell) for cell in row]
            for row in figure_numbers(self.view.figure)
        )
        copy_table(Table(header, rows))
