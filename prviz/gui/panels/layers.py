"""What the canvas shows."""

from functools import partial

from prviz.document.choices import classifier_of, drawn_methods
from prviz.document.document import Document, Layer
from prviz.document.space import drawn_features
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import column, describe
from prviz.gui.widgets.fields import Caption, check_box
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
    "histogram": Caption("Histogram", "Count the samples of each class in bins, on the scale of the curves"),
    "misclassified": Caption(
        "Misclassified samples", "Ring each in the colour of the class that it is given"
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


def _texts(document: Document) -> dict[Layer, Caption]:
    return _LINE_TEXTS if len(drawn_features(document)) == 1 else LAYER_TEXTS


def _why_unavailable(layer: Layer, document: Document) -> str:
    if document.mode == "cluster":
        return (
            "Clusters have no such layer"
            if layer in ("shading", "histogram", "misclassified", "truth")
            else ""
        )
    if layer == "truth" and document.truth is None:
        return "Define true densities first"
    kinds = [classifier_of(document, method) for method in drawn_methods(document)]
    if layer == "shading" and not any(kind.has_posteriors for kind in kinds):
        return f"{kinds[0].title} has no posteriors"
    if layer == "contours" and document.truth and len(drawn_features(document)) == 1:
        return ""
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
        return document.layers, _texts(document), [_why_unavailable(layer, document) for layer in self.boxes]

    def show_document(self, document: Document) -> None:
        for layer, box in self.boxes.items():
            reason = _why_unavailable(layer, document)
            box.setChecked(layer in document.layers and not reason)
            box.setEnabled(not reason)
            text, tip = _texts(document)[layer]
            box.setText(text)
            describe(box, text, reason or tip)
        self.boxes["histogram"].setVisible(len(drawn_features(document)) == 1)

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
