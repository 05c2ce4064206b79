import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from prviz.core.classifiers.mixture import MixtureScorer
from prviz.core.decision.rule import Rule
from prviz.core.densities.contours import mass_levels, trace_levels
from prviz.core.densities.mixture import Mixture
from prviz.core.fast.kernels import Kernels
from prviz.core.plane.view import Grid

VIEW = Grid(-15, 15, -15, 15, 800, 600)


def random_mixture(random, count):
    roots = random.normal(size=(count, 2, 2)) * 10 ** random.uniform(-1.5, 0, (count, 1, 1))
    covariances = roots @ roots.swapaxes(1, 2) + 1e-3 * np.eye(2)
    return Mixture(random.dirichlet(np.ones(count)), 2 * random.normal(size=(count, 2)), covariances)


def components(mixture):
    return zip(mixture.weights, mixture.means, mixture.covariances, strict=True)


def contours(mixture, masses, grid=VIEW):
    return trace_levels(mixture, mass_levels(mixture, masses), grid)


def encloses(line, points):
    """By the even-odd rule."""
    (x0, y0), (x1, y1), (x, y) = line[:-1].T, line[1:].T, points.T[..., None]
    left = ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)) == (y1 > y0)
    return (((y0 > y) != (y1 > y)) & left).sum(axis=1) % 2


def test_log_density_matches_scipy_near_and_far():
    random = np.random.default_rng(0)
    mixture = random_mixture(random, 5)
    points = random.normal(size=(200, 2)) * 10 ** random.uniform(0, 6, (200, 1))
    terms = [np.log(w) + multivariate_normal(m, s).logpdf(points) for w, m, s in components(mixture)]
    np.testing.assert_allclose(mixture.log_density(points), logsumexp(terms, axis=0), rtol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_regions_equal_the_decision_at_every_pixel(seed):
    random = np.random.default_rng(seed)
    scorer = MixtureScorer([random_mixture(random, count) for count in (1, 3, 9)])
    loss = random.uniform(1, 3, (3, 3)) * (1 - np.eye(3)) if seed % 2 else None
    rule = Rule(random.dirichlet(np.ones(3)), loss, 0.3 if seed % 3 == 0 else None)
    for reach in (0.5, 6, 1e5):
        grid = Grid(-reach, reach, -reach, reach, 130, 90)
        assert np.array_equal(scorer.regions(grid, rule).ravel(), scorer.decide(grid.all_points(), rule))


def test_contours_of_one_gaussian_are_its_ellipses():
    covariance = np.array([[4.0, 1.5], [1.5, 1.0]])
    mixture = Mixture(np.ones(1), np.zeros((1, 2)), covariance[None])
    radii = np.array([1.0, 2.0, 3.0])
    for radius, (line,) in zip(radii, contours(mixture, 1 - np.exp(-(radii**2) / 2), VIEW), strict=True):
        distances = np.sqrt((line @ np.linalg.inv(covariance) * line).sum(axis=1))
        np.testing.assert_allclose(distances, radius, rtol=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_contours_hold_their_mass(seed):
    random = np.random.default_rng(seed)
    mixture = random_mixture(random, 4)
    drawn = np.vstack(
        [random.multivariate_normal(m, s, round(20_000 * w)) for w, m, s in components(mixture)]
    )
    for mass, lines in zip((0.4, 0.9), contours(mixture, (0.4, 0.9), VIEW), strict=True):
        inside = sum(encloses(line, drawn) for line in lines) % 2
        assert inside.mean() == pytest.approx(mass, abs=0.015)


def test_a_component_narrower_than_a_pixel_is_not_missed():
    speck = np.array([7.013, -3.007])
    mixture = Mixture(np.full(2, 0.5), np.array([[0, 0], speck]), np.array([np.eye(2), 1e-8 * np.eye(2)]))
    lines = contours(mixture, [0.9], VIEW)[0]
    assert sorted(encloses(line, speck[None])[0] for line in lines) == [0, 1]


@pytest.mark.parametrize("level", [-4.0, -900.0])
def test_level_contours_of_kernels_lie_on_the_level(level):
    kernels = Kernels.on(np.random.default_rng(0).normal(size=(40, 2)), np.diag([0.2, 0.25]) ** 2)
    points = np.vstack(trace_levels(kernels, [level], VIEW)[0])
    heights = kernels.log_density(points)
    # Far out the log density falls by about 8 in a pixel, so there the error is judged in pixels.
    slopes = np.hypot(*(kernels.log_density(points + step) - heights for step in np.diag(VIEW.pitch)))
    assert (np.abs(heights - level) < 0.05 * np.maximum(slopes, 1)).all()


def test_a_view_away_from_the_density_has_no_contours():
    mixture = random_mixture(np.random.default_rng(0), 2)
    assert contours(mixture, [0.5], Grid(1e3, 2e3, 0, 1, 50, 50)) == [[]]


@pytest.mark.parametrize("width", [0.003, 0.2, 5.0])
def test_shortcuts_for_many_kernels_equal_the_plain_sum(width):
    random = np.random.default_rng(1)
    samples = random.standard_t(3, size=(4000, 2))
    points = random.normal(size=(700, 2)) * 10 ** random.uniform(-1, 3, (700, 1))
    widths = np.array([width, 2 * width])
    squares = (((points[:, None] - samples) / widths) ** 2).sum(axis=2)
    expected = logsumexp(-squares / 2, axis=1) - np.log(2 * np.pi * widths.prod() * len(samples))
    np.testing.assert_allclose(
        Kernels.on(samples, np.diag(widths**2)).log_density(points), expected, rtol=1e-13, atol=1e-13
    )
