"""The legend of the canvas: only what is drawn. It follows from the document, so no drag can shake it."""

from collections.abc import Sequence

import numpy as np

from prviz.core.evaluation.schemes import Use
from prviz.document.analysis.analysis import Analysis
from prviz.document.analysis.cluster_styles import MOST_NAMED_CLUSTERS
from prviz.document.analysis.clusters import Clusters
from prviz.document.state.choices import classifier_of, drawn_methods
from prviz.document.state.document import Document
from prviz.document.state.method import titles_among
from prviz.document.state.space import Space
from prviz.document.state.truth import stand_in_name
from prviz.figures.decisions import REJECT_FILL, THRESHOLD
from prviz.figures.figure import LegendEntry
from prviz.figures.marks import DASHED, DOTTED, GREY, INK, MUTED, Fill, Marker, Stroke
from prviz.figures.thresholds import ERROR_OPACITY, EXTRA, OPTIMUM
from prviz.presenters.densities.contours import MEAN_ENTRY
from prviz.presenters.general.presenter import Presenter
from prviz.presenters.table import presenter_for
from prviz.scenes.clusters import PATH, SMALL_CENTRE, shows_paths
from prviz.scenes.line import HISTOGRAM, POSTERIOR, TERM
from prviz.scenes.models import BAYES, DISAGREEMENT, GHOST, ON_ALL, TRUE_ELLIPSE
from prviz.scenes.rings import RING, has_rings, ring_entry
from prviz.scenes.samples import MARKER_KINDS, Group

# Each differs from the others in colour and in dashes, and none takes the colours of the first two classes.
OVERLAY_STROKES = tuple(
    Stroke(colour, 2.0, dashes)
    for colour, dashes in zip(
        (INK, "#009e73", "#5e3fbe", "#ee3377", "#8c510a", "#33bbbb", "#999933", "#882255", MUTED),
        ((), DASHED, DOTTED, (5, 1.5, 1, 1.5), (2, 2), (8, 2), (1, 1), (5, 1.5, 1, 1.5, 1, 1.5), (3, 5)),
        strict=True,
    )
)

_SWATCH_OPACITY = 0.5


def canvas_legend(
    space: Space, groups: Sequence[Group], in_view: int, analysis: Analysis | None
) -> list[LegendEntry]:
    document = space.drawn
    if document.mode == "cluster":
        clusters = analysis.clusters if analysis and len(document.samples) else None
        return _cluster_legend(document, clusters) if clusters else []
    modelled = _modelled_classes(document, analysis)
    legend = _classes_in_sight(document, groups, modelled)
    legend += _held_out_entries(document, groups)
    if not modelled:
        return legend
    colours = [document.styles[index].colour for index in modelled if not document.styles[index].hidden]
    for entry in _model_entries(space, groups, in_view, modelled):
        is_by_class = entry.swatch.colour == GREY or entry.swatch in (TRUE_ELLIPSE, RING)
        legend.append(entry.in_colours(colours) if is_by_class else entry)
    return legend


def _model_entries(
    space: Space, groups: Sequence[Group], in_view: int, modelled: Sequence[int]
) -> list[LegendEntry]:
    """Grey stands for the colour of each class."""
    document, legend = space.drawn, list[LegendEntry]()
    shown, methods = document.layers, drawn_methods(document)
    # One class has no boundary, and a hidden one has no mean and no curve.
    has_rivals = len(modelled) > 1
    any_in_sight = not all(document.styles[index].hidden for index in modelled)
    any_fitted = any(method.is_fitted for method in methods)
    overlaid = document.comparison.show == "overlay"
    against_truth = document.truth is not None and "truth" in shown and (any_fitted or overlaid)
    if against_truth and has_rivals:
        legend.append(LegendEntry("Bayes threshold" if space.is_line else "Bayes boundary", BAYES))
    if against_truth and any_in_sight:
        whose = "assumed" if stand_in_name(document) else "true"
        legend.append(LegendEntry(f"{whose} {'density' if space.is_line else 'ellipse'}", TRUE_ELLIPSE))
    if overlaid:
        titles = titles_among(methods) if has_rivals else []
        return [*legend, *map(LegendEntry, titles, OVERLAY_STROKES)]
    presenters = [presenter_for(classifier_of(document, method)) for method in methods]
    if space.is_line:
        legend += _line_entries(document, presenters, against_truth, has_rivals, any_in_sight)
    else:
        if against_truth and has_rivals:
            legend.append(LegendEntry("differs from Bayes", DISAGREEMENT))
        if any_in_sight:
            legend += _density_entries(space, presenters)
    if not has_rivals:
        return legend
    if "contours" in shown:
        own = [each.line_layers() if space.is_line else each.plane_layers() for each in presenters]
        legend += dict.fromkeys(entry for layers in own for layer in layers for entry in layer.legend)
    if has_rings(document, groups, in_view):
        legend.append(ring_entry(document.scheme))
    ruled = [method for method in methods if method.takes_rule]
    if "regions" in shown and any(method.reject is not None for method in ruled):
        legend.append(LegendEntry("rejected", REJECT_FILL))
    if "boundaries" in shown and not space.is_line and any(method.loss is not None for method in ruled):
        legend.append(LegendEntry("minimum-error boundary", GHOST))
    if "boundaries" in shown and document.scheme.kind == "share" and any_fitted and len(methods) == 1:
        legend.append(LegendEntry("fitted on all", ON_ALL))
    return legend


def _held_out_entries(document: Document, groups: Sequence[Group]) -> list[LegendEntry]:
    names = {
        Use.VALIDATION: "validation sample (pale)",
        Use.TEST: "not fitted (hollow)" if document.scheme.kind == "share" else "test sample (hollow)",
    }
    return [
        LegendEntry(name, Marker(MUTED, "circle", 7, MARKER_KINDS[use]))
        for use, name in names.items()
        if any(group.use is use for group in groups)
    ]


def class_entries(document: Document) -> list[LegendEntry]:
    """For a figure of all the samples."""
    samples = document.samples
    return _classes_in_sight(document, [Group(samples.points, samples.labels)], ())


def _classes_in_sight(
    document: Document, groups: Sequence[Group], modelled: Sequence[int]
) -> list[LegendEntry]:
    """A class's marker if its samples are in sight, or else its colour if anything else is drawn in that."""
    counts = np.zeros(len(document.classes) + 1, dtype=np.intp)
    for group in groups:
        counts += np.bincount(group.labels + 1, minlength=len(counts))
    tinted = document.layers & {"regions", "shading"}
    outlined = document.layers & {"contours", "means", "axes", "histogram"}
    legend = []
    for index, (name, style) in enumerate(zip(document.classes, document.styles, strict=True)):
        if counts[index + 1]:
            legend.append(LegendEntry(name, Marker(style.colour, style.shape)))
        elif index in modelled and (tinted or (outlined and not style.hidden)):
            legend.append(LegendEntry(name, Fill(style.colour, _SWATCH_OPACITY)))
    if counts[0]:
        legend.append(LegendEntry("unlabelled", Marker(GREY)))
    return legend


def _modelled_classes(document: Document, analysis: Analysis | None) -> list[int]:
    """Those with samples or a density."""
    if document.truth is not None:
        return [index for index, style in enumerate(document.styles) if not style.left_out]
    if analysis and not len(document.samples) and analysis.space.drawn.samples is document.samples:
        return analysis.model.described  # a model that was given its parameters
    return list(np.flatnonzero(document.samples.counts).tolist())


def _density_entries(space: Space, presenters: list[type[Presenter]]) -> list[LegendEntry]:
    layers = [layer for each in presenters for layer in each.class_layers(space.is_slice)]
    keys = [key for key in ("means", "axes", "contours") if key in space.drawn.layers]
    return list(
        dict.fromkeys(entry for key in keys for layer in layers if layer.key == key for entry in layer.legend)
    )


def _line_entries(
    document: Document,
    presenters: list[type[Presenter]],
    against_truth: bool,
    has_rivals: bool,
    any_in_sight: bool,
) -> list[LegendEntry]:
    shown, methods = document.layers, drawn_methods(document)
    densities = any(each.draws("contours") for each in presenters)
    measure = "risk" if any(method.takes_rule and method.loss is not None for method in methods) else "error"
    legend = []
    if "means" in shown and any_in_sight and any(each.draws("means") for each in presenters):
        legend.append(MEAN_ENTRY)
    if "boundaries" in shown and has_rivals:
        legend.append(LegendEntry("threshold", THRESHOLD))
        if document.moved_threshold:
            legend.append(LegendEntry("before the move", OPTIMUM))
    if not any_in_sight:
        return legend
    if "contours" in shown and (densities or against_truth):
        legend += dict.fromkeys(LegendEntry(each.term_name, TERM) for each in presenters if each.term_name)
        if has_rivals and shown & {"regions", "boundaries"}:
            legend.append(LegendEntry(measure, Fill(GREY, ERROR_OPACITY)))
            if document.moved_threshold or against_truth:
                legend.append(LegendEntry(f"extra {measure}", EXTRA))
    if len(document.samples) and ("histogram" in shown or not densities):
        legend.append(LegendEntry("histogram", HISTOGRAM))
    if ("shading" in shown or not densities) and any(
        classifier_of(document, each).has_posteriors for each in methods
    ):
        legend.append(LegendEntry("posterior", POSTERIOR))
    return legend


def _cluster_legend(document: Document, clusters: Clusters) -> list[LegendEntry]:
    legend = [
        LegendEntry(f"Cluster {n}" if len(clusters.styles) < 7 else str(n), Marker(s.colour, s.shape))
        for n, s in enumerate(clusters.styles, 1)
    ]
    centre = MEAN_ENTRY.swatch
    if len(legend) > MOST_NAMED_CLUSTERS:
        centre = SMALL_CENTRE
        legend = [LegendEntry(f"{len(legend)} clusters, whose colours repeat", Marker(MUTED))]
    if "means" in document.layers:
        if shows_paths(clusters):
            legend += [LegendEntry("start", Marker(INK, "circle", 9, "hollow")), LegendEntry("path", PATH)]
        legend.append(LegendEntry("centre", centre))
    return legend
