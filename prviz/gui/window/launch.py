"""Runs the program: the first window, and recovery after a crash."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from prviz.files.examples import Example
from prviz.files.project import Project, open_project
from prviz.files.versions import FileVersion
from prviz.gui.dialogs.messages import Answer, Role, ask, guarded
from prviz.gui.dialogs.waiting import wait_for
from prviz.gui.state.autosave import RecoveryCopy, orphans
from prviz.gui.window.desktop import at_home_on_the_desktop
from prviz.gui.window.faults import ErrorReporter, guard_handlers
from prviz.gui.window.interrupt import interruptible
from prviz.gui.window.main_window import MainWindow

# Workers call numpy thousands of times a frame, and wait this long for the interpreter after each call.
_SWITCH_SECONDS = 0.0005


@contextmanager
def reported_errors() -> Iterator[None]:
    """A script that shows a window gets its own hook back afterwards."""
    guard_handlers()
    hook, sys.excepthook = sys.excepthook, ErrorReporter()
    try:
        yield
    finally:
        sys.excepthook = hook


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Settings that keep gestures smooth. A script that shows a window gets its own back afterwards."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # A full collection would go through everything that the imports made, and drop several frames.
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(interval)


def run_window(
    project: Project | None = None,
    version: FileVersion | None = None,
    files: Sequence[Path] = (),
    lesson: Example | None = None,
    sources: Sequence[Path] = (),
) -> None:
    """Returns when every window is closed. `project` was read from `sources`, or from `version`'s file."""
    with reported_errors(), interruptible(), at_home_on_the_desktop():
        window = MainWindow()
        if lesson:
            window.lessons.open_example(lesson)
        elif project and version:
            window.files.show_file(project, version)
        elif project:
            window.show_project(project)
            window.session.opened.sources += sources
        window.show()
        QTimer.singleShot(0, window, partial(_start, window, files))
        with tuned_interpreter():
            QApplication.exec()


def offer_recovery(window: MainWindow) -> None:
    recover = Answer("Recover", Role.AcceptRole)
    discard = Answer("Discard", Role.DestructiveRole)
    later = Answer("Later", Role.RejectRole)
    for copy in orphans():
        when = datetime.fromtimestamp(copy.path.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
        text = f"prviz stopped with unsaved work in {copy.name}, last changed {when}."
        answer = ask(window, text, [recover, discard, later])
        if answer is discard:
            copy.erase()
        if answer is not recover or not guarded(window, partial(_recover, window, copy)):
            copy.release()


def _start(window: MainWindow, files: Sequence[Path]) -> None:
    if files:
        guarded(window, partial(window.open, files))
    offer_recovery(window)


def _recover(window: MainWindow, copy: RecoveryCopy) -> None:
    project = wait_for(window, "Recovering…", partial(open_project, copy.path))
    in_use = window.session.modified or len(window.session.document.samples) or window.session.document.truth
    target = window.open_another() if in_use else window
    target.show_project(project, copy.name, saved=False)
    target.autosave.adopt(copy)
