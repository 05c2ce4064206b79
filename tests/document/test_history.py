import tracemalloc

import numpy as np
import pytest

from prviz import Samples
from prviz.core.evaluation.schemes import Use
from prviz.document.edits.classes import add_class, delete_class, replace_samples
from prviz.document.edits.samples import (
    add_samples,
    mark_samples,
    move_drawn_samples,
    move_samples,
    relabel_samples,
    remove_samples,
)
from prviz.document.state.document import blank_document, document_of
from prviz.document.state.history import History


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
    """Every value changes, so each step holds all the points."""
    for step in range(1, times + 1):
        history.document = move_samples(history.document, np.arange(10_000), np.array([[step, step]]))
        history.commit("Move")


def random_samples(rng, count, features, kind="normal"):
    points = rng.normal(size=(count, features))
    # Rounding gives many equal rows, and both 0 and -0.
    points = {"normal": points, "rounded": points.round(), "by column": np.asfortranarray(points)}[kind]
    return Samples(points, rng.integers(-1, 3, count), ("a", "b", "c"))


def random_edit(rng, document):
    count, features = document.samples.points.shape
    rows = rng.choice(count, rng.integers(count + 1) // rng.choice([1, 8]), replace=False)
    some = rng.normal(size=(len(rows) + 1, features)).round()
    edits = [
        lambda: move_samples(document, rows, some[1:]),
        lambda: move_samples(document, rows, -document.samples.points[rows]),
        lambda: add_samples(document, some, 0),
        lambda: remove_samples(document, rows),
        lambda: relabel_samples(document, rows, 1),
        lambda: mark_samples(document, rows, Use.TEST),
        lambda: delete_class(add_class(document), 0),
        lambda: replace_samples(document, random_samples(rng, rng.integers(40), rng.integers(2, 4))),
        lambda: document.but(test=document.samples),
    ]
    return edits[rng.integers(len(edits))]()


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
    history = large_history(budget=10 * 163_000)
    drag(history, 30)
    assert undo_all(history) == 10
    assert (history.document.samples.points[0, 0], history.forgotten) == (20, 20)


def test_shared_arrays_count_once():
    assert undo_all(noted(*map(str, range(100)), history=large_history(budget=500_000))) == 100


def test_five_steps_are_kept_whatever_they_cost():
    history = large_history(budget=1)
    drag(history, 30)
    assert undo_all(history) == 5


@pytest.mark.parametrize("kind", ["normal", "rounded", "by column"])
@pytest.mark.parametrize("seed", range(5))
def test_any_walk_through_the_history_restores_each_document_bit_for_bit(seed, kind):
    rng = np.random.default_rng(seed)
    history = History(document_of(random_samples(rng, 40, 3, kind)))
    snapshots, position = [history.document], 0
    for step in range(150):
        if rng.random() < 0.6:
            history.document = random_edit(rng, history.document).but(notes=str(step))
            history.commit("Edit")
            snapshots[position + 1 :], position = [history.document], position + 1
        else:
            history.move(steps := int(rng.integers(-5, 6)))
            position = np.clip(position + steps, 0, len(snapshots) - 1)
        assert history.document == snapshots[position]
        assert history.document.samples.points.tobytes() == snapshots[position].samples.points.tobytes()


def nudge_all(document):
    points = document.samples.points
    return move_drawn_samples(document, np.arange(len(points)), points[:, :2] + 1)


SCATTERED = np.array([3, 500, 501, 1_700])


@pytest.mark.parametrize("kind", ["normal", "rounded"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda document: move_samples(document, SCATTERED, document.samples.points[SCATTERED] + 1),
        lambda document: add_samples(document, np.ones((2, 200)), 0),
        lambda document: remove_samples(document, SCATTERED),
        lambda document: relabel_samples(document, SCATTERED, (document.samples.labels[3] + 1) % 3),
        nudge_all,
    ],
    ids=["move", "add", "delete", "relabel", "nudge all"],
)
def test_an_edit_of_a_large_table_costs_what_it_changed(edit, kind):
    samples = random_samples(np.random.default_rng(0), 2_000, 200, kind)
    history = History(document_of(samples))
    tracemalloc.start()
    for _ in range(7):
        history.document = edit(history.document)
        history.commit("Edit")
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 1.2 * samples.points.nbytes  # one copy is the current document
    assert undo_all(history) == 7
    assert history.document.samples == samples
