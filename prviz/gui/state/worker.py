"""One background thread with one running and one pending request. Call it from the GUI thread only."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.progress import Cancelled, Task

_Result = TypeVar("_Result")
_BRIEF_SECONDS = 0.04
_FAULT = "This failed unexpectedly. Any change starts it again."


@dataclass
class _Request:
    work: Callable[[], Iterable[Any]]
    show: Callable[[Any], object]
    refuse: Callable[[str], object] | None
    let_finish: bool
    task: Task = field(default_factory=Task)


class Worker(QObject):
    busy_changed = Signal()
    _call = Signal(object)

    def __init__(self, parent: QObject, takes_turns_with: "Worker | None" = None) -> None:
        """Workers that take turns share one thread, which is quicker than fighting over the interpreter."""
        super().__init__(parent)
        self.seconds = 0.0
        """How long the latest result took."""
        self._pool: ThreadPoolExecutor = (
            takes_turns_with._pool if takes_turns_with else ThreadPoolExecutor(1, "prviz")
        )
        self._running: _Request | None = None
        self._pending: _Request | None = None
        self._closed = False
        self._call.connect(self._invoke, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def finishing(self) -> bool:
        """It is busy with a request that no newer one will cancel."""
        return self._running is not None and self._running.let_finish

    @property
    def fraction(self) -> float | None:
        return self._running.task.fraction if self._running else None

    def submit(
        self,
        work: Callable[[], _Result],
        show: Callable[[_Result], object],
        refuse: Callable[[str], object] | None = None,
        let_finish: bool = False,
    ) -> None:
        """A newer request cancels this one unless `let_finish` is set, as for the frames of a drag."""
        self.stream(lambda: [work()], show, refuse, let_finish)

    def stream(
        self,
        work: Callable[[], Iterable[_Result]],
        show: Callable[[_Result], object],
        refuse: Callable[[str], object] | None = None,
        let_finish: bool = False,
    ) -> None:
        """Shows each partial result. `refuse` gets the message of bad input, or of a fault."""
        if self._closed:
            return
        self._pending = _Request(work, show, refuse, let_finish)
        if self._running is None:
            self._start_next()
        else:
            self.interrupt()

    def interrupt(self) -> None:
        """What a newer request does to the running one."""
        if self._running and not self._running.let_finish:
            self._running.task.cancel()

    def cancel(self) -> None:
        self._pending = None
        if self._running:
            self._running.task.cancel()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _start_next(self) -> None:
        was_busy = self.busy
        self._running, self._pending = self._pending, None
        if self._running:
            run = self._pool.submit(self._run, self._running)
            if self._running.let_finish and self.seconds < _BRIEF_SECONDS:
                # A brief frame comes sooner if this thread leaves it the interpreter.
                wait([run], _BRIEF_SECONDS)
        if self.busy != was_busy:
            self.busy_changed.emit()

    def _run(self, request: _Request) -> None:
        """On the worker thread."""
        began = time.perf_counter()

        def work() -> None:
            for result in request.work():
                self._call.emit(partial(self._show, request, result, time.perf_counter() - began))

        try:
            request.task.run(work)
        except Cancelled:
            pass
        except BaseException as error:  # a panic in a library written in Rust is no Exception
            self._call.emit(partial(self._fail, request, error))
        self._call.emit(self._start_next)

    def _invoke(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    def _show(self, request: _Request, result: object, seconds: float) -> None:
        if not request.task.cancelled:
            self.seconds = seconds
            request.show(result)

    def _fail(self, request: _Request, error: BaseException) -> None:
        is_bad_input = isinstance(error, PrvizError)
        if request.refuse and not request.task.cancelled:
            # After a fault too, or an earlier result would stay in sight as if it were this one.
            request.refuse(str(error) if is_bad_input else _FAULT)
        if not (is_bad_input and request.refuse):
            raise error
