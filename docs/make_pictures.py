"""Redraws the manual's pictures from the real window: python docs/make_pictures.py"""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from prviz.cli.main import main as prviz
from prviz.document.state.settings import Section
from prviz.files.examples import find_example
from prviz.files.project import open_project
from prviz.files.project.project import Staging
from prviz.gui.window.main_window import MainWindow

PICTURES = Path(__file__).parent / "pictures"
# For each picture of the window: a lesson, the open tab, and changes to the document.
SCENES = {
    "window": ("penguins", "explain", {"query_point": (44.0, 4100.0)}),
    "compare": ("covariance-modes", None, {}),
    "line": ("least-error", None, {}),
    "section": ("circle", "section", {"section": Section(moved=(0, 0.8))}),
    "clusters": ("local-minimum", "clusters", {}),
}
FIGURES = {
    "paper.png": "plot --example iris --style paper --dpi 200",
    "exam.png": "plot --example iris --style exam --size 8.5x7cm --dpi 200",
    "slide.png": "plot --example least-error --style slide --size 800x500",
    "kmeans.gif": "cluster --example local-minimum --size 640x400",
    "network.gif": "plot --example network --size 640x400 --layers samples,regions,boundaries",
}


def save(window, name):
    earliest = time.monotonic() + 2
    while time.monotonic() < earliest or not window.idle:
        QApplication.processEvents()
        time.sleep(0.01)
    window.grab().save(str(PICTURES / f"{name}.png"))


def main():
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = (
            f"offscreen:configfile={Path(__file__).parents[1] / 'tests/screen.json'}"
        )
    QApplication(sys.argv)
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = MainWindow()
        window.resize(1366, 740)
        window.show()
        for name, (example, tab, changes) in SCENES.items():
            project = open_project(find_example(example).path)
            document = project.document.but(notes="", **changes)
            window.show_project(project._replace(document=document, tab=tab, staging=Staging()))
            save(window, name)
        window.lessons.open_example(find_example("priors"))
        window.presentation.toggle()
        save(window, "present")
        window.close()
    for name, flags in FIGURES.items():
        prviz([*flags.split(), "-o", str(PICTURES / name)])


if __name__ == "__main__":
    main()
