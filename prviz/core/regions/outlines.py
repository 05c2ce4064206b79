"""Smooth outlines of a picture of decisions.

A boundary crosses between every two neighbouring pixel centres that differ, and bisection finds where. The
crossings are joined into arcs, each shared by the regions on its two sides, so that no gap opens between
regions and each boundary is drawn once.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prviz.core.arrays import Bools, Floats, Ints
from prviz.core.progress import checkpoint
from prviz.core.regions.grid import Grid

_OUTSIDE = -3
_STRAIGHT_PIXELS = 0.1


@dataclass(frozen=True)
class Outlines:
    """boundaries: polylines. rings: for each decision, closed polylines to be filled even-odd."""

    boundaries: list[Floats]
    rings: dict[int, list[Floats]]


class _Crossings(NamedTuple):
    """Each leads from one corner between four pixels to the next, with the lower decision on its left."""

    near: Ints  # (2, n) column and row of the lower pixel of the two
    step: Ints  # (2, n) from there to the other pixel
    near_decision: Ints
    far_decision: Ints
    start: Ints
    end: Ints


def trace_outlines(
    grid: Grid, decisions: Ints, decide: Callable[[Floats], Ints], bisections: int
) -> Outlines:
    """Outlines whose corners are within 2^-(bisections + 1) pixels of the true boundary."""
    crossings = _find_crossings(np.pad(decisions, 1, constant_values=_OUTSIDE))
    left = np.minimum(crossings.near_decision, crossings.far_decision)
    right = np.maximum(crossings.near_decision, crossings.far_decision)
    places = _bisect(grid, crossings, np.flatnonzero(left != _OUTSIDE), decide, bisections)
    places, order, lengths = _chain(crossings, places)
    offsets = np.cumsum(lengths) - lengths
    kept = _simplify(places[:, order], offsets)
    points = grid.points(*places[:, order[kept]])
    cuts = [*np.searchsorted(kept, offsets).tolist(), len(kept)]

    boundaries = []
    leaving: dict[int, dict[int, list[tuple[Floats, int]]]] = defaultdict(lambda: defaultdict(list))
    inner = order[offsets + 1]
    ends = zip(order[offsets].tolist(), order[offsets + lengths - 1].tolist(), strict=True)
    for index, (low, high, (head, tail)) in enumerate(
        zip(left[inner].tolist(), right[inner].tolist(), ends, strict=True)
    ):
        arc = points[cuts[index] : cuts[index + 1]]
        leaving[high][tail].append((arc[::-1], head))
        if low != _OUTSIDE:
            leaving[low][head].append((arc, tail))
            boundaries.append(arc)
    return Outlines(boundaries, {decision: _close(arcs) for decision, arcs in sorted(leaving.items())})


def _find_crossings(padded: Ints) -> _Crossings:
    width = padded.shape[1]
    flat = padded.ravel()
    across = np.flatnonzero(flat[:-1] != flat[1:])
    up = np.flatnonzero(flat[:-width] != flat[width:])
    pixel = np.concatenate([across, up])
    is_up = np.arange(len(pixel)) >= len(across)
    near, far = flat[pixel], flat[pixel + np.where(is_up, width, 1)]
    # A corner is numbered like the pixel below and left of it.
    other_corner = pixel - np.where(is_up, 1, width)
    arrives = (near < far) != is_up
    rows, columns = np.divmod(pixel, width)
    return _Crossings(
        np.stack([columns - 1, rows - 1]),
        np.stack([~is_up, is_up]).astype(np.intp),
        near,
        far,
        np.where(arrives, other_corner, pixel),
        np.where(arrives, pixel, other_corner),
    )


def _bisect(
    grid: Grid, crossings: _Crossings, which: Ints, decide: Callable[[Floats], Ints], bisections: int
) -> Floats:
    along = np.full(len(crossings.start), 0.5)
    near, step, decision = crossings.near[:, which], crossings.step[:, which], crossings.near_decision[which]
    for depth in range(bisections):
        checkpoint()
        same = decide(grid.points(*(near + step * along[which]))) == decision
        along[which] += (same - 0.5) / 2 ** (depth + 1)
    return np.asarray(crossings.near + crossings.step * along)


def _chain(crossings: _Crossings, places: Floats) -> tuple[Floats, Ints, Ints]:
    """The places with the junctions appended, their indices arc after arc, and each arc's length."""
    count = len(crossings.start)
    _, corner, degree = np.unique(
        np.concatenate([crossings.start, crossings.end]), return_inverse=True, return_counts=True
    )
    start, end = corner[:count], corner[count:]
    is_junction = degree > 2
    junctions = np.stack([np.bincount(corner, np.tile(axis, 2)) / degree for axis in places])
    departure = np.zeros(len(degree), dtype=np.intp)
    departure[start] = np.arange(count)
    following = np.where(is_junction[end], count + end, departure[end]).tolist()

    order: list[int] = []
    offsets = []

    def walk(head: int, crossing: int) -> None:
        offsets.append(len(order))
        order.append(head)
        while crossing < count and crossing != head:
            order.append(crossing)
            crossing = following[crossing]
        order.append(crossing)

    openers = np.flatnonzero(is_junction[start])
    for junction, crossing in zip((count + start[openers]).tolist(), openers.tolist(), strict=True):
        walk(junction, crossing)
    on_loop = np.ones(count + len(degree), dtype=bool)
    on_loop[order] = False
    walked: set[int] = set()
    for crossing in np.flatnonzero(on_loop[:count]).tolist():
        if crossing not in walked:
            walk(crossing, following[crossing])
            walked.update(order[offsets[-1] :])
    return np.hstack([places, junctions]), np.array(order), np.diff(offsets, append=len(order))


def _simplify(places: Floats, offsets: Ints) -> Ints:
    """The indices worth keeping: every second point goes, again and again, while its line stays as good."""
    fixed: Bools = np.zeros(places.shape[1], dtype=bool)
    fixed[offsets] = fixed[offsets - 1] = True
    kept = np.arange(places.shape[1])
    drift = np.zeros(len(kept))  # of the segment that ends at each point
    for _ in range(7):
        x, y = places[:, kept]
        before, point, after = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
        chord_x, chord_y = x[after] - x[before], y[after] - y[before]
        off = np.abs(chord_x * (y[point] - y[before]) - chord_y * (x[point] - x[before]))
        length = np.hypot(chord_x, chord_y)
        merged = np.maximum(drift[kept[point]], drift[kept[after]]) + off / np.maximum(length, 1e-9)
        spare = (merged < _STRAIGHT_PIXELS) & (length > 1) & ~fixed[kept[point]]
        drift[kept[after][spare]] = merged[spare]
        kept = np.delete(kept, 2 * np.flatnonzero(spare) + 1)
    return kept


def _close(leaving: dict[int, list[tuple[Floats, int]]]) -> list[Floats]:
    """Rings from arcs listed by their first point. Any pairing at a junction fills the same area."""
    rings = []
    for head, arcs in leaving.items():
        while arcs:
            arc, tail = arcs.pop()
            parts = [arc]
            while tail != head:
                arc, tail = leaving[tail].pop()
                parts.append(arc[1:])
            rings.append(np.concatenate(parts))
    return rings
