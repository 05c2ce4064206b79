"""The small frozen parts of a Document."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

Point = tuple[float, ...]


@dataclass(frozen=True)
class Part:
    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(frozen=True)
class Subspace(Part):
    """Which features are drawn, and which of them the classifier sees. Features are counted from 0.

    sees: a chosen set holds the drawn ones, unless it is a single feature, which is then drawn alone.
    through: a value of every feature, for the slice to pass through. None is the mean.
    projection: its two axes are drawn instead of two features.
    """

    drawn: tuple[int, int] = (0, 1)
    sees: Literal["drawn", "all"] | tuple[int, ...] = "all"
    through: Point | None = None
    projection: Literal["pca", "fisher"] | None = None


@dataclass(frozen=True)
class Section(Part):
    """ends: None runs through two means. moved: a threshold's index and where along the line it was put."""

    ends: tuple[Point, Point] | None = None
    moved: tuple[int, float] | None = None


@dataclass(frozen=True)
class Camera(Part):
    """Where the density surface is seen from, in degrees."""

    azimuth: float = -25.0
    elevation: float = 30.0


@dataclass(frozen=True)
class Component(Part):
    weight: float
    mean: Point
    covariance: tuple[Point, ...]

    def raised(self) -> Self:
        """Moved by two standard deviations along the last feature."""
        return self.but(mean=(*self.mean[:-1], self.mean[-1] + 2 * self.covariance[-1][-1] ** 0.5))


@dataclass(frozen=True)
class TrueClass(Part):
    prior: float
    components: tuple[Component, ...]


@dataclass(frozen=True)
class TrueDistributions(Part):
    """decides: the Bayes rule stands in for the fitted classifier. count, seed: of the last draw.

    A count for each class draws exactly so many. edited: they were changed after the samples were made.
    link: the samples were "generated" from the densities, or the densities were "fitted" to the samples.
    """

    classes: tuple[TrueClass, ...]
    decides: bool = False
    count: int | tuple[int, ...] = 200
    seed: int = 0
    edited: bool = False
    link: Literal["generated", "fitted"] | None = None

    @property
    def total(self) -> int:
        return sum(self.count) if isinstance(self.count, tuple) else self.count


@dataclass(frozen=True)
class Clustering(Part):
    """centres: the start, where it is "placed", in the features seen. step: None is the end."""

    method: Literal["kmeans", "em", "single", "complete", "average", "centroid", "ward"] = "kmeans"
    k: int = 3
    start: Literal["k-means++", "random", "placed"] = "k-means++"
    centres: tuple[Point, ...] = ()
    seed: int = 0
    step: int | None = None
    standardise: bool = False


@dataclass(frozen=True)
class Annotation(Part):
    """Text, an arrow from `place` to `tip`, or both. It belongs to the axes that it was put on."""

    text: str
    place: Point
    tip: Point | None = None
    features: tuple[int, ...] = (0, 1)
    projection: Literal["pca", "fisher"] | None = None


@dataclass(frozen=True)
class TableColumn:
    name: str
    position: int  # from 1


@dataclass(frozen=True)
class TableProjection:
    """A sample is `axes` times its row less `centre`."""

    method: str
    names: tuple[str, str]
    centre: Point
    axes: tuple[Point, Point]


@dataclass(frozen=True)
class Layout(Part):
    """How the samples were read from a table, so that a test file can be read the same way.

    label: None also where classes were named after files or variables. transposed: each sample was a column.
    labels_apart: the labels came from a second file, or from blocks of rows.
    projection: where a project holds only projected samples, what made them from the table's `features`.
    """

    features: tuple[TableColumn, ...]
    label: TableColumn | None
    column_count: int
    has_header: bool
    transposed: bool = False
    labels_apart: bool = False
    projection: TableProjection | None = None
