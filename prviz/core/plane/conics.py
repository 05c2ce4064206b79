"""The equation of a boundary between two quadratic scores, and the name of its shape."""

from dataclasses import dataclass, field

import numpy as np

from prviz.core.basics.arrays import Floats


@dataclass(frozen=True)
class Conic:
    """`coefficients` multiply x², xy, y², x, y and 1. A positive sum favours the first class."""

    kind: str
    coefficients: tuple[float, ...]
    origin: tuple[float, float] = field(default=(0.0, 0.0), repr=False)
    shifted: tuple[float, ...] | None = field(default=None, repr=False)
    """Internal: the coefficients about `origin`, if the data lie so far out that the plain ones cancel."""
    side: int = field(default=0, repr=False)
    """Internal: if the kind is "none", 1 if the first class always wins, -1 if the second, 0 if they tie."""


def no_boundary(side: float) -> Conic:
    return Conic("none", (0.0, 0.0, 0.0, 0.0, 0.0, float(side)), side=int(side))


def conic_kind(
    curvature: Floats, gradient: Floats, value: float, frame: Floats, noise: float
) -> tuple[str, int]:
    """The shape of the zeros of d'·curvature·d + gradient·d + value, and the `side` of its Conic.

    `frame` maps a unit step to the scale of the classes, where a term below `noise` is only rounding.
    Zeros that separate nothing, such as a single point, are "none".
    """
    bends, directions = np.linalg.eigh(frame.T @ curvature @ frame)
    slopes = directions.T @ frame.T @ gradient
    bent = np.abs(bends) > noise
    if (np.abs(slopes[~bent]) > noise * (1 + np.abs(slopes).max())).any():
        return ("parabola" if bent.any() else "line"), 0
    if not bent.any():
        return "none", 0 if abs(value) <= noise else int(np.sign(value))
    drops = slopes[bent] ** 2 / (4 * bends[bent])
    at_centre = value - drops.sum()
    through_centre = abs(at_centre) <= noise * (1 + abs(value) + np.abs(drops).sum())
    if bent.all() and bends[0] * bends[1] < 0:
        return ("crossing lines" if through_centre else "hyperbola"), 0
    if through_centre or at_centre * bends[bent][0] > 0:
        return "none", int(np.sign(bends[bent][0]))
    if not bent.all():
        return "parallel lines", 0
    (xx, xy), (_, yy) = curvature
    is_round = np.hypot(xx - yy, 2 * xy) <= noise * abs(xx + yy)
    return ("circle" if is_round else "ellipse"), 0
