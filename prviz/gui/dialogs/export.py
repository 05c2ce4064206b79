"""The export dialog, with a preview of exactly what will be saved."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QBrush, QGuiApplication, QImage, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLabel, QLineEdit, QWidget

from prviz.core.basics.limits import MAX_EXPORT_SIDE, check_size
from prviz.figures.figure import Figure
from prviz.figures.formats import FORMATS
from prviz.files.atomic import write_atomically
from prviz.files.tables import rows_as_csv
from prviz.gui.dialogs.messages import choose_target, guarded
from prviz.gui.dialogs.waiting import wait_for
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import STRETCH, column, describe, label, row
from prviz.gui.widgets.fields import Menu, NumberField, check_box
from prviz.plot.export import Export

_PREVIEW = QSize(600, 450)
_WIDTH = 2000


def export_size(shown: QSize) -> tuple[int, int]:
    """The shape that the figure has on screen, within what suits a page."""
    return _WIDTH, round(_WIDTH * min(max(shown.height() / max(shown.width(), 1), 0.5), 1.0) / 10) * 10


def copy_figure(parent: QWidget, export: Export) -> None:
    QGuiApplication.clipboard().setImage(wait_for(parent, "Drawing the figure…", export.image))


class ExportDialog(QDialog):
    def __init__(
        self, parent: QWidget, figure: Figure, size: tuple[int, int], name: str, legend: bool = True
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Figure")
        self.outcome = ""
        self._figure, self._size, self._name = figure, size, name
        self.worker, self._later = Worker(self), QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._update_preview)
        self.preview = QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setFixedSize(_PREVIEW)
        self.problem = label(role="problem", wrap=True)
        self.title = QLineEdit(figure.title, placeholderText="None")
        describe(self.title, "Title", "A line above the figure")
        self.title.textEdited.connect(lambda: self._later.start())
        tip = f"In pixels, up to {MAX_EXPORT_SIDE:,}. Type and lines grow with the picture."
        self.sides = [
            NumberField(side, partial(self._set_side, index), self.problem, tip, whole=True)
            for index, side in enumerate(("Width", "Height"))
        ]
        self.legend = check_box(
            "Legend", "Name the classes and lines above the plot", lambda _: self._later.start()
        )
        self.legend.setChecked(legend)
        self.transparent = check_box(
            "Transparent background", "Let a slide show through", lambda _: self._later.start()
        )
        formats = dict(FORMATS)
        if figure.series:
            formats[".csv"] = "CSV table of the curves"
        self.format = Menu("Format", formats, lambda _: None, "SVG and PDF stay sharp at any size")
        form = QFormLayout()
        form.addRow("Format", self.format)
        form.addRow("Size", row(self.sides[0], "×", self.sides[1], STRETCH))
        form.addRow("Title", self.title)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        describe(self.copy, "Copy", "Put the picture on the clipboard")
        self.copy.clicked.connect(lambda: self._finish(self._copy))
        buttons.accepted.connect(lambda: self._finish(self._save))
        buttons.rejected.connect(self.reject)
        controls = column(form, self.legend, self.transparent, self.problem, STRETCH, buttons)
        body = row(self.preview, controls)
        body.setSpacing(14)
        column(body, into=self, margin=12)
        self.legend.setVisible(bool(figure.legend))
        self._set_side(0, size[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a size only takes that size, so that the preview can be checked first.
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.focusWidget() in self.sides):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._later.stop()
        self.worker.close()
        super().done(result)

    def _export(self) -> Export:
        figure = replace(
            self._figure,
            title=self.title.text(),
            legend=self._figure.legend if self.legend.isChecked() else (),
        )
        return Export(figure, self._size, self.transparent.isChecked())

    def _set_side(self, index: int, pixels: float) -> None:
        self._size = check_size([pixels if each == index else side for each, side in enumerate(self._size)])
        for field, side in zip(self.sides, self._size, strict=True):
            field.show_number(side)
        self._later.start()

    def _update_preview(self) -> None:
        shrink = self.devicePixelRatioF() * min(
            _PREVIEW.width() / self._size[0], _PREVIEW.height() / self._size[1]
        )
        self.worker.submit(partial(self._export().image, shrink), self._show_preview, self.preview.setText)

    def _show_preview(self, image: QImage) -> None:
        tile = QPixmap(16, 16)
        tile.fill("#ffffff")
        with QPainter(tile) as painter:
            for corner in (0, 8):
                painter.fillRect(corner, corner, 8, 8, "#dddddd")
        pixmap = QPixmap(image.size())
        with QPainter(pixmap) as painter:
            painter.fillRect(pixmap.rect(), QBrush(tile))
            painter.drawImage(0, 0, image)
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(pixmap)

    def _finish(self, action: Callable[[], bool]) -> None:
        self.setFocus()  # finishes a size that is still being typed
        if not any(field.property("refused") for field in self.sides) and guarded(self, action):
            self.accept()

    def _copy(self) -> bool:
        copy_figure(self, self._export())
        self.outcome = "The figure is on the clipboard."
        return True

    def _save(self) -> bool:
        path = choose_target(self, "Export Figure", self._name + self.format.value, self.format.currentText())
        if path is None:
            return False
        as_table = path.suffix.lower() == ".csv" and bool(self._figure.series)
        wait_for(
            self,
            f"Writing {path.name}…",
            partial(self._write_table if as_table else self._export().save, path),
        )
        self.outcome = f"Saved {path.name}."
        return True

    def _write_table(self, path: Path) -> None:
        series = self._figure.series
        spreads = any(each.spread is not None for each in series)
        header: list[str | float] = ["series", self._figure.plots[0].x_label, "value"]
        if spreads:
            header.append("standard deviation")
        rows = [header]
        for each in series:
            columns = [each.x, each.y]
            if spreads:
                columns.append(0 * each.y if each.spread is None else each.spread)
            rows += [[each.name, *numbers] for numbers in zip(*columns, strict=True)]
        write_atomically(path, rows_as_csv(rows))
