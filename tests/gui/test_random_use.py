"""Seeded random gestures, settings, undo, saving and reopening, with no pause between them."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QSlider

from prviz import Samples
from prviz.files.project import open_project, save_project
from prviz.gui.widgets.fields import NumberField
from prviz.gui.widgets.figure_view import FigureView
from tests.user import LEFT, MIDDLE, RIGHT

KEYS = [*"AAASVVEVHT12230RCFB+-", "Del", "Esc", "Left", *(f"Ctrl+{key}" for key in "ZZYACKLL")]
NUMBERS = ["0", "1", "2", "3", "7", "0.3", "-1", "1e9", "x", ""]
# These open dialogs, or go on changing the picture by themselves.
AVOIDED = (
    "Change the colour",
    "Export the chart",
    "Open…",
    "Open a lesson…",
    "Overview…",
    "Headline error",
    "Run",
    "Play",
)


class Monkey:
    def __init__(self, user, seed):
        self.user, self.random = user, np.random.default_rng(seed)

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def control(self, *kinds):
        found = [each for kind in kinds for each in self.user.window.centralWidget().findChildren(kind)]
        usable = [w for w in found if w.isVisible() and w.isEnabled() and w.accessibleName() not in AVOIDED]
        usable = [w for w in usable if not w.accessibleName().startswith("Enlarge")]
        return self.pick(usable) if usable else None

    def key(self):
        self.user.canvas.setFocus()
        combination = QKeySequence(self.pick(KEYS))[0]
        QTest.keyClick(self.user.window.windowHandle(), combination.key(), combination.keyboardModifiers())

    def gesture(self):
        widget = self.pick([self.user.canvas, self.control(FigureView, QSlider)])
        places = self.random.uniform(0.25, 0.9, (self.pick([1, 1, 4]), 2)) * widget.size().toTuple()
        places, button = (
            [QPoint(*map(int, place)) for place in places],
            self.pick([*[LEFT] * 6, RIGHT, MIDDLE]),
        )
        QTest.mousePress(
            widget.viewport() if isinstance(widget, FigureView) else widget, button, pos=places[0]
        )
        for place in places:
            target = widget.viewport() if isinstance(widget, FigureView) else widget
            QTest.mouseMove(target, place)
            QApplication.processEvents()
            if self.random.random() < 0.1:
                self.key()
        QTest.mouseRelease(target, button, pos=places[-1])

    def button(self):
        button = self.control(QAbstractButton)
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def choice(self):
        if (menu := self.control(QComboBox)) and menu.count():
            index = int(self.random.integers(menu.count()))
            offered = menu.model().item(index).isEnabled()
            if offered and menu.itemData(index) not in ("test-file", "chosen"):
                menu.setCurrentIndex(index)
                menu.activated.emit(index)

    def number(self):
        if field := self.control(NumberField):
            field.selectAll()
            QTest.keyClicks(field, self.pick(NUMBERS))
            QTest.keyClick(field, "\r")

    def act(self):
        self.pick(
            [self.key, self.gesture, self.gesture, self.button, self.button, self.choice, self.number]
        )()
        QApplication.processEvents()


@pytest.mark.parametrize(("seed", "features"), list(enumerate([2, 1, 2, 4])))
def test_random_use(drawn, seed, features):
    samples = drawn.document.samples
    points = np.column_stack([samples.points, np.random.default_rng(0).normal(size=(len(samples), 2))])
    drawn.start_with(Samples(points[:, :features], samples.labels, samples.classes))
    start, monkey, path = drawn.document, Monkey(drawn, seed), drawn.folder / "random.prviz"
    for _ in range(2):
        for _ in range(40):
            monkey.act()
        drawn.settle()
        save_project(path, drawn.window.project())
        assert open_project(path).document == drawn.document
        assert drawn.session.analysis.document == drawn.document
    drawn.window.pane.open(None)
    drawn.session.select(np.arange(0))
    drawn.settle()
    last, settled = drawn.window.project(), [each.under for each in drawn.canvas.backdrops]
    while drawn.session.history.undo_label:
        drawn.session.undo()
    assert drawn.document == start
    save_project(path, last)
    drawn.window.show_project(open_project(path))
    drawn.settle()
    assert [each.under for each in drawn.canvas.backdrops] == settled
