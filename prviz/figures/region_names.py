"""Each class's name, written where its region lies."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Bools, Floats, Ints
from prviz.core.models.intervals import Intervals
from prviz.core.plane.grid import Grid
from prviz.document.styles import ClassStyle
from prviz.figures.figure import Resolution
from prviz.figures.marks import Label, Mark

# In pixels
_CELL, _LETTER, _HEIGHT = 6, 10, 20
_MARGINS = (30, 18, 6)
_MOST_LETTERS = 20


def region_names(
    decisions: Ints,
    names: Sequence[str],
    styles: Sequence[ClassStyle],
    samples: Floats,
    lines: Sequence[Floats],
    resolution: Resolution,
) -> list[Mark]:
    """`decisions` are a picture of the view. A name never covers a sample, and if it can, no line either."""
    grid = Grid(*resolution.view, resolution.width // _CELL + 1, resolution.height // _CELL + 1)
    rows = ((np.arange(grid.height) + 0.5) * decisions.shape[0] / grid.height).astype(np.intp)
    columns = ((np.arange(grid.width) + 0.5) * decisions.shape[1] / grid.width).astype(np.intp)
    cells = decisions[np.ix_(rows, columns)]
    no_sample = _free_of(samples, grid, resolution)
    no_line = _free_of(np.vstack([samples[:0], *lines]), grid, resolution)
    marks: list[Mark] = []
    for index in np.unique(cells[cells >= 0]).tolist():
        region, text = cells == index, _shortened(names[index])
        place = _best_cell(region, [region & no_sample & no_line, region & no_sample], len(text))
        if place is not None:
            marks.append(_name(text, grid.points(place[1:], place[:1]), styles[index]))
    return marks


def interval_names(
    intervals: Intervals,
    names: Sequence[str],
    styles: Sequence[ClassStyle],
    height: float,
    resolution: Resolution,
) -> list[Mark]:
    """With one feature: over the middle of each class's widest band, if it is wide enough."""
    view, marks = resolution.view, list[Mark]()
    fences = np.clip([view.x0, *intervals.thresholds, view.x1], view.x0, view.x1)
    pixels = np.diff(fences) * resolution.width / view.span[0]
    for index in np.unique(intervals.decisions[intervals.decisions >= 0]).tolist():
        band, text = np.argmax(pixels * (intervals.decisions == index)), _shortened(names[index])
        if intervals.decisions[band] == index and pixels[band] > _LETTER * (len(text) + 1):
            marks.append(_name(text, np.array([[fences[band : band + 2].mean(), height]]), styles[index]))
    return marks


def _name(text: str, places: Floats, style: ClassStyle) -> Label:
    return Label(text, places, style.colour, small=False, bold=True, backed=False)


def _shortened(name: str) -> str:
    return name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"


def _free_of(points: Floats, grid: Grid, resolution: Resolution) -> Bools:
    inside = points[resolution.view.contains(points)]
    columns, rows = ((inside - (grid.x0, grid.y0)) / grid.pitch).astype(np.intp).T
    free = np.ones((grid.height, grid.width), dtype=bool)
    free[rows.clip(0, grid.height - 1), columns.clip(0, grid.width - 1)] = False
    return free


def _best_cell(region: Bools, choices: Sequence[Bools], letters: int) -> Ints | None:
    """The row and column nearest to the region's middle, of those with the most room around the text."""
    middle = np.argwhere(region).mean(axis=0)
    for free in choices:
        for margin in _MARGINS:
            across, up = (round((side / 2 + margin) / _CELL) for side in (letters * _LETTER, _HEIGHT))
            cells = np.argwhere(_with_room(free, across, up))
            if len(cells):
                return np.asarray(cells[((cells - middle) ** 2).sum(axis=1).argmin()])
    return None


def _with_room(free: Bools, across: int, up: int) -> Bools:
    """The cells that have only free ones within so many cells. Nothing beyond the edges is free."""
    taken = np.pad(~free, ((up + 1, up), (across + 1, across)), constant_values=True)
    sums, width, height = taken.cumsum(axis=0).cumsum(axis=1), 2 * across + 1, 2 * up + 1
    strips = sums[height:] - sums[:-height]
    return np.asarray(strips[:, width:] == strips[:, :-width])
