"""Ctrl+C in a terminal, and Interrupt in a notebook, while Qt's loop has the main thread."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from prviz.gui.window.main_window import MainWindow

_POLL_MS = 100


@contextmanager
def interruptible() -> Iterator[None]:
    """An interrupt ends the loop and closes the windows, and only then raises KeyboardInterrupt."""
    interrupted = False

    def note_interrupt(*_: object) -> None:
        # Raising here would break off whatever slot happened to be running, perhaps half way through an edit.
        nonlocal interrupted
        interrupted = True

    def poll() -> None:
        if interrupted:
            _leave_loop()

    # Python handles a signal only while it runs, which in an idle window is only in this timer.
    timer = QTimer(interval=_POLL_MS)
    timer.timeout.connect(poll)
    timer.start()
    earlier = signal.signal(signal.SIGINT, note_interrupt)
    try:
        yield
        while interrupted:
            timer.stop()  # it would dismiss a question about saving
            if _close_windows():
                raise KeyboardInterrupt("prviz will offer back any unsaved work when it next opens a window.")
            interrupted = False  # the user answered that question with Cancel
            timer.start()
            QApplication.exec()
    finally:
        signal.signal(signal.SIGINT, earlier)
        timer.stop()


def _leave_loop() -> None:
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, QDialog) and widget.isVisible():
            widget.reject()  # which also cancels work that is being waited for
    QApplication.exit()


def _close_windows() -> bool:
    """A window that can leave no copy asks about saving, since the process may be about to end."""
    closed = True
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, MainWindow) and widget.isVisible():
            widget.close_without_asking()
            if widget.isVisible() and not widget.close():
                closed = False
    # No loop is left to take the windows off the screen.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QApplication.sync()
    return closed
