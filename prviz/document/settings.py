"""The small frozen parts of a Document. The project file stores them field by field: rename none."""

from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, structs

from prviz.core.basics.limits import MAX_CLASSES, MAX_COORDINATE

Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class Section(Part, frozen=True):
    """ends: None runs through two means. moved: a threshold's index and where along the line it was put."""

    ends: tuple[Point, Point] | None = None
    moved: tuple[Count, Annotated[float, Meta(ge=0, le=1)]] | None = None


class Camera(Part, frozen=True):
    """Where the density surface is seen from, in degrees."""

    azimuth: float = -25.0
    elevation: Annotated[float, Meta(ge=5, le=90)] = 30.0


class Component(Part, frozen=True):
    weight: float
    mean: Point
    covariance: tuple[tuple[float, float], tuple[float, float]]


class TrueClass(Part, frozen=True):
    prior: float
    components: tuple[Component, ...]


class TrueDistributions(Part, frozen=True):
    """decides: the Bayes rule stands in for the fitted classifier. count, seed: of the last draw.

    edited: they were changed after the samples were made.
    """

    classes: tuple[TrueClass, ...]
    decides: bool = False
    count: Count = 200
    seed: Count = 0
    edited: bool = False


class Clustering(Part, frozen=True):
    """centres: the start, where it is "placed". step: None is the end of the run."""

    method: Literal["kmeans", "em", "single", "complete", "average", "centroid", "ward"] = "kmeans"
    k: Annotated[int, Meta(ge=1, le=MAX_CLASSES)] = 3
    start: Literal["k-means++", "random", "placed"] = "k-means++"
    centres: Annotated[tuple[Point, ...], Meta(max_length=MAX_CLASSES)] = ()
    seed: Count = 0
    step: Count | None = None
    standardise: bool = False
