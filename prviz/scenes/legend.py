"""The legend of the canvas. It follows from the document, so that it is there before any fit."""

from prviz.core.clustering.linkage import LINKAGES
from prviz.document.choices import classifier_of, drawn_methods
from prviz.document.document import Document
from prviz.figures.clusters import PATH, cluster_styles
from prviz.figures.decisions import REJECT_FILL
from prviz.figures.densities import MEAN_KEY
from prviz.figures.figure import Key
from prviz.figures.marks import DASHED, DOTTED, GREY, INK, MUTED, Look, Stroke
from prviz.figures.scatter import CROWD
from prviz.presenters.table import presenter_for
from prviz.scenes.model_layers import BAYES, DISAGREEMENT, GHOST, TRUE_ELLIPSE

# Each differs from the others in colour and in dashes, and none takes the colours of the first two classes.
OVERLAY_STROKES = tuple(
    Stroke(colour, 2.0, dashes)
    for colour, dashes in zip(
        (INK, "#009e73", "#5e3fbe", "#ee3377", "#8c510a", "#33bbbb", "#999933", "#882255", MUTED),
        ((), DASHED, DOTTED, (5, 1.5, 1, 1.5), (2, 2), (8, 2), (1, 1), (5, 1.5, 1, 1.5, 1, 1.5), (3, 5)),
        strict=True,
    )
)


def canvas_legend(document: Document, in_view: int) -> list[Key]:
    if document.mode == "cluster":
        return _cluster_legend(document)
    shown, methods = document.layers, drawn_methods(document)
    keys = class_keys(document)
    if document.scheme.kind == "hold-out" or (document.scheme.kind == "test-file" and document.test):
        keys.append(Key("test sample (hollow)", Look(MUTED, "circle", 7, "hollow")))
    any_fitted = any(method.is_fitted for method in methods)
    overlaid = document.comparison.show == "overlay"
    against_truth = document.truth is not None and "truth" in shown and (any_fitted or overlaid)
    if against_truth:
        keys += [Key("Bayes boundary", BAYES), Key("true ellipse", TRUE_ELLIPSE)]
    if overlaid:
        return keys + [
            Key(each.title, stroke) for each, stroke in zip(methods, OVERLAY_STROKES, strict=False)
        ]
    if against_truth:
        keys.append(Key("differs from Bayes", DISAGREEMENT))

    presenters = [presenter_for(classifier_of(document, method)) for method in methods]
    for layer in ("means", "contours"):
        if layer in shown:
            keys += dict.fromkeys(key for each in presenters for key in each.legend.get(layer, ()))
    if "misclassified" in shown and in_view <= CROWD and (len(document.samples) or any_fitted):
        keys.append(Key("misclassified (ring: decided class)", Look(MUTED, "circle", 14, "hollow")))
    ruled = [method for method in methods if method.takes_rule]
    if "regions" in shown and any(method.reject is not None for method in ruled):
        keys.append(Key("rejected", REJECT_FILL))
    if "boundaries" in shown and any(method.loss is not None for method in ruled):
        keys.append(Key("minimum-error boundary", GHOST))
    return keys


def class_keys(document: Document) -> list[Key]:
    samples = document.samples
    keys = [
        Key(name, Look(s.colour, s.shape)) for name, s in zip(samples.classes, document.styles, strict=True)
    ]
    if samples.counts.sum() < len(samples):
        keys.append(Key("unlabelled", Look(GREY)))
    return keys


def _cluster_legend(document: Document) -> list[Key]:
    styles = cluster_styles(document.clustering.k)
    keys = [
        Key(f"Cluster {n}" if len(styles) < 7 else str(n), Look(s.colour, s.shape))
        for n, s in enumerate(styles, 1)
    ]
    if "means" in document.layers:
        if document.clustering.method not in LINKAGES:
            keys += [Key("start", Look(INK, "circle", 9, "hollow")), Key("path", PATH)]
        keys.append(MEAN_KEY._replace(text="centre"))
    return keys
