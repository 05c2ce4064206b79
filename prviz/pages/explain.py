"""Why: the worked decision at the query point."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.document.analysis.analysis import Analysis
from prviz.document.edits.subspace import pin_probe
from prviz.figures.figure import LegendEntry, Resolution
from prviz.figures.marks import DASHED, GREY, Lines, Mark, Stroke
from prviz.pages.page import Content, Page, Request
from prviz.presenters.general.handle import Handle
from prviz.presenters.table import presenter_of
from prviz.reports.blocks import Topic
from prviz.scenes.canvas import PageMarks, home_view, query_marks
from prviz.scenes.topics import topic_marks

_CONTOUR_ENTRY = LegendEntry("through the query point", Stroke(GREY, 1.8, DASHED))


@dataclass(frozen=True, eq=False)
class Explanation(Content):
    """glow: it marks on the canvas what some terms are about, and may be slow."""

    handles: Sequence[Handle]
    glow: Callable[[Sequence[Topic]], list[Mark]]


def explanation(analysis: Analysis, place: Floats, resolution: Resolution) -> Explanation:
    """The window also asks for the place under the cursor, while no point is pinned."""
    point, marks = analysis.space.points(place[None])[0], query_marks(analysis, place, resolution)
    dashed = any(isinstance(mark, Lines) and mark.stroke.dashes for mark in marks)
    return Explanation(
        [Handle(place, "Move the Query Point", pin_probe)] if analysis.document.probe else [],
        lambda topics: topic_marks(analysis, topics, point, resolution),
        blocks=presenter_of(analysis.model).explain(point),
        marks=PageMarks(marks, [_CONTOUR_ENTRY] if dashed and analysis.space.features == 2 else []),
    )


def _make(request: Request[Explanation]) -> Iterator[Explanation]:
    document = request.analysis.document
    if document.probe is None:
        raise PrvizError("No point is pinned, so there is no worked decision.")
    yield explanation(request.analysis, np.array(document.probe), Resolution(home_view(document), 800, 600))


EXPLAIN = Page(
    "Why",
    "Why a point is decided as it is",
    _make,
    report="Worked decision",
    report_first=True,
    typeset=True,
    explains=True,
)
