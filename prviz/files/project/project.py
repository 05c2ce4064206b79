"""What a project file holds."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from prviz.core.models.options import Value
from prviz.core.plane.view import View
from prviz.document.state.document import Document
from prviz.document.state.figure_settings import FigureSettings


class Staging(NamedTuple):
    """How a project opens, and how it is presented.

    part: the key of the report's section that comes first. Present then leaves out the report's chart, and
    its other sections. With "", it leaves out only the chart.
    controls: those that Present shows. None leaves the choice to it.
    """

    tool: str | None = None
    current_class: int = 0
    part: str | None = None
    controls: tuple[str, ...] | None = None
    shows: Literal["canvas", "page", "both"] = "both"


class Project(NamedTuple):
    """A document with how it was being looked at, which is saved but is not undone."""

    document: Document
    view: View | None = None
    tab: str | None = None
    figures: Mapping[str, FigureSettings] = MappingProxyType({})
    """How the canvas and each chart were last exported."""
    staging: Staging = Staging()
    pages: Mapping[str, Mapping[str, Value]] = MappingProxyType({})
    """Each page's own settings."""
