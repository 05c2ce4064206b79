"""Version 1 of the format, and its migration. It was released: never change what it means.

A file could leave out most fields and options, so the defaults of that release are frozen here. What passes
unchanged into version 2 is checked there.
"""

from typing import Any

import msgspec
from msgspec import Struct, field

_OPTION_DEFAULTS: dict[str, dict[str, Any]] = {
    "gaussian": {"covariance": "full", "unbiased": False, "shrinkage": 0.0},
    # There was no option for its covariance, which was always shared.
    "mahalanobis": {"covariance": "shared", "unbiased": False, "shrinkage": 0.0},
    "nearest-mean": {},
    "dot-product": {},
    # There was no option for ties: every tied neighbour voted.
    "knn": {"k": 5, "metric": "euclidean", "weights": "uniform", "ties": "all"},
    "mixture": {"components": 2, "covariance": "full", "seed": 0},
    "parzen": {"bandwidth": None},
}


class Method(Struct, forbid_unknown_fields=True):
    classifier: str = "gaussian"
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    priors: Any = "counts"
    loss: Any = None
    reject: Any = None


class Comparison(Struct, forbid_unknown_fields=True):
    show: str = "off"
    pinned: tuple[Method, ...] = ()


class Scheme(Struct):
    kind: str
    share: float = 0.25
    folds: int = 5
    seed: int = 0


class Section(Struct, forbid_unknown_fields=True):
    ends: Any = None
    moved: Any = None


class Camera(Struct, forbid_unknown_fields=True):
    azimuth: float = -25.0
    elevation: float = 30.0


class Truth(Struct, forbid_unknown_fields=True):
    classes: Any
    decides: bool = False
    count: int = 200
    seed: int = 0


class Clustering(Struct, forbid_unknown_fields=True):
    method: str = "kmeans"
    k: int = 3
    start: str = "k-means++"
    centres: Any = ()
    seed: int = 0
    step: int | None = None
    standardise: bool = False


class Column(Struct):
    name: str
    position: int


class Projection(Struct):
    method: str
    names: Any
    centre: Any
    axes: Any


class Columns(Struct):
    features: tuple[Column, ...]
    label: Column | None
    column_count: int
    has_header: bool
    projection: Projection | None = None


class Samples(Struct, forbid_unknown_fields=True):
    features: tuple[str, str]
    classes: tuple[str, ...]
    x: list[float]
    y: list[float]
    labels: list[int]


class File(Struct, kw_only=True, forbid_unknown_fields=True):
    format: str
    version: int
    notes: str = ""
    tab: str | None = None
    view: Any = None
    mode: str = "classify"
    equal_axes: bool = True
    layers: Any
    styles: Any
    method: Method = field(default_factory=Method)
    comparison: Comparison = field(default_factory=Comparison)
    scheme: Scheme = field(default_factory=lambda: Scheme("training"))
    probe: Any = None
    section: Section = field(default_factory=Section)
    camera: Camera = field(default_factory=Camera)
    truth: Truth | None = None
    clustering: Clustering = field(default_factory=Clustering)
    columns: Columns | None = None
    samples: Samples
    test: Samples | None = None


# Version 1 always drew the second with the first.
_PARTS_OF_LAYERS = {"means": "axes", "contours": "percentages"}


def to_version_2(given: dict[str, Any]) -> dict[str, Any]:
    file: dict[str, Any] = msgspec.to_builtins(msgspec.convert(given, File))  # with the defaults filled in
    file["version"] = 2
    file["viewpoint"] = {"drawn": [0, 1], "sees": "all", "through": None, "projection": None}
    file["moved_threshold"] = file["step"] = file["direction"] = None
    file["annotations"], file["figures"] = [], {}
    file["staging"] = {"tool": None, "current_class": 0, "part": None, "controls": None, "shows": "both"}
    file["comparison"]["sweep"] = None
    file["scheme"] |= {"validation": 0.0, "fitted": 0.1, "in_order": False, "marks": ""}
    file["scheme"]["rounds_down"] = file["scheme"]["kind"] != "hold-out"  # a saved split stays as it was
    # Whatever is not of the right shape is left for version 2 to refuse.
    if isinstance(layers := file["layers"], list):
        layers += ["samples", "test"]
        layers += [part for whole, part in _PARTS_OF_LAYERS.items() if whole in layers]
    for style in file["styles"] if isinstance(file["styles"], list) else ():
        if isinstance(style, dict):
            style |= {"hidden": False, "left_out": False}
    for samples in (file["samples"], file["test"]):
        if samples is not None:
            samples["values"] = [samples.pop("x"), samples.pop("y")]
    if file["columns"] is not None:
        file["columns"] |= {"transposed": False, "labels_apart": False}
    if file["truth"] is not None:
        file["truth"]["edited"] = False
    for method in (file["method"], *file["comparison"]["pinned"]):
        for name, defaults in _OPTION_DEFAULTS.items():
            # The side panel can turn to any classifier, but a pin cannot.
            if method is file["method"] or name == method["classifier"] or name in method["options"]:
                method["options"][name] = defaults | method["options"].get(name, {})
    return file
