import numpy as np
import pytest
from sklearn.neighbors import KernelDensity

from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples
from prviz.core.plane.view import Grid


def overlapping(count=60, seed=0):
    labels = np.arange(count) % 3
    noise = np.random.default_rng(seed).normal(size=(count, 2))
    return Samples.from_labels(np.array([[0, 0], [2, 1], [0, 2]])[labels] + noise, labels)


def test_a_given_bandwidth_matches_scikit_learn():
    samples = overlapping()
    scores = fit(samples, "parzen", bandwidth=0.7).scorer.scores(samples.points)
    for index in range(3):
        oracle = KernelDensity(bandwidth=0.7).fit(samples.points[samples.labels == index])
        np.testing.assert_allclose(scores[index], oracle.score_samples(samples.points))


def test_the_default_is_scotts_rule_on_each_standardised_axis():
    samples = overlapping()
    points = samples.points * (1e3, 1e-9)
    scorer = fit(Samples.from_labels(points, samples.labels), "parzen").scorer
    for index in range(3):
        members = points[samples.labels == index]
        spreads = members.std(axis=0, ddof=1)
        oracle = KernelDensity(bandwidth="scott").fit(members / spreads)
        np.testing.assert_allclose(scorer.widths[index], oracle.bandwidth_ * spreads)
        expected = oracle.score_samples(points / spreads) - np.log(spreads).sum()
        np.testing.assert_allclose(scorer.scores(points)[index], expected)


def test_far_away_the_nearest_sample_decides():
    model = fit(Samples.from_labels([[0, 0], [1, 0]], "ab"), "parzen", bandwidth=0.01)
    assert model.predict([[-1e6, 0], [1e6, 0]]).tolist() == [0, 1]


def test_the_note_names_the_class_without_spread():
    model = fit(Samples.from_labels([[0, 0], [1, 2], [3, 3]], "AAB"), "parzen")
    assert "window of B was widened" in model.notes[0]


@pytest.mark.parametrize("bandwidth", [None, 1e-3, 0.3, 20])
@pytest.mark.parametrize(
    "rule", [{}, {"priors": [0.2, 0, 0.8]}, {"reject": 0.3}, {"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]]}]
)
def test_regions_equal_predict(bandwidth, rule):
    model = fit(overlapping(), "parzen", bandwidth=bandwidth, **rule)
    for reach in (1, 6, 1e4):
        regions = model.regions((-reach, reach), (-reach, reach), (110, 70))
        points = Grid(-reach, reach, -reach, reach, 110, 70).all_points()
        assert np.array_equal(regions.ravel(), model.predict(points))
