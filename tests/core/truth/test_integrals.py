import numpy as np
import pytest
from scipy.special import ndtr

from prviz.core.classifiers.fitting import fit
from prviz.core.truth.bayes import bayes_model, true_confusion
from prviz.core.truth.bounds import cover_hart_bound, gaussian_bounds, knn_bound
from prviz.core.truth.truth import Truth

UNIT = np.eye(2)
SHARED = [[1.1, 0.3], [0.3, 1.9]]


def gaussians(*classes, priors=None):
    return Truth({index: [(1, *moments)] for index, moments in enumerate(classes)}, priors)


APART = gaussians(((0, 0), UNIT), ((2, 0), UNIT))
PARABOLA = gaussians(((3, 6), np.diag([0.5, 2])), ((3, -2), 2 * UNIT))
UNEQUAL = gaussians(((1, 1), 2 * UNIT), ((6, 6), np.diag([4, 8])), priors=[0.2, 0.8])
THREE = Truth(
    {
        "A": [(1, (0, 0), SHARED)],
        "B": [(2, (2, 1), 0.3 * UNIT), (1, (-2, 1), [[1, -0.6], [-0.6, 0.5]])],
        "C": [(1, (0, -1), np.diag([3, 0.1]))],
    },
    [0.5, 0.3, 0.2],
)


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        (gaussians(((0, 0), SHARED), ((3, 3), SHARED)), 0.050174),
        (gaussians(((0, 0), np.diag([0.3, 0.35])), ((4, 0), np.diag([1.2, 1.85]))), 0.005802),
        (gaussians(((0, 0), np.diag([0.1, 0.75])), ((3.2, 0), np.diag([0.75, 0.1]))), 0.002623),
        (PARABOLA, 0.002073),
        (UNEQUAL, 0.024683),
        (APART, 0.158655),
        (gaussians(((0, 0), UNIT), ((0, 0), UNIT), priors=[0.3, 0.7]), 0.3),
        (gaussians(((0, 0), UNIT), ((1e9, 0), 2 * UNIT)), 0),
        (gaussians(((0, 0), UNIT)), 0),
    ],
)
def test_bayes_errors_of_known_problems(truth, expected):
    assert truth.bayes_error() == pytest.approx(expected, abs=1e-6)


def test_bayes_error_of_ripleys_mixtures():
    centres = {"0": [(-0.7, 0.3), (0.3, 0.3)], "1": [(-0.3, 0.7), (0.4, 0.7)]}
    truth = Truth({name: [(0.5, mean, 0.03 * UNIT) for mean in means] for name, means in centres.items()})
    assert truth.bayes_error() == pytest.approx(0.0893, abs=5e-5)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(
    ("frame", "offset"),
    [(1e-9 * UNIT, 0), (UNIT, 1e9), (np.diag([1e-9, 1e9]), 0), (np.array([[1, 1e-4], [1, -1e-4]]), 0)],
)
@pytest.mark.parametrize("variance", [0.5, 1e-3])
def test_concentric_classes_in_any_units(variance, frame, offset, copies):
    """Two copies of a component are the same density, integrated as a mixture."""
    mean, covariance = (offset, offset), frame @ frame.T
    truth = Truth({"wide": [(1, mean, covariance)], "narrow": [(1, mean, variance * covariance)] * copies})
    squared_radius = -2 * np.log(variance) / (1 / variance - 1)
    expected = (1 - np.exp(-squared_radius / 2) + np.exp(-squared_radius / 2 / variance)) / 2
    assert truth.bayes_error() == pytest.approx(expected, abs=1e-5 if copies == 1 else 1e-4)


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (0.6, -0.8), (0.8, 0.6), (0.6, 0.8), (0.8, 0.601)])
def test_a_thin_strip_is_found_in_every_direction(direction):
    across, variance = np.array(direction) / np.hypot(*direction), 1e-8
    thin = UNIT - (1 - variance) * np.outer(across, across)
    truth = gaussians(((0, 0), UNIT), (0.3 * across, thin))
    low, high = np.sort(np.roots([1 - variance, -0.6, 0.09 + variance * np.log(variance)]))
    missed = ndtr((low - 0.3) / variance**0.5) + ndtr((0.3 - high) / variance**0.5)
    assert truth.bayes_error() == pytest.approx((ndtr(high) - ndtr(low) + missed) / 2, abs=1e-6)


@pytest.mark.parametrize("side", [2, 3])
def test_classes_on_a_square_grid(side):
    truth = gaussians(*(((2 * x, 2 * y), UNIT) for x in range(side) for y in range(side)))
    along_one_axis = 1 - 2 * (side - 1) / side * ndtr(-1)
    assert truth.bayes_error() == pytest.approx(1 - along_one_axis**2, abs=1e-5)


def test_risk_under_a_loss():
    truth = gaussians(((0, 0), UNIT / 2), ((1, 0), UNIT / 2))
    model = truth.bayes_rule([[0, 0.5], [1, 0]])
    table = true_confusion(truth, model)
    assert (table.risk(model.rule), table.error) == pytest.approx((0.161332, 0.264860), abs=1e-6)
    assert model.predict([[0.153425, 0], [0.153427, 0]]).tolist() == [0, 1]


def test_chows_rule_rejects_a_band():
    model, half_band = bayes_model(APART, reject=0.2), np.log(4) / 2
    table = true_confusion(APART, model)
    error, rejected = ndtr(-1 - half_band), ndtr(half_band - 1) - ndtr(-1 - half_band)
    assert (table.error, table.rejected.sum()) == pytest.approx((error, rejected), abs=1e-4)
    assert table.risk(model.rule) == pytest.approx(error + 0.2 * rejected, abs=1e-4)


@pytest.mark.parametrize(
    ("classifier", "options"),
    [
        ("gaussian", {}),
        ("gaussian", {"loss": [[0, 1, 4], [2, 0, 1], [1, 3, 0]], "reject": 0.6}),
        ("dot-product", {}),
        ("knn", {"k": 1}),
    ],
)
def test_true_confusions_agree_with_monte_carlo(classifier, options):
    model, drawn = fit(THREE.sample(150, seed=1), classifier, **options), THREE.sample(300_000, seed=2)
    cells = np.bincount(drawn.labels * 4 + model.predict(drawn.points) + 1, minlength=12) / len(drawn)
    table = true_confusion(THREE, model)
    found = np.column_stack([table.rejected, table.matrix]).ravel()
    assert (np.abs(found - cells) <= 4 * np.sqrt(found / len(drawn)) + 1e-5).all()
    assert true_confusion(THREE, model, draft=True).error == pytest.approx(table.error, abs=3e-3)


@pytest.mark.parametrize(
    ("truth", "expected"), [(PARABOLA, (0.008190, 0.008191)), (UNEQUAL, (0.065537, 0.065613))]
)
def test_chernoff_and_bhattacharyya(truth, expected):
    assert gaussian_bounds(truth)[:2] == pytest.approx(expected, abs=5e-7)


def test_only_two_gaussians_have_those_bounds():
    assert gaussian_bounds(THREE) is None


def test_limits_of_two_classes_lie_within_their_bounds():
    bayes, (one, three, four, many) = APART.bayes_error(), map(APART.knn_limit, (1, 3, 4, 999))
    assert (one, three, four) == pytest.approx((0.22480, 0.19154, 0.19154), abs=5e-6)
    assert bayes < many < bayes + 2e-4
    assert one < cover_hart_bound(bayes, 2) == pytest.approx(0.266968, abs=1e-6)
    assert three < knn_bound(bayes, one, 3) == pytest.approx(0.54578, abs=1e-5)


@pytest.mark.parametrize("k", [1, 3, 4])
def test_limits_of_three_classes_agree_with_simulated_votes(k):
    drawn = THREE.sample(200_000, seed=3)
    thresholds = THREE.bayes_rule().posteriors(drawn.points).cumsum(axis=1)[:, :2]
    votes = (np.random.default_rng(0).random((k, len(drawn), 1)) > thresholds).sum(axis=2)
    support = (votes[:, None] == votes).sum(axis=1)
    winners = votes[support.argmax(axis=0), np.arange(len(drawn))]
    assert THREE.knn_limit(k) == pytest.approx((winners != drawn.labels).mean(), abs=4e-3)
