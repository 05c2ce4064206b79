"""Redraws the manual's pictures from the real window: python docs/make_pictures.py"""

import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from prviz.document.document import blank_document
from prviz.document.settings import Component, TrueClass, TrueDistributions
from prviz.files.examples import find_example
from prviz.files.project import Project, open_project
from prviz.gui.window.main_window import MainWindow

# For each picture: an example, the open tab, and changes to the document.
SCENES = {
    "window": ("penguins", "explain", {"notes": "", "probe": (44.0, 4100.0)}),
    "compare": ("covariance-modes", None, {}),
    "section": ("least-error", "section", {}),
    "clusters": ("local-minimum", "clusters", {}),
}


def projects():
    for name, (example, tab, changes) in SCENES.items():
        project = open_project(find_example(example).path)
        yield name, project._replace(document=project.document.but(**changes), tab=tab)
    bells = [TrueClass(0.5, (Component(1.0, (mean,), ((1.0,),)),)) for mean in (-1.0, 1.5)]
    yield (
        "line",
        Project(blank_document(1).but(truth=TrueDistributions(tuple(bells)), moved_threshold=(0, 1.0))),
    )


def main():
    application = QApplication(sys.argv)
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = MainWindow()
        window.resize(1366, 740)
        window.show()
        for name, project in projects():
            window.show_project(project)
            earliest = time.monotonic() + 2
            while time.monotonic() < earliest or not window.idle:
                application.processEvents()
                time.sleep(0.01)
            window.grab().save(str(Path(__file__).parent / "pictures" / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    main()
