"""A direction in which all the data is flat changes no posterior."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import gaussian_kde, norm
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

from prviz import Samples, fit
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import Scheme
from prviz.core.plane.view import Grid

A, B = np.array([4.9, 5, 5.1]), np.array([0.0, 4, 8, 12])
PROBES = np.array([-1, 4.8, 5.25, 9])
ANGLES = [0, 1e-9, 0.001, 30, 45, 90, 117, 180]


def turned(along, angle, across=0.0):
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.outer(along, (cos, sin)) + across * np.array([-sin, cos]) + (0, -7)


def on_a_line(angle, first=A, second=B):
    return Samples.from_labels(turned(np.append(first, second), angle), "A" * len(first) + "B" * len(second))


def check(model, angle, first, second):
    """`first` and `second` are prior times density on the line, at PROBES."""
    for across in (0, 2.5):
        posteriors = model.posteriors(turned(PROBES, angle, across))
        np.testing.assert_allclose(posteriors[:, 0], first / (first + second), atol=1e-5)
    grid = Grid(-10, 16, -20, 6, 120, 90)
    np.testing.assert_array_equal(model.decide_grid(grid).ravel(), model.predict(grid.all_points()))


def test_the_worked_example():
    model = fit(Samples.from_labels([(x, 0) for x in (*A, *B)], "AAABBBB"))
    assert model.posteriors((5.25, 0))[0, 0] == pytest.approx(0.277292, abs=1e-6)
    assert "All samples lie on one line" in model.notes[0]


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize(
    "options",
    [{}, {"covariance": "spherical"}, {"shrinkage": 0.3}, {"classifier": "mixture", "components": 1}],
    ids=str,
)
def test_own_variances_are_those_on_the_line(angle, options):
    first, second = (len(x) * norm.pdf(PROBES, x.mean(), x.std()) for x in (A, B))
    check(fit(on_a_line(angle), **options), angle, first, second)


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("covariance", ["shared", "shared-spherical"])
def test_a_shared_variance_is_that_on_the_line(angle, covariance):
    pooled = np.sqrt((3 * A.var() + 4 * B.var()) / 7)
    first, second = (len(x) * norm.pdf(PROBES, x.mean(), pooled) for x in (A, B))
    check(fit(on_a_line(angle), covariance=covariance), angle, first, second)


@pytest.mark.parametrize("angle", ANGLES)
def test_parzen_takes_scotts_rule_for_one_feature(angle):
    first, second = (len(x) * gaussian_kde(x)(PROBES) for x in (A, B))
    check(fit(on_a_line(angle), "parzen"), angle, first, second)


@pytest.mark.parametrize("angle", ANGLES)
def test_a_mixture_is_the_one_on_the_line(angle):
    random = np.random.default_rng(0)
    classes = [np.append(random.normal(a, 0.4, 20), random.normal(b, 1.2, 30)) for a, b in ((0, 9), (4, 14))]
    oracles = [GaussianMixture(2, reg_covar=0, tol=1e-10, random_state=0).fit(x[:, None]) for x in classes]
    first, second = (np.exp(each.score_samples(PROBES[:, None])) for each in oracles)
    check(fit(on_a_line(angle, *classes), "mixture"), angle, first, second)


@pytest.mark.parametrize("angle", [0, 90])
def test_naive_bayes_ignores_a_constant_feature(angle):
    first, second = (len(x) * norm.pdf(PROBES, x.mean(), x.std()) for x in (A, B))
    check(fit(on_a_line(angle), covariance="diagonal"), angle, first, second)


def test_naive_bayes_on_a_slant_stays_the_textbooks_and_says_what_that_means():
    samples, probes = on_a_line(30), turned(PROBES, 30)
    model, oracle = fit(samples, covariance="diagonal"), GaussianNB(var_smoothing=0)
    expected = oracle.fit(samples.points, samples.labels).predict_proba(probes)
    np.testing.assert_allclose(model.posteriors(probes), expected, atol=1e-12)
    assert "counts the same evidence twice" in model.notes[0]


@pytest.mark.parametrize("change", [lambda p: p.round(6), lambda p: p * (1, 1e-9), lambda p: p + 1e7])
def test_rounded_rescaled_and_distant_lines_are_lines(change):
    samples = on_a_line(30)
    model = fit(Samples.from_labels(change(samples.points), samples.labels))
    assert model.posteriors(change(turned([5.25], 30)))[0, 0] == pytest.approx(0.277292, abs=1e-4)


def test_healthy_classes_far_apart_are_no_line():
    points = np.random.default_rng(0).normal(size=(20, 2))
    model = fit(Samples.from_labels(np.vstack([points, points + 1e8]), [0] * 20 + [1] * 20))
    assert model.notes == ()


def test_leaving_out_the_one_sample_off_the_line_equals_a_refit():
    points, labels = np.vstack([turned(np.append(A, B), 0), turned([5.2], 0, 0.3)]), list("AAABBBBA")
    options = {"covariance": "spherical"}
    result = evaluate(Samples.from_labels(points, labels), "gaussian", options, Scheme("leave-one-out"))
    expected = fit(on_a_line(0), **options).posteriors(points[-1])[0]
    np.testing.assert_allclose(softmax(result.evidence[-1]), expected)
