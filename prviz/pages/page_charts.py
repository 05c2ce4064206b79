"""The chart and the numbers of a page, made without a window, for a handout."""

from collections.abc import Sequence

import numpy as np

from prviz.core.clustering.hierarchy import Hierarchy
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.choices import tabled_methods
from prviz.document.state.truth import stand_in_name
from prviz.figures.figure import Figure
from prviz.figures.marks import DASHED, GREY, Lines, Stroke
from prviz.pages.clusters.chart import dendrogram_figure, progress_figure
from prviz.pages.experiments.chart import experiment_figure
from prviz.pages.experiments.report import THEORY_OF_EXPERIMENTS
from prviz.pages.experiments.runs import EXPERIMENTS, run_experiment
from prviz.pages.results.chart import sweep_figure
from prviz.pages.results.rows import tabulate
from prviz.pages.roc.chart import roc_figure
from prviz.pages.roc.curves import Curve, positive_class, roc_curves
from prviz.pages.section.chart import SECTION_LINE
from prviz.presenters.clusters import cluster_report
from prviz.presenters.general.errors import stand_in_report
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Block, shown, with_section_first
from prviz.scenes.canvas import TabMarks
from prviz.scenes.legend import OVERLAY_STROKES


def page_chart(analysis: Analysis, page: str | None, part: str | None) -> Figure | None:
    """None for a page that has only numbers. It may take long."""
    document = analysis.document
    if page == "clusters" and (clusters := analysis.clusters):
        is_tree = isinstance(clusters.run, Hierarchy)
        return dendrogram_figure([clusters]) if is_tree else progress_figure(clusters)
    if page == "model":
        return presenter_of(analysis.model, analysis.space.plane).chart(document.styles)
    if page == "roc":
        positive = positive_class(document)
        curves = roc_curves(analysis, positive)
        strokes = roc_strokes(curves, document.styles[positive].colour)
        return roc_figure(curves, strokes, document.classes[positive])
    if page == "results" and (sweep := document.comparison.sweep):
        *_, results = tabulate(document, tabled_methods(document), None)
        return sweep_figure(results, sweep, None)
    if page == "experiments" and part in EXPERIMENTS:
        *_, outcome = run_experiment(part, document, EXPERIMENTS[part].usual_repeats, seed=0)
        curves_of = outcome.errors if isinstance(outcome, FeatureCurves) else outcome
        return experiment_figure(curves_of) if isinstance(curves_of, Curves) else None
    return None


def page_blocks(analysis: Analysis, page: str | None, part: str | None) -> Sequence[Block]:
    """The part of a page's report that a lesson presents."""
    document, blocks = analysis.document, list[Block]()
    if page == "experiments" and part in THEORY_OF_EXPERIMENTS and analysis.truth:
        return [*stand_in_report(stand_in_name(document)), *THEORY_OF_EXPERIMENTS[part](analysis.truth)]
    if page == "model":
        blocks = presenter_of(analysis.model, analysis.space.plane).summary()
    elif page == "explain" and document.probe and len(analysis.model.rule.live):
        blocks = presenter_of(analysis.model).explain(analysis.space.points(np.array([document.probe]))[0])
    elif page == "clusters" and analysis.clusters:
        blocks = cluster_report(analysis.clusters, document.samples)
    section = with_section_first(blocks, part, alone=True)
    return [] if section is blocks else [shown(block) for block in section]


def page_marks(analysis: Analysis, page: str | None) -> TabMarks:
    if page == "section" and (ends := analysis.document.section.ends):
        return TabMarks([Lines([np.array(ends)], SECTION_LINE)])
    return TabMarks()


def roc_strokes(curves: Sequence[Curve], colour: str) -> list[Stroke]:
    """The first has the positive class's colour. A compared classifier looks as it does when overlaid."""
    own = [Stroke(colour, 2), *(Stroke(GREY, 2, DASHED if curve.is_true else ()) for curve in curves[1:])]
    return [
        stroke if curve.place is None else OVERLAY_STROKES[curve.place]
        for curve, stroke in zip(curves, own, strict=True)
    ]
