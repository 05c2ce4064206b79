"""The import dialog: a table's first rows, the choice of its columns, and a live plot of the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from prviz.core.basics.wording import counted
from prviz.core.plane.view import view_of
from prviz.document.document import document_of
from prviz.figures.figure import Figure, Plot
from prviz.figures.scatter import class_markers, marker_size
from prviz.files.tables import Reading, Recipe, Source, extract
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import STRETCH, column, label, row, show_text
from prviz.gui.widgets.chart import Chart
from prviz.gui.widgets.fields import Menu
from prviz.gui.widgets.progress import WorkBar
from prviz.scenes.legend import class_entries

Loader = Callable[[str | None, str | None], Source]
"""Reads the files again with a sheet and an encoding."""

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 40, 60
_PROJECTIONS = {
    "": "Two columns",
    "pca": "Principal components of all",
    "fisher": "Fisher's discriminants of all",
}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
}


class ImportDialog(QDialog):
    """After it is accepted, `reading` holds the samples and `appends` says where they go."""

    def __init__(self, parent: QWidget, source: Source, load: Loader | None, can_append: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {source.name}")
        self.reading: Reading | None = None
        self.appends = False
        self._source, self._load, self._recipe = source, load, Recipe()
        self.worker = Worker(self)
        self.table = QTableWidget()
        self.table.setAccessibleName("First rows")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setFixedHeight(9 * self.fontMetrics().lineSpacing() + 24)
        self.table.verticalHeader().hide()
        self.chart = Chart("Preview", lambda _: None)
        self.chart.export.setParent(self)
        self.chart.export.hide()
        self.chart.setMinimumSize(500, 300)
        names = {
            "sheet": "Sheet or variable",
            "project": "Features",
            "x": "x",
            "y": "y",
            "label": "Label",
            "encoding": "Encoding",
        }
        self.menus = {key: Menu(name, {}, partial(self._choose, key)) for key, name in names.items()}
        self._form = QFormLayout()
        for key, name in names.items():
            self.menus[key].setMinimumContentsLength(22)
            self._form.addRow(name, self.menus[key])
        self.summary, self.notes = label(role="title"), label(role="hint", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.replace = buttons.addButton(
            "Replace the samples" if can_append else "Open", QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.append = buttons.addButton("Append to the samples", QDialogButtonBox.ButtonRole.AcceptRole)
        self.append.setVisible(can_append)
        self.replace.setDefault(True)
        buttons.clicked.connect(lambda clicked: setattr(self, "appends", clicked is self.append))
        buttons.accepted.connect(self.accept, type=Qt.ConnectionType.QueuedConnection)
        buttons.rejected.connect(self.reject)
        body = row(column(self._form, self.summary, self.notes, STRETCH), self.chart)
        body.setSpacing(14)
        body.setStretch(1, 1)
        column(self.table, body, row(WorkBar([self.worker], self.reject), buttons), into=self, margin=12)
        self.resize(940, 580)
        self._show_source()
        self._read(reload=False)

    def done(self, result: int) -> None:
        self.worker.close()
        self.chart.view.worker.close()
        super().done(result)

    def _choose(self, key: str, value: str) -> None:
        recipe = replace(self._recipe, **{key: value or None})
        if key in ("sheet", "encoding"):
            recipe = Recipe(sheet=recipe.sheet, encoding=recipe.encoding)
        elif key in ("x", "y") and recipe.x == recipe.y:
            recipe = replace(recipe, **{"y" if key == "x" else "x": getattr(self._recipe, key)})
        self._recipe = recipe
        self._read(reload=key in ("sheet", "encoding"))

    def _read(self, reload: bool) -> None:
        self._show_reading(None)
        source, recipe, load = self._source, self._recipe, self._load
        if reload and load:
            self.worker.submit(partial(load, recipe.sheet, recipe.encoding), self._loaded, self._refuse)
        else:
            self.worker.submit(partial(extract, source, recipe), self._show_reading, self._refuse)

    def _loaded(self, source: Source) -> None:
        self._source = source
        self._show_source()
        self._read(reload=False)

    def _refuse(self, message: str) -> None:
        self.chart.show_message(message)
        self.summary.setText("No samples yet")
        show_text(self.notes, "")

    def _show_source(self) -> None:
        source, menus = self._source, self.menus
        numeric = {name: name for name in source.numeric_columns}
        detected = {"": f"Detected ({source.encoding})" if self._recipe.encoding is None else "Detect"}
        offers = {
            "sheet": {name: name for name in source.sheets},
            "project": _PROJECTIONS,
            "x": numeric,
            "y": numeric,
            "label": {"none": "(none: unlabelled)"} | {name: name for name in source.columns},
            "encoding": detected | _ENCODINGS,
        }
        for key, choices in offers.items():
            menus[key].offer(choices)
        menus["sheet"].show_value(source.sheet or "")
        self._form.setRowVisible(menus["sheet"], len(source.sheets) > 1)
        self._form.setRowVisible(menus["project"], len(numeric) > 2)
        self._form.setRowVisible(menus["encoding"], source.encoding is not None and self._load is not None)
        rows = [cells[:_PREVIEW_COLUMNS] for cells in source.preview(_PREVIEW_ROWS)]
        self.table.setRowCount(len(rows))
        self.table.setColumnCount(min(len(source.columns), _PREVIEW_COLUMNS))
        self.table.setHorizontalHeaderLabels(source.columns[:_PREVIEW_COLUMNS])
        for number, cells in enumerate(rows):
            for position, cell in enumerate(cells):
                self.table.setItem(number, position, QTableWidgetItem(cell))
        self.table.resizeColumnsToContents()
        self.table.resizeRowsToContents()

    def _show_reading(self, reading: Reading | None) -> None:
        self.reading = reading
        for each in (self.replace, self.append):
            each.setEnabled(reading is not None)
        for key in ("x", "y"):
            self._form.setRowVisible(self.menus[key], self._recipe.project is None)
        if reading is None:
            return
        recipe, samples = reading.recipe, reading.samples
        self._recipe = replace(self._recipe, x=recipe.x, y=recipe.y, label=recipe.label)
        for key in ("project", "x", "y", "label"):
            self.menus[key].show_value(getattr(recipe, key) or "")
        tint = self.palette().alternateBase().color()
        for position, name in enumerate(self._source.columns[:_PREVIEW_COLUMNS]):
            for number in range(self.table.rowCount()):
                if item := self.table.item(number, position):
                    item.setBackground(
                        tint if name in (recipe.x, recipe.y, recipe.label) else QColor(0, 0, 0, 0)
                    )
        self.summary.setText(
            f"{counted(len(samples), 'sample')}, {counted(len(samples.classes), 'class', 'classes')}"
        )
        show_text(self.notes, "\n".join(samples.notes))
        document = document_of(samples)
        markers = class_markers(
            samples.points, samples.labels, document.styles, 0.8 * marker_size(len(samples))
        )
        plot = Plot(view_of(samples.points), *samples.features, [markers], equal_scales=document.equal_axes)
        self.chart.show_figure(Figure([plot], class_entries(document)))
