import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.cluster import contingency_matrix

from prviz.core.clustering import quality
from prviz.core.clustering.quality import adjusted_rand, contingency, silhouette


def test_silhouette_matches_scikit_learn(monkeypatch):
    labels = np.append(np.arange(900) % 3, 7)
    points = np.random.default_rng(0).normal(size=(901, 2)) + 2 * labels[:, None]
    expected = silhouette_score(points, labels)
    assert silhouette(points, labels) == pytest.approx(expected)
    monkeypatch.setattr(quality, "EXACT_SILHOUETTE_UP_TO", 400)
    assert silhouette(points, labels) == pytest.approx(expected, abs=0.03)


def test_silhouette_of_degenerate_clusters():
    assert silhouette(np.eye(2), np.zeros(2, dtype=int)) is None
    assert silhouette(np.zeros((4, 2)), np.array([0, 0, 1, 1])) == 0


@pytest.mark.parametrize("count", [60, 300_000])
def test_agreement_matches_scikit_learn_on_the_labelled_samples(count):
    random = np.random.default_rng(0)
    classes = random.integers(-1, 3, count)
    clusters = (classes + random.integers(2, size=count)) % 4
    table, known = contingency(classes, clusters, 3, 4), classes >= 0
    assert np.array_equal(table, contingency_matrix(classes[known], clusters[known]))
    assert adjusted_rand(table) == pytest.approx(adjusted_rand_score(classes[known], clusters[known]))


def test_agreement_of_trivial_groupings():
    assert adjusted_rand(np.array([[5]])) == 1
    assert adjusted_rand(np.array([[1, 0]])) is None
