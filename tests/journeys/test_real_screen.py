"""The program as a user starts it, on an X server, worked from outside."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from prviz.document.state.document import blank_document
from prviz.files.project import Project, open_project, save_project
from tests.user import tint

WIDTH, HEIGHT = 1366, 768


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def display(tmp_path):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-noreset",
        "-fbdir",
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_clicks_and_keys_reach_the_screen_and_the_file(display, tmp_path):
    environment = os.environ | {
        "DISPLAY": display,
        "QT_QPA_PLATFORM": "xcb",
        "XDG_CONFIG_HOME": str(tmp_path),
    }
    path = tmp_path / "lesson.prviz"
    save_project(path, Project(blank_document().but(layers=frozenset({"regions"}))))

    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], env=environment, check=True, timeout=60)

    def shows(x, y, colour):
        screen = np.fromfile(tmp_path / "Xvfb_screen0", np.uint8)[-4 * WIDTH * HEIGHT :].reshape(
            HEIGHT, WIDTH, 4
        )
        return np.abs(screen[y, x, 2::-1] - tint(colour)).max() < 3

    with subprocess.Popen(
        [sys.executable, Path(__file__).parents[2] / "main.py", path], env=environment
    ) as app:
        try:
            xdotool("search --sync --onlyvisible --name lesson windowfocus --sync")
            xdotool("mousemove 600 400 click 1")
            eventually(lambda: shows(900, 300, "#0072b2"))
            xdotool("key 2 mousemove 1000 400 click 1")
            eventually(lambda: shows(900, 300, "#d55e00") and shows(700, 300, "#0072b2"))
            xdotool("sleep 0.5 mousedown 1 mousemove 800 400 mousemove 700 400")
            eventually(lambda: shows(700, 300, "#d55e00"))
            xdotool("mouseup 1 key ctrl+s")
            eventually(lambda: open_project(path).document.samples.labels.tolist() == [0, 1])
            xdotool("key ctrl+q")
            assert app.wait(60) == 0
        finally:
            app.kill()
