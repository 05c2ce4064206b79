"""What the canvas shows."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from prviz.document.edits.classes import restyle_class
from prviz.document.state.document import Document, LayerName
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import column, describe, enable_unless, group, rule
from prviz.gui.widgets.fields import check_box
from prviz.scenes.canvas import scene_of
from prviz.scenes.layers import LAYER_TEXTS

_NAME_PIXELS = 90
_CLASSES_IN_A_COLUMN = 16


class LayersPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boxes = {
            layer: check_box(*texts, partial(self._toggle, layer)) for layer, texts in LAYER_TEXTS.items()
        }
        self.class_boxes: list[QCheckBox] = []
        self._class_grid = QGridLayout()
        self._class_grid.setVerticalSpacing(3)
        self._classes = group(rule(), self._class_grid)
        column(*self.boxes.values(), self._classes, into=self).setSpacing(3)

    def watched(self, document: Document) -> object:
        scene = scene_of(document)
        reasons = [scene.why_unavailable(layer) for layer in self.boxes]
        return document.layers, scene.menu_texts(), reasons, document.classes, document.styles

    def show_document(self, document: Document) -> None:
        scene = scene_of(document)
        texts, offered = scene.menu_texts(), scene.offered_layers()
        for layer, box in self.boxes.items():
            reason = scene.why_unavailable(layer)
            box.setChecked(layer in document.layers and not reason)
            text, tip = texts[layer]
            box.setText(text)
            enable_unless(reason, box, tip)
            box.setVisible(layer in offered)
        self._show_classes(document)

    def _show_classes(self, document: Document) -> None:
        count = len(document.classes)
        while len(self.class_boxes) < count:
            self.class_boxes.append(check_box("", "", partial(self._toggle_class, len(self.class_boxes))))
        columns = max(2, math.ceil(count / _CLASSES_IN_A_COLUMN))
        for index, box in enumerate(self.class_boxes):
            self._class_grid.removeWidget(box)
            self._class_grid.addWidget(box, *divmod(index, columns))
            box.setVisible(index < count)
        for box, name, style in zip(self.class_boxes, document.classes, document.styles, strict=False):
            short = box.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PIXELS)
            box.setText(short.replace("&", "&&"))
            box.setChecked(not style.hidden)
            box.setEnabled(not style.left_out)
            describe(box, f"Show {name}", f"Draw the samples and density of {name}. The fit stays the same.")
        self._classes.setVisible(document.mode == "classify")

    def _toggle_class(self, index: int, on: bool) -> None:
        document = self.session.document
        style = replace(document.styles[index], hidden=not on)
        self.session.apply(
            f"{'Show' if on else 'Hide'} {document.classes[index]}",
            lambda document: restyle_class(document, index, style),
        )

    def _toggle(self, layer: LayerName, on: bool) -> None:
        document = self.session.document
        texts = scene_of(document).menu_texts()
        layers = document.layers | {layer} if on else document.layers - {layer}
        self.session.change(f"{'Show' if on else 'Hide'} {texts[layer].text}", layers=layers)
