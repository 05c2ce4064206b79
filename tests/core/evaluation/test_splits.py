"""Shares, file order and marks."""

import math
from fractions import Fraction

import numpy as np
import pytest

from prviz import PrvizError, Samples
from prviz.core.evaluation.schemes import Scheme, Use
from prviz.core.evaluation.splits import held_out, split

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [10, 37, 100]))
SAMPLES = Samples(np.arange(147.0)[:, None], LABELS, ("A", "B", "C"))


@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize("percents", [(75, 0, 25), (70, 20, 10), (10, 0, 90), (33, 33, 34), (57, 29, 14)])
def test_each_cut_of_each_class_is_rounded_down(percents, in_order):
    training, validation, test = percents
    apart = held_out(SAMPLES, Scheme("hold-out", test / 100, validation=validation / 100, in_order=in_order))
    assert not set(apart.validation) & set(apart.test)
    for label, count in enumerate(SAMPLES.counts.tolist()):
        rows = np.flatnonzero(label == LABELS)
        first, second = (math.floor(Fraction(each, 100) * count) for each in (training, 100 - test))
        parts = [np.intersect1d(rows, part).tolist() for part in apart]
        assert list(map(len, parts)) == [second - first, count - second]
        if in_order:
            assert parts == [rows[first:second].tolist(), rows[second:].tolist()]


def test_a_share_is_fitted_and_all_are_judged():
    parts = split(SAMPLES, Scheme("share", fitted=0.1))
    assert parts.fitted.counts.tolist() == [1, 3, 10]
    assert len(parts.evaluated) == 147


def test_marked_rows_are_kept_from_the_fit():
    uses = np.zeros(147)
    uses[[3, 5]], uses[7] = Use.TEST, Use.VALIDATION
    parts = split(SAMPLES, Scheme("marked").with_uses(uses))
    assert parts.evaluated.points.ravel().tolist() == [3, 5]
    assert parts.validation.points.ravel().tolist() == [7]
    assert set(range(147)) - set(parts.fitted.points.ravel()) == {3, 5, 7}


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        (Scheme("share", fitted=0.05), "A has 10 samples, too few for a training share of 5%"),
        (Scheme("hold-out", validation=0.01), "A has 10 samples.* too few for a validation share of 1%"),
        (Scheme("marked"), "No labelled sample is marked as test"),
        (Scheme("marked").with_uses(Use.TEST * (LABELS == 1)), "No sample of B is left to fit"),
    ],
)
def test_a_class_that_is_left_with_nothing_is_named(scheme, message):
    with pytest.raises(PrvizError, match=message):
        split(SAMPLES, scheme)
