"""Work is never lost without a question: not by turning a lesson, opening a file or closing the window."""

import signal

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser

from prviz import Samples
from prviz.core.data.generators import generate
from prviz.document.edits.samples import remove_samples
from prviz.document.state.document import document_of
from prviz.files.examples import find_example
from prviz.files.project import Project, open_project, save_project
from prviz.gui.state.autosave import orphans, recovery_folder
from prviz.gui.window.launch import interruptible

TABLE = "x,y,class\n0,0,A\n1,1,B\n"


@pytest.fixture
def author(user):
    """The user is in lesson a of their own chapter, in which a, b and c have 20 samples each."""
    for name in "abc":
        project = Project(document_of(generate("moons", 20, 0.3, 0)).but(notes=name))
        save_project(user.folder / f"{name}.prviz", project)
    user.window.autosave.timer.setInterval(0)
    user.window.open([user.folder])
    user.settle()
    return user


def open_lesson(user, name):
    user.window.lessons.open_example(find_example(name))
    user.settle()


def open_table(user):
    (user.folder / "table.csv").write_text(TABLE)
    user.window.open([user.folder / "table.csv"])
    user.settle()


def add_sample(user):
    user.press("A")
    user.tap(tuple(user.canvas.visible_view.centre))


def saved_count(user, name):
    return len(open_project(user.folder / f"{name}.prviz").document.samples)


def copies(user):
    user.wait_until(lambda: not user.window.autosave.timer.isActive() and user.window.idle)
    documents = [open_project(path).document for path in recovery_folder().glob("*.prviz")]
    return sorted((document.notes, len(document.samples)) for document in documents)


def test_your_own_lesson_keeps_its_samples_its_view_and_its_history(author):
    add_sample(author)
    author.press("+", "Ctrl+3")
    left = author.window.project()
    assert author.window.isWindowModified()
    author.press("PgDown")
    assert (author.session.name, author.window.isWindowModified()) == ("b", False)
    assert "unsaved work in “a”" in author.window.windowTitle()
    author.press("PgUp")
    assert (author.window.project(), author.window.isWindowModified()) == (left, True)
    author.click("Reset")
    assert (len(author.document.samples), author.window.isWindowModified()) == (20, False)
    author.press("Ctrl+Z")
    assert author.document == left.document
    author.press("Ctrl+Z")
    assert len(author.document.samples) == 20


def test_closing_asks_about_each_edited_lesson_and_cancel_keeps_them_all(author):
    for _ in "ab":
        add_sample(author)
        author.press("PgDown")
    author.press("Ctrl+N")
    author.expect(
        author.presses("Don't Save", "changes to “a”?"), author.presses("Cancel", "changes to “b”?")
    )
    author.press("Ctrl+W")
    assert copies(author) == [("a", 21), ("b", 21)]
    author.expect(author.presses("Save", "also unsaved work in “b”"), author.presses("Don't Save"))
    assert author.window.close()
    assert [saved_count(author, name) for name in "abc"] == [21, 20, 20]
    assert not list(recovery_folder().iterdir())


def test_one_answer_gives_up_the_trials_of_a_whole_lecture(author):
    for _ in "abc":
        add_sample(author)
        author.press("PgDown")
    author.expect(author.presses("Don't Save Any"))
    assert author.window.close()
    assert [saved_count(author, name) for name in "abc"] == [20, 20, 20]


def test_each_edited_lesson_has_a_copy_until_it_is_saved_and_after_an_interrupt(author):
    for _ in "abc":
        add_sample(author)
        author.press("PgDown")
    author.press("Ctrl+S")
    assert copies(author) == [("a", 21), ("b", 21)]
    author.window.close_without_asking()
    assert sorted(slot.name for slot in orphans()) == ["a", "b"]


def test_an_interrupt_asks_if_no_copy_can_be_written_and_cancel_takes_it_back(user, monkeypatch):
    def think_and_save(_):
        QTest.qWait(250)
        user.click("Save", settle=False)

    recovery_folder().parent.mkdir(parents=True, exist_ok=True)
    recovery_folder().write_text("a file in the folder's place")
    user.tap((0, 0))
    monkeypatch.setattr(QApplication, "exec", lambda: signal.raise_signal(signal.SIGINT))
    user.expect(user.presses("Cancel"), think_and_save, user.picks(user.folder / "rescued.prviz"))
    with pytest.raises(KeyboardInterrupt), interruptible():
        signal.raise_signal(signal.SIGINT)
    assert saved_count(user, "rescued") == 1


def test_a_lesson_saved_elsewhere_is_read_again_unless_it_holds_work(author):
    add_sample(author)
    author.press("PgDown", "PgDown")
    for name in "ab":
        save_project(author.folder / f"{name}.prviz", Project(author.document.but(notes="theirs")))
    author.press("PgUp")
    assert author.document.notes == "theirs"
    author.press("PgUp")
    assert (author.document.notes, len(author.document.samples)) == ("a", 21)
    author.expect(author.presses("Cancel", "has changed a.prviz"))
    author.press("Ctrl+S")


def test_opening_the_file_of_an_edited_lesson_asks_first(author):
    add_sample(author)
    author.press("PgDown")
    author.expect(author.picks(author.folder / "a.prviz"), author.presses("Save", "changes to “a”?"))
    author.press("Ctrl+O")
    assert (len(author.document.samples), author.window.lesson_bar.isHidden()) == (21, True)


def paste(user):
    user.clipboard.setText("1\t2\n3\t4\n")
    user.press("Ctrl+V")


def write_note(user):
    user.menu("Lessons", "Write This")
    user.type("Mine")


def write_on_the_canvas(user):
    user.press("T")
    user.tap(tuple(user.canvas.visible_view.centre))
    user.type("Mine\n")


def type_a_sample(user):
    user.open("samples")
    user.cell(user.tab.table, len(user.document.samples), 0, "1\n2\n")


def test_a_built_in_lesson_keeps_your_own_work_and_asks_only_on_closing(user):
    open_lesson(user, "singular")
    for work in (paste, open_table, write_note, write_on_the_canvas, type_a_sample):
        user.click("Reset")
        assert not user.window.isWindowModified()
        work(user)
        assert user.window.isWindowModified(), work
    document = user.document
    user.click("Reset")
    user.menu("Edit", "Undo")
    user.click("Next")
    user.expect(
        user.presses("Save", "The lesson “Small samples and singular covariance”"),
        user.picks(user.folder / "mine.prviz"),
    )
    assert user.window.close()
    assert open_project(user.folder / "mine.prviz").document == document


def test_trials_in_a_built_in_lesson_are_kept_but_never_asked_about(user):
    open_lesson(user, "singular")
    paste(user)
    user.press("Ctrl+Z", "Esc")
    add_sample(user)
    user.press("Ctrl+N")
    open_lesson(user, "singular")
    assert len(user.document.samples) == 23
    assert user.window.close()


def test_reset_brings_back_the_step_that_a_lesson_starts_at(user):
    open_lesson(user, "perceptron")
    start = user.document
    assert start.step is not None
    user.session.apply("Delete", lambda document: remove_samples(document, np.array([0])))
    user.session.apply("Step", lambda document: document.but(step=start.step))
    user.click("Reset")
    assert user.document == start


@pytest.mark.parametrize("page", ["samples", "model", "notes"])
def test_page_down_scrolls_a_table_or_a_text_except_in_present(user, page):
    open_lesson(user, "iris")
    if page == "notes":
        user.session.apply("Write", lambda document: document.but(notes="line\n" * 30))
        view = user.window.notes
    else:
        user.open(page)
        view = user.tab.table if page == "samples" else user.tab.findChild(QTextBrowser)
    user.settle()
    user.click(view.viewport())
    before = view.verticalScrollBar().value()
    user.press("PgDown")
    assert user.session.name == "iris"
    assert view.verticalScrollBar().value() > before
    user.press("F5")
    view.setFocus()
    assert QApplication.focusWidget() is view
    user.press("PgDown")
    assert user.session.name != "iris"


def test_text_that_is_still_being_typed_is_saved_and_asked_about(drawn):
    drawn.press("T")
    drawn.tap((0, 0))
    drawn.type("Outlier")
    drawn.expect(drawn.presses("Save"), drawn.picks(path := drawn.folder / "work.prviz"))
    drawn.press("Ctrl+N", "Ctrl+Z")
    assert [each.text for each in open_project(path).document.annotations] == ["Outlier"]
    drawn.window.open([path])
    drawn.open("samples")
    drawn.cell(drawn.tab.table, 0, 0, "7")
    drawn.press("Ctrl+S")
    assert open_project(path).document.samples.points[0, 0] == 7


def test_opening_a_table_first_offers_to_save_the_project_that_it_replaces(drawn):
    drawn.expect(drawn.picks(drawn.folder / "work.prviz"))
    drawn.press("Ctrl+S")
    drawn.tap((3, 3))
    drawn.expect(drawn.presses("Cancel", "changes to “work”?"))
    open_table(drawn)
    assert len(drawn.document.samples) == 61
    drawn.expect(drawn.presses("Save"))
    open_table(drawn)
    assert (saved_count(drawn, "work"), len(drawn.document.samples)) == (61, 2)


def test_opening_a_table_keeps_a_note_that_was_never_saved(drawn):
    write_note(drawn)
    open_table(drawn)
    assert (len(drawn.document.samples), drawn.document.notes) == (2, "Mine")


def test_undo_shows_the_note_that_went_with_the_earlier_samples(author):
    open_table(author)
    assert "samples and their note" in author.canvas.notices.message.text()
    author.press("Ctrl+Z")
    assert (author.window.notes.isVisible(), author.window.notes.toPlainText()) == (True, "a")


def test_opening_a_table_over_recovered_densities_can_be_undone(user):
    project = open_project(find_example("bayes-rule").path)
    assert not len(project.document.samples)
    user.window.show_project(project, saved=False)
    open_table(user)
    user.press("Ctrl+Z")
    assert (user.document, user.window.isWindowModified()) == (project.document, True)


def test_the_limit_of_undo_is_told_when_it_is_met(user, monkeypatch):
    monkeypatch.setattr("prviz.document.state.history._BYTES_A_STEP", 40_000_000)
    user.start_with(Samples.from_labels([[0, 0], [9, 9]], "AB"))
    user.tap(*[(x, 4) for x in range(1, 8)])
    assert "250 MB" in user.canvas.notices.message.text()
    user.press("Esc", *["Ctrl+Z"] * 6)
    assert len(user.document.samples) == 3
    assert "1 earlier step can no longer be undone" in user.canvas.notices.message.text()
    assert "250 MB" in user.window.commands.by_name["undo"].toolTip()
