"""The cross-section: densities, posteriors and errors along a line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.errors import PrvizError
from prviz.core.models.section import CrossSection, cut_along, default_ends
from prviz.core.plane.view import View
from prviz.document.state.document import Document
from prviz.document.state.settings import Section
from prviz.figures.marks import GREY
from prviz.pages.page import Content, Page, Request
from prviz.pages.section.chart import Ruler, ruler_for, section_figure, section_line_marks
from prviz.pages.section.report import section_report
from prviz.presenters.general.handle import Handle
from prviz.reports.blocks import Block
from prviz.scenes.canvas import PageMarks


@dataclass(frozen=True, eq=False)
class SectionContent(Content):
    ends: Floats
    cut: CrossSection
    ruler: Ruler

    def excerpt(self, part: str | None) -> Sequence[Block]:
        """The report has no headings, and only its first sentence can be read without the chart."""
        return () if part is None else self.blocks[:1]

    def in_view(self, view: View) -> tuple[PageMarks, list[Handle]]:
        """The line on the canvas, with its handles drawn in to where they are in sight."""
        ends = self.ends
        points = ends[0] + np.linspace(0, 1, 201)[:, None] * (ends[1] - ends[0])
        seen = points[view.zoomed(view.centre, 0.96).contains(points)]
        first, last = seen[[0, -1]] if len(seen) > 1 else ends
        aside = 0.75 * first + 0.25 * last
        handles = [
            Handle(first, "Move Section", partial(_move_line, np.array([first, ends[1]]), first, [0])),
            Handle(last, "Move Section", partial(_move_line, np.array([ends[0], last]), last, [1])),
            Handle(aside, "Move Section", partial(_move_line, ends, aside, [0, 1]), GREY),
        ]
        return PageMarks(section_line_marks(ends, first, self.cut)), handles


def _make(request: Request[SectionContent]) -> Iterator[SectionContent]:
    space = request.analysis.space
    if space.is_line:
        raise PrvizError("With one feature, the canvas itself shows the curves and the thresholds.")
    document, model = space.drawn, space.sliced(request.analysis.model)
    ends = default_ends(model) if document.section.ends is None else np.array(document.section.ends)
    if ends is None or not len(model.rule.live):
        raise PrvizError("A cross-section needs two classes. Add samples of both, or define a truth.")
    if (ends[0] == ends[1]).all():
        raise PrvizError("The line has no length. Put it through the means again.")
    cut, ruler = cut_along(model, ends, document.section.moved), ruler_for(ends, document.samples.features)
    yield SectionContent(
        ends,
        cut,
        ruler,
        figure=section_figure(document, model, cut, ruler),
        blocks=section_report(model, ends, cut),
        marks=PageMarks(section_line_marks(ends, ends[0], cut)),
    )


SECTION = Page(
    "Cross-section",
    "Densities, posteriors and errors along a line",
    _make,
    chart="Section",
    report="Areas of error",
)


def _move_line(ends: Floats, grip: Floats, which: list[int], document: Document, point: Floats) -> Document:
    moved = ends.copy()
    moved[which] += point - grip
    if (moved[0] == moved[1]).all():
        raise PrvizError("The line needs two different ends.")
    start, end = map(tuple, moved.tolist())
    return document.but(section=Section((start, end)))
