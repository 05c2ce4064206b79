"""Where the boundary was when a gesture began."""

from prviz.core.basics.arrays import Floats
from prviz.document.analysis.analysis import Analysis
from prviz.figures.decisions import boundaries_of
from prviz.figures.figure import Resolution
from prviz.figures.marks import INK, Lines, Mark, Stroke

GHOST = Stroke(INK, 1.0, opacity=0.3)
# Two ragged boundaries of more samples than this are only noise.
_MOST_RAGGED_SAMPLES = 500


class Ghost:
    def __init__(self, analysis: Analysis | None) -> None:
        self._analysis = analysis
        self._paths: list[Floats] | None = None

    def marks(self, resolution: Resolution) -> list[Mark]:
        """On the canvas's worker. It is traced once, as the view holds still during a gesture."""
        analysis = self._analysis
        if analysis is None or analysis.compared or "boundaries" not in analysis.document.layers:
            return []
        model = analysis.model
        if len(model.rule.live) < 2 or (model.scorer.ragged and len(model.samples) > _MOST_RAGGED_SAMPLES):
            return []
        if self._paths is None:
            self._paths = boundaries_of(model, analysis.space.plane, resolution)
        return [Lines(self._paths, GHOST)]
