"""Samples at one and the same place, which would otherwise look like one."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.figures.figure import Resolution
from prviz.figures.marks import MUTED, Label, Mark, Marker, Scatter
from prviz.figures.scatter import CROWD, count_in_view

_MOST_BEHIND = 2
_MOST_COUNTED_PILES = 8
# Among more samples than this, a count would be buried.
_SPARSE = 60
_MOST_SAMPLES = 100_000
_STEP = 0.3  # of a marker's size


def pile_marks(scatters: Sequence[Scatter], resolution: Resolution, upright: bool) -> list[Mark]:
    """To go under `scatters`: covered samples peep out like cards in a pile. A few piles are counted too.

    An `upright` pile does not lean, so that with one feature it stays at its value.
    """
    view = resolution.view
    in_view = sum(count_in_view(each.points, view) for each in scatters)
    if not 1 < in_view <= (CROWD if resolution.draft else _MOST_SAMPLES):
        return []
    points, kinds, markers = _joined(scatters)
    # Reversed, so that the first sample of each pile is the one on top.
    rows = np.flatnonzero(view.contains(points))[::-1]
    points, kinds = points[rows], kinds[rows]
    _, tops, piles, counts = np.unique(
        points @ (1, 1j), return_index=True, return_inverse=True, return_counts=True
    )
    if len(tops) == len(points):
        return []
    # Another class in the pile matters more than another sample of the top one's.
    is_top = np.arange(len(points)) == tops[piles]
    order = np.lexsort([kinds == kinds[tops[piles]], ~is_top, piles])
    depths = np.arange(len(order)) - (np.cumsum(counts) - counts)[piles[order]]
    step = max(_STEP * markers[0].size, 2) * view.span / (resolution.width, resolution.height)
    lift = step * (0, 1) if upright else step
    marks: list[Mark] = []
    for depth in range(_MOST_BEHIND, 0, -1):
        behind = order[depths == depth]
        marks.append(Scatter(points[behind] + depth * lift, markers, kinds[behind]))
    several = np.flatnonzero(counts > 1)
    if len(several) <= _MOST_COUNTED_PILES and len(tops) <= _SPARSE:
        for pile in several.tolist():
            beside = points[tops[pile]] + (min(counts[pile] - 1, _MOST_BEHIND) + 1.6) * step * (1, 0.6)
            marks.append(Label(f"×{counts[pile]:,}", beside[None], MUTED, (0, 0.5), backed=False))
    return marks


def _joined(scatters: Sequence[Scatter]) -> tuple[Floats, Ints, list[Marker]]:
    markers: list[Marker] = []
    kinds = []
    for each in scatters:
        assert each.kinds is not None
        kinds.append(len(markers) + each.kinds % len(each.markers))
        markers += each.markers
    return np.vstack([each.points for each in scatters]), np.concatenate(kinds), markers
