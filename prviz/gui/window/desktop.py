"""What the desktop shows of the program, and asks of it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from prviz.gui.appearance.icons import app_icon
from prviz.gui.dialogs.messages import guarded
from prviz.gui.window.main_window import MainWindow
from prviz.render.qt_application import Application

# Files that are dropped together arrive one by one.
_TOGETHER_MS = 50


@contextmanager
def at_home_on_the_desktop() -> Iterator[None]:
    application = QApplication.instance()
    if not isinstance(application, Application):  # another program's, which keeps its own icon
        yield
        return
    application.setWindowIcon(app_icon())
    if sys.platform == "win32":
        # Or the taskbar groups the window with Python, under Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("prviz.prviz")
    timer = QTimer(singleShot=True, interval=_TOGETHER_MS)
    timer.timeout.connect(partial(_open_wanted_files, application, timer))
    connection = application.files_wanted.connect(timer.start)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        application.files_wanted.disconnect(connection)


def _open_wanted_files(application: Application, timer: QTimer) -> None:
    widgets = (application.activeWindow(), *application.topLevelWidgets())
    window = next((each for each in widgets if isinstance(each, MainWindow) and each.isVisible()), None)
    if not (window and application.wanted_files):
        return
    if application.activeModalWidget():
        timer.start()
        return
    paths, application.wanted_files = application.wanted_files, []
    guarded(window, partial(window.open, paths))
