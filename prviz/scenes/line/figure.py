"""The figure along a line, for the canvas of one feature and for a cross-section alike.

`x` has n positions. `decided` has the decision on each of the n - 1 steps between them, and `best` has
the one that the rule would make there if no threshold had been moved.
"""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.decision.rule import REJECTED
from prviz.document.state.settings import ClassStyle
from prviz.figures.figure import LegendEntry
from prviz.figures.marks import DOTTED, MUTED, Areas, Fill, Mark, Stroke
from prviz.figures.shapes import between
from prviz.presenters.general.decisions import REJECT_FILL, THRESHOLD

OPTIMUM = Stroke(MUTED, 1.3, DOTTED)
EXTRA = Fill("#d11149", 0.8)
ERROR_OPACITY = 0.42
THRESHOLD_ENTRY = LegendEntry("threshold", THRESHOLD)
_BAND_OPACITY = 0.09


def bands(x: Floats, decided: Ints, styles: Sequence[ClassStyle], bottom: float, top: float) -> list[Mark]:
    """The regions."""
    marks: list[Mark] = []
    for decision in np.unique(decided).tolist():
        steps = (decided == decision) & (x[1:] != x[:-1])
        rings = between(x, np.full_like(x, bottom), np.full_like(x, top), steps)
        if decision == REJECTED:
            marks.append(Areas(rings, REJECT_FILL._replace(opacity=0.4)))
        else:
            marks.append(Areas(rings, Fill(styles[decision].colour, _BAND_OPACITY)))
    return marks


def error_rings(
    x: Floats, decided: Ints, density: Floats, costs: Floats, top: float = np.inf
) -> list[Floats]:
    """The area under one class's prior × density, times what each decision costs for that class."""
    rings: list[Floats] = []
    for decision in np.unique(decided[decided != REJECTED]).tolist():
        if cost := costs[decision]:
            rings += between(x, np.zeros_like(x), np.minimum(cost * density, top), decided == decision)
    return rings


def extra_rings(x: Floats, decided: Ints, best: Ints, curves: Floats) -> list[Floats]:
    """Between the curve that should have won and the one that does, where the first is higher."""
    differing = (best != decided) & (best != REJECTED) & (decided != REJECTED)
    rings: list[Floats] = []
    for winner, chosen in np.unique(np.column_stack([best, decided])[differing], axis=0).tolist():
        lead = curves[winner] - curves[chosen]
        steps = (best == winner) & (decided == chosen) & (lead[1:] + lead[:-1] > 0)
        rings += between(x, curves[chosen], curves[winner], steps)
    return rings
