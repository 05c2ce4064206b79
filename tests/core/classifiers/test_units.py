"""Neither the units of the features nor their number may change what does not depend on them in theory."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from prviz import Samples, fit
from prviz.core.classifiers.fitting import fit_projected
from prviz.core.clustering.em import em_clusters
from prviz.core.data.projection import fisher_discriminants, principal_components, separation_shares

CANCER, DIGITS, WINE = (load(return_X_y=True) for load in (load_breast_cancer, load_digits, load_wine))
TABLES = {
    "20 of 30 features": (*CANCER, 10),
    "30 of 29 features": (CANCER[0][:, :29], CANCER[1], 15),
    "constant pixels": (DIGITS[0][DIGITS[1] < 4][:300], DIGITS[1][DIGITS[1] < 4][:300], 10),
    "a column that is a sum": (np.c_[WINE[0], WINE[0][:, 0] + WINE[0][:, 4]], WINE[1], 30),
    "4 of 3 features": (CANCER[0][:, :3], CANCER[1], 2),
}
UNIT_FREE = [
    *(("gaussian", {"covariance": mode}) for mode in ("full", "shared", "diagonal", "shared-diagonal")),
    *(("mixture", {"covariance": mode}) for mode in ("full", "shared", "diagonal")),
    *(("mahalanobis", {"covariance": mode}) for mode in ("full", "shared")),
    *(("knn", {"metric": metric, "k": 3}) for metric in ("standardised", "mahalanobis")),
    *((name, {"projection": "fisher"}) for name in ("gaussian", "nearest-mean")),
    ("fisher", {}),
    ("parzen", {}),
    ("least-squares", {}),
]


def drawn(labels, count, random):
    return np.concatenate(
        [random.permutation(np.flatnonzero(labels == each))[:count] for each in set(labels)]
    )


@pytest.mark.parametrize("table", TABLES)
def test_rescaling_and_moving_the_columns_changes_no_decision(table):
    points, labels, count = TABLES[table]
    random = np.random.default_rng(0)
    rows, width = drawn(labels, count, random), points.shape[1]
    rescaled = (points + random.normal(size=width)) * 10 ** random.uniform(-4, 4, width)
    changed = {}
    for name, options in UNIT_FREE:
        before, after = (
            fit_projected(Samples.from_labels(each[rows], labels[rows]), name, options).predict(each)
            for each in (points, rescaled)
        )
        if (before != after).any():
            changed[name, *options.values()] = (before != after).mean()
    assert not changed


@pytest.mark.parametrize("options", [{}, {"covariance": "shared"}, {"classifier": "mixture"}], ids=str)
def test_few_images_of_many_pixels_are_still_learned(options):
    points, labels, count = TABLES["constant pixels"]
    rows = drawn(labels, count, np.random.default_rng(0))
    model = fit(Samples.from_labels(points[rows], labels[rows]), **options)
    assert (model.predict(points) == labels).mean() > 0.8


@pytest.mark.parametrize("repeats", [0, 3])
def test_fishers_projection_of_a_wide_table_is_that_of_fisherfaces(repeats):
    points = np.random.default_rng(0).normal(size=(30, 80))
    points, labels = np.r_[points, points[:repeats]], np.arange(30 + repeats) % 3
    components = PCA(30 - 3).fit_transform(points / points.std(axis=0))
    oracle = LinearDiscriminantAnalysis(solver="eigen").fit(components, labels)
    samples, projection = Samples.from_labels(points, labels), fisher_discriminants(points, labels)
    for found, expected in zip(projection.apply(points).T, oracle.transform(components).T, strict=True):
        assert abs(np.corrcoef(found, expected)[0, 1]) == pytest.approx(1, abs=1e-9)
    shares = separation_shares(projection.of(samples), samples)
    np.testing.assert_allclose(shares, oracle.explained_variance_ratio_, atol=1e-5)


def test_projections_of_a_wide_table_need_no_matrix_of_every_pair_of_features():
    points, labels = np.random.default_rng(0).normal(size=(20, 2000)), np.arange(20) % 3
    samples = Samples.from_labels(points, labels)
    tracemalloc.start()
    try:
        projected = principal_components(points).apply(points)
        separation_shares(fisher_discriminants(points, labels).of(samples), samples)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * points.nbytes
    np.testing.assert_allclose(
        abs(projected), abs(PCA(2, svd_solver="full").fit_transform(points)), atol=1e-9
    )


def test_a_mixture_of_many_features_has_the_posteriors_of_its_densities():
    points = np.random.default_rng(0).normal(size=(500, 200))
    model = fit(Samples.from_labels(points, np.arange(500) % 2), "mixture")
    probes, logs = points[:5] / 2, []
    for each in model.scorer.mixtures:
        terms = [
            multivariate_normal(*pair).logpdf(probes)
            for pair in zip(each.means, each.covariances, strict=True)
        ]
        logs.append(logsumexp(terms, axis=0, b=each.weights[:, None]))
    np.testing.assert_allclose(model.posteriors(probes).T, np.exp(logs - logsumexp(logs, axis=0)), atol=1e-6)


def test_em_clusters_of_many_features_have_the_likelihood_of_their_density():
    points = np.random.default_rng(0).normal(size=(300, 250))
    clusters = em_clusters(points, 2)
    expected = clusters.fit.mixture.log_density(points).sum()
    assert clusters.fit.log_likelihoods[-1] == pytest.approx(expected, rel=1e-6)
