"""The small frozen parts of a Document. The project file stores them field by field: rename none."""

from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, structs

from prviz.core.basics.limits import MAX_CLASSES, MAX_COORDINATE
from prviz.core.basics.wording import number
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.decision.rule import check_loss, check_priors, check_reject
from prviz.core.densities.covariance import MODES
from prviz.core.models.options import Value
from prviz.core.models.scorer import Classifier

MOST_PINS = 9

Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class Method(Part, frozen=True):
    """A classifier with its rule. `options` also remembers those of classifiers chosen earlier."""

    classifier: str = "gaussian"
    options: dict[str, dict[str, Value]] = {}
    priors: Literal["counts", "equal"] | tuple[float, ...] = "counts"
    loss: tuple[tuple[float, ...], ...] | None = None
    reject: float | None = None

    @property
    def kind(self) -> Classifier:
        return find_classifier(self.classifier)

    @property
    def values(self) -> dict[str, Value]:
        return self.kind.check_options(self.options.get(self.classifier, {}))

    @property
    def arguments(self) -> dict[str, Any]:
        """The keywords for `fit`."""
        rule = {"priors": self.priors, "loss": self.loss, "reject": self.reject}
        return self.values | (rule if self.kind.takes_rule else {})

    @property
    def title(self) -> str:
        """A short name that tells this method from its relatives."""
        values, details = self.values, []
        name = self.kind.title
        if self.classifier == "gaussian":
            mode = str(values.pop("covariance"))
            name = f"{mode.capitalize()} ({MODES[mode].alias})" if MODES[mode].alias else mode.capitalize()
        elif self.classifier == "knn":
            name = f"{values.pop('k')}-NN"
        for option in self.kind.options:
            if values.get(option.name, option.default) != option.default:
                details.append(option.describe(values[option.name]))
        if self.kind.takes_rule:
            if self.priors != "counts":
                listed = "equal" if self.priors == "equal" else " : ".join(number(p, 2) for p in self.priors)
                details.append(f"priors {listed}")
            details += ["loss"] * (self.loss is not None) + ["reject"] * (self.reject is not None)
        return ", ".join([name, *details])

    @property
    def pin(self) -> "Method":
        """Without what has no effect, so that the same classifier is not pinned twice."""
        own = {name: values for name, values in self.options.items() if name == self.classifier}
        return self.but(options=own) if self.kind.takes_rule else Method(self.classifier, own)

    def with_options(self, **changes: Value) -> Self:
        """Only values that differ from their default are kept, so that equal methods compare equal."""
        values = self.kind.check_options(self.values | changes)
        changed = {o.name: values[o.name] for o in self.kind.options if values[o.name] != o.default}
        options = self.options | {self.classifier: changed}
        return self.but(options={name: kept for name, kept in options.items() if kept})

    def check(self, class_count: int) -> None:
        for name in (self.classifier, *self.options):
            find_classifier(name).check_options(self.options.get(name, {}))
        if not isinstance(self.priors, str):
            check_priors(self.priors, class_count)
        if self.loss is not None:
            check_loss(self.loss, class_count)
        if self.reject is not None:
            check_reject(self.reject)


class Section(Part, frozen=True):
    """ends: None runs through two means. moved: a threshold's index and where along the line it was put."""

    ends: tuple[Point, Point] | None = None
    moved: tuple[Count, Annotated[float, Meta(ge=0, le=1)]] | None = None


class Camera(Part, frozen=True):
    """Where the density surface is seen from, in degrees."""

    azimuth: float = -25.0
    elevation: Annotated[float, Meta(ge=5, le=90)] = 30.0


class Comparison(Part, frozen=True):
    show: Literal["off", "modes", "pinned", "overlay"] = "off"
    pinned: Annotated[tuple[Method, ...], Meta(max_length=MOST_PINS)] = ()


class Component(Part, frozen=True):
    weight: float
    mean: Point
    covariance: tuple[tuple[float, float], tuple[float, float]]


class TrueClass(Part, frozen=True):
    prior: float
    components: tuple[Component, ...]


class TrueDistributions(Part, frozen=True):
    """decides: the Bayes rule stands in for the fitted classifier. count, seed: of the last draw."""

    classes: tuple[TrueClass, ...]
    decides: bool = False
    count: Count = 200
    seed: Count = 0


class Clustering(Part, frozen=True):
    """centres: the start, where it is "placed". step: None is the end of the run."""

    method: Literal["kmeans", "em", "single", "complete", "average", "centroid", "ward"] = "kmeans"
    k: Annotated[int, Meta(ge=1, le=MAX_CLASSES)] = 3
    start: Literal["k-means++", "random", "placed"] = "k-means++"
    centres: Annotated[tuple[Point, ...], Meta(max_length=MAX_CLASSES)] = ()
    seed: Count = 0
    step: Count | None = None
    standardise: bool = False
