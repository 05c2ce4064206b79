"""A user's own estimator and scikit-learn's solvers have no checkpoints, and run beside other threads."""

import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sklearn.exceptions import ConvergenceWarning

from prviz import PrvizError, Samples, export_figure, fit
from prviz.core.basics.foreign import without_advice
from prviz.core.basics.progress import Cancelled, Task
from prviz.core.classifiers.estimator import own_classifier
from tests.toys.estimators import NearestMean

SAMPLES = Samples.from_labels([(0, 0), (0, 1), (4, 0), (4, 1)], "AABB")


def run_script(script, folder):
    (folder / "script.py").write_text(script)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "script.py"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=100)


def test_cancelled_fits_do_not_pile_up():
    released, started = threading.Event(), []

    class Slow(NearestMean):
        def fit(self, points, labels):
            started.append(True)
            released.wait(30)
            super().fit(points, labels)

    slow = own_classifier(Slow())
    try:
        for _ in range(4):
            task = Task()
            threading.Timer(0.05, task.cancel).start()
            with pytest.raises(Cancelled):
                task.run(lambda: slow.fit(SAMPLES))
        assert len(started) <= 1
        assert fit(SAMPLES, NearestMean()).predict([(4, 0)]) == [1]
    finally:
        released.set()
    assert slow.fit(SAMPLES).predicted(SAMPLES.points).tolist() == [0, 0, 1, 1]


def test_a_script_ends_cleanly_while_a_cancelled_fit_is_inside_a_library(tmp_path):
    script = """
import sys, threading, numpy as np, prviz
from sklearn.svm import SVC
from prviz.core.basics.progress import Cancelled, Task

task, random = Task(), np.random.default_rng(0)

class Mine(SVC):
    def fit(self, points, labels):
        threading.Timer(0.2, task.cancel).start()
        super().fit(points, labels)

samples = prviz.Samples.from_labels(random.normal(size=(40_000, 30)), random.integers(2, size=40_000))
try:
    task.run(lambda: prviz.fit(samples, Mine()))
except Cancelled:
    import atexit
    atexit.register(print, "tidied up")
    sys.exit(7)
"""
    ended = run_script(script, tmp_path)
    assert (ended.stdout, ended.stderr) == ("tidied up\n", "")
    assert ended.returncode == (0 if sys.platform == "darwin" else 7)


def test_advice_is_silenced_in_just_the_threads_that_fit():
    entered, may_warn = threading.Event(), threading.Event()

    def advise():
        warnings.warn("Solver terminated early (max_iter=1)", ConvergenceWarning, stacklevel=1)

    def second_fit():
        with without_advice():
            entered.set()
            may_warn.wait(30)
            advise()

    with warnings.catch_warnings(record=True) as heard, ThreadPoolExecutor(1) as pool:
        warnings.simplefilter("always")
        with without_advice():
            second = pool.submit(second_fit)
            entered.wait(30)
        may_warn.set()
        second.result()
        assert not heard
        advise()
        assert len(heard) == 1


def test_a_thread_exports_an_estimator_that_the_script_defined(tmp_path):
    script = """
import prviz
from concurrent.futures import ThreadPoolExecutor

LIMIT = 2

class Mine:
    def fit(self, points, labels):
        self.rule = lambda points: points[:, 0] > LIMIT

    def predict(self, points):
        return self.rule(points)

print("run once")
model = prviz.fit(prviz.Samples.from_labels([(0, 0), (0, 1), (4, 0), (4, 1)], "AABB"), Mine())
ThreadPoolExecutor(1).submit(prviz.export_figure, model, "thread.png", (320, 200)).result()
prviz.export_figure(model, "main.png", (320, 200))
"""
    ended = run_script(script, tmp_path)
    assert (ended.returncode, ended.stdout) == (0, "run once\n"), ended.stderr
    assert (tmp_path / "thread.png").read_bytes() == (tmp_path / "main.png").read_bytes()


def test_a_thread_is_told_if_an_estimator_cannot_be_sent(tmp_path):
    class Locking(NearestMean):
        def fit(self, points, labels):
            self.lock = threading.Lock()
            super().fit(points, labels)

    with ThreadPoolExecutor(1) as pool, pytest.raises(PrvizError, match=r"lock.*Export from the main thread"):
        pool.submit(export_figure, fit(SAMPLES, Locking()), tmp_path / "a.png").result()
