"""Text and arrows on the canvas, and the export dialog."""

import numpy as np
import pytest
from PIL import Image

from prviz.cli.main import main
from prviz.files.project import open_project
from tests.drawing import Drawing
from tests.user import RIGHT


def test_text_and_an_arrow_are_placed_dragged_edited_and_undone(drawn):
    samples, bare = drawn.document.samples, drawn.picture()
    drawn.press("T")
    drawn.drag((-3, 3), (-2, 2), (-1, 1))
    drawn.type("a <b>seat</b>\n")
    (note,) = drawn.document.annotations
    assert note.text == "a <b>seat</b>"
    assert [*note.place, *note.tip] == pytest.approx([-3, 3, -1, 1], abs=0.03)
    assert (drawn.picture() != bare).any()
    drawn.press("A")
    drawn.drag((-2.8, 3), (-2, 3), (-1.8, 2.5))
    drawn.drag((-1, 1), (0, 0), (1, 1))
    (note,) = drawn.document.annotations
    assert [*note.place, *note.tip] == pytest.approx([-2, 2.5, 1, 1], abs=0.05)
    drawn.tap(note.place)
    drawn.type("other")
    drawn.press("Esc")
    assert drawn.document.annotations == (note,)
    drawn.tap(note.place, button=RIGHT)
    assert (drawn.document.annotations, drawn.document.samples) == ((), samples)
    drawn.press("Ctrl+Z")
    assert drawn.document.annotations == (note,)
    path = drawn.exports("a.svg")
    drawn.press("Ctrl+E")
    assert [label.words for label in Drawing(path.read_bytes()).plot.labels] == [note.text]


def test_a_click_with_no_text_leaves_nothing(drawn):
    drawn.press("T")
    drawn.tap((0, 0))
    drawn.type("\n")
    assert drawn.session.history.undo_label is None


def test_a_saved_project_makes_its_figure_again_exactly(drawn):
    def answer(_):
        drawn.click("Exam")
        drawn.fill("Width", 9)
        drawn.choose("Frame", "These limits")
        drawn.fill("x from", -7)
        drawn.click("Draw the answer")
        drawn.click("Save…", settle=False)

    drawn.expect(answer, drawn.picks(first := drawn.folder / "first.png"))
    drawn.press("Ctrl+E")
    drawn.expect(drawn.picks(project := drawn.folder / "a.prviz"))
    drawn.press("Ctrl+S")
    settings = open_project(project).figures["canvas"]
    assert (settings.size, settings.x_range[0], settings.answer) == ((9, 9, "cm"), -7, False)
    again = drawn.folder / "again.png"
    assert main(["plot", str(project), "-o", str(again)]) == 0
    assert again.read_bytes() == first.read_bytes()


def test_the_dialog_saves_a_sweep_as_a_gif(drawn):
    def answer(_):
        drawn.fill("Width", 500)
        drawn.fill("Height", 400)
        drawn.choose("Animate", "Prior of A")
        drawn.click("Save…", settle=False)

    drawn.expect(answer, drawn.picks(drawn.folder / "a"))
    drawn.press("Ctrl+E")
    with Image.open(drawn.folder / "a.gif") as gif:
        blues = []
        for index in range(gif.n_frames):
            gif.seek(index)
            blues.append((np.abs(np.array(gif.convert("RGB")) - (214, 232, 243)).max(axis=2) < 4).sum())
    assert len(blues) == 19
    assert blues[0] < blues[9] < blues[18]
