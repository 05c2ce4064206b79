"""Pictures a second that reach the screen during a drag, counted from outside in Xvfb's frame buffer.

The window is 1440x900 at 200%. xdotool moves the mouse, and a picture counts when any of a few rows changes
that the dragged sample never touches. The baseline is a bare widget: it fills two regions and strokes a line.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .common import SECONDS, table_head, table_row

WIDTH, HEIGHT, SCALING = 1440, 900, 2
_REACH, _MOVES_A_SECOND, _TURNS = 200, 250, 3
# From the dragged sample. Most are near it, since kNN's boundary changes only there.
_ROWS = (20, 26, 32, 40, 50, 65, 85, 120, 200, 400)
CASES = {
    "QDA": ({}, 40),
    "5-NN": ({"classifier": "knn"}, 25),
    "15 classes": ({"classes": 15}, 20),
    "Six modes side by side": ({"compare": True}, 20),
}


@contextmanager
def screen():
    """The environment for its clients, and its pixels."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        size = f"{WIDTH * SCALING}x{HEIGHT * SCALING}x24"
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-fbdir", folder, "-screen", "0", size]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                display = f":{server.stdout.readline().strip()}"
                content = np.memmap(Path(folder, "Xvfb_screen0"), np.uint8, "r")
                pixels = content[-4 * WIDTH * HEIGHT * SCALING**2 :].reshape(HEIGHT * SCALING, -1)
                settings = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": str(SCALING)}
                yield os.environ | settings, pixels
            finally:
                server.terminate()


def pictures_a_second(environment, pixels, case):
    command = [sys.executable, "-m", "tests.benchmarks.screen", json.dumps(case)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as window:
        x, y, left, top, right, bottom = (SCALING * each for each in json.loads(window.stdout.readline()))
        rows = [row for gap in _ROWS for row in (y - gap, y + gap) if top < row < bottom]
        moves = ["xdotool", "mousemove", str(x), str(y), "mousedown", "1"]
        for step in range((SECONDS + 2) * _MOVES_A_SECOND):
            shift = round(_REACH * (1 - abs(2 * (step / _MOVES_A_SECOND % 1) - 1)))
            moves += ["mousemove", str(x + shift), str(y), "sleep", str(1 / _MOVES_A_SECOND)]
        with subprocess.Popen([*moves, "mouseup", "1"], env=environment):
            time.sleep(1)
            began, count, last_change, before = time.perf_counter(), 0, 0, b""
            while (now := time.perf_counter()) - began < SECONDS:
                seen = pixels[rows, 4 * left : 4 * right].tobytes()
                # A picture that is caught half copied must not count twice.
                if seen != before and now - last_change > 0.004:
                    count, last_change = count + 1, now
                before = seen
                time.sleep(0.002)
        window.kill()
    return count / SECONDS


def show_bare():
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtGui import QColor, QPainter, QPen
    from PySide6.QtWidgets import QWidget

    class Bare(QWidget):
        split = 600

        def mouseMoveEvent(self, event):
            self.split = round(event.position().x())
            self.update()

        def paintEvent(self, event):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.fillRect(self.rect(), QColor("#d6e8f3"))
                painter.fillRect(self.rect().adjusted(self.split, 0, 0, 0), QColor("#f8e5d6"))
                painter.setPen(QPen(Qt.GlobalColor.black, 1.8))
                painter.drawLine(QPoint(self.split, 0), QPoint(self.split, HEIGHT))

    window = Bare()
    window.setGeometry(0, 0, WIDTH, HEIGHT)
    window.show()
    return window, (600, 450, 0, 0, WIDTH, HEIGHT)


def show_prviz(tab=None, **case):
    """Returns the user too, so that the window stays."""
    from .gestures import prepare

    user = prepare(**case, fit_to_size=False)
    user.window.setGeometry(0, 0, WIDTH, HEIGHT)
    user.window.pane.open(tab)
    for _ in range(2):
        time.sleep(0.3)
        user.settle()
    canvas = user.canvas
    points = user.document.samples.points
    # Through the middle, where the classes overlap.
    start = canvas.mapToGlobal(user.place(points[np.linalg.norm(points - (-0.6, 0), axis=1).argmin()]))
    plots = canvas.viewports[0].rect
    corners = canvas.mapToGlobal(plots.topLeft()), canvas.mapToGlobal(plots.bottomRight())
    return user, (*start.toTuple(), *corners[0].toTuple(), *corners[1].toTuple())


def main():
    print(table_head("Drag at 200%", "Pictures a second", "Errors open", "Model open", "Share", "Target"))
    cases = [
        None,
        *(case | {"tab": tab} for case, _ in CASES.values() for tab in (None, "evaluate", "model")),
    ]
    with screen() as (environment, pixels):
        # In turns, so that a slow spell of the machine falls on all of them.
        turns = [[pictures_a_second(environment, pixels, case) for case in cases] for _ in range(_TURNS)]
    bare, *rates = np.median(turns, axis=0)
    print(table_row("Bare window", f"{bare:.0f}", "", "", "", ""))
    for (name, (_, target)), own in zip(CASES.items(), np.reshape(rates, (-1, 3)), strict=True):
        print(table_row(name, *(f"{rate:.0f}" for rate in own), f"{own[0] / bare:.0%}", f"{target}%, or 60"))


if __name__ == "__main__":
    from PySide6.QtWidgets import QApplication

    from prviz.gui.window.launch import tuned_interpreter

    application, case = QApplication([]), json.loads(sys.argv[1])
    kept, places = show_bare() if case is None else show_prviz(**case)
    print(json.dumps(places), flush=True)
    with tuned_interpreter():
        application.exec()
