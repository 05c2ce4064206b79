"""The canvas as a figure: the samples at once, and whatever needs a fit as slow marks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number
from prviz.core.models.line_curves import curve_places
from prviz.core.plane.view import View
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.choices import compared_methods, drawn_methods, side_by_side
from prviz.document.state.document import Document
from prviz.document.state.method import titles_among
from prviz.document.state.space import space_of
from prviz.figures.decisions import boundaries_of
from prviz.figures.figure import Figure, LegendEntry, Plot, Resolution, SlowMarks, Ticks
from prviz.figures.marks import GREY, INK, Label, Lines, Mark, Marker, Scatter
from prviz.figures.scatter import is_crowded, marker_size, pile_marks, with_halos
from prviz.presenters.general.errors import error_rate_phrase
from prviz.presenters.table import presenter_of
from prviz.scenes.callouts import callouts
from prviz.scenes.clusters import cluster_marks
from prviz.scenes.framing import framed
from prviz.scenes.legend import OVERLAY_STROKES, canvas_legend
from prviz.scenes.line import axis_line, line_marks, line_query_marks, pooled_histogram, true_curves
from prviz.scenes.models import model_marks, truth_marks
from prviz.scenes.samples import Group, count_in_sight, groups_in_sight, sample_markers
from prviz.scenes.titles import slice_title

QUERY_POINT = Marker(INK, "crosshair", 24, "hollow")


class TabMarks(NamedTuple):
    """What a tab adds to the canvas. `slow_marks` are made like a plot's own."""

    marks: Sequence[Mark] = ()
    legend: Sequence[LegendEntry] = ()
    slow_marks: Callable[[Resolution], list[Mark]] | None = None


def plot_count(document: Document) -> int:
    return len(compared_methods(document)) if side_by_side(document) else 1


def canvas_figure(
    document: Document, view: View, analysis: Analysis | None, tab_marks: TabMarks | None = None
) -> Figure:
    """Quick to make. The slow marks are those of `analysis`, which during a drag is a moment behind."""
    tab_marks = tab_marks or TabMarks()
    space = space_of(document)
    whole, document, view = document, space.drawn, framed(view, space)
    titles = titles_among(compared_methods(document)) if side_by_side(document) else [""]
    groups = groups_in_sight(document)
    in_view = count_in_sight(groups, view)
    size = marker_size(in_view) * (0.72 if len(titles) > 2 else 1)

    def slow_marks(index: int, resolution: Resolution) -> SlowMarks:
        result = SlowMarks()
        if (
            analysis
            and plot_count(analysis.document) == len(titles)
            and analysis.space.is_line == space.is_line
        ):
            result = _analysis_marks(analysis, index, size, resolution)
        if tab_marks.slow_marks:
            result.under += tab_marks.slow_marks(resolution)
        result.over += tab_marks.marks
        return result

    marks, (x, y), ticks = _sample_marks(document, groups, size), document.samples.features, None
    if space.is_line:
        marks, y = [axis_line(view), *marks], _height_name(document)
        ticks = (
            _height_ticks(analysis.height) if analysis and (len(document.samples) or document.truth) else []
        )
    marks += callouts(whole).values()
    if len(titles) == 1 and not titles[0]:
        titles = [slice_title(whole, space)]
    plots = [
        Plot(
            view,
            x,
            y,
            marks,
            partial(slow_marks, index),
            title,
            document.equal_axes,
            y_ticks=ticks,
            subtitles=_subtitles(document, analysis, index),
        )
        for index, title in enumerate(titles)
    ]
    title = slice_title(whole, space) if side_by_side(document) else ""
    if "legend" not in document.layers:
        return Figure(plots, title=title)
    legend = [*canvas_legend(space, groups, in_view, analysis), *tab_marks.legend]
    return Figure(plots, legend, title, keeps_legend_row=True)


def query_marks(analysis: Analysis, place: Floats, resolution: Resolution) -> list[Mark]:
    """The place that is being explained, with what decides it."""
    space = analysis.space
    point = space.points(place[None])[0]
    if space.is_line:
        marks = line_query_marks(analysis, point, resolution.view)
    else:
        marks = presenter_of(analysis.model, space.plane).point_marks(space.drawn.styles, point, resolution)
    at = space.places(point[None])
    # The name goes above and to the right, unless it would leave the plot there.
    across, up = (resolution.view.corners[2] - at[0]) / resolution.view.span
    fits_right, fits_above = across * resolution.width > 110, up * resolution.height > 35
    anchor = (-0.12 if fits_right else 1.12, 1.4 if fits_above else -0.4)
    return [*marks, Scatter(at, [QUERY_POINT]), Label("query point", at, anchor=anchor, small=False)]


def _height_name(document: Document) -> str:
    if document.mode == "cluster":
        return "Density"
    weighted = any(method.takes_rule and method.loss is not None for method in drawn_methods(document))
    return "Loss × prior × density" if weighted else "Prior × density"


def _height_ticks(height: float) -> Ticks:
    return [(share, number(share * height, 3)) for share in (0, 0.25, 0.5, 0.75, 1)]


def _sample_marks(document: Document, groups: Sequence[Group], size: float) -> list[Mark]:
    if document.mode == "cluster":
        # The layers draw them in colour; these dots show an edit before the clustering catches up.
        return [Scatter(group.points, [Marker(GREY, "circle", size * 0.45)]) for group in groups]
    return [*sample_markers(groups, document.styles, size)]


def _analysis_marks(analysis: Analysis, index: int, size: float, resolution: Resolution) -> SlowMarks:
    space = analysis.space
    if analysis.clusters:
        slow = cluster_marks(analysis.clusters, space, size, resolution)
        slow.under += pooled_histogram(analysis) if space.is_line else []
        return slow
    if analysis.document.mode == "cluster":
        return SlowMarks()
    groups = groups_in_sight(space.drawn)
    marks_of = line_marks if space.is_line else model_marks
    if not analysis.compared:
        slow = marks_of(analysis, analysis.model, groups, size, resolution)
    elif side_by_side(analysis.document):
        compared = analysis.compared[index]
        slow = marks_of(analysis, compared.model, groups, size, resolution)
        slow.notes = [f"{compared.method.title}: {note}" for note in slow.notes]
    else:
        slow = _overlaid(
            analysis, is_crowded(count_in_sight(groups, resolution.view), resolution), resolution
        )
    slow.under += pile_marks(sample_markers(groups, space.drawn.styles, size), resolution, space.is_line)
    return slow


def _subtitles(document: Document, analysis: Analysis | None, index: int) -> list[str]:
    """A compared model's size and errors. Their number follows from the document, so no drag moves a plot."""
    if not side_by_side(document) or not document.samples.counts.any():
        return []
    rejects = any(method.reject is not None for method in compared_methods(document))
    lines = [""] * (1 if document.scheme.kind == "training" and not rejects else 2)
    if analysis is None or len(analysis.compared) != plot_count(document):
        return lines
    compared = analysis.compared[index]
    size = presenter_of(compared.model).size() if compared.model.fitted else "nothing is fitted"
    training = f"training error {error_rate_phrase(compared.training)}" if compared.training else ""
    judged = f"{document.scheme.short_name} {error_rate_phrase(compared.judged)}" if compared.judged else ""
    if len(lines) == 1:
        parts = [[size, training]]
    elif rejects and document.scheme.kind != "training":
        parts = [[training], [judged]]
    else:
        parts = [[size], [training, judged]]
    return [", ".join(filter(None, line)) for line in parts]


def _overlaid(analysis: Analysis, crowded: bool, resolution: Resolution) -> SlowMarks:
    slow, space, view = SlowMarks(), analysis.space, resolution.view
    if (bayes := analysis.bayes) and "truth" in analysis.document.layers:
        if space.is_line:
            slow.under += true_curves(
                analysis, bayes, curve_places(bayes, view.x0, view.x1, resolution.width)
            )
        else:
            slow.under += truth_marks(analysis, resolution, space.sliced(bayes))
    for compared, stroke in zip(analysis.compared, OVERLAY_STROKES, strict=False):
        slow.over.append(Lines(boundaries_of(compared.model, space.plane, resolution), stroke))
    if crowded:
        slow.over = with_halos(slow.over)
    return slow
