"""Undo and redo over Document snapshots, bounded by memory."""

from typing import NamedTuple

from prviz.document.document import Document

BUDGET_BYTES = 96_000_000
# Even a million samples keep this many steps.
_FEWEST_STEPS = 5
_BYTES_A_STEP = 2_000


class _Step(NamedTuple):
    label: str
    document: Document


class History:
    """`document` is what is shown. During a gesture it runs ahead of the last step."""

    def __init__(self, document: Document, budget: int = BUDGET_BYTES) -> None:
        self.document = document
        self._steps = [_Step("", document)]
        self._position = 0
        self._budget = budget

    @property
    def committed(self) -> Document:
        return self._steps[self._position].document

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._position].label if self._position else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._position + 1].label if self._position + 1 < len(self._steps) else None

    def commit(self, label: str) -> None:
        if self.document == self.committed:
            self._steps[self._position] = self._steps[self._position]._replace(document=self.document)
            return
        self._steps[self._position + 1 :] = [_Step(label, self.document)]
        self._forget_oldest()
        self._position = len(self._steps) - 1

    def move(self, steps: int) -> None:
        """-1 undoes, 1 redoes, and 0 only drops a gesture."""
        self._position = min(max(self._position + steps, 0), len(self._steps) - 1)
        self.document = self.committed

    def _forget_oldest(self) -> None:
        seen: set[int] = set()
        used = 0
        for age, (_, document) in enumerate(reversed(self._steps)):
            used += _BYTES_A_STEP
            for samples in filter(None, (document.samples, document.test)):
                for array in (samples.points, samples.labels):
                    if id(array) not in seen:
                        used += array.nbytes
                        seen.add(id(array))
            if used > self._budget and age > _FEWEST_STEPS:
                del self._steps[:-age]
                return
