"""How a figure is exported: the kinds of file, and all that is needed to make it again."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from prviz.core.basics.checks import MAX_COORDINATE, PrvizError, check_size
from prviz.core.basics.wording import number
from prviz.document.state.document import LAYERS, LayerName
from prviz.document.state.settings import Part

Unit = Literal["px", "cm", "mm", "in"]
StyleName = Literal["screen", "slide", "paper", "exam"]
Frame = Literal["data", "view", "limits"]
LegendPosition = Literal["auto", "above", "below", "right", "inside", "none"]
Range = tuple[float, float]

CANVAS = "canvas"
"""The key of the canvas among a document's figures."""
POINTS_PER_UNIT = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0}
_LONGEST_SIDE_CM = 500  # PDF readers go no further
_SIZE = re.compile(r"(\d{1,9}(?:\.\d*)?|\.\d+) ?([a-z]*) ?[x×] ?(\d{1,9}(?:\.\d*)?|\.\d+) ?([a-z]*)")
FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
ANIMATION_FORMATS = {".gif": "GIF animation", ".pdf": "PDF with a page for each step"}


class Size(NamedTuple):
    width: float
    height: float
    unit: Unit = "px"

    def __str__(self) -> str:
        return f"{number(self.width)} × {number(self.height)} {self.unit}"


USUAL_SIZES = {
    "screen": Size(1600, 1200),
    "slide": Size(1920, 1080),
    "paper": Size(8.5, 7, "cm"),
    "exam": Size(12, 9, "cm"),
}


@dataclass(frozen=True)
class FigureSettings(Part):
    """None leaves a choice to the style, or to the figure.

    font_size: of the axis names, in points. Other text, lines and markers keep in proportion to it.
    frame: where the ranges came from. A range of None is fitted to the data.
    query_point: it is drawn, with what decides it.
    panels: which of the figure's plots are drawn, counted from 0.
    answer: without it, the canvas shows only what is given, and a chart only its axes.
    math: `$...$` is typeset.
    """

    style: StyleName = "screen"
    size: Size = USUAL_SIZES["screen"]
    dpi: float | None = None
    font_size: float | None = None
    frame: Frame = "data"
    x_range: Range | None = None
    y_range: Range | None = None
    equal_scales: bool | None = None
    layers: frozenset[LayerName] | None = None
    query_point: bool = False
    panels: tuple[int, ...] | None = None
    legend: LegendPosition = "auto"
    grid: bool | None = None
    answer: bool = True
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    math: bool = False
    transparent: bool = False
    annotations: bool = True

    def __post_init__(self) -> None:
        for name, kind in (("style", StyleName), ("frame", Frame), ("legend", LegendPosition)):
            _check_choice(getattr(self, name), name, get_args(kind))
        for layer in self.layers or ():
            _check_choice(layer, "layer", LAYERS)
        _check_sides(self.size)
        _check_between(self.dpi, "dpi", 10, 4800)
        _check_between(self.font_size, "font size in points", 3, 200)
        _check_range(self.x_range, "x")
        _check_range(self.y_range, "y")

    @property
    def is_printed(self) -> bool:
        """Whether text has a true size. Otherwise the figure is an enlarged screen, whatever its pixels."""
        sized = self.size.unit != "px" or self.dpi is not None or self.font_size is not None
        return sized or self.style != "screen" or self.math or self.legend in ("right", "inside")

    @property
    def has_grid(self) -> bool:
        return self.style == "exam" if self.grid is None else self.grid


def with_options(settings: FigureSettings, **options: Any) -> FigureSettings:
    """As a script gives them. None changes nothing, and a new style brings its usual size."""
    given = {name: value for name, value in options.items() if value is not None}
    if "size" in given:
        given["size"] = size_of(given["size"])
    elif given.get("style", settings.style) != settings.style:
        _check_choice(given["style"], "style", get_args(StyleName))
        given["size"] = USUAL_SIZES[given["style"]]
    if "layers" in given:
        given["layers"] = _layers_of(given["layers"])
    for axis in "xy":
        if f"{axis}_range" in given:
            given[f"{axis}_range"] = _range_of(given[f"{axis}_range"], axis)
            given |= {"frame": "limits", "equal_scales": None}
    return settings.but(**given)


def size_of(size: object) -> Size:
    """From two whole numbers of pixels, or from text such as 1600x1200 or 8x6cm."""
    if not isinstance(size, str):
        return Size(*check_size(size))
    parts = _SIZE.fullmatch(size.strip().lower())
    unit: Any = parts and (parts[4] or "px")
    if not parts or unit not in get_args(Unit) or parts[2] not in ("", unit):
        raise PrvizError(
            f"“{size}” is not a width and a height such as 1600x1200 or 8x6cm. The units are cm, mm and in."
        )
    result = Size(float(parts[1]), float(parts[3]), unit)
    _check_sides(result)
    return result


def _range_of(ends: object, axis: str) -> Range:
    pair = list(ends) if isinstance(ends, Iterable) else []
    if len(pair) != 2 or not all(map(_is_number, pair)):
        raise PrvizError(f"The {axis} range must be two numbers, as in (0, 1), not {ends!r}.")
    return float(pair[0]), float(pair[1])


def _layers_of(names: object) -> frozenset[LayerName]:
    """From a list of names, or from text that has commas between them."""
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    if not isinstance(names, Iterable):
        raise PrvizError(f"The layers must be a list of names, not {names!r}.")
    listed = list(names)
    for name in listed:
        _check_choice(name, "layer", LAYERS)
    return frozenset(listed)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _check_choice(value: object, what: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise PrvizError(f"Unknown {what} “{value}”: choose from {', '.join(choices)}.")


def _check_between(value: float | None, what: str, low: float, high: float) -> None:
    if value is not None and not (_is_number(value) and low <= value <= high):
        raise PrvizError(f"The {what} must be a number from {low} to {high:,}, not {value!r}.")


def _check_sides(size: Size) -> None:
    if size.unit == "px":
        check_size(tuple(int(side) if float(side).is_integer() else side for side in size[:2]))
        return
    for side in (size.width, size.height):
        if not 0 < side * POINTS_PER_UNIT[size.unit] <= _LONGEST_SIDE_CM * POINTS_PER_UNIT["cm"]:
            raise PrvizError(f"Each side must be above 0 and at most {_LONGEST_SIDE_CM} cm, unlike {size}.")


def _check_range(ends: Range | None, axis: str) -> None:
    if ends is None:
        return
    low, high = ends
    if not all(math.isfinite(end) and abs(end) <= 1e3 * MAX_COORDINATE for end in ends):
        raise PrvizError(f"The {axis} range must lie within ±{MAX_COORDINATE:g}.")
    if low >= high:
        raise PrvizError(f"The {axis} range must rise, and {number(low)} is not below {number(high)}.")
    if high - low < max(1e-13 * max(abs(low), abs(high)), 1e-56):
        raise PrvizError(f"The ends of the {axis} range are too close together to be told apart.")


def check_format(path: Path, formats: Mapping[str, str] = FORMATS) -> str:
    if path.suffix.lower() not in formats:
        *others, last = formats
        choices = f"{', '.join(others)} or {last}" if others else last
        raise PrvizError(f"Cannot tell the format of {path}: end its name with {choices}.")
    return path.suffix.lower()
