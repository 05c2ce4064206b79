import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from prviz import Samples, fit

RANDOM = np.random.default_rng(3)
LABELS = np.repeat([0, 1, 2], [40, 15, 25])
POINTS = (RANDOM.normal(size=(80, 2)) + LABELS[:, None]) @ [[3, 0.4], [0, 0.5]]
SAMPLES = Samples.from_labels(POINTS, LABELS)
PROBES = RANDOM.uniform((-6, -2), (12, 4), (300, 2))
ORACLES = {
    "euclidean": {},
    "manhattan": {"metric": "manhattan"},
    "chebyshev": {"metric": "chebyshev"},
    "standardised": {"metric": "seuclidean", "metric_params": {"V": POINTS.var(axis=0)}},
    "mahalanobis": {"metric": "mahalanobis", "metric_params": {"VI": np.linalg.inv(np.cov(POINTS.T))}},
}


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ORACLES)
@pytest.mark.parametrize("k", [1, 4, 15])
def test_votes_match_scikit_learn(k, metric, weights):
    oracle = KNeighborsClassifier(k, weights=weights, algorithm="ball_tree", **ORACLES[metric])
    votes = oracle.fit(POINTS, LABELS).predict_proba(PROBES)
    model = fit(SAMPLES, "knn", k=k, metric=metric, weights=weights)
    np.testing.assert_allclose(model.posteriors(PROBES), votes, rtol=1e-9)
    # scikit-learn gives a tied vote to the first class, and prviz to the nearest sample.
    neighbours = LABELS[oracle.kneighbors(PROBES, return_distance=False)]
    expected = [
        next(label for label in near if row[label] == row.max())
        for near, row in zip(neighbours, votes, strict=True)
    ]
    np.testing.assert_array_equal(model.predict(PROBES), expected)


def test_priors_reweight_each_share_of_a_class():
    votes = KNeighborsClassifier(7).fit(POINTS, LABELS).predict_proba(PROBES)
    joint = votes / [40, 15, 25] * [0.1, 0.7, 0.2]
    model = fit(SAMPLES, "knn", k=7, priors=[0.1, 0.7, 0.2])
    np.testing.assert_allclose(model.posteriors(PROBES), joint / joint.sum(axis=1, keepdims=True))


def test_every_sample_as_near_as_the_kth_votes_despite_rounding():
    samples = Samples.from_labels([(0.1, 0), (0.3, 0), (0.2, 0.1), (5, 5)], "ABBA")
    np.testing.assert_allclose(fit(samples, "knn", k=1).posteriors([0.2, 0]), [[1 / 3, 2 / 3]])


def test_a_tie_in_votes_and_distance_goes_to_the_first_class():
    model = fit(Samples.from_labels([(1, 0), (-1, 0)], "BA"), "knn", k=2)
    assert model.predict([(0, 3), (0.1, 3), (-0.1, 3)]).tolist() == [0, 1, 0]


def test_all_duplicates_vote():
    samples = Samples.from_labels([(0, 0)] * 50 + [(9, 9)], "A" * 20 + "B" * 30 + "A")
    np.testing.assert_allclose(fit(samples, "knn", k=3).posteriors([1, 1]), [[0.4, 0.6]])


def test_a_sample_at_the_point_outvotes_all_others_by_distance():
    model = fit(SAMPLES, "knn", k=15, weights="distance")
    np.testing.assert_array_equal(model.posteriors(POINTS), np.eye(3)[LABELS])


def test_tied_samples_all_vote_or_share_what_is_left():
    samples = Samples.from_labels([(1, 0), (0, 1), (2, 0), (0, 2), (-2, 0)], "AABBB")
    np.testing.assert_allclose(fit(samples, "knn", k=3).posteriors([0, 0]), [[2 / 5, 3 / 5]])
    np.testing.assert_allclose(fit(samples, "knn", k=3, ties="share").posteriors([0, 0]), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("k", [1, 3, 6])
def test_shared_votes_are_the_mean_over_every_order_of_the_ties(k):
    random = np.random.default_rng(k)
    points, labels = random.integers(0, 3, (80, 2)), random.integers(0, 3, 80)
    probes = np.array([(0, 0), (0.5, 0.5), (1, 0.5), (3, 1)])
    expected = []
    for probe in probes:
        squares = ((points - probe) ** 2).sum(axis=1)
        nearest = (squares + random.uniform(0, 0.1, (20_000, 80))).argsort(axis=1)[:, :k]
        expected.append(np.bincount(labels[nearest].ravel(), minlength=3) / nearest.size)
    model = fit(Samples.from_labels(points, labels), "knn", k=k, ties="share")
    np.testing.assert_allclose(model.posteriors(probes), expected, atol=0.015)
