"""The perceptron's weights and training errors at many steps at once, from the record of its corrections."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.progress import batches
from prviz.core.linear.perceptron import Corrections, weight_rounding


def weights_after(record: Corrections, steps: Ints) -> Floats:
    """(s, V, K) the weights after each of these rising numbers of updates."""
    from scipy.sparse import coo_array

    count, ends = record.classes.max() + 1, record.ends[steps]
    rows, rivals = record.rows[: ends[-1]], record.rivals[: ends[-1]]
    stretches = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0)) * count
    # How often each sample was added to each class, between one of the steps and the next.
    cells = np.append(stretches + record.classes[rows], stretches + rivals), np.tile(rows, 2)
    times = coo_array((np.repeat([1.0, -1.0], len(rows)), cells), (len(ends) * count, len(record.inputs)))
    vectors = (times.tocsr() @ record.inputs).reshape(len(ends), count, -1)[:, : 1 if count == 2 else count]
    vectors = vectors.cumsum(axis=0)
    return np.where(np.abs(vectors) < weight_rounding(record.inputs), 0.0, vectors)


def errors_after(record: Corrections, steps: Ints, ranks: Sequence[int]) -> Ints:
    """(s,) how many samples those weights decide wrongly. The class of lower rank wins a tie."""
    vectors = weights_after(record, steps)
    if vectors.shape[1] == 1:
        vectors = np.concatenate([vectors, 0 * vectors], axis=1)
    errors = np.zeros(len(vectors), dtype=np.intp)
    for own in range(record.classes.max() + 1):
        inputs = record.inputs[record.classes == own]
        tie = np.abs(inputs).max(axis=0) @ weight_rounding(record.inputs)
        for part in batches(len(vectors), 2**16 // len(inputs)):
            wrong = np.zeros((len(inputs), len(vectors[part])), dtype=bool)
            for rival in range(vectors.shape[1]):
                if rival != own:
                    leads = inputs @ (vectors[part, own] - vectors[part, rival]).T
                    wrong |= leads <= tie if ranks[rival] < ranks[own] else leads < -tie
            errors[part] += wrong.sum(axis=0, dtype=np.int32)
    return errors
