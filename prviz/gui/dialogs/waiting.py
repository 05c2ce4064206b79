"""Work that the user must wait for, such as reading a file, with progress and Cancel once it is slow."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from prviz.core.basics.progress import Task
from prviz.gui.widgets.basics import STRETCH, column, label, row
from prviz.gui.widgets.containers import Dialog
from prviz.gui.widgets.progress import progress_bar, show_fraction

_Result = TypeVar("_Result")
_UNNOTICED_SECONDS = 0.08


class WaitingDialog(Dialog):
    def __init__(self, parent: QWidget, text: str, task: Task, done: Callable[[], bool]) -> None:
        super().__init__(parent, "prviz")
        self.setMinimumWidth(360)
        self._task, self._done = task, done
        self._text, self._bar = label(text, wrap=True), progress_bar()
        self.cancel = QPushButton("Cancel")
        self.cancel.clicked.connect(self.reject)
        column(self._text, self._bar, row(STRETCH, self.cancel), into=self, margin=14)
        timer = QTimer(self)
        timer.timeout.connect(self._tick)
        timer.start(30)

    def reject(self) -> None:
        """It stays open until the work has stopped, so that the caller knows what became of it."""
        self._task.cancel()
        self._text.setText("Cancelling…")

    def _tick(self) -> None:
        show_fraction(self._bar, self._task.fraction)
        if self._done():
            self.accept()


def wait_for(parent: QWidget, text: str, work: Callable[[], _Result]) -> _Result:
    """Returns what `work` returns, or raises what it raises, which after Cancel is Cancelled."""
    task = Task()
    with ThreadPoolExecutor(1, "prviz") as pool:
        future = pool.submit(task.run, work)
        if not wait([future], _UNNOTICED_SECONDS).done:
            WaitingDialog(parent, text, task, future.done).run()
        return future.result()
