"""The boundaries of many models, overlaid."""

from collections.abc import Sequence

from prviz.core.basics.arrays import Floats
from prviz.core.models.model import Model
from prviz.core.plane.slicing import Plane
from prviz.figures.decisions import boundaries_of
from prviz.figures.figure import Resolution
from prviz.figures.marks import Lines, Mark, Stroke

RESAMPLED = Stroke("#5e3fbe", 1.0, opacity=0.4)


class BoundaryBundle:
    """Traces each model once for a view. A draft reuses whatever was traced before."""

    def __init__(self) -> None:
        self._traced: dict[Model, tuple[object, list[Floats]]] = {}

    def marks(self, models: Sequence[Model], plane: Plane | None, resolution: Resolution) -> list[Mark]:
        picture = resolution, plane and (plane.origin.tolist(), plane.basis.tolist())
        for model in models:
            if model not in self._traced or (not resolution.draft and self._traced[model][0] != picture):
                self._traced[model] = picture, boundaries_of(model, plane, resolution)
        return [Lines(self._traced[model][1], RESAMPLED) for model in models]
