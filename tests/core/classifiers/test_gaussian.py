import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.covariance import shrunk_covariance
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

from prviz import PrvizError, Samples, Truth, fit
from prviz.core.densities.covariance import MODES, principal_axes

RANDOM = np.random.default_rng(2)
LABELS = np.repeat([0, 1, 2], [25, 12, 40])
POINTS = np.einsum("nij,nj->ni", RANDOM.normal(size=(3, 2, 2))[LABELS], RANDOM.normal(size=(77, 2)))
POINTS += np.array([[0, 0], [2, 1], [-1, 2]])[LABELS]
SAMPLES = Samples.from_labels(POINTS, LABELS)
PROBES = RANDOM.uniform(-4, 5, (500, 2))
MEMBERS = [POINTS[np.equal(LABELS, index)] for index in range(3)]


@pytest.mark.parametrize("priors", [None, [0.6, 0.3, 0.1]])
@pytest.mark.parametrize(
    ("mode", "oracle"),
    [
        ("full", QuadraticDiscriminantAnalysis),
        ("diagonal", lambda priors: GaussianNB(priors=priors, var_smoothing=0)),
    ],
)
def test_own_covariances_match_scikit_learn(mode, oracle, priors):
    expected, model = oracle(priors=priors).fit(POINTS, LABELS), fit(SAMPLES, covariance=mode, priors=priors)
    np.testing.assert_allclose(model.posteriors(PROBES), expected.predict_proba(PROBES), atol=1e-10)
    np.testing.assert_array_equal(model.predict(PROBES), expected.predict(PROBES))


@pytest.mark.parametrize("shrinkage", [0.0, 0.3, 1.0])
def test_a_shared_covariance_matches_scikit_learn(shrinkage):
    expected = LinearDiscriminantAnalysis("lsqr", shrinkage).fit(POINTS, LABELS).predict_proba(PROBES)
    model = fit(SAMPLES, covariance="shared", shrinkage=shrinkage)
    np.testing.assert_allclose(model.posteriors(PROBES), expected, atol=1e-10)


@pytest.mark.parametrize("shrinkage", [0.0, 0.4])
@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_every_mode_follows_its_definition(mode, unbiased, shrinkage):
    covariances = [np.cov(each.T, ddof=int(unbiased)) for each in MEMBERS]
    if mode.startswith("shared"):
        covariances = [
            np.average(covariances, axis=0, weights=[len(each) - unbiased for each in MEMBERS])
        ] * 3
    if mode.endswith("diagonal"):
        covariances = [np.diag(np.diag(each)) for each in covariances]
    covariances = [shrunk_covariance(each, 1 if "spherical" in mode else shrinkage) for each in covariances]
    logs = [
        multivariate_normal(members.mean(axis=0), covariance).logpdf(PROBES) + np.log(prior)
        for members, covariance, prior in zip(MEMBERS, covariances, [0.6, 0.3, 0.1], strict=True)
    ]
    model = fit(SAMPLES, covariance=mode, unbiased=unbiased, shrinkage=shrinkage, priors=[0.6, 0.3, 0.1])
    np.testing.assert_allclose(model.posteriors(PROBES), softmax(logs, axis=0).T, atol=1e-10)


def test_the_distance_classifiers_ignore_class_sizes():
    nearest = NearestCentroid().fit(POINTS, LABELS).predict(PROBES)
    np.testing.assert_array_equal(fit(SAMPLES, "nearest-mean").predict(PROBES), nearest)
    linear = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(POINTS, LABELS).predict(PROBES)
    np.testing.assert_array_equal(fit(SAMPLES, "mahalanobis").predict(PROBES), linear)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_the_dot_product_takes_the_largest_at_any_scale(scale):
    products = PROBES @ np.transpose([each.mean(axis=0) for each in MEMBERS])
    model = fit(Samples.from_labels(POINTS * scale, LABELS), "dot-product")
    np.testing.assert_array_equal(model.predict(PROBES * scale), products.argmax(axis=1))


@pytest.mark.parametrize(
    ("name", "options", "errors"),
    [
        ("gaussian", {}, 3),
        ("gaussian", {"covariance": "shared"}, 6),
        ("nearest-mean", {}, 6),
        ("dot-product", {}, 100),
    ],
)
def test_training_errors_on_iris_petals(name, options, errors):
    features, labels = load_iris(return_X_y=True)
    model = fit(Samples.from_labels(features[:, 2:], labels), name, **options)
    assert (model.predict(features[:, 2:]) != labels).sum() == errors


def test_the_mahalanobis_nearest_mean_need_not_be_the_euclidean_one():
    shared = [[1.1, 0.3], [0.3, 1.9]]
    truth = Truth({"1": [(1, (0, 0), shared)], "2": [(1, (3, 3), shared)]})
    model, point = truth.bayes_rule(), np.array([[1.0, 2.2]])
    assert model.scorer.gaussians.squared_distances(point).ravel() == pytest.approx([2.952, 3.672])
    assert model.posteriors(point)[0, 0] == pytest.approx(0.589040, abs=1e-6)
    assert truth.bayes_error() == pytest.approx(0.050174, abs=1e-6)


def test_a_linear_rule_still_decides_very_far_away():
    model = fit(SAMPLES, covariance="shared")
    slopes = LinearDiscriminantAnalysis("lsqr").fit(POINTS, LABELS).coef_
    np.testing.assert_array_equal(model.predict(PROBES * 1e30), (PROBES @ slopes.T).argmax(axis=1))


def test_principal_axes_are_the_eigenvectors():
    for covariance in [*(np.cov(each.T) for each in MEMBERS), np.eye(2), np.diag([1.0, 4.0])]:
        variances, axes = principal_axes(covariance)
        assert variances[0] >= variances[1]
        np.testing.assert_allclose(axes.T @ np.diag(variances) @ axes, covariance, atol=1e-12)


def test_typed_decimals_give_exact_zeros():
    cross = [(0.1, 0.2), (0.3, 0.2), (0.2, 0.1), (0.2, 0.3), (0.8, 0.5), (1.0, 0.5), (0.9, 0.4), (0.9, 0.6)]
    line = fit(Samples.from_labels(cross, "AAAABBBB")).boundary(0, 1)
    assert (line.kind, line.coefficients[:3]) == ("line", (0, 0, 0))
    assert fit(Samples.from_labels([(0.1, 1), (0.2, 2), (-0.3, 4)], "AAA")).scorer.means[0, 0] == 0


def test_mahalanobis_with_own_covariances_leaves_out_the_determinants():
    model = fit(SAMPLES, "mahalanobis", covariance="full")
    inverses = [np.linalg.inv(np.cov(members.T, bias=True)) for members in MEMBERS]
    distances = np.hstack(
        [
            cdist(PROBES, [m.mean(axis=0)], "mahalanobis", VI=vi)
            for m, vi in zip(MEMBERS, inverses, strict=True)
        ]
    )
    np.testing.assert_array_equal(model.predict(PROBES), distances.argmin(axis=1))
    assert (model.predict(PROBES) != fit(SAMPLES, priors="equal").predict(PROBES)).any()
    with pytest.raises(PrvizError, match="no posteriors"):
        model.posteriors(PROBES)


def test_own_mahalanobis_distances_of_one_feature_are_equal_at_two_thresholds():
    samples = Samples.from_labels([[-1], [1], [1], [7]], [0, 0, 1, 1])  # |x| = |x - 4| / 3
    np.testing.assert_allclose(fit(samples, "mahalanobis", covariance="full").thresholds(), [-2, 1])
