"""What the export dialog exports: the canvas, or a chart."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis, evaluate_for_rings
from prviz.document.state.document import LayerName
from prviz.document.state.figure_settings import CANVAS, FigureSettings
from prviz.figures.figure import Figure
from prviz.render.naming import is_nameable
from prviz.scenes.canvas import PageMarks, scene_of
from prviz.scenes.exported import chart_layers, exported_canvas, exported_chart, layers_for, with_layers
from prviz.scenes.layers import LayerText

_CURVE_NAMES = LayerText("Names on curves", "Name each curve where it lies, instead of in the legend")


class Subject(NamedTuple):
    """`key` is what a project keeps its settings under. `view` is the canvas's own."""

    key: str
    figure: Callable[[FigureSettings], Figure]
    offered_layers: Mapping[LayerName, LayerText]
    drawn_layers: Callable[[FigureSettings], frozenset[LayerName]]
    view: View | None = None
    has_query_point: bool = False
    analysis: Analysis | None = None

    def complete_figure(self, settings: FigureSettings) -> Figure:
        """With what only a worker has the time for."""
        if self.analysis is None or (analysis := with_layers(self.analysis, settings)) is self.analysis:
            return self.figure(settings)
        evaluate_for_rings(analysis)
        return exported_canvas(analysis, settings)


def canvas_subject(analysis: Analysis, view: View, page_marks: PageMarks) -> Subject:
    document, scene = analysis.document, scene_of(analysis.document)
    layers: dict[LayerName, LayerText] = {
        layer: caption
        for layer, caption in scene.offered_layers().items()
        if layer != "legend" and not scene.why_unavailable(layer)
    }
    return Subject(
        CANVAS,
        partial(exported_canvas, analysis, page_marks=page_marks),
        layers,
        partial(layers_for, document),
        view,
        has_query_point=scene.query_point is not None,
        analysis=analysis,
    )


def chart_subject(figure: Figure, key: str) -> Subject:
    names: dict[LayerName, LayerText] = (
        {"names": _CURVE_NAMES} if any(map(is_nameable, figure.legend)) else {}
    )
    return Subject(key, partial(exported_chart, figure), names, chart_layers)
