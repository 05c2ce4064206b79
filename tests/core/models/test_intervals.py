"""The thresholds of one feature, against the decisions at very many places."""

import numpy as np
import pytest
from scipy.stats import norm

from prviz import Samples, Truth, fit
from prviz.core.models.section import cut_along, interval_errors
from prviz.core.truth.bayes import bayes_model


def overlapping(seed, count, outlier=None):
    labels = np.arange(count) % 3
    values = np.random.default_rng(seed).normal(size=count) + labels
    values[0] = outlier or values[0]
    return Samples.from_labels(values, labels)


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        (overlapping(1, 200), {"classifier": "knn", "k": 3, "weights": "distance"}),
        (overlapping(2, 200), {"classifier": "knn", "k": 7, "weights": "distance", "reject": 0.4}),
        (overlapping(3, 100, 300), {"classifier": "knn", "k": 5, "weights": "distance"}),
        (overlapping(4, 100, 1e9), {"classifier": "knn", "k": 1}),
        (overlapping(5, 100, 300), {"classifier": "parzen", "bandwidth": 0.02, "reject": 0.1}),
    ],
)
def test_the_intervals_decide_as_the_classifier_does(samples, options):
    model, places = fit(samples, **options), np.linspace(-3, 5, 100_000) + 1e-6 * np.pi
    assert not (model.intervals.decide(places) != model.predict(places[:, None])).sum()


def test_a_narrow_interval_where_the_risk_just_passes_the_reject_cost():
    truth = Truth({"wide": [(1, [0], [[4]])], "narrow": [(2, [1], [[1]]), (1, [2.5], [[1]])]}, [0.9, 0.1])
    places = np.linspace(0, 4, 400_001)
    risks = truth.bayes_rule().posteriors(places[:, None])[:, 1]
    cost = risks.max() - 1e-9
    expected = places[risks > cost][[0, -1]]
    assert bayes_model(truth, reject=cost).thresholds() == pytest.approx(expected, abs=2e-5)


def test_a_far_class_costs_the_other_thresholds_no_digits():
    truth = Truth({mean: [(1, [mean], [[1]])] for mean in (0, 1.2345678, 1e9)})
    assert truth.bayes_rule().thresholds()[0] == pytest.approx(1.2345678 / 2, abs=1e-7)
    assert truth.bayes_error() == pytest.approx(2 / 3 * norm.sf(1.2345678 / 2), abs=1e-8)


@pytest.mark.parametrize("features", [1, 2])
def test_the_area_of_error_misses_no_narrow_kernel(features):
    samples, width = overlapping(0, 60, 300), 0.01
    values, labels = samples.points[:, 0], samples.labels
    line = fit(samples, "parzen", bandwidth=width)
    masses = np.diff(norm.cdf([-np.inf, *line.thresholds(), np.inf], values[:, None], width)) / len(values)
    expected = masses[labels[:, None] != line.intervals.decisions].sum()
    if features == 1:
        errors = interval_errors(line, line.intervals, line.intervals)
    else:
        plane = fit(Samples.from_labels(np.c_[values, 0 * values], labels), "parzen", bandwidth=width)
        errors = cut_along(plane, np.array([[-5.0, 0], [305, 0]])).errors
    assert 1 - errors.best.trace() == pytest.approx(expected, abs=2e-6)
