"""Every shortcut must give what true refits give."""

import numpy as np
import pytest
from scipy.special import softmax

from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples, subset
from prviz.core.densities.covariance import MODES
from prviz.core.evaluation.evaluate import evaluate, left_out_rules
from prviz.core.evaluation.schemes import Scheme

LEAVE_ONE_OUT = Scheme("leave-one-out")
RULES = [{}, {"priors": [0.5, 0.2, 0.3], "loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]], "reject": 0.9}]


def awkward(kind, count=36, seed=0):
    random = np.random.default_rng(seed)
    labels = np.append([0, 0, 1, 1, 2, 2], random.choice(3, count - 6, p=[0.5, 0.3, 0.2]))
    smooth = random.normal(size=(count, 2)) @ [[1, 0.5], [0, 1]] + labels[:, None]
    points = {
        "smooth": smooth,
        "ties": random.integers(0, 5, (count, 2)) / 10,
        "duplicates": random.integers(0, 2, (count, 2)) * [1, 3],
        "outlier": np.vstack([smooth[1:], [1e7, 3]]),
        "line": np.vstack([smooth[1:, :1] * [1, 2], [0, 1]]),
        "offset": smooth + 1e9,
    }[kind]
    return Samples.from_labels(points, labels)


def check_against_refits(samples, classifier, options):
    result = evaluate(samples, classifier, options, LEAVE_ONE_OUT)
    for row, point in enumerate(samples.points):
        model = fit(subset(samples, np.arange(len(samples)) != row), classifier, **options)
        assert result.decisions[row] == model.predict(point)[0]
        posteriors = model.rule.posteriors(model.scorer.scores(point[None]))[:, 0]
        assert np.abs(softmax(result.evidence[row]) - posteriors).max() < 1e-5


@pytest.mark.parametrize("kind", ["smooth", "ties", "duplicates", "outlier", "line", "offset"])
@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "standardised", "mahalanobis"])
def test_neighbours(kind, metric):
    for k, weights, rule in [(2, "uniform", RULES[0]), (5, "distance", RULES[1])]:
        check_against_refits(awkward(kind), "knn", {"k": k, "metric": metric, "weights": weights, **rule})
    check_against_refits(awkward(kind), "knn", {"k": 4, "metric": metric, "ties": "share"})


@pytest.mark.parametrize("k", [11, 12])
def test_every_other_sample_votes(k):
    check_against_refits(awkward("ties", 12), "knn", {"k": k, "priors": "equal"})


def test_a_learned_metric_is_learned_again_without_each_sample():
    check_against_refits(awkward("smooth", 12), "knn", {"k": 3, "metric": "learned"})


@pytest.mark.parametrize("kind", ["smooth", "duplicates", "outlier", "line"])
@pytest.mark.parametrize("mode", MODES)
def test_gaussians(kind, mode):
    for options in [{}, {"unbiased": True, "shrinkage": 0.3, **RULES[1]}]:
        check_against_refits(awkward(kind, 24), "gaussian", {"covariance": mode, **options})


@pytest.mark.parametrize("kind", ["smooth", "duplicates", "outlier", "line", "offset"])
@pytest.mark.parametrize("bandwidth", [0.02, 1.0, None])
def test_parzen_windows(kind, bandwidth):
    check_against_refits(awkward(kind), "parzen", {"bandwidth": bandwidth, **RULES[1]})


@pytest.mark.parametrize("kind", ["smooth", "ties", "duplicates", "outlier", "line", "offset"])
def test_dot_products(kind):
    samples = awkward(kind)
    result = evaluate(samples, "dot-product", {}, LEAVE_ONE_OUT)
    for row, point in enumerate(samples.points):
        model = fit(subset(samples, np.arange(len(samples)) != row), "dot-product")
        assert result.decisions[row] == model.predict(point)[0]
        margins = model.scorer.scores(point[None])[:, 0]
        if kind == "outlier":
            assert result.decisions[row] == margins.argmax()
        assert result.evidence[row] == pytest.approx(margins, abs=1e-5 * np.abs(point).max() + 1e-9)


@pytest.mark.parametrize(
    ("classifier", "options"),
    [("mahalanobis", {}), ("mahalanobis", {"covariance": "full"}), ("nearest-mean", {})],
)
def test_distance_classifiers(classifier, options):
    check_against_refits(awkward("ties"), classifier, options)


@pytest.mark.parametrize(
    ("classifier", "options"),
    [("gaussian", {}), ("knn", {}), ("knn", {"metric": "mahalanobis"}), ("parzen", {}), ("dot-product", {})],
)
def test_ordinary_samples_need_no_refit(classifier, options):
    model = fit(awkward("smooth", 500), classifier, **options)
    verdicts = model.scorer.leave_one_out(left_out_rules(model, options))
    assert sum(len(verdict.rows) for verdict in verdicts) >= 498
