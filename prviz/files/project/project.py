"""What a project file holds."""

from typing import NamedTuple

from prviz.core.plane.view import View
from prviz.document.document import Document


class Project(NamedTuple):
    """A document with how it was being looked at, which is saved but is not undone."""

    document: Document
    view: View | None = None
    tab: str | None = None
