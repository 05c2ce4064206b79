"""The weighted densities as bell surfaces over the plane, above a floor with their contours and boundary."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.checks import PrvizError
from prviz.core.models.model import Model
from prviz.core.plane.view import Grid, View
from prviz.document.state.document import Document
from prviz.document.state.settings import Camera
from prviz.document.state.space import Space
from prviz.figures.figure import Figure, LegendEntry, Plot, Resolution, SlowMarks, Ticks
from prviz.figures.marks import INK, MUTED, Areas, Facets, Fill, Label, Lines, Mark, Stroke, left_of
from prviz.figures.ticks import TickFormat, tick_format_for, tick_step, ticks_every
from prviz.pages.page import Content, Page, Request
from prviz.presenters.general.decisions import BOUNDARY, channels, outlines_of, region_areas
from prviz.presenters.table import presenter_of

# The floor is a square from -1 to 1. The surface starts this far above it, and rises this much further.
_LIFT, _RISE = 0.8, 1.1
# Bells fade out towards this share of the highest peak.
_GROUND = 0.002
_FRAME = Stroke(MUTED, 1.0)
_FINE_CELLS, _DRAFT_CELLS = 84, 36
# Sideways and down from where an axis name belongs, nearest first.
_SHIFTS = np.array(sorted(product(range(-12, 13), range(-4, 1)), key=lambda shift: math.hypot(*shift))) / 10

_Projection = Callable[[Floats, Floats | float], Floats]


def _make(request: Request[Content]) -> Iterator[Content]:
    yield Content(figure=surface_figure(request.analysis.space, request.analysis.model))


SURFACE = Page(
    "Surface", "The densities as bell surfaces over the plane", _make, chart="Density surface", report=""
)


def turned(document: Document, right: float, down: float) -> Document:
    """With the camera moved by these degrees."""
    camera = document.camera
    elevation = float(np.clip(camera.elevation + down, 5, 90))
    return document.but(camera=Camera((camera.azimuth + right) % 360, elevation))


def surface_figure(space: Space, model: Model) -> Figure:
    document = space.drawn
    if space.is_line:
        raise PrvizError("A surface needs two features. With one, the canvas shows the densities.")
    if not len(model.rule.live):
        raise PrvizError("Add samples to see their densities as a surface.")
    if not model.has_densities:
        raise PrvizError(
            f"{model.classifier.title} has no density. Choose a classifier that models densities."
        )
    tilt = np.radians(document.camera.elevation)
    depth = 1.42 * np.sin(tilt)
    view = View(-1.8, 1.7, -depth - 0.4, max(depth * 0.6 + (_LIFT + _RISE) * np.cos(tilt), depth + 0.2) + 0.3)
    title = "On the slice" if space.is_slice else ""
    plot = Plot(
        view, slow_marks=partial(_slow_marks, space, model), title=title, equal_scales=True, has_axes=False
    )
    live = model.rule.live.tolist()
    return Figure(
        [plot], [LegendEntry(document.classes[i], Fill(document.styles[i].colour, 0.75)) for i in live]
    )


def _slow_marks(space: Space, whole: Model, resolution: Resolution) -> SlowMarks:
    document, model, presenter = space.drawn, space.sliced(whole), presenter_of(whole, space.plane)
    floor = presenter.extent()
    if document.equal_axes:
        floor = floor.with_equal_scales(1, 1)
    project = partial(_project, floor, document.camera)
    facets, peak, power = _facets(document, model, floor, _DRAFT_CELLS if resolution.draft else _FINE_CELLS)
    lines, labels = _frame(document, floor, project, facets, peak, power, resolution)
    on_floor = Resolution(floor, 480, 480, draft=resolution.draft)
    # Marginal contours would not be those of the bells above them.
    contours = [] if space.is_slice else presenter.contours(document.styles, on_floor, labelled=False)
    return SlowMarks(
        {"surface": [*_floor_marks(document, model, contours, project, on_floor), *lines, facets, *labels]}
    )


def _from_viewer(floor: View, camera: Camera, points: Floats) -> Floats:
    """(n, 2): to the right of the viewer, and away from them."""
    turn = np.radians(camera.azimuth)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return np.asarray((points - floor.centre) / floor.span * 2 @ rotation)


def _project(floor: View, camera: Camera, points: Floats, heights: Floats | float) -> Floats:
    right, away = _from_viewer(floor, camera, points).T
    tilt = np.radians(camera.elevation)
    return np.column_stack([right, away * np.sin(tilt) + heights * np.cos(tilt)])


def _floor_marks(
    document: Document, model: Model, contours: list[Mark], project: _Projection, resolution: Resolution
) -> list[Mark]:
    def flat(path: Floats) -> Floats:
        return project(np.clip(path, *resolution.view.corners[[0, 2]]), 0)

    outlines = outlines_of(model, resolution)
    lines = [*contours, Lines(outlines.boundaries, BOUNDARY)]
    marks: list[Mark] = []
    for mark in [*region_areas(outlines, document.styles), *lines]:
        if isinstance(mark, Areas):
            marks.append(Areas(list(map(flat, mark.rings)), mark.fill))
        elif isinstance(mark, Lines):
            marks.append(Lines(list(map(flat, mark.paths)), mark.stroke))
    return marks


def _facets(document: Document, model: Model, floor: View, cells: int) -> tuple[Facets, float, int]:
    """With the height of the highest, in units of a power of ten."""
    # Mesh lines gather where the peaks are, so that a narrow one keeps its height.
    densities, _ = model.scaled_densities(Grid(*floor, 4 * cells, 4 * cells).all_points())
    survey = densities.max(axis=0).reshape(4 * cells, -1) + 1e-300
    lines = []
    for axis, (low, high) in enumerate(floor.corners[[0, 2]].T):
        profile = survey.max(axis=axis)
        shares = np.append(0, np.cumsum(0.35 * profile / profile.sum() + 0.65 / len(profile)))
        lines.append(np.interp(np.linspace(0, 1, cells + 1), shares, np.linspace(low, high, len(shares))))
    nodes = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    densities, power = model.scaled_densities(nodes)
    heights = densities.max(axis=0)
    peak = float(heights.max()) or 1.0
    index = np.arange(len(nodes)).reshape(cells + 1, -1)
    corners = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1).reshape(
        -1, 4
    )
    # The flat ground between the bells would only hide the floor.
    corners = corners[heights[corners].max(axis=1) > _GROUND * peak]
    centres = nodes[corners].mean(axis=1)
    order = np.argsort(-_from_viewer(floor, document.camera, centres)[:, 1])
    corners, centres, rise = corners[order], centres[order], _RISE * heights / peak

    places = _from_viewer(floor, document.camera, nodes)
    solid = np.column_stack([places, rise])[corners]
    normals = np.cross(solid[:, 2] - solid[:, 0], solid[:, 3] - solid[:, 1])
    light = normals @ np.array([-0.5, -0.45, 0.74]) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
    whiteness = np.clip(0.12 + 0.62 * light, -0.2, 0.7)[:, None]
    base = np.vstack([channels(document.styles), (150, 150, 150)])[model.decide(centres)]
    shaded = base + whiteness * np.where(whiteness > 0, 255 - base, base)
    opacity = np.interp(heights[corners].mean(axis=1) / peak, [_GROUND, 10 * _GROUND], [0, 1])
    colours = np.column_stack([shaded, 255 * opacity]).astype(np.uint8)
    return Facets(_project(floor, document.camera, nodes, _LIFT + rise)[corners], colours), peak, power


def _frame(
    document: Document,
    floor: View,
    project: _Projection,
    facets: Facets,
    peak: float,
    power: int,
    resolution: Resolution,
) -> tuple[list[Mark], list[Mark]]:
    """The lines of the three axes, and their labels."""
    corners, pixel = floor.corners, resolution.view.span[0] / resolution.width
    lines: list[Mark] = [Lines([project(corners[[0, 1, 2, 3, 0]], 0)], _FRAME)]
    numbers: list[Mark] = []
    names: list[Mark] = []
    for axis, edges in enumerate((([0, 1], [3, 2]), ([0, 3], [1, 2]))):
        start, end = min((corners[edge] for edge in edges), key=lambda ends: project(ends, 0)[:, 1].sum())
        ends = project(np.array([start, end]), 0)
        length = np.hypot(*(ends[1] - ends[0]))
        outward = left_of(ends[1] - ends[0]) / (length or 1)
        outward *= 1 if outward @ ends.mean(axis=0) > 0 else -1
        anchor = (0.5 - 0.5 * float(outward[0]), 0.5 + 0.5 * float(outward[1]))
        tick_format = tick_format_for(start[axis], end[axis])
        for value, text in _ticks(start[axis], end[axis], tick_format, length / pixel):
            foot = ends[0] + (value - start[axis]) / floor.span[axis] * (ends[1] - ends[0])
            lines.append(Lines([np.array([foot, foot + 5 * pixel * outward])], _FRAME))
            numbers.append(Label(text, (foot + 7 * pixel * outward)[None], MUTED, anchor, backed=False))
        # A name too long for its place takes the nearest one that has room.
        places = ends.mean(axis=0) + 26 * pixel * outward + _SHIFTS
        names.append(Label(tick_format.title(document.samples.features[axis]), places, INK, anchor, False))
    post = corners[[project(corners, 0)[:, 0].argmin()] * 3]
    foot, zero, top = project(post, np.array([0, _LIFT, _LIFT + _RISE]))
    lines += [
        Lines([np.array([foot, zero])], _FRAME._replace(dashes=(2, 3))),
        Lines([np.array([zero, top])], _FRAME),
    ]
    tick_format = tick_format_for(0, peak)
    for value, text in _ticks(0, peak, tick_format, 1.6 * (top[1] - zero[1]) / pixel):
        at = zero + value / peak * (top - zero)
        lines.append(Lines([np.array([at, at - (5 * pixel, 0)])], _FRAME))
        numbers.append(Label(text, at[None] - (5 * pixel, 0), MUTED, (1, 0.5), backed=False))
    # The name stands above any bell that is behind it.
    bells = facets.polygons.reshape(-1, 2)
    clear = bells[bells[:, 0] < top[0] + 110 * pixel, 1].max(initial=top[1])
    places = np.array(
        [(top[0] - left * pixel, y + 7 * pixel) for y in (clear, top[1]) for left in (30, 10, 0)]
    )
    name = TickFormat(power=power + tick_format.power).title("Prior × density")
    names.append(Label(name, places, INK, (0, 1), False))
    return lines, numbers + names


def _ticks(low: float, high: float, tick_format: TickFormat, length: float) -> Ticks:
    step = tick_step(low, high, tick_format, max(length, 40), 45, lambda text: 7 * len(text) + 6)
    return ticks_every(step, low, high, tick_format)
