"""Calls into code that is not prviz's own, and so has no checkpoints."""

import atexit
import ctypes
import sys
import threading
import warnings
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import Context, ContextVar
from typing import Any, TypeVar

from prviz.core.basics.progress import checkpoint

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.03
_ADVICE = "Solver terminated early|The number of unique classes"
_left_running: dict[Future[Any], Hashable] = {}
"""The work that is running out, and its kind."""
_silent = ContextVar("silent", default=False)


def run_in_thread(work: Callable[[], _Result], kind: Hashable) -> _Result:
    """Nothing can stop such work, so it gets a thread of its own, and Cancel leaves it to run out there.

    More work of that kind waits until it has, so that the threads never pile up.
    """
    _wait_for([earlier for earlier, its_kind in _left_running.copy().items() if its_kind == kind])
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(Context().run(work))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        _wait_for([outcome])
    except BaseException:
        _left_running[outcome] = kind
        outcome.add_done_callback(_left_running.pop)
        raise
    return outcome.result()


def _wait_for(outcomes: list[Future[Any]]) -> None:
    checkpoint()
    while wait(outcomes, _POLL_SECONDS).not_done:
        checkpoint()


@atexit.register
def _leave_libraries_loaded() -> None:
    """Once Python has cleaned up, C's exit takes the libraries apart, and work that is still in one crashes.

    So the process is told to end just before that. Windows needs no help: it stops the other threads first.
    """
    if _left_running and sys.platform != "win32":
        libc = ctypes.CDLL(None)
        if hasattr(libc, "on_exit"):  # only this one passes the exit status on
            libc.on_exit(libc._exit, None)
        else:
            libc["__cxa_atexit"](libc._exit, None, None)


class _WhileSilent(type):
    def __subclasscheck__(cls, _: type) -> bool:
        return _silent.get()


class _Advice(Warning, metaclass=_WhileSilent):
    """To a filter, every warning is one of these in a thread that is `without_advice`, and none elsewhere."""


@contextmanager
def without_advice() -> Iterator[None]:
    """Silences the warnings of scikit-learn that a fit's notes put in their own words.

    catch_warnings would not do: all threads share the filters, so one that left would expose the others.
    """
    if not warnings.filters or warnings.filters[0][2] is not _Advice:
        warnings.filterwarnings("ignore", _ADVICE, _Advice)
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)
