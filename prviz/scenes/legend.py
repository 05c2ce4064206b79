"""The legend of the canvas. It follows from the document, so that it is there before any fit."""

from prviz.core.clustering.linkage import LINKAGES
from prviz.document.choices import classifier_of, drawn_methods
from prviz.document.document import Document
from prviz.document.space import Space
from prviz.figures.clusters import PATH, cluster_styles
from prviz.figures.decisions import REJECT_FILL
from prviz.figures.densities import CONTOUR_ENTRY, MEAN_ENTRY
from prviz.figures.figure import LegendEntry
from prviz.figures.marks import DASHED, DOTTED, GREY, INK, MUTED, Fill, Marker, Stroke
from prviz.figures.scatter import CROWD
from prviz.figures.thresholds import EXTRA, OPTIMUM, THRESHOLD
from prviz.presenters.presenter import Presenter
from prviz.presenters.table import presenter_for
from prviz.scenes.line import HISTOGRAM, POSTERIOR, TERM
from prviz.scenes.models import BAYES, DISAGREEMENT, GHOST, TRUE_ELLIPSE

# Each differs from the others in colour and in dashes, and none takes the colours of the first two classes.
OVERLAY_STROKES = tuple(
    Stroke(colour, 2.0, dashes)
    for colour, dashes in zip(
        (INK, "#009e73", "#5e3fbe", "#ee3377", "#8c510a", "#33bbbb", "#999933", "#882255", MUTED),
        ((), DASHED, DOTTED, (5, 1.5, 1, 1.5), (2, 2), (8, 2), (1, 1), (5, 1.5, 1, 1.5, 1, 1.5), (3, 5)),
        strict=True,
    )
)

_MARGINAL_ENTRY = CONTOUR_ENTRY._replace(text=CONTOUR_ENTRY.text.replace("density", "marginal density"))


def canvas_legend(space: Space, in_view: int) -> list[LegendEntry]:
    document = space.drawn
    if document.mode == "cluster":
        return _cluster_legend(document)
    shown, methods = document.layers, drawn_methods(document)
    legend = class_entries(document)
    if document.scheme.kind == "hold-out" or (document.scheme.kind == "test-file" and document.test):
        legend.append(LegendEntry("test sample (hollow)", Marker(MUTED, "circle", 7, "hollow")))
    any_fitted = any(method.is_fitted for method in methods)
    overlaid = document.comparison.show == "overlay"
    against_truth = document.truth is not None and "truth" in shown and (any_fitted or overlaid)
    if against_truth:
        names = ("Bayes threshold", "true density") if space.is_line else ("Bayes boundary", "true ellipse")
        legend += map(LegendEntry, names, (BAYES, TRUE_ELLIPSE))
    if overlaid:
        return legend + [
            LegendEntry(each.title, stroke) for each, stroke in zip(methods, OVERLAY_STROKES, strict=False)
        ]
    presenters = [presenter_for(classifier_of(document, method)) for method in methods]
    if space.is_line:
        legend += _line_entries(document, presenters, against_truth)
    else:
        if against_truth:
            legend.append(LegendEntry("differs from Bayes", DISAGREEMENT))
        for layer in ("means", "contours"):
            if layer in shown:
                legend += dict.fromkeys(entry for each in presenters for entry in each.legend.get(layer, ()))
        if space.is_slice and CONTOUR_ENTRY in legend:
            legend[legend.index(CONTOUR_ENTRY)] = _MARGINAL_ENTRY
    if "misclassified" in shown and in_view <= CROWD and (len(document.samples) or any_fitted):
        legend.append(
            LegendEntry("misclassified (ring: decided class)", Marker(MUTED, "circle", 14, "hollow"))
        )
    ruled = [method for method in methods if method.takes_rule]
    if "regions" in shown and any(method.reject is not None for method in ruled):
        legend.append(LegendEntry("rejected", REJECT_FILL))
    if "boundaries" in shown and not space.is_line and any(method.loss is not None for method in ruled):
        legend.append(LegendEntry("minimum-error boundary", GHOST))
    return legend


def class_entries(document: Document) -> list[LegendEntry]:
    samples = document.samples
    legend = [
        LegendEntry(name, Marker(s.colour, s.shape))
        for name, s in zip(samples.classes, document.styles, strict=True)
    ]
    if samples.counts.sum() < len(samples):
        legend.append(LegendEntry("unlabelled", Marker(GREY)))
    return legend


def _line_entries(
    document: Document, presenters: list[type[Presenter]], against_truth: bool
) -> list[LegendEntry]:
    shown, methods = document.layers, drawn_methods(document)
    densities = any("contours" in each.legend for each in presenters)
    measure = "risk" if any(method.takes_rule and method.loss is not None for method in methods) else "error"
    legend = []
    if "means" in shown and any("means" in each.legend for each in presenters):
        legend.append(MEAN_ENTRY)
    if "boundaries" in shown:
        legend.append(LegendEntry("threshold", THRESHOLD))
        if document.moved_threshold:
            legend.append(LegendEntry("before the move", OPTIMUM))
    if "contours" in shown and (densities or against_truth):
        legend += dict.fromkeys(LegendEntry(each.term_name, TERM) for each in presenters if each.term_name)
        legend.append(LegendEntry(measure, Fill(GREY, 0.6)))
        if document.moved_threshold or against_truth:
            legend.append(LegendEntry(f"extra {measure}", EXTRA))
    if len(document.samples) and ("histogram" in shown or not densities):
        legend.append(LegendEntry("histogram", HISTOGRAM))
    if ("shading" in shown or not densities) and any(
        classifier_of(document, each).has_posteriors for each in methods
    ):
        legend.append(LegendEntry("posterior", POSTERIOR))
    return legend


def _cluster_legend(document: Document) -> list[LegendEntry]:
    styles = cluster_styles(document.clustering.k)
    legend = [
        LegendEntry(f"Cluster {n}" if len(styles) < 7 else str(n), Marker(s.colour, s.shape))
        for n, s in enumerate(styles, 1)
    ]
    if "means" in document.layers:
        if document.clustering.method not in LINKAGES:
            legend += [LegendEntry("start", Marker(INK, "circle", 9, "hollow")), LegendEntry("path", PATH)]
        legend.append(MEAN_ENTRY._replace(text="centre"))
    return legend
