"""The order of things is fixed by events. A timeout only keeps a failing test from hanging."""

import threading

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from prviz import PrvizError
from tests.outside import Worker, checkpoint

TIMEOUT = 20


class Job:
    """Work that stays in progress until it is released, and then returns or raises its outcome."""

    def __init__(self, outcome, checks=False):
        self.outcome, self.checks = outcome, checks
        self.started, self.release, self.finished = (threading.Event() for _ in range(3))

    def __call__(self):
        self.started.set()
        assert self.release.wait(TIMEOUT)
        if self.checks:
            checkpoint()
        self.finished.set()
        if isinstance(self.outcome, BaseException):
            raise self.outcome
        return self.outcome


@pytest.fixture
def worker(qapp):
    owner = QObject()
    worker = Worker(owner)
    yield worker
    worker.close()


@pytest.fixture
def finish(worker, qtbot):
    return lambda: qtbot.waitUntil(lambda: not worker.busy, timeout=1000 * TIMEOUT)


@pytest.fixture
def shown():
    return []


@pytest.fixture
def start(worker, shown):
    """Submits a job, and returns it once it is in progress."""
    jobs = []

    def submit(job, **options):
        jobs.append(job)
        worker.submit(job, shown.append, **options)
        assert job.started.wait(TIMEOUT)
        return job

    yield submit
    for job in jobs:
        job.release.set()


def test_work_runs_elsewhere_and_its_result_arrives_on_the_windows_thread(worker, finish, shown):
    worker.submit(threading.current_thread, lambda thread: shown.extend([thread, threading.current_thread()]))
    finish()
    worked_on, shown_on = shown
    assert worked_on is not threading.main_thread()
    assert shown_on is threading.main_thread()


def test_the_newest_request_wins_and_one_in_between_never_runs(worker, start, finish, shown):
    first, ran = start(Job("first")), []
    worker.submit(lambda: ran.append("second"), shown.append)
    worker.submit(lambda: "third", shown.append)
    first.release.set()
    finish()
    assert (shown, ran) == (["third"], [])


def test_replaced_work_stops_at_its_next_checkpoint(worker, start, finish, shown):
    first = start(Job("first", checks=True))
    worker.submit(lambda: "second", shown.append)
    first.release.set()
    finish()
    assert not first.finished.is_set()
    assert shown == ["second"]


def test_a_request_that_may_finish_is_shown_before_the_newest(worker, start, finish, shown):
    first = start(Job("first", checks=True), let_finish=True)
    worker.submit(lambda: "second", shown.append, let_finish=True)
    worker.submit(lambda: "third", shown.append)
    first.release.set()
    finish()
    assert shown == ["first", "third"]


@pytest.mark.parametrize("let_finish", [False, True])
def test_cancel_drops_the_running_and_the_waiting_request_but_no_later_one(
    worker, start, finish, shown, let_finish
):
    first = start(Job("first"), let_finish=let_finish)
    worker.submit(lambda: "second", shown.append)
    worker.cancel()
    first.release.set()
    finish()
    assert shown == []
    worker.submit(lambda: "third", shown.append)
    finish()
    assert shown == ["third"]


def test_a_result_on_its_way_is_dropped_by_cancel(worker, finish, shown):
    sent = threading.Event()

    def work():
        yield "stale"
        sent.set()

    worker.stream(work, shown.append)
    assert sent.wait(TIMEOUT)
    worker.cancel()
    finish()
    assert shown == []


def test_a_stream_shows_its_results_in_order_while_it_still_runs(worker, finish, shown):
    last = Job(3)

    def work():
        yield from (1, 2)
        yield last()

    worker.stream(work, shown.append)
    assert last.started.wait(TIMEOUT)
    QApplication.processEvents()
    so_far = list(shown)
    last.release.set()
    finish()
    assert (so_far, shown) == ([1, 2], [1, 2, 3])


def test_progress_and_being_busy_are_reported(worker, finish, shown):
    job, states = Job("done"), []

    def work():
        checkpoint(0.25)
        return job()

    worker.busy_changed.connect(lambda: states.append(worker.busy))
    worker.submit(work, shown.append, let_finish=True)
    assert job.started.wait(TIMEOUT)
    meanwhile = worker.fraction
    worker.submit(lambda: "next", shown.append)
    job.release.set()
    finish()
    assert (meanwhile, worker.fraction) == (0.25, None)
    assert states == [True, False]


def test_bad_input_is_refused_with_its_message_on_the_windows_thread(start, finish, shown):
    refusals = []
    job = start(
        Job(PrvizError("Too few samples.")),
        refuse=lambda message: refusals.append((message, threading.current_thread())),
    )
    job.release.set()
    finish()
    assert (shown, refusals) == ([], [("Too few samples.", threading.main_thread())])


def test_a_replaced_request_is_not_refused(worker, start, finish, shown):
    first = start(Job(PrvizError("Too few samples.")), refuse=shown.append)
    worker.submit(lambda: "second", shown.append)
    first.release.set()
    finish()
    assert shown == ["second"]


@pytest.mark.parametrize(
    ("error", "can_refuse"),
    [(ZeroDivisionError(), True), (BaseException("panic"), True), (PrvizError("Too few samples."), False)],
)
def test_an_error_that_nobody_takes_is_raised_and_the_worker_goes_on(
    worker, start, finish, shown, qtbot, error, can_refuse
):
    first = start(Job(error), refuse=shown.append if can_refuse else None, let_finish=True)
    worker.submit(lambda: "second", shown.append)
    with qtbot.captureExceptions() as raised:
        first.release.set()
        finish()
    assert [value for _, value, _ in raised] == [error]
    assert shown == ["This failed unexpectedly. Any change starts it again."] * can_refuse + ["second"]


def test_close_stops_the_work_and_waits_for_its_thread(worker, shown):
    started, threads = threading.Event(), []

    def endless():
        threads.append(threading.current_thread())
        started.set()
        for _ in range(1000 * TIMEOUT):
            checkpoint()
            threading.Event().wait(0.001)
        shown.append("never stopped")

    worker.submit(endless, shown.append, let_finish=True)
    assert started.wait(TIMEOUT)
    worker.submit(lambda: "waiting", shown.append)
    worker.close()
    assert not threads[0].is_alive()
    QApplication.processEvents()
    assert shown == []


def test_a_closed_worker_takes_no_request(worker, shown):
    worker.close()
    worker.submit(lambda: "late", shown.append)
    QApplication.processEvents()
    assert (shown, worker.busy) == ([], False)
