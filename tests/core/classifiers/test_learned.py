from itertools import permutations

import numpy as np
import pytest
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from prviz.core.classifiers.fitting import fit, refit
from prviz.core.data.samples import Samples
from prviz.core.neighbours.metrics import fit_metric
from prviz.core.neighbours.triples import triple_share


def stripes(count=150):
    """The class changes across a tilted direction, and the long one is noise."""
    random = np.random.default_rng(0)
    stripe = np.arange(count) % 4
    points = np.column_stack([stripe + random.normal(0, 0.3, count), random.normal(0, 8, count)])
    return Samples.from_labels(points @ [[0.8, 0.6], [-0.6, 0.8]], stripe % 2)


def test_it_finds_the_direction_that_scikit_learn_finds():
    samples = stripes()
    oracle = NeighborhoodComponentsAnalysis(random_state=0).fit(samples.points, samples.labels).components_
    ours, theirs = (np.linalg.svd(matrix)[2][0] for matrix in (fit_metric("learned", samples).matrix, oracle))
    assert abs(ours @ theirs) > 0.999


@pytest.mark.parametrize("count", [150, 900])
def test_it_beats_euclid_without_collapsing(count):
    samples = stripes(count)
    metric = fit_metric("learned", samples)
    assert triple_share(samples, metric) > triple_share(samples, fit_metric("euclidean", samples))
    assert 3 < np.linalg.cond(metric.matrix @ np.linalg.cholesky(np.cov(samples.points.T))) < 21


def test_row_order_shift_and_scale_change_nothing():
    samples, scale = stripes(), np.array([1e3, 1e-9])
    moved = Samples.from_labels((samples.points[::-1] + 1e3) * scale, samples.labels[::-1])
    expected = fit_metric("learned", samples).matrix
    np.testing.assert_allclose(fit_metric("learned", moved).matrix * scale, expected, atol=1e-5)


def test_a_drag_continues_from_the_last_metric():
    samples, options = stripes(), {"metric": "learned"}
    first = fit(samples, "knn", **options)
    draft = refit(
        first, Samples.from_labels(samples.points[1:], samples.labels[1:]), "knn", options, draft=True
    )
    assert draft.provisional
    np.testing.assert_allclose(draft.scorer.metric.matrix, first.scorer.metric.matrix, atol=0.3)


def test_one_class_has_nothing_to_learn_and_no_triples():
    samples = Samples.from_labels([[0, 0], [1, 2], [3, 1]], "aaa")
    metric = fit_metric("learned", samples)
    assert "Mahalanobis is used" in metric.notes[0]
    assert triple_share(samples, metric) is None


def test_triple_share_counts_every_triple_and_no_tie(monkeypatch):
    random = np.random.default_rng(0)
    whole, labels = random.integers(5, size=(25, 2)), random.integers(3, size=25)
    squares = ((whole[:, None] - whole) ** 2).sum(axis=2)
    triples = [(a, b, c) for a, b, c in permutations(range(25), 3) if labels[a] == labels[b] != labels[c]]
    expected = np.mean([squares[a, b] < squares[a, c] for a, b, c in triples])
    samples = Samples.from_labels(whole / 10 + 7, labels)
    metric = fit_metric("euclidean", samples)
    assert triple_share(samples, metric) == pytest.approx(expected)
    monkeypatch.setattr("prviz.core.neighbours.triples._EXACT_TRIPLES_UP_TO", 10)
    assert triple_share(samples, metric) == pytest.approx(expected, abs=0.004)
