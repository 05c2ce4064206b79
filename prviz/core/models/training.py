"""The course of a fit that was made in steps."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import numpy as np

from prviz.core.basics.arrays import Floats

_Scorer = TypeVar("_Scorer", covariant=True)


class Training(ABC, Generic[_Scorer]):
    """Step 0 is the start, and step `last` is the fit itself."""

    last: int

    @abstractmethod
    def scorer_at(self, step: int) -> _Scorer:
        """For a step before the last. It runs on a worker thread."""

    @abstractmethod
    def caption(self, step: int) -> str:
        """A few words with no full stop, such as "Epoch 3 of 200", for any step. It must be quick."""

    def weights(self) -> Floats | None:
        """Those of every step, if they are one array."""
        return None


def played_steps(last: int, most: int = 300) -> list[int]:
    """What an animation shows. Of a long run that is every step at first, and then ever fewer."""
    if last <= most:
        return list(range(last + 1))
    return [0, *np.unique(np.geomspace(1, last, most).round().astype(int)).tolist()]
