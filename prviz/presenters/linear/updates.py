"""The perceptron's updates, as homework writes them."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.wording import counted
from prviz.core.classifiers.perceptron import Updates
from prviz.core.data.positive import present_classes
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, Topic, value, vector

_MOST_ROWS = 30
_ROWS_BEFORE = 5


def update_report(updates: Updates, step: int | None, numbers: Ints) -> list[Block]:
    """The table has the updates around `step`. numbers: (n,) what each training sample is called."""
    first = 0 if step is None or updates.count <= _MOST_ROWS else max(step - _ROWS_BEFORE, 0)
    steps = np.arange(first, min(first + _MOST_ROWS, updates.count) + 1)
    vectors = updates.vectors(steps)
    two_classes = vectors.shape[1] == 1
    if updates.update == "batch":
        header: list[Cell] = ["Wrong", "Added", ("New ", Math("w"))] if two_classes else ["Wrong"]
    elif two_classes:
        header = ["Sample", Math("t a"), Math("t wᵀa"), ("New ", Math("w"))]
    else:
        header = ["Sample", "Rewarded", "Its new weights", "Punished", "Its new weights"]
    rows: list[list[Cell]] = [
        [
            f"{update:,}",
            f"{updates.corrections.pass_of(update):,}",
            *_row(updates, update, before, after, numbers),
        ]
        for update, before, after in zip(steps[1:].tolist(), vectors, vectors[1:], strict=False)
    ]
    marked = frozenset((row, 0) for row in np.flatnonzero(steps[1:] == step).tolist())
    record = updates.corrections
    corrected = [] if updates.update == "batch" else record.rows[steps[:-1]].tolist()
    table = Table(["", "Pass", *header], rows, marked, topics=[Topic("part", row) for row in corrected])
    blocks: list[Block] = [Heading("Updates", "updates"), _rule(updates, two_classes), table]
    if corrected:
        blocks.append(Sentence("Samples are numbered without any that are held out."))
    if len(rows) < updates.count:
        blocks.append(
            Sentence(f"These are {len(rows)} of {updates.count:,} updates. Step through to see others.")
        )
    if updates.converged:
        blocks.append(
            Sentence(f"Pass {len(updates.corrections.pass_ends):,} finds no wrong sample, so it stops.")
        )
    elif len(updates.errors[0]) <= updates.count:
        blocks.append(
            Sentence(f"The best weights were sought among {len(updates.errors[0]):,} evenly spaced updates.")
        )
    return blocks


def _rule(updates: Updates, two_classes: bool) -> Sentence:
    rate = "" if updates.rate == 1 else f"{value(updates.rate).source} "
    when = " A pass adds those of all its wrong samples at once." if updates.update == "batch" else ""
    if not two_classes:
        return Sentence(
            (
                "From weights of 0, a sample is wrong unless its class alone scores highest. It adds ",
                Math(f"{rate}a"),
                f" to that class's weights, and takes it from those of the strongest rival.{when}",
            )
        )
    first, second = (updates.samples.classes[index] for index in present_classes(updates.samples))
    return Sentence(
        (
            *("From ", Math("w = 0"), ", a sample is wrong unless ", Math("t wᵀa > 0")),
            *(
                ", and then adds ",
                Math(f"{rate}t a"),
                ". ",
                Math("t"),
                f" is +1 for {first} and −1 for {second}.{when}",
            ),
        )
    )


def _row(updates: Updates, update: int, before: Floats, after: Floats, numbers: Ints) -> list[Cell]:
    record, two_classes = updates.corrections, len(after) == 1
    rows, rivals = record.rows[record.entries(update)], record.rivals[record.entries(update)]
    if updates.update == "batch":
        added = [vector(_tidy(after[0] - before[0], after[0])), vector(after[0])] if two_classes else []
        return [counted(len(rows), "sample"), *added]
    row, own, rival = rows[0], record.classes[rows[0]], rivals[0]
    if two_classes:
        signed = record.inputs[row] * (1 - 2 * own)
        lead = _tidy(signed @ before[0], np.abs(signed) @ np.abs(before[0]))
        return [f"{numbers[row]:,}", vector(signed), value(float(lead)), vector(after[0])]
    names = [updates.samples.classes[index] for index in present_classes(updates.samples)]
    return [f"{numbers[row]:,}", names[own], vector(after[own]), names[rival], vector(after[rival])]


def _tidy(amounts: Floats, sizes: Floats) -> Floats:
    """What is 0 by hand is shown as 0."""
    return np.where(np.abs(amounts) < 1e-13 * np.abs(sizes), 0.0, amounts)
