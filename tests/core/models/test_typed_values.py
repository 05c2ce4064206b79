import pytest

from prviz.core.basics.checks import PrvizError
from prviz.core.models.options import Number
from prviz.document.state.sweeps import typed_values

WHOLE, REAL = Number("k", "k", "", 1, 1, 10**6), Number("cost", "Cost", "", 1.0, 0.0, 1e9)


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("1,3..25", WHOLE, range(1, 26, 2)),
        ("1, 3, ..., 10", WHOLE, [1, 3, 5, 7, 9]),
        ("1,2,4..64", WHOLE, [1, 2, 4, 8, 16, 32, 64]),
        ("64 32 16…1", WHOLE, [64, 32, 16, 8, 4, 2, 1]),
        ("1..4, 4, 10, 20..40", WHOLE, [1, 2, 3, 4, 10, 20, 30, 40]),
        ("0,0.1..0.4", REAL, [0, 0.1, 0.2, 0.3, 0.4]),
        ("1e-3,0.01,.1..100", REAL, [0.001, 0.01, 0.1, 1, 10, 100]),
        ("1/4;1/2..1", REAL, [0.25, 0.5, 0.75, 1]),
    ],
)
def test_a_sweep_goes_on_by_its_step_or_its_ratio(text, option, expected):
    assert typed_values(text, option) == tuple(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no values of k"),
        ("1:2:25", "“1:2:25” is not a number"),
        ("1,nan", "not a number"),
        ("1e999999999", "not a number"),
        ("1/0", "not a number"),
        ("..5", "before them"),
        ("1,3..", "after them"),
        ("5,7..3", "do not lead towards 3"),
        ("3,3..9", "do not lead"),
        ("1..1e300", "limit of 200"),
        ("8,4,2..0", "limit of 200"),
        ("0.1..0.9", "steps of 1"),
        ("0..3", "k must be a whole number from 1"),
        ("1.5", "whole number"),
    ],
)
def test_a_sweep_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(PrvizError, match=cause):
        typed_values(text, WHOLE)
