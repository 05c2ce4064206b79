"""A project that a window has open. It has one in view, and keeps every lesson that it has shown."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from prviz.document.state.document import Document
from prviz.document.state.history import History
from prviz.files.examples import Example
from prviz.files.paths import FileVersion
from prviz.files.project import Project


class OpenProject:
    def __init__(
        self, project: Project, name: str = "Untitled", version: FileVersion | None = None, saved: bool = True
    ) -> None:
        self.key = secrets.token_hex(8)
        """It names the recovery copy."""
        self.project = project
        """As it was opened, or as it was when it last left the view."""
        self.history = History(project.document)
        self.saved: Document | None = project.document if saved else None
        self.name = name
        self.version = version
        """Its file, as this window last read or wrote it."""
        self.path = version.path if version else None
        """Where Save writes without asking for a name."""
        self.sources: list[Path] = []
        """The files that its samples, labels and test samples were read from."""
        self.lesson: Example | None = None
        self.course: Sequence[Example] = ()
        self.position = 0
        """In the course. It passes over a lesson that cannot be opened."""

    @property
    def is_built_in(self) -> bool:
        return self.lesson is not None and self.version is None

    @property
    def title(self) -> str:
        """A built-in lesson is known by its heading, and any other project by its file's name."""
        return self.lesson.title if self.lesson and self.is_built_in else self.name

    @property
    def modified(self) -> bool:
        """Whether it holds work that is not saved. Trying things in a built-in lesson is not such work."""
        document, saved = self.history.committed, self.saved
        if saved is None or not self.is_built_in:
            return document != saved
        texts = {each.text for each in document.annotations} - {each.text for each in saved.annotations}
        return self.history.has_own_samples or document.notes != saved.notes or bool(texts)

    @property
    def inputs(self) -> list[Path]:
        own = [self.version.path] if self.version else []
        return [*own, *self.sources, *(lesson.path for lesson in self.course)]
