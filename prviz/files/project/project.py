"""What a project file holds."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from prviz.core.plane.view import View
from prviz.document.document import Document
from prviz.document.figure_settings import FigureSettings


class Project(NamedTuple):
    """A document with how it was being looked at, which is saved but is not undone."""

    document: Document
    view: View | None = None
    tab: str | None = None
    figures: Mapping[str, FigureSettings] = MappingProxyType({})
    """How the canvas and each chart were last exported."""
