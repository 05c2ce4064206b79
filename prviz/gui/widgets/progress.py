"""Progress with Cancel, which appears only for work that takes a while: as a bar, or as a dialog."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from prviz.core.basics.progress import Task
from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import STRETCH, button, column, label, row
from prviz.gui.widgets.containers import Dialog

_Result = TypeVar("_Result")
_UNNOTICED_SECONDS = 0.08


def progress_bar() -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setAccessibleName("Progress")
    return bar


def show_fraction(bar: QProgressBar, fraction: float | None) -> None:
    bar.setMaximum(0 if fraction is None else 1000)
    bar.setValue(round(1000 * (fraction or 0)))


class WorkBar(QWidget):
    overdue = Signal()

    def __init__(self, workers: Sequence[Worker], cancelled: Callable[[], object], delay: int = 400) -> None:
        super().__init__()
        self._workers, self._cancelled, self._delay = workers, cancelled, delay
        self._bar = progress_bar()
        self._bar.setMaximumHeight(10)
        self.cancel = button("Cancel", "Stop this work", self._cancel)
        self.setLayout(row(self._bar, self.cancel))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        for worker in workers:
            worker.busy_changed.connect(self.restart)
        self.hide()

    def restart(self) -> None:
        """Count the delay from now, as after a result."""
        if any(worker.busy for worker in self._workers):
            self._timer.start(self._delay if self.isHidden() else 100)
        else:
            self._timer.stop()
            self.hide()

    def _tick(self) -> None:
        self._timer.setInterval(100)
        show_fraction(self._bar, next((each.fraction for each in self._workers if each.busy), None))
        if self.isHidden():
            self.show()
            self.overdue.emit()

    def _cancel(self) -> None:
        for worker in self._workers:
            worker.cancel()
        self._cancelled()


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
