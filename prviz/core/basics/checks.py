"""The one exception that bad input raises, and the stated limits on input."""

import numbers
from collections.abc import Iterable

MAX_SAMPLES = 1_000_000
MAX_CLASSES = 64
# Of k-means. The other methods stop at MAX_CLASSES.
MAX_CLUSTERS = 256
# That a classifier or a clustering sees. A wider table is held whole, to be projected or chosen from.
MAX_FEATURES = 2_000
MAX_TABLE_FEATURES = 20_000
# Samples times features, where they are drawn and not read from a file.
MAX_VALUES = 20_000_000
# Of a sparse file, since each zero takes room once it is read.
MAX_SPARSE_VALUES = 50_000_000
MAX_FILE_BYTES = 100_000_000
MAX_EXPORT_SIDE = 16_384
# Squares and determinants of coordinates up to this size stay finite.
MAX_COORDINATE = 1e50
# Samples must spread at least this far, or their squared distances underflow.
MIN_RANGE = 1e-150
# A smaller standard deviation counts as none, which keeps determinants and Mahalanobis distances finite.
MIN_DEVIATION = 1e-60
# A class, or a component of a mixture, is narrower than the range of all the samples.
MIN_RANGE_FOR_VARIANCES = 100 * MIN_DEVIATION


class PrvizError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""


def check_whole(value: object, what: str, low: int, high: int | None = None) -> int:
    """3.0 counts as whole, and True does not."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    number = int(value) if isinstance(value, numbers.Integral) and not isinstance(value, bool) else low - 1
    if number < low or (high is not None and number > high):
        span = f"of {low} or more" if high is None else f"from {low} to {high:,}"
        raise PrvizError(f"The {what} must be a whole number {span}, not {value!r}.")
    return number


def check_seen_features(count: int) -> None:
    if count > MAX_FEATURES:
        raise PrvizError(
            f"{count:,} features are past the limit of {MAX_FEATURES:,} for a classifier or a clustering: "
            "let it see only the two axes of a projection (PCA or Fisher), or choose fewer."
        )


def check_size(size: object) -> tuple[int, int]:
    sides = list(size) if isinstance(size, Iterable) else []
    if len(sides) != 2 or not all(isinstance(side, numbers.Integral) and int(side) > 0 for side in sides):
        raise PrvizError(f"The size must be a width and a height in whole pixels above 0, not {size!r}.")
    if max(sides) > MAX_EXPORT_SIDE:
        raise PrvizError(
            f"{sides[0]:,} by {sides[1]:,} is past the limit of {MAX_EXPORT_SIDE:,} pixels a side: "
            "choose a smaller size."
        )
    return int(sides[0]), int(sides[1])
