"""What the canvas shows."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from prviz.document.choices import classifier_of, drawn_methods
from prviz.document.class_edits import restyle_class
from prviz.document.document import Document, Layer
from prviz.document.space import drawn_features
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import column, describe, group, rule
from prviz.gui.widgets.fields import Caption, check_box
from prviz.presenters.table import presenter_for

LAYER_TEXTS: dict[Layer, Caption] = {
    "samples": Caption("Samples", "Draw the samples that the classifier is fitted to"),
    "test": Caption("Test samples", "Draw the held-out samples, or those of the test file, hollow"),
    "regions": Caption("Decision regions", "Tint the plane by the class decided there"),
    "names": Caption("Names of regions", "Write each class's name in its region, clear of the samples"),
    "boundaries": Caption("Boundaries", "Draw a line wherever the decision changes"),
    "contours": Caption("Density contours", "The lines that hold 39.3%, 86.5% and 98.9% of each class"),
    "percentages": Caption("Percentages on contours", "Write on each contour how much of its class it holds"),
    "means": Caption("Means", "Mark each mean"),
    "axes": Caption(
        "Principal axes",
        "Draw axes one standard deviation long; tilted ones need equal scales. "
        "A mixture shows its components instead, and the dot product its vectors.",
    ),
    "shading": Caption(
        "Posterior shading", "Deepen the colour by how far the likeliest class leads the next"
    ),
    "histogram": Caption("Histogram", "Count the samples of each class in bins, on the scale of the curves"),
    "misclassified": Caption(
        "Misclassified samples", "Ring those that count as errors, in the colour of the class decided"
    ),
    "truth": Caption(
        "Truth and Bayes boundary",
        "Draw the Bayes boundary, and shade where the fit decides otherwise",
    ),
    "legend": Caption("Legend", "Name the classes and lines above the plot"),
}
_LINE_TEXTS: dict[Layer, Caption] = LAYER_TEXTS | {
    "boundaries": Caption("Thresholds", "Draw a line wherever the decision changes. It can be dragged."),
    "contours": Caption("Densities and areas of error", "Draw each class's prior times its density"),
    "means": Caption("Means", "Mark each mean on the axis"),
    "shading": Caption("Posteriors", "Draw the probability of each class, from 0 to 1"),
    "truth": Caption("Truth and Bayes threshold", "Draw the true densities, and shade the error under them"),
}
_NOT_FOR_CLUSTERS = ("test", "names", "percentages", "axes", "shading", "histogram", "misclassified", "truth")
# A presenter draws each of these as a part of another layer.
_PART_OF = {"percentages": "contours", "axes": "means"}
_NAME_PIXELS = 90
_CLASSES_IN_A_COLUMN = 16


def _texts(document: Document) -> dict[Layer, Caption]:
    texts = _LINE_TEXTS if len(drawn_features(document)) == 1 else LAYER_TEXTS
    if name := _marks_name(document):
        return texts | {"contours": Caption(name, "Draw what shows how this classifier learns")}
    return texts


def _marks_name(document: Document) -> str:
    """Of what the drawn classifiers have in place of density contours, if any has something."""
    presenters = [presenter_for(classifier_of(document, method)) for method in drawn_methods(document)]
    own = "line_marks" if len(drawn_features(document)) == 1 else "marks"
    if document.mode == "cluster" or not any(own in each.legend for each in presenters):
        return ""
    names = {each.marks_name for each in presenters}
    return names.pop() if len(names) == 1 else "Each classifier's own lines"


def _why_unavailable(layer: Layer, document: Document) -> str:
    if document.mode == "cluster":
        return "Clusters have no such layer" if layer in _NOT_FOR_CLUSTERS else ""
    if layer == "test" and (document.scheme.kind == "training" or document.scheme.cross_validates):
        return "Hold samples out, or open a test file, first"
    if layer == "truth" and document.truth is None:
        return "Define true densities first"
    kinds = [classifier_of(document, method) for method in drawn_methods(document)]
    if layer == "shading" and not any(kind.has_posteriors for kind in kinds):
        return f"{kinds[0].title} has no posteriors"
    if layer == "contours" and document.truth and len(drawn_features(document)) == 1:
        return ""
    if layer == "contours" and _marks_name(document):
        return ""
    whole = _PART_OF.get(layer, layer)
    if whole in ("contours", "means") and not any(whole in presenter_for(kind).legend for kind in kinds):
        return f"{kinds[0].title} draws none"
    if layer == "percentages" and "contours" not in document.layers:
        return "Show the contours first"
    return ""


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
        reasons = [_why_unavailable(layer, document) for layer in self.boxes]
        return document.layers, _texts(document), reasons, document.classes, document.styles

    def show_document(self, document: Document) -> None:
        for layer, box in self.boxes.items():
            reason = _why_unavailable(layer, document)
            box.setChecked(layer in document.layers and not reason)
            box.setEnabled(not reason)
            text, tip = _texts(document)[layer]
            box.setText(text)
            describe(box, text, reason or tip)
        is_line = len(drawn_features(document)) == 1
        self.boxes["histogram"].setVisible(is_line)
        self.boxes["percentages"].setHidden(is_line)
        self.boxes["axes"].setHidden(is_line)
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

    def _toggle(self, layer: Layer, on: bool) -> None:
        name = _texts(self.session.document)[layer].text
        if on:
            self.session.apply(
                f"Show {name}", lambda document: document.but(layers=document.layers | {layer})
            )
        else:
            self.session.apply(
                f"Hide {name}", lambda document: document.but(layers=document.layers - {layer})
            )
