"""Calls into code that is not prviz's own, and so has no checkpoints."""

import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import Context
from typing import TypeVar

from prviz.core.basics.progress import checkpoint

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.03
_ADVICE = "Solver terminated early|Stochastic Optimizer|Training interrupted|The number of unique classes"


def abandonable(work: Callable[[], _Result]) -> _Result:
    """Nothing can stop such work, so it gets a thread of its own, and Cancel leaves it to run out there."""
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(Context().run(work))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        checkpoint()
        thread.join(_POLL_SECONDS)
    return outcome.result()


@contextmanager
def without_advice() -> Iterator[None]:
    """Silences the warnings of scikit-learn that a fit's notes put in their own words."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _ADVICE)
        yield
