import sys
import threading
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from prviz.core.basics.progress import checkpoint
from prviz.core.data.samples import Samples
from prviz.document.state import space
from prviz.gui.tabs.samples import SamplesModel
from prviz.gui.widgets.progress import WaitingDialog
from prviz.gui.window.faults import ErrorReporter
from tests.user import RIGHT


@pytest.fixture
def wide(user):
    labels = np.arange(30) % 3
    points = np.random.default_rng(0).normal(size=(30, 2001)) + labels[:, None]
    user.start_with(Samples.from_labels(points, labels))
    user.choose("Features that are used", "the two drawn")
    return user


def test_no_projection_is_learned_on_the_thread_of_the_window(wide, monkeypatch):
    threads, learn = [], space.learn_projection

    def watched(*arguments):
        threads.append(threading.current_thread())
        return learn(*arguments)

    monkeypatch.setattr(space, "learn_projection", watched)
    wide.click("Fisher")
    wide.tap(wide.canvas.places[0], button=RIGHT)
    assert len(wide.document.samples) == 29
    wide.press("Ctrl+Z")
    wide.open("evaluate")
    wide.choose("Judge on", "Hold-out")
    saved, path = wide.document, wide.folder / "wide.prviz"
    wide.expect(wide.picks(path))
    wide.press("Ctrl+S", "Ctrl+N")
    wide.expect(wide.picks(path))
    wide.press("Ctrl+O")
    assert wide.document == saved
    assert len(threads) >= 4
    assert threading.main_thread() not in threads


def test_cancelling_a_projection_changes_nothing(wide, monkeypatch):
    def endless(*_):
        assert threading.current_thread() is not threading.main_thread()
        while True:
            checkpoint()
            time.sleep(0.005)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), WaitingDialog):
            dialog.cancel.click()

    wide.click("Fisher")
    wide.tap(wide.canvas.places[0], button=RIGHT)
    wide.open("evaluate")
    before = wide.document
    monkeypatch.setattr(space, "learn_projection", endless)
    monkeypatch.setattr(sys, "excepthook", ErrorReporter())
    wide.watch.timeout.connect(cancel)
    wide.choose("Judge on", "Hold-out")
    wide.click("PCA")
    wide.press("Ctrl+Z")
    assert wide.document is before
    assert wide.find("Judge on").currentText() == "Training samples"
    assert wide.find("Fisher").isChecked()


def test_too_many_features_for_a_classifier_are_explained(wide):
    wide.choose("Features that are used", "all 2,001 features")
    assert "two axes of a projection" in wide.session.problem
    wide.press("Ctrl+Z")
    assert wide.session.analysis.model.fitted


def test_selected_rows_are_painted_without_asking_about_every_cell(wide, monkeypatch):
    asked, flags = set(), SamplesModel.flags
    monkeypatch.setattr(
        SamplesModel, "flags", lambda model, index: asked.add(index.column()) or flags(model, index)
    )
    wide.open("samples")
    wide.canvas.setFocus()
    wide.press("Ctrl+A")
    wide.tab.table.grab()
    assert len(wide.session.selection) == 30
    assert 0 < len(asked) < 100
