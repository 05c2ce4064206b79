import subprocess
import sys
from pathlib import Path

from prviz.gui.autosave import orphans, recovery_folder
from prviz.gui.launch import offer_recovery

TWO_WINDOWS = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
application, folder = QApplication([]), Path(sys.argv[1])
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
from tests.user import User
User(folder).tap((0, 0))
User(folder).tap((1, 1), (2, 2))
application.exec()
"""


def test_the_work_of_two_killed_windows_is_offered_back(user):
    with subprocess.Popen(
        [sys.executable, "-c", TWO_WINDOWS, user.folder], cwd=Path(__file__).parents[2]
    ) as other:
        try:
            user.wait_until(lambda: len(list(recovery_folder().glob("*.prviz"))) == 2)
            assert not list(orphans()), "a running window keeps its copy"
        finally:
            other.kill()
    user.expect(*[user.presses("Recover", "unsaved work")] * 2)
    offer_recovery(user.window)
    assert sorted(len(window.session.document.samples) for window in user.windows) == [1, 2]
    assert all(window.session.modified for window in user.windows)


def test_saving_removes_the_copy(user):
    user.tap((0, 0))
    user.wait_until(lambda: list(recovery_folder().glob("*.prviz")))
    user.expect(user.picks(user.folder / "done.prviz"))
    user.press("Ctrl+S")
    assert not list(recovery_folder().glob("*.prviz"))


def test_what_a_window_left_without_a_copy_is_removed(user):
    recovery_folder().mkdir(parents=True)
    (recovery_folder() / "0123456789abcdef.name").write_text("Untitled")
    offer_recovery(user.window)
    assert not list(recovery_folder().iterdir())
