"""How thresholds and areas of error are drawn over a line."""

import numpy as np

from prviz.core.basics.arrays import Bools, Floats
from prviz.figures.marks import DOTTED, INK, MUTED, Fill, Lines, Stroke

THRESHOLD = Stroke(INK, 1.5)
OPTIMUM = Stroke(MUTED, 1.3, DOTTED)
EXTRA = Fill("#d11149", 0.8)
ERROR_OPACITY = 0.42


def uprights(places: Floats, bottom: float, top: float, stroke: Stroke) -> Lines:
    return Lines([np.array([[at, bottom], [at, top]]) for at in places], stroke)


def between(x: Floats, low: Floats, high: Floats, steps: Bools) -> list[Floats]:
    """A ring between two curves for each run of chosen steps."""
    edges = np.flatnonzero(np.diff(steps, prepend=False, append=False)).reshape(-1, 2)
    return [
        np.column_stack([np.append(x[run], x[run][::-1]), np.append(high[run], low[run][::-1])])
        for run in (slice(start, stop + 1) for start, stop in edges.tolist())
    ]
