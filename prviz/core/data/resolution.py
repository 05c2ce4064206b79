"""The lower limit on coordinates.

It is on how far the samples spread, not on single values: 1e-200 among ordinary numbers is as harmless as 0.
`Samples` itself does not check it, so that any project opens and any sample can be deleted or moved.
"""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.checks import MIN_RANGE, MIN_RANGE_FOR_VARIANCES, PrvizError


def check_widest_range(points: Floats, limit: float = MIN_RANGE) -> None:
    """For distances, to which a narrow feature rightly adds nothing beside a wide one."""
    widest = _ranges(points).max(initial=0)
    if 0 < widest < limit:
        raise PrvizError(
            f"The samples differ by at most {widest:.2g}, and differences below {limit:g} are lost in "
            "rounding: rescale the features."
        )


def check_each_range(points: Floats, limit: float = MIN_RANGE_FOR_VARIANCES) -> None:
    """For methods that measure each feature by its own variance. A constant feature loses nothing."""
    for position, span in enumerate(_ranges(points), 1):
        if 0 < span < limit:
            raise PrvizError(
                f"The values of feature {position} differ by at most {span:.2g}, and below {limit:g} "
                "their variance is lost in rounding: rescale that feature."
            )


def check_variances(points: Floats, mixes_features: bool) -> None:
    """Where the variances of the features are mixed, as in a spherical covariance, only the widest counts."""
    if mixes_features:
        check_widest_range(points, MIN_RANGE_FOR_VARIANCES)
    else:
        check_each_range(points)


def _ranges(points: Floats) -> Floats:
    """Or those of the first rows, if they are enough to pass every check."""
    if not len(points):
        return np.zeros(0)
    head = points[:8].max(axis=0) - points[:8].min(axis=0)
    if head.min() >= MIN_RANGE_FOR_VARIANCES:
        return np.asarray(head)
    # Column by column is many times faster than along an axis of a tall array.
    return np.array([np.ptp(column) for column in points.T])
