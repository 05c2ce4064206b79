"""The real window beside its peers: frames during gestures, launch and memory. It needs a display."""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from .common import SECONDS, SIZE, milliseconds, overlapping, peak_megabytes, table_head, table_row

HEAD = table_head("Work", "prviz", "Peer", "Ratio", "Target")
GESTURE_HEAD = table_head(
    "Gesture", "Frames a second", "95% delay", "Longest stall", "Exact after", "Times the peer", "Target"
)
# prviz and its peer take turns, so that a slow spell of the machine falls on both.
_TURNS = 5
LARGE = {"samples": 100_000}
KNN = {"classifier": "knn"}
GESTURES = {
    "Drag, Gaussian": {},
    "Drag, 5-NN": KNN,
    "Drag, mixture": {"classifier": "mixture"},
    "Drag, Parzen": {"classifier": "parzen"},
    **{
        f"Drag, `{name}`": {"classifier": name}
        for name in ("perceptron", "least-squares", "fisher", "logistic", "svm", "tree", "network")
    },
    "Priors": {"gesture": "priors"},
    "k": {"gesture": "k", **KNN},
    "Pan": {"gesture": "pan"},
    "Zoom": {"gesture": "zoom"},
    "Drag, posterior shading": {"shading": True},
    **{f"Drag, {count:,}": {"samples": count} for count in (100_000, 1_000_000)},
    **{f"Drag, 5-NN, {count:,}": {"samples": count, **KNN} for count in (100_000, 1_000_000)},
    **{f"{name.capitalize()}, 100,000": {"gesture": name, **LARGE} for name in ("pan", "spray", "lasso")},
}

# Both print a line after the first paint of their plot.
_UNTIL_PAINTED = """
from PySide6.QtCore import QTimer
import pyqtgraph
say = lambda: print(flush=True)
paint = pyqtgraph.GraphicsView.paintEvent
pyqtgraph.GraphicsView.paintEvent = lambda *details: (paint(*details), QTimer.singleShot(0, say))
"""
_BARE = f"""{_UNTIL_PAINTED}
pyqtgraph.mkQApp(); w = pyqtgraph.PlotWidget(); w.resize(1340, 820); w.show(); pyqtgraph.exec()"""
# In the command's own order: once PySide6 is loaded, it reads the source of every module that follows.
_PRVIZ = f"from prviz.cli.main import main{_UNTIL_PAINTED}main([])"


def run_gesture(**case):
    command = [sys.executable, "-m", "tests.benchmarks.gestures", json.dumps(case)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def peer_rate(samples, classifier):
    """Refits and redraws a second, with the samples, drawn off screen: that spares the peer the display."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    figure = Figure(np.add(SIZE, 100) / 100, dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot()

    def redraw():
        axes.clear()
        classifier.fit(samples.points, samples.labels)
        DecisionBoundaryDisplay.from_estimator(classifier, samples.points, response_method="predict", ax=axes)
        axes.scatter(*samples.points.T, c=samples.labels, s=20 if len(samples) < 10_000 else 2)
        canvas.draw()

    redraw()
    began, count = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        redraw()
        count += 1
    return count / (time.perf_counter() - began)


def launch(code):
    """Seconds until the first paint, and the peak memory by then."""
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {"XDG_CONFIG_HOME": settings}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", code], stdout=subprocess.PIPE, env=environment
        ) as process:
            process.stdout.readline()
            result = time.perf_counter() - began, peak_megabytes(process.pid)
            process.kill()
    return result


def gesture_rows():
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
    from sklearn.neighbors import KNeighborsClassifier

    peers = {
        "Drag, Gaussian": (300, QuadraticDiscriminantAnalysis(), 4),
        "Drag, 5-NN": (300, KNeighborsClassifier(5), 2),
        "Drag, 100,000": (100_000, QuadraticDiscriminantAnalysis(), 5),
    }
    for name, case in GESTURES.items():
        if name not in peers:
            yield table_row(name, *_cells(run_gesture(**case)), "", "")
            continue
        count, classifier, target = peers[name]
        turns = [(run_gesture(**case), peer_rate(overlapping(count), classifier)) for _ in range(_TURNS)]
        ours, theirs = sorted(turns, key=lambda turn: turn[0]["rate"] / turn[1])[_TURNS // 2]
        yield table_row(name, *_cells(ours), f"{ours['rate'] / theirs:.1f}x", f"{target}x")


def _cells(result):
    rate = f"{result['rate']:.{0 if result['rate'] > 10 else 1}f}" if result["delay"] else "–"
    return rate, *(
        f"{1000 * result[key]:,.0f} ms" if result[key] else "–" for key in ("delay", "stall", "exact")
    )


def launch_rows():
    launches = [(launch(_PRVIZ), launch(_BARE)) for _ in range(3 * _TURNS)]
    (ours, _), (theirs, bare_megabytes) = np.median(launches, axis=0)
    yield table_row(
        "Launch", milliseconds(ours), milliseconds(theirs), f"{ours / theirs:.2f}x", "at most 1.5x"
    )
    ours, theirs = run_gesture(gesture="edits", **LARGE)["megabytes"], bare_megabytes
    yield table_row(
        "Peak memory", f"{ours:.0f} MB", f"{theirs:.0f} MB", f"{ours / theirs:.1f}x", "at most 4x"
    )


def main():
    for head, table in ((GESTURE_HEAD, gesture_rows), (HEAD, launch_rows)):
        print(head)
        for row in table():
            print(row, flush=True)
        print()


if __name__ == "__main__":
    main()
