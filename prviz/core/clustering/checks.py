"""The checks on input that every clustering method shares."""

import numpy as np
from numpy.typing import ArrayLike

from prviz.core.basics.arrays import Floats, as_floats, as_points, read_only
from prviz.core.basics.checks import MAX_COORDINATE, MAX_SAMPLES, PrvizError, check_seen_features, check_whole
from prviz.core.basics.wording import counted
from prviz.core.clustering.starts import MAX_SEED, distinct_count
from prviz.core.data.resolution import check_widest_range


def check_points(points: ArrayLike) -> Floats:
    """A copy, since results keep the points and the caller may go on to change them."""
    array = as_floats(points, "points")
    array = as_points(array, 1 if array.ndim == 1 and len(array) != 2 else None)
    check_seen_features(array.shape[1])
    if not len(array):
        raise PrvizError("There are no points to cluster: add some.")
    if len(array) > MAX_SAMPLES:
        raise PrvizError(f"{len(array):,} points are past the limit of {MAX_SAMPLES:,}: use fewer.")
    if np.abs(array).max() > MAX_COORDINATE:
        raise PrvizError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}: rescale the features.")
    check_widest_range(array)
    return read_only(np.array(array, order="F"))


def check_k(k: object, points: Floats) -> int:
    count = check_whole(k, "number of clusters", 1, MAX_SAMPLES)
    if (distinct := distinct_count(points, count)) < count:
        raise PrvizError(
            f"k = {count:,} is more than the {counted(distinct, 'distinct point')}: lower k or add points."
        )
    return count


def check_seed(seed: object) -> np.random.Generator:
    return np.random.default_rng(check_whole(seed, "seed", 0, MAX_SEED))
