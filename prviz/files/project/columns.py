"""Until the command line and the tabs have stopped importing from here."""

from prviz.document.state.document import Document
from prviz.files.project.importing import with_reading

__all__ = ["leak_notes", "with_reading"]


def leak_notes(document: Document) -> list[str]:
    return [document.columns.warning] if document.columns and document.columns.warning else []
