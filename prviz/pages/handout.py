"""What a handout says of one project: its notes, its canvas, and the page that it was saved with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from prviz.core.basics.checks import PrvizError
from prviz.document.analysis.analysis import analyse, evaluate_for_rings
from prviz.document.state.figure_settings import FigureSettings
from prviz.figures.figure import Figure
from prviz.files.project import Project
from prviz.pages.page import Content
from prviz.pages.table import find_page
from prviz.reports.blocks import Block, Sentence, Table
from prviz.scenes.exported import exported_canvas, exported_chart


class Entry(NamedTuple):
    title: str
    text: str
    figures: Sequence[Figure]
    blocks: Sequence[Block]


def handout_entry(project: Project, name: str) -> Entry:
    """The `name` is its title if it has no notes. It may take long."""
    analysis = analyse(project.document)
    evaluate_for_rings(analysis)
    page, content = find_page(project.tab, project.document.mode), Content()
    if page and project.tab:
        try:
            content = page.content(analysis, project.pages.get(project.tab))
        except PrvizError as error:
            content = Content(blocks=[Sentence(str(error))])
    settings = FigureSettings("paper", query_point=page is not None and page.explains)
    canvas = exported_canvas(analysis, settings, project.view, content.marks)
    title, _, text = project.document.notes.partition("\n")
    if project.staging.shows == "canvas":
        return Entry(title or name, text, [canvas], [])
    figures = [canvas]
    if content.figure:
        chart = exported_chart(content.figure, settings)
        figures = [chart] if project.staging.shows == "page" else [canvas, chart]
    blocks = [_without_links(block) for block in content.excerpt(project.staging.part)]
    return Entry(title or name, text, figures, blocks)


def _without_links(block: Block) -> Block:
    return replace(block, links={}) if isinstance(block, Table) else block
