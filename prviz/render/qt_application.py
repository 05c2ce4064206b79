"""Qt's application, which on macOS is told of the files that are dropped on its icon."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    files_wanted = Signal()

    def __init__(self, arguments: list[str]) -> None:
        self.wanted_files: list[Path] = []
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # At launch, macOS also announces each file on the command line, the script itself included.
        path = Path(event.file())
        if event.file() and path.resolve() not in (Path(each).resolve() for each in sys.orig_argv):
            self.wanted_files.append(path)
            self.files_wanted.emit()
        return True
