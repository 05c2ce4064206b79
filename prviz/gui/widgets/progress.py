"""A progress bar with Cancel, which appears only for work that takes a while."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from prviz.gui.state.worker import Worker
from prviz.gui.widgets.basics import button, row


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
