"""Runs of consecutive indices."""

import numpy as np

from prviz.core.basics.arrays import Ints


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, laid end to end."""
    indices: Ints = (starts - lengths.cumsum() + lengths).repeat(lengths)
    indices += np.arange(len(indices))
    return indices
