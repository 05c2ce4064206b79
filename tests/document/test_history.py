import numpy as np

from prviz import Samples
from prviz.document.document import blank_document, document_of
from prviz.document.history import History
from prviz.document.sample_edits import place_samples


def noted(*notes, history=None):
    history = history or History(blank_document())
    for note in notes:
        history.document = history.document.but(notes=note)
        history.commit(f"Write {note}")
    return history


def undo_all(history):
    steps = 0
    while history.undo_label is not None:
        history.move(-1)
        steps += 1
    return steps


def large_history(budget):
    """Its points take 160,000 bytes, and its labels 80,000."""
    return History(document_of(Samples.from_labels(np.zeros((10_000, 2)))), budget)


def drag(history, times):
    for step in range(1, times + 1):
        history.document = place_samples(history.document, np.array([0]), np.array([[step, 0.0]]))
        history.commit("Move")


def test_undo_and_redo_walk_the_steps_and_stop_at_the_ends():
    history = noted("one", "two")
    history.move(-1)
    assert (history.document.notes, history.undo_label, history.redo_label) == (
        "one",
        "Write one",
        "Write two",
    )
    history.move(-5)
    assert (history.document, history.undo_label) == (blank_document(), None)
    history.move(5)
    assert (history.document.notes, history.redo_label) == ("two", None)


def test_an_edit_drops_what_was_undone_but_one_that_changes_nothing_does_not():
    history = noted("one", "two")
    history.move(-1)
    assert noted("one", history=history).redo_label == "Write two"
    assert noted("three", history=history).redo_label is None
    assert undo_all(history) == 2


def test_a_gesture_can_be_dropped():
    history = noted("one")
    history.document = history.document.but(notes="half done")
    assert history.committed.notes == "one"
    history.move(0)
    assert history.document.notes == "one"


def test_the_budget_forgets_the_oldest_steps():
    history = large_history(budget=80_000 + 10 * 163_000)
    drag(history, 30)
    assert undo_all(history) == 9
    assert history.document.samples.points[0, 0] == 21


def test_shared_arrays_count_once():
    assert undo_all(noted(*map(str, range(100)), history=large_history(budget=500_000))) == 100


def test_five_steps_are_kept_whatever_they_cost():
    history = large_history(budget=1)
    drag(history, 30)
    assert undo_all(history) == 5
