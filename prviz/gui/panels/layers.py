"""What the canvas shows, and the names and scales of its axes."""

from functools import partial

from prviz.document.choices import classifier_of, drawn_methods
from prviz.document.document import Document, Layer
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import column, describe, row
from prviz.gui.widgets.fields import Caption, TextField, check_box
from prviz.presenters.table import presenter_for

LAYER_TEXTS: dict[Layer, Caption] = {
    "regions": Caption("Decision regions", "Tint the plane by the class decided there"),
    "boundaries": Caption("Boundaries", "Draw a line wherever the decision changes"),
    "contours": Caption("Density contours", "The lines that hold 39.3%, 86.5% and 98.9% of each class"),
    "means": Caption(
        "Means and principal axes",
        "Mark each mean, with axes one standard deviation long. Tilted axes need equal scales.",
    ),
    "shading": Caption(
        "Posterior shading", "Deepen the colour by how far the likeliest class leads the next"
    ),
    "misclassified": Caption(
        "Misclassified samples", "Ring each in the colour of the class that it is given"
    ),
    "truth": Caption(
        "Truth and Bayes boundary",
        "Draw the Bayes boundary, and shade where the fit decides otherwise",
    ),
    "legend": Caption("Legend", "Name the classes and lines above the plot"),
}


def _why_unavailable(layer: Layer, document: Document) -> str:
    if document.mode == "cluster":
        return "Clusters have no such layer" if layer in ("shading", "misclassified", "truth") else ""
    if layer == "truth" and document.truth is None:
        return "Define true distributions in the Truth tab first"
    kinds = [classifier_of(document, method) for method in drawn_methods(document)]
    if layer == "shading" and not any(kind.has_posteriors for kind in kinds):
        return f"{kinds[0].title} has no posteriors"
    if layer in ("contours", "means") and not any(layer in presenter_for(kind).legend for kind in kinds):
        return f"{kinds[0].title} draws none"
    return ""


class LayersPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boxes = {
            layer: check_box(*texts, partial(self._toggle, layer)) for layer, texts in LAYER_TEXTS.items()
        }
        column(*self.boxes.values(), into=self).setSpacing(3)

    def watched(self, document: Document) -> object:
        return document.layers, [_why_unavailable(layer, document) for layer in self.boxes]

    def show_document(self, document: Document) -> None:
        for layer, box in self.boxes.items():
            reason = _why_unavailable(layer, document)
            box.setChecked(layer in document.layers and not reason)
            box.setEnabled(not reason)
            describe(box, box.text(), reason or LAYER_TEXTS[layer].tip)

    def _toggle(self, layer: Layer, on: bool) -> None:
        name = LAYER_TEXTS[layer].text
        if on:
            self.session.apply(
                f"Show {name}", lambda document: document.but(layers=document.layers | {layer})
            )
        else:
            self.session.apply(
                f"Hide {name}", lambda document: document.but(layers=document.layers - {layer})
            )


class AxesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names = [
            TextField(f"Name of the {axis} axis", partial(self._rename, axis), self.problem) for axis in "xy"
        ]
        tip = "One unit is as long on both axes, so circles look round"
        self.equal = check_box(
            "Equal scales", tip, lambda on: session.apply("Axis Scales", lambda d: d.but(equal_axes=on))
        )
        column(row("x", self.names[0]), row("y", self.names[1]), self.equal, self.problem, into=self)

    def watched(self, document: Document) -> object:
        return document.samples.features, document.equal_axes

    def show_document(self, document: Document) -> None:
        for field, name in zip(self.names, document.samples.features, strict=True):
            field.show_value(name)
        self.equal.setChecked(document.equal_axes)

    def _rename(self, axis: str, name: str) -> None:
        names = dict(zip("xy", self.session.document.samples.features, strict=True)) | {axis: name}
        self.session.apply("Name Axis", lambda document: name_axes(document, names["x"], names["y"]))
