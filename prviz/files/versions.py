"""Until the window and the command line have stopped importing from here."""

from prviz.files.paths import FileVersion, changed_since, version_of

__all__ = ["FileVersion", "changed_since", "version_of"]
