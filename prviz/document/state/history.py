"""Undo and redo. Only the current Document is held whole, and a step holds how its samples differed."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from prviz.core.basics.arrays import Ints
from prviz.document.state.differences import Difference, difference, without_rows
from prviz.document.state.document import Document

BUDGET_BYTES = 250_000_000
# Even steps that each replace a huge table can be undone this many times.
_FEWEST_STEPS = 5
_BYTES_A_STEP = 2_000


class _Step(NamedTuple):
    """The way from a document to the one before or after it."""

    label: str
    document: Document
    """That other one, without the rows of its samples."""
    samples: Difference | None
    """None where both have the very same samples."""
    has_own_samples: bool
    nbytes: int


class History:
    """`document` is what is shown. During a gesture it runs ahead of `committed`."""

    def __init__(self, document: Document, budget: int = BUDGET_BYTES) -> None:
        self.document = self.committed = document
        self.has_own_samples = False
        """Whether the steps up to here have brought in samples that the user pasted, imported or typed."""
        self.forgotten = 0
        """How many of the oldest steps the budget has dropped."""
        self._undo: deque[_Step] = deque()
        self._redo: deque[_Step] = deque()
        self._budget = budget

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def commit(self, label: str, own_samples: bool | None = None) -> None:
        """`own_samples` sets `has_own_samples`, and undoing the step sets it back."""
        if self.document != self.committed:
            self._undo.append(self._step_back(label, self.document))
            self._redo.clear()
            self._forget_oldest()
            if own_samples is not None:
                self.has_own_samples = own_samples
        self.committed = self.document

    def move(self, steps: int, prepare: Callable[[Document], None] = lambda _: None) -> None:
        """-1 undoes, 1 redoes, and 0 only drops a gesture. If `prepare` raises, that step is not taken."""
        ahead, behind = (self._undo, self._redo) if steps < 0 else (self._redo, self._undo)
        for _ in range(min(abs(steps), len(ahead))):
            step, samples, gaps = ahead[-1], self.committed.samples, None
            if step.samples:
                samples, gaps = step.samples.applied_to(samples), step.samples.gaps
            document = step.document.but(samples=samples)
            prepare(document)
            behind.append(self._step_back(step.label, document, gaps))
            ahead.pop()
            self.committed, self.has_own_samples = document, step.has_own_samples
        self.document = self.committed

    def _step_back(self, label: str, new: Document, gaps: Ints | None = None) -> _Step:
        """From `new` to the committed document."""
        old = self.committed
        samples = None if new.samples is old.samples else difference(new.samples, old.samples, gaps)
        nbytes = _BYTES_A_STEP + (samples.nbytes if samples else 0)
        if old.test is not None and (new.test is None or new.test.points is not old.test.points):
            nbytes += old.test.points.nbytes + old.test.labels.nbytes
        if new.scheme.marks is not old.scheme.marks:
            nbytes += len(old.scheme.marks)
        return _Step(label, old.but(samples=without_rows(old.samples)), samples, self.has_own_samples, nbytes)

    def _forget_oldest(self) -> None:
        used = sum(step.nbytes for step in self._undo)
        while used > self._budget and len(self._undo) > _FEWEST_STEPS:
            used -= self._undo.popleft().nbytes
            self.forgotten += 1
