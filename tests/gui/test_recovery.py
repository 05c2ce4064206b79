import subprocess
import sys
from pathlib import Path

from prviz.files.project import open_project
from prviz.gui.state.autosave import orphans, recovery_folder
from prviz.gui.window.launch import offer_recovery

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

INTERRUPTED = """
import signal, sys
from pathlib import Path
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
application, folder = QApplication([]), Path(sys.argv[1])
application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
import prviz
from prviz.cli.main import main
from prviz.gui.window.main_window import MainWindow

def windows():
    return [each for each in application.topLevelWidgets() if isinstance(each, MainWindow)]

def type_and_interrupt():
    [window] = windows()
    QTest.keyClicks(window.notes, "Week 3")
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGINT))
    window.close()  # the interrupt comes while this asks about saving

def recover_and_leave():
    if not (question := application.activeModalWidget()):
        return QTimer.singleShot(5, recover_and_leave)
    question.defaultButton().click()
    leave_once_recovered()

def leave_once_recovered():
    if not (notes := windows()[0].session.document.notes):
        return QTimer.singleShot(5, leave_once_recovered)
    print(notes)
    application.exit()

QTimer.singleShot(0, lambda: QTimer.singleShot(0, type_and_interrupt))
if sys.argv[2] == "command":
    sys.exit(main([]))
try:
    prviz.show()
except KeyboardInterrupt:
    print(len(windows()), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
QTimer.singleShot(0, recover_and_leave)
prviz.show()
windows()[0].close_without_asking()
"""


def interrupted(user, how):
    command = [sys.executable, "-c", INTERRUPTED, user.folder, how]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=60)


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


def test_an_interrupt_reaches_the_caller_of_show_and_the_next_show_offers_the_work(user):
    result = interrupted(user, "show")
    assert (result.returncode, result.stdout.splitlines()) == (0, ["0 True", "Week 3"]), result.stderr


def test_ctrl_c_stops_the_command_and_leaves_the_copy(user):
    assert interrupted(user, "command").returncode == 130
    assert [open_project(slot.path).document.notes for slot in orphans()] == ["Week 3"]


def test_a_window_whose_copy_cannot_be_written_outlives_an_interrupt(user):
    recovery_folder().parent.mkdir(parents=True, exist_ok=True)
    recovery_folder().write_text("a file in the folder's place")
    user.tap((0, 0))
    user.window.close_without_asking()
    assert user.window.isVisible()
