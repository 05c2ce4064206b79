"""The size of an exported figure in pixels and on paper, and the size of its text."""

import math
from typing import NamedTuple

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import number
from prviz.document.state.figure_settings import POINTS_PER_UNIT, FigureSettings
from prviz.figures.figure import Figure
from prviz.render.style import NORMAL

DEFAULT_DPI = 300
_SCREEN_DPI = 96
# Without a dpi, a size in pixels stands for a page of about this many logical ones.
_PAGE = (640, 480)
_LONGEST_PAGE = 8000
_FONT_SIZES = {"screen": 10, "paper": 9, "exam": 10}
_SMALLEST_FONT = 6
# The text of a slide is as large as this many logical pixels make it. That of a poster grows likewise.
_SLIDE_AREA, _POSTER_AREA = 470 * 265, 900 * 675


class Sheet(NamedTuple):
    """`font_size` is that of the axis names, in points. Lines and markers keep in proportion to it."""

    pixels: tuple[int, int]
    points: tuple[float, float]
    font_size: float

    @property
    def page(self) -> tuple[float, float]:
        """In logical pixels."""
        return self.points[0] * NORMAL / self.font_size, self.points[1] * NORMAL / self.font_size

    @property
    def zoom(self) -> float:
        """Pixels to a logical one."""
        return max(self.pixels) / max(self.page)

    @property
    def dpi(self) -> float:
        return 72 * max(self.pixels) / max(self.points)

    def __str__(self) -> str:
        width, height = (number(side / POINTS_PER_UNIT["cm"], 3) for side in self.points)
        return f"{width} × {height} cm with text of {number(self.font_size, 3)} pt"


def sheets_for(figure: Figure, settings: FigureSettings) -> list[Sheet]:
    """The sheet that is wanted, and then, unless a font size was given, those with ever smaller text."""
    (width, height, unit), dpi = settings.size, settings.dpi
    room = len(figure.plots) ** 0.3 * max(1, len(figure.legend) / 16) ** 0.3
    if unit != "px":
        points = width * POINTS_PER_UNIT[unit], height * POINTS_PER_UNIT[unit]
        width, height = (max(1, round(side * (dpi or DEFAULT_DPI) / 72)) for side in points)
    else:
        if dpi is None:
            zoom = min(math.sqrt(width * height / math.prod(_PAGE)), width / 400, height / 240) / room
            # A sliver of a page would be millions of logical pixels long.
            dpi = _SCREEN_DPI * max(zoom, max(width, height) / _LONGEST_PAGE)
        points = width * 72 / dpi, height * 72 / dpi
    pixels = int(width), int(height)
    if not settings.is_printed:
        return [Sheet(pixels, points, NORMAL * 72 / _SCREEN_DPI)]
    sizes = [settings.font_size] if settings.font_size else _font_sizes(settings, points, room)
    sheets = [Sheet(pixels, points, size) for size in sizes]
    if max(sheets[0].page) > _LONGEST_PAGE:
        raise PrvizError(f"The text would be lost on {sheets[0]}: choose larger text or a smaller size.")
    return [sheet for sheet in sheets if max(sheet.page) <= _LONGEST_PAGE]


def _font_sizes(settings: FigureSettings, points: tuple[float, float], room: float) -> list[float]:
    def filling(area: float) -> int:
        return round(NORMAL * math.sqrt(math.prod(points) / area) / room)

    if settings.style == "slide":
        usual = max(filling(_SLIDE_AREA), _FONT_SIZES["paper"])
    else:
        usual = max(filling(_POSTER_AREA), _FONT_SIZES[settings.style])
    return list(range(usual, max(_SMALLEST_FONT, usual // 2) - 1, -(usual // 20 + 1)))
