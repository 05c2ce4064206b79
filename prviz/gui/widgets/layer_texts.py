"""What each layer is called, and why one cannot be drawn."""

from prviz.document.state.choices import classifier_of, drawn_methods
from prviz.document.state.document import Document, Layer
from prviz.document.state.space import drawn_features
from prviz.gui.widgets.fields import Caption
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


def layer_texts(document: Document) -> dict[Layer, Caption]:
    texts = _LINE_TEXTS if len(drawn_features(document)) == 1 else LAYER_TEXTS
    if name := _marks_name(document):
        return texts | {"contours": Caption(name, "Draw what shows how this classifier learns")}
    return texts


def _marks_name(document: Document) -> str:
    """Of what the drawn classifiers have in place of density contours, if any has something."""
    presenters = [presenter_for(classifier_of(document, method)) for method in drawn_methods(document)]
    is_line = len(drawn_features(document)) == 1
    if document.mode == "cluster" or not any(
        each.line_layers() if is_line else each.plane_layers() for each in presenters
    ):
        return ""
    names = {each.layers_name for each in presenters}
    return names.pop() if len(names) == 1 else "Each classifier's own lines"


def why_unavailable(layer: Layer, document: Document) -> str:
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
    if whole in ("contours", "means") and not any(presenter_for(kind).draws(whole) for kind in kinds):
        return f"{kinds[0].title} draws none"
    if layer == "percentages" and "contours" not in document.layers:
        return "Show the contours first"
    return ""


def offered_layers(document: Document) -> dict[Layer, Caption]:
    """Those that suit the number of drawn features."""
    unsuited = ("percentages", "axes") if len(drawn_features(document)) == 1 else ("histogram",)
    return {layer: caption for layer, caption in layer_texts(document).items() if layer not in unsuited}
