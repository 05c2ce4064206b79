"""The canvas with only what is given, for a class to guess at, or an exam to ask about."""

from dataclasses import replace

import numpy as np

from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.document import Document, Layer
from prviz.document.state.space import space_of
from prviz.figures.figure import Figure, LegendEntry, Resolution, SlowMarks
from prviz.figures.marks import INK, Callout, Lines, Mark, Marker, Scatter
from prviz.figures.scatter import marker_size
from prviz.scenes.canvas import QUERY_POINT, TabMarks, canvas_figure
from prviz.scenes.clusters import letter_marks, shows_paths

_START = Marker(INK, "cross", 12, "bold")


def given_layers(document: Document) -> frozenset[Layer]:
    """With no samples, the densities are what is given. Otherwise they are a part of the answer."""
    samples: frozenset[Layer] = frozenset({"samples", "test", "legend"})
    return samples if len(document.samples) else samples | {"contours", "percentages", "means", "axes"}


def unanswered_figure(document: Document, view: View, analysis: Analysis | None, with_query: bool) -> Figure:
    def given(document: Document) -> Document:
        layers = document.layers & given_layers(document)
        return document.but(layers=layers, comparison=document.comparison.but(show="off"))

    analysis = analysis and replace(analysis, document=given(analysis.document), compared=())
    query = TabMarks()
    if with_query and document.probe and document.mode == "classify":
        query = TabMarks(
            [Scatter(np.array([document.probe]), [QUERY_POINT])], [LegendEntry("query point", QUERY_POINT)]
        )
    figure = canvas_figure(given(document), view, analysis, query)
    return _before_clustering(figure, document, analysis) if document.mode == "cluster" else figure


def _before_clustering(figure: Figure, document: Document, analysis: Analysis | None) -> Figure:
    """The samples all alike, and the starting centres."""
    (plot,), places = figure.plots, space_of(document).drawn.samples.points
    marks: list[Mark] = [mark for mark in plot.marks if isinstance(mark, Lines | Callout)]
    marks.append(Scatter(places, [Marker(INK, "circle", 0.8 * marker_size(len(places)))]))
    clusters, legend = analysis.clusters if analysis else None, []
    if analysis and clusters and shows_paths(clusters):
        marks.append(Scatter(analysis.space.places(clusters.paths[0]), [_START]))
        legend.append(LegendEntry("start", _START))

    def letters(resolution: Resolution) -> SlowMarks:
        return SlowMarks(over=letter_marks(clusters, places, resolution) if clusters else [])

    return replace(figure, plots=[replace(plot, marks=marks, slow_marks=letters)], legend=legend)
