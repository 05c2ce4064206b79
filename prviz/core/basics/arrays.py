"""Array types, and the checks that turn a caller's array-likes into them."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prviz.core.basics.checks import PrvizError

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def as_floats(values: ArrayLike, what: str) -> Floats:
    """Finite real numbers, or an error that calls them `what`."""
    try:
        if np.iscomplexobj(values):
            raise PrvizError("they are complex")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise PrvizError(f"The {what} must be real numbers in rows of equal length ({error}).") from None
    if not np.isfinite(array).all() or (
        isinstance(values, np.ndarray) and np.any(getattr(values, "mask", 0))
    ):
        raise PrvizError(
            f"The {what} must be finite: remove or replace every NaN, infinity and masked value."
        )
    return array


def as_points(values: ArrayLike, features: int | None = None) -> Floats:
    """An (n, d) array, where d is `features` if that is known.

    A flat list of d numbers is one point, and with one feature a flat list holds a point in each number.
    """
    points = as_floats(values, "points")
    if points.ndim == 1 and (features == 1 or len(points) in (0, features or 2)):
        return points.reshape(-1, features or 2)
    if points.ndim == 0 and features == 1:
        return points.reshape(1, 1)
    if points.ndim != 2 or points.shape[1] != (features or points.shape[1] or 1):
        columns = "d" if features is None else features
        raise PrvizError(f"The points have shape {points.shape}: give one row for each, (n, {columns}).")
    return points
