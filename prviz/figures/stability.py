"""The boundaries of many models, overlaid."""

from collections.abc import Sequence

from prviz.core.basics.arrays import Floats
from prviz.core.models.model import Model
from prviz.figures.decisions import outlines_of
from prviz.figures.figure import Resolution
from prviz.figures.marks import Lines, Mark, Stroke

RESAMPLED = Stroke("#5e3fbe", 1.0, opacity=0.4)


class BoundaryBundle:
    """Traces each model once for a view. A draft reuses whatever was traced before."""

    def __init__(self) -> None:
        self._traced: dict[Model, tuple[Resolution, list[Floats]]] = {}

    def marks(self, models: Sequence[Model], resolution: Resolution) -> list[Mark]:
        for model in models:
            if model not in self._traced or (not resolution.draft and self._traced[model][0] != resolution):
                self._traced[model] = resolution, outlines_of(model, resolution).boundaries
        return [Lines(self._traced[model][1], RESAMPLED) for model in models]
