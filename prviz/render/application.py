"""Starts Qt, and says what is missing where Qt itself would abort. Importing this loads no Qt.

A thread that may not use Qt has its drawing done in another process.
"""

import ctypes
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from prviz.core.basics.checks import PrvizError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_INSTALL = "Install the Linux system packages that the README lists"
_REFUSED = 3


def start_qt(needs_display: bool) -> "QApplication":
    """Call this before importing anything else from `render` or `gui`. It makes pyqtgraph use PySide6."""
    try:
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication

        from prviz.render.qt_application import Application
    except ImportError as error:
        remedy = _INSTALL if sys.platform == "linux" else "Reinstall PySide6-Essentials"
        raise PrvizError(f"Qt cannot be loaded ({error}). {remedy}.") from None
    running = QApplication.instance()
    if isinstance(running, QApplication):
        if needs_display and running.property("displayProblem"):
            raise PrvizError(running.property("displayProblem"))
        return running
    problem = _display_problem() if sys.platform == "linux" else None
    if problem and needs_display:
        raise PrvizError(problem)
    application = Application(["prviz", "-platform", "offscreen"] if problem else ["prviz"])
    application.setProperty("displayProblem", problem)
    if not QFontDatabase.families():
        raise PrvizError(f"No font is installed, so figures would have no text. {_INSTALL}.")
    return application


def _display_problem() -> str | None:
    from PySide6.QtCore import QLibraryInfo

    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if chosen and not chosen.startswith(("xcb", "wayland")):
        return None
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms"
    problem = (
        "There is no display to open a window on. Run prviz in a desktop session, "
        "or use “prviz plot” and “prviz report”, which need none."
    )
    wayland = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", ""))
    try:
        if wayland.is_socket() and chosen != "xcb":
            return None
        if os.environ.get("DISPLAY") and chosen != "wayland":
            ctypes.CDLL(str(plugins / "libqxcb.so"))
            if _x_server_answers():
                return None
    except OSError as error:
        return f"Qt cannot open a window ({error}). {_INSTALL}."
    return problem


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a server with no other client would restart, and refuse Qt meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def call_in_new_process(draw: Callable[[], None]) -> None:
    """multiprocessing would not do, since it runs the caller's script again."""
    # Unlike pickle, it sends whole any class that the script defines, since the child cannot import that.
    import cloudpickle

    try:
        pickled = cloudpickle.dumps(draw)
    except Exception as error:
        raise PrvizError(
            f"This model cannot be sent to the process that draws for this thread ({error}). "
            "Export from the main thread."
        ) from error
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        input=pickled,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    if child.returncode == _REFUSED:
        raise PrvizError(child.stdout.decode())
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise PrvizError(
            f"The process that draws for this thread stopped with status {child.returncode} ({cause}). "
            "Export from the main thread."
        )


def _serve() -> None:
    try:
        pickle.load(sys.stdin.buffer)()
    except PrvizError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(_REFUSED)
