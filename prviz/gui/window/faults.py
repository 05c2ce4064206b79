"""The last line of defence: an unexpected error ends in one message, and the work is kept.

PySide gives an error in a slot or a timer to `sys.excepthook`, and a Worker raises its errors in a slot.
An error in a handler, which is a method that Qt calls, such as `paintEvent`, needs `guard_handlers`.
"""

import inspect
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from types import TracebackType

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import Shiboken

from prviz.core.basics.progress import Cancelled
from prviz.gui.dialogs.messages import report_unexpected
from prviz.gui.window.main_window import MainWindow

_POLL_MS = 100
_guards: set[Callable[..., object]] = set()


def guard_handlers(base: type[object] = Shiboken.Object) -> None:
    """Make every handler of prviz's classes give its errors to `sys.excepthook`, as a slot does.

    No error may be left to PySide. Where one handler runs inside another, PySide rewrites the error's text
    and raises it later, from some other call. Python 3.11 has by then made no object for an error such as
    that of `[][0]`, and the rewriting ends in a segmentation fault.

    Call this before making a window, because an object keeps the handlers that it has once used.
    """
    for kind in base.__subclasses__():
        if kind.__module__.startswith("prviz."):
            in_qt = [each for each in kind.__mro__ if each.__module__.startswith("PySide6.")]
            in_python = {name for each in kind.__mro__ if each not in in_qt for name in vars(each)}
            for name in in_python:
                overrides = not name.startswith("_") and any(name in vars(each) for each in in_qt)
                handler = getattr(kind, name) if overrides else None
                if inspect.isfunction(handler) and handler not in _guards:
                    setattr(kind, name, _guarded(handler))
        guard_handlers(kind)


def _guarded(handler: Callable[..., object]) -> Callable[..., object]:
    @wraps(handler)
    def guarded(*arguments: object, **named: object) -> object:
        try:
            return handler(*arguments, **named)
        except Exception as error:
            if isinstance(event := arguments[-1], QCloseEvent):
                event.ignore()  # or the window would close without having asked about its work
            sys.excepthook(type(error), error, error.__traceback__)
            # Qt takes these as an event that was not handled, no rows, and no size.
            result = handler.__annotations__.get("return")
            return result() if result in (bool, int, QSize, QRectF) else None

    _guards.add(guarded)
    return guarded


class ErrorReporter:
    """An exception hook. A fault in a paint or a timer comes back at once, so it gets only one dialog."""

    def __init__(self) -> None:
        self._seen: set[object] = set()
        self._news: BaseException | None = None
        self._reporting = False

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Cancelled):  # the user stopped an edit, and nothing has changed
            return
        # By its place, since its text may hold a number that is new each time.
        place = (kind, *[(frame.f_code, line) for frame, line in traceback.walk_tb(trace)][-1:])
        if place not in self._seen:
            self._seen.add(place)
            sys.__excepthook__(kind, error, trace)
            self._news = self._news or error
        if not self._reporting:
            self._reporting = True
            QTimer.singleShot(0 if self._news else _POLL_MS, self._report)

    def _report(self) -> None:
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            QTimer.singleShot(_POLL_MS, self._report)  # a dialog would take the end of the drag
            return
        try:
            for window in QApplication.topLevelWidgets():
                if isinstance(window, MainWindow) and window.isActiveWindow():
                    window.session.cancel()  # the fault may have kept a gesture from ending
                    if self._news is None:
                        window.session.message.emit("Something went wrong inside prviz again.")
            if self._news:
                report_unexpected(QApplication.activeWindow(), self._news)
        finally:
            self._news, self._reporting = None, False
