"""One feature, or many: against scipy and scikit-learn, and slices against predict."""

import pickle

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import prviz
from prviz import PrvizError, Samples, Truth, fit
from prviz.core.classifiers.catalogue import CLASSIFIERS
from prviz.core.densities.covariance import MODES
from prviz.core.evaluation.evaluate import evaluate
from prviz.core.evaluation.schemes import Scheme
from prviz.core.experiments.features import errors_by_features, trunk_truth
from prviz.core.neighbours.metrics import METRICS
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import Grid
from prviz.core.truth.bayes import true_confusion

RANDOM = np.random.default_rng(0)
LABELS = np.repeat([0, 1, 2], [40, 30, 35])
POINTS = RANDOM.normal(size=(105, 4)) @ RANDOM.normal(size=(4, 4)) + 1.5 * RANDOM.normal(size=(3, 4))[LABELS]
WIDE, LINE = Samples.from_labels(POINTS, LABELS), Samples.from_labels(POINTS[:, 0], LABELS)
PROBES = 2 * RANDOM.normal(size=(60, 4))
LEAVE_ONE_OUT = Scheme("leave-one-out")
METHODS = [
    *((name, {}) for name in CLASSIFIERS),
    *(("gaussian", {"covariance": mode}) for mode in list(MODES)[1:]),
    *(("knn", {"metric": metric, "k": 4}) for metric in METRICS),
    ("knn", {"weights": "distance"}),
    ("knn", {"k": 1}),
    ("gaussian", {"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]], "reject": 0.4}),
    ("parzen", {"bandwidth": 0.7, "priors": [0.2, 0.5, 0.3]}),
]
every_method = pytest.mark.parametrize(("name", "options"), METHODS, ids=str)


def posteriors_from(densities):
    joint = np.column_stack(densities) * np.bincount(LABELS)
    return joint / joint.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("features", [1, 3, 4])
@pytest.mark.parametrize("mode", MODES)
def test_gaussians_match_scipy(features, mode):
    points, probes = POINTS[:, :features], PROBES[:, :features]
    classes = [points[index == LABELS] for index in range(3)]
    covariances = [np.atleast_2d(np.cov(each.T, bias=True)) for each in classes]
    if mode.startswith("shared"):
        covariances = [np.average(covariances, axis=0, weights=np.bincount(LABELS))] * 3
    if mode.endswith("diagonal"):
        covariances = [np.diag(np.diag(each)) for each in covariances]
    if mode.endswith("spherical"):
        covariances = [np.trace(each) / features * np.eye(features) for each in covariances]
    densities = [
        multivariate_normal(x.mean(0), s).pdf(probes) for x, s in zip(classes, covariances, strict=True)
    ]
    model = fit(Samples.from_labels(points, LABELS), covariance=mode)
    np.testing.assert_allclose(model.posteriors(probes), posteriors_from(densities), atol=1e-9)


def test_parzen_takes_scotts_rule_for_four_features():
    densities = []
    for index in range(3):
        members = POINTS[index == LABELS]
        widths = members.std(axis=0, ddof=1) * len(members) ** (-1 / 8)
        densities.append(norm.pdf(PROBES[:, None], members, widths).prod(axis=2).mean(axis=1))
    np.testing.assert_allclose(fit(WIDE, "parzen").posteriors(PROBES), posteriors_from(densities), atol=1e-9)


def test_a_mixture_is_a_fixed_point_of_scikit_learns_em():
    ours, members = fit(WIDE, "mixture").scorer.mixtures[0], POINTS[LABELS == 0]
    start = {
        "weights_init": ours.weights,
        "means_init": ours.means,
        "precisions_init": np.linalg.inv(ours.covariances),
    }
    oracle = GaussianMixture(2, reg_covar=0, tol=1e-10, **start).fit(members)
    np.testing.assert_allclose(ours.log_density(members), oracle.score_samples(members), atol=0.01)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_votes_match_scikit_learn(metric):
    expected = KNeighborsClassifier(7, metric=metric).fit(POINTS, LABELS).predict_proba(PROBES)
    np.testing.assert_allclose(fit(WIDE, "knn", k=7, metric=metric).posteriors(PROBES), expected)


@pytest.mark.parametrize(
    ("name", "options", "errors"),
    [
        ("gaussian", {"covariance": "shared"}, (3, 3)),
        ("gaussian", {}, (3, 4)),
        ("gaussian", {"covariance": "diagonal"}, (6, 7)),
        ("knn", {}, (5, 5)),
    ],
)
def test_the_errors_on_all_four_iris_features(name, options, errors):
    iris = Samples.from_labels(*load_iris(return_X_y=True))
    schemes = (Scheme("training"), LEAVE_ONE_OUT)
    assert tuple(evaluate(iris, name, options, each).confusion.errors for each in schemes) == errors


@every_method
def test_a_slice_equals_predict(name, options):
    model, grid, through = fit(WIDE, name, **options), Grid(-7, 7, -6, 6, 70, 50), POINTS[50]
    points = np.tile(through, (70 * 50, 1))
    points[:, [3, 1]] = grid.all_points()
    regions = model.regions((-7, 7), (-6, 6), (70, 50), axes=(3, 1), through=through)
    np.testing.assert_array_equal(regions.ravel(), model.predict(points))
    assert len(np.unique(regions)) > 1


@every_method
def test_a_slanted_slice_equals_predict(name, options):
    model, grid = fit(WIDE, name, **options), Grid(-7, 7, -6, 6, 70, 50)
    basis = np.array([[0.5, 0.5, -0.5, 0.5], [0.6, 0, 0.6, 0]])
    plane = Plane(POINTS[3], basis, np.linalg.pinv(basis).T)
    cut, points = model.sliced(plane), plane.points(grid.all_points())
    np.testing.assert_array_equal(cut.decide_grid(grid).ravel(), model.predict(points))
    if (densities := model.weighted_densities(points)) is not None:
        np.testing.assert_allclose(
            cut.weighted_densities(grid.all_points()), densities, rtol=1e-7, atol=1e-250
        )


def test_the_default_slice_is_of_the_first_two_features_through_the_mean():
    model = fit(WIDE)
    expected = model.regions((-7, 7), (-6, 6), (40, 30), axes=(0, 1), through=POINTS.mean(axis=0))
    np.testing.assert_array_equal(model.regions((-7, 7), (-6, 6), (40, 30)), expected)


@pytest.mark.parametrize("axes", [(0, 0), (0, 4), (0,), (0, 1, 2), "xy"])
def test_bad_axes_are_refused(axes):
    with pytest.raises(PrvizError, match=r"ax[ie]s"):
        fit(WIDE).regions((0, 1), (0, 1), (4, 4), axes=axes)


@every_method
def test_thresholds_are_exactly_where_the_decision_changes(name, options):
    model = fit(LINE, name, **options)
    places = np.linspace(-12, 12, 20_001) + 1e-7
    thresholds, decisions = model.thresholds(), model.predict(places)
    np.testing.assert_array_equal(model.intervals.decide(places), decisions)
    assert (np.diff(thresholds) > 0).all()
    assert (model.predict(thresholds - 1e-7) != model.predict(thresholds + 1e-7)).all()


def test_the_thresholds_and_errors_of_two_normal_classes():
    truth = Truth({"A": [(1, [4], [[4]])], "B": [(1, [6], [[9]])]})
    roots = np.sort(np.roots([1 / 18 - 1 / 8, 1 - 2 / 3, np.log(1.5)]))
    np.testing.assert_allclose(truth.bayes_rule().thresholds(), roots, atol=1e-8)
    inside_a, inside_b = (np.diff(norm.cdf(roots, mean, width))[0] for mean, width in ((4, 2), (6, 3)))
    assert truth.bayes_error() == pytest.approx((1 - inside_a + inside_b) / 2, abs=1e-9)


def test_one_feature_takes_flat_lists():
    model = fit(Samples.from_labels([4.9, 5, 5.1, 0, 4, 8, 12], "AAABBBB"))
    assert model.posteriors([5.25, 0])[0, 0] == pytest.approx(0.277292, abs=1e-6)
    assert model.predict(5).tolist() == [0]
    assert prviz.kmeans([1, 2, 10, 11], 2, start=[0, 9]).centres.tolist() == [[1.5], [10.5]]


def test_the_bayes_error_in_five_dimensions():
    truth = Truth({"A": [(1, np.zeros(5), np.eye(5))], "B": [(1, np.ones(5), np.eye(5))]})
    assert truth.bayes_error() == pytest.approx(0.131776, abs=1e-6)
    assert truth.sample([100, 200], seed=1).counts.tolist() == [100, 200]


@pytest.mark.parametrize("features", [3, 10, 40])
def test_an_estimated_bayes_error_is_within_its_stated_accuracy(features):
    from scipy.stats import chi2

    centre, identity = np.zeros(features), np.eye(features)
    truth = Truth({"A": [(1, centre, identity)], "B": [(1, centre, 2 * identity)]})
    squared_radius = 2 * features * np.log(2)
    expected = (chi2.sf(squared_radius, features) + chi2.cdf(squared_radius / 2, features)) / 2
    estimate = true_confusion(truth, truth.bayes_rule())
    assert 0 < estimate.error.uncertainty < 3e-3
    assert estimate.error == pytest.approx(expected, abs=estimate.error.uncertainty)


@pytest.mark.parametrize(
    "extra", [lambda x: np.full(len(x), 7.0), lambda x: x[:, 0] - 2 * x[:, 1]], ids=["constant", "sum"]
)
@pytest.mark.parametrize(
    "options", [{}, {"covariance": "shared"}, {"classifier": "mixture", "components": 1}], ids=str
)
def test_a_feature_that_adds_nothing_changes_no_posterior(extra, options):
    model = fit(Samples.from_labels(np.column_stack([POINTS, extra(POINTS)]), LABELS), **options)
    posteriors = model.posteriors(np.column_stack([PROBES, extra(PROBES)]))
    np.testing.assert_allclose(posteriors, fit(WIDE, **options).posteriors(PROBES), atol=1e-6)


@every_method
def test_fewer_samples_than_features_are_still_decided(name, options):
    points = RANDOM.normal(size=(12, 30)) + 3 * np.repeat(np.eye(3, 30), 4, axis=0)
    model = fit(Samples.from_labels(points, np.repeat([0, 1, 2], 4)), name, **options)
    assert model.regions((-3, 6), (-3, 6), (20, 20)).shape == (20, 20)
    assert (pickle.loads(pickle.dumps(model)).predict(points) == model.samples.labels).mean() > 0.4


@pytest.mark.parametrize(
    ("name", "options"), [METHODS[0], ("knn", {"metric": "mahalanobis"}), METHODS[-1]], ids=str
)
def test_the_leave_one_out_shortcuts_equal_refits(name, options):
    refits = [
        fit(Samples.from_labels(np.delete(POINTS, row, 0), np.delete(LABELS, row)), name, **options).predict(
            point
        )[0]
        for row, point in enumerate(POINTS)
    ]
    np.testing.assert_array_equal(evaluate(WIDE, name, options, LEAVE_ONE_OUT).decisions, refits)


def test_a_projection_is_learned_again_in_each_fold():
    noise, labels = np.random.default_rng(1).normal(size=(60, 30)), np.arange(60) % 3
    options = {"projection": "fisher", "k": 1}
    result = evaluate(Samples.from_labels(noise, labels), "knn", options, LEAVE_ONE_OUT)
    oracle = make_pipeline(LinearDiscriminantAnalysis(n_components=2), KNeighborsClassifier(1))
    np.testing.assert_array_equal(
        result.decisions, cross_val_predict(oracle, noise, labels, cv=LeaveOneOut())
    )
    assert result.confusion.error_rate > 0.5


def test_too_many_features_hurt_a_full_covariance_most():
    *_, (errors, conditions) = errors_by_features(trunk_truth(), {}, repeats=2)
    full, spherical = errors.series[0], errors.series[-1]
    assert full.mean[errors.x >= 17].min() > full.mean[1] > spherical.mean[-1]
    np.testing.assert_array_equal(np.isnan(conditions.series[0].mean), errors.x >= 20)
    np.testing.assert_allclose(conditions.series[-1].mean, 0, atol=1e-12)


def test_too_many_features_are_refused():
    with pytest.raises(PrvizError, match="limit of 20,000"):
        Samples.from_labels(np.zeros((2, 20_001)), "AB")
