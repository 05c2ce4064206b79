"""Progress and cancellation of long work, without threading a parameter through the mathematics.

Long loops call `checkpoint`. It does nothing unless the calling thread is inside `Task.run`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Result = TypeVar("_Result")


class Cancelled(Exception):
    """Unwinds work whose task was cancelled."""


class Task:
    """One piece of work. Any thread may read `fraction` and call `cancel`."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        self.cancelled = False
        self.span = 0.0, 1.0
        """Where the part that is being worked on starts, and how much of the task it is."""

    def cancel(self) -> None:
        self.cancelled = True

    def run(self, work: Callable[[], _Result]) -> _Result:
        token = _current.set(self)
        try:
            checkpoint()
            return work()
        finally:
            _current.reset(token)


_current: ContextVar[Task | None] = ContextVar("task", default=None)


def current_task() -> Task:
    """Outside any, one that nobody can cancel."""
    return _current.get() or Task()


def checkpoint(fraction: float | None = None) -> None:
    """Stop here if the current task was cancelled; otherwise record how much of it is done."""
    task = _current.get()
    if task is None:
        return
    if task.cancelled:
        raise Cancelled
    if fraction is not None:
        task.fraction = task.span[0] + task.span[1] * fraction


@contextmanager
def part_of_task(index: int, count: int) -> Iterator[None]:
    """Checkpoints inside count as progress through one of `count` equal parts."""
    task = current_task()
    start, length = whole = task.span
    task.span = start + length * index / count, length / count
    try:
        checkpoint(0)
        yield
    finally:
        task.span = whole


def batches(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` items, at least one, with a checkpoint before each."""
    size = max(size, 1)
    for start in range(0, max(count, 1), size):
        checkpoint()
        yield slice(start, start + size)
