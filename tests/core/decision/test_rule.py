from fractions import Fraction

import numpy as np
import pytest

from prviz import PrvizError
from prviz.core.decision.rule import REJECTED, make_rule
from prviz.core.fast.bounds import UNSURE, certify


def rule_of(priors, loss=None, reject=None):
    return make_rule("ABCD"[: len(priors)], np.ones(len(priors), dtype=int), priors, loss, reject)[0]


def brute_force(likelihoods, priors, loss, reject):
    """In exact fractions, so that a tie is a tie."""
    classes = range(len(priors))
    joint = [likelihoods[true] * priors[true] for true in classes]
    risks = {
        decided: Fraction(sum(loss[true][decided] * joint[true] for true in classes), sum(joint))
        for decided in classes
        if priors[decided]
    }
    best = min(risks, key=risks.get)
    return REJECTED if reject is not None and risks[best] > reject else best


def random_settings(random):
    count = random.integers(2, 5)
    priors = random.integers(0, 4, count)
    priors[random.integers(count)] = 2
    zero_one = 1 - np.eye(count, dtype=int)
    losses = [zero_one, zero_one * random.integers(1, 4, (count, 1)), random.integers(0, 4, (count, count))]
    reject = [None, None, Fraction(0), Fraction(1, 4), Fraction(2, 5), Fraction(1)][random.integers(6)]
    return priors.tolist(), losses[random.integers(3)].tolist(), reject


def test_the_rule_equals_brute_force_ties_included():
    random = np.random.default_rng(0)
    for _ in range(300):
        priors, loss, reject = random_settings(random)
        likelihoods = random.integers(1, 6, (len(priors), 30))
        rule = rule_of(priors, loss, None if reject is None else float(reject))
        expected = [brute_force(column, priors, loss, reject) for column in likelihoods.T.tolist()]
        assert rule.decide(np.log(likelihoods) - 800).tolist() == expected, (priors, loss, reject)


def test_a_certified_decision_holds_for_all_scores_within_the_bounds():
    random, certified = np.random.default_rng(1), 0
    for _ in range(200):
        priors, loss, reject = random_settings(random)
        rule = rule_of(priors, loss, None if reject is None else float(reject))
        low = random.normal(0, 3, (len(priors), 40))
        verdicts = certify(rule, low, low + 0.5)
        sure = verdicts != UNSURE
        certified += sure.sum()
        for _ in range(4):
            corner = low + 0.5 * random.integers(2, size=low.shape)
            np.testing.assert_array_equal(rule.decide(corner)[sure], verdicts[sure])
    assert certified > 4000


def test_rows_of_the_loss_are_the_true_class():
    rule = rule_of([1, 1], [[0, 1], [5, 0]])
    assert rule.risks(np.array([[0.8], [0.2]])).ravel() == pytest.approx([1.0, 0.8])
    assert rule.decide(np.log([[0.8], [0.2]])).tolist() == [1]


def test_posteriors_stay_finite_far_from_the_data():
    posteriors = rule_of([1, 3]).posteriors(np.array([[-1e6, -1e200], [-1e6, -2e200]]))
    np.testing.assert_allclose(posteriors, [[0.25, 1], [0.75, 0]])


@pytest.mark.parametrize(
    ("priors", "expected"),
    [("counts", [0.75, 0, 0.25]), ("equal", [0.5, 0, 0.5]), ([0.1, 0.5, 0.4], [0.2, 0, 0.8])],
)
def test_an_empty_class_gives_its_prior_to_the_others(priors, expected):
    assert make_rule("ABC", np.array([3, 0, 1]), priors)[0].priors == pytest.approx(expected)


def test_priors_that_do_not_add_up_are_scaled_with_a_note():
    rule, notes = make_rule("AB", np.array([1, 1]), [1, 3])
    assert rule.priors.tolist() == [0.25, 0.75]
    assert "add up to 4" in notes[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"priors": "uniform"}, "Unknown priors"),
        ({"priors": [1]}, "each of the 2 classes"),
        ({"priors": [0, 0]}, "at least one above 0"),
        ({"priors": [-1, 2]}, "none below 0"),
        ({"loss": [[0, 1]]}, "2 by 2"),
        ({"loss": [[0, 1], [1]]}, "equal length"),
        ({"loss": [[0, -1], [1, 0]]}, "from 0"),
        ({"reject": -0.1}, "reject cost"),
        ({"reject": True}, "reject cost"),
        ({"reject": np.nan}, "finite"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(PrvizError, match=message):
        make_rule("AB", np.array([1, 1]), **settings)
