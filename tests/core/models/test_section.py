import numpy as np
import pytest
from scipy.stats import norm

from prviz import Samples, Truth, fit
from prviz.core.decision.rule import REJECTED
from prviz.core.models.section import cut_along, default_ends
from prviz.core.truth.bayes import bayes_model

MISTAKES = 1 - np.eye(2)
# Along y = 0, a unit Gaussian is a normal density in x times this.
HEIGHT = norm.pdf(0)


def pair(distance, priors=None, variance=1):
    return Truth({"A": [(1, (0, 0), np.eye(2))], "B": [(1, (distance, 0), np.diag([variance, 1]))]}, priors)


def risk(table, costs, reject=0):
    return (table[:, :-1] * costs).sum() + reject * table[:, -1].sum()


def level(start, stop):
    return np.array([[start, 0.0], [stop, 0.0]])


@pytest.mark.parametrize("reach", [9, 300, 20_000])
@pytest.mark.parametrize("distance", [0.5, 2, 8, 20])
def test_the_error_area_is_a_normal_tail_to_four_digits(distance, reach):
    length = distance + 2.1 * reach
    cut = cut_along(pair(distance).bayes_rule(), level(-reach, length - reach))
    assert cut.thresholds * length - reach == pytest.approx([distance / 2])
    assert risk(cut.errors.best, MISTAKES) == pytest.approx(norm.sf(distance / 2), 3e-5, 0)


def test_moving_the_threshold_adds_the_textbook_area():
    model = pair(2, [0.3, 0.7]).bayes_rule()
    for place in (-1.0, 0.5, 3.0):
        cut = cut_along(model, level(-9, 11), (0, (place + 9) / 20))
        expected = 0.3 * norm.sf(place) + 0.7 * norm.cdf(place - 2)
        assert risk(cut.errors.decided, MISTAKES) == pytest.approx(expected)
        assert risk(cut.errors.decided, MISTAKES) > risk(cut.errors.best, MISTAKES)


def test_the_risk_area_weighs_each_tail_by_its_loss():
    model = pair(2).bayes_rule([[0, 1], [5, 0]])
    cut, place = cut_along(model, level(-9, 11)), 1 - np.log(5) / 2
    expected = (norm.sf(place) + 5 * norm.cdf(place - 2)) / 2
    assert risk(cut.errors.best, model.rule.costs) == pytest.approx(expected)


def test_a_rejected_stretch_costs_the_reject_cost():
    cut, half = cut_along(bayes_model(pair(2), reject=0.2), level(-9, 11)), np.log(4) / 2
    assert 20 * cut.thresholds - 9 == pytest.approx([1 - half, 1 + half])
    assert REJECTED in cut.best
    wrong, rejected = norm.sf(1 + half), norm.cdf(1 + half) - norm.cdf(1 - half)
    assert risk(cut.errors.best, MISTAKES, 0.2) == pytest.approx(wrong + 0.2 * rejected)


def test_a_region_narrower_than_a_step_is_found():
    cut = cut_along(pair(0.123, variance=1e-10).bayes_rule(), level(-9, 11))
    assert 20 * cut.thresholds - 9 == pytest.approx([0.123, 0.123], abs=1e-4)
    assert np.exp(cut.errors.log_mass) == pytest.approx(HEIGHT, 1e-5)


def test_a_threshold_stops_at_its_neighbour():
    cut = cut_along(pair(0, variance=9).bayes_rule(), level(-9, 9), (0, 1.0))
    assert cut.placed.tolist() == [cut.thresholds[1]] * 2
    assert set(cut.decided) == {1}


@pytest.mark.parametrize("name", ["gaussian", "knn", "dot-product", "mixture", "parzen"])
def test_the_default_line_runs_through_both_means(name):
    samples = pair(4).sample(40, seed=1)
    model = fit(samples, name)
    ends = default_ends(model)
    for index in (0, 1):
        along = (samples.points[samples.labels == index].mean(axis=0) - ends[0]) / (ends[1] - ends[0])
        assert 0 < along[0] < 1
        assert along[1] == pytest.approx(along[0])
    cut = cut_along(model, ends)
    assert (cut.densities is None) == (name in ("knn", "dot-product"))
    assert (cut.best[0], cut.best[-1]) == tuple(model.predict(ends))


def test_the_default_line_needs_two_classes_but_not_two_places():
    assert default_ends(fit(Samples.from_labels([(0, 0)], "A"))) is None
    ends = default_ends(fit(Samples.from_labels([(1, 1), (1, 1)], "AB"), "knn"))
    assert ends[0, 0] < 1 < ends[1, 0]
