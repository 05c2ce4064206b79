"""Colours that stay with a group of samples, whichever method finds it and however that numbers it."""

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.document.state.styles import COLOURS, SHAPES, ClassStyle, nth_style

# A legend of more would crowd out the plot.
MOST_NAMED_CLUSTERS = 30
_MOST_NUMBERS = 20_000


def partition_styles(points: Floats, labels: Ints, count: int) -> tuple[ClassStyle, ...]:
    """The nth landmark gives the nth style to its cluster, unless that has one already.

    Landmarks lie far out, where methods seldom disagree. The other clusters share the styles that are left,
    in the order of their first samples.
    """
    numbers: dict[int, int] = {}
    for number, row in enumerate(_landmarks(points, count)):
        numbers.setdefault(int(labels[row]), number)
    found, first_rows = np.unique(labels, return_index=True)
    left = (number for number in range(count) if number not in numbers.values())
    for cluster in [*found[first_rows.argsort()].tolist(), *range(count)]:
        if cluster not in numbers:
            numbers[cluster] = next(left)
    return tuple(nth_style(numbers[cluster]) for cluster in range(count))


def map_styles(centres: Floats) -> tuple[ClassStyle, ...]:
    """Colours must repeat, so as on a map each cluster takes the one that is used farthest from it."""
    gaps = np.full((len(COLOURS), len(centres)), np.inf)  # from each colour's nearest use
    uses = np.zeros(len(COLOURS), dtype=np.intp)
    styles = []
    for index, centre in enumerate(centres):
        colour = int(gaps[:, index].argmax())
        styles.append(ClassStyle(COLOURS[colour], SHAPES[(colour + uses[colour]) % len(SHAPES)]))
        gaps[colour] = np.minimum(gaps[colour], np.linalg.norm(centres - centre, axis=1))
        uses[colour] += 1
    return tuple(styles)


def _landmarks(points: Floats, count: int) -> list[int]:
    """The row of the leftmost sample, and then each time of the one farthest from those so far."""
    step = min(points.size // _MOST_NUMBERS, len(points) // 200) + 1
    some = points[::step]
    spans = np.ptp(some, axis=0)
    scaled = (some - some[0]) / np.where(spans > 0, spans, 1)
    rows, distances = [int(scaled[:, 0].argmin())], np.full(len(some), np.inf)
    while len(rows) < count:
        distances = np.minimum(distances, ((scaled - scaled[rows[-1]]) ** 2).sum(axis=1))
        rows.append(int(distances.argmax()))
    return [row * step for row in rows]
