import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from prviz.core.classifiers.fitting import fit, refit
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import MODES

PROBES = np.random.default_rng(9).uniform(-3, 9, (300, 2))


def blobs(count=240, seed=0):
    """Two classes of two blobs each."""
    random = np.random.default_rng(seed)
    blob = np.arange(count) % 4
    noise = random.normal(size=(count, 2)) @ [[0.8, 0.3], [0, 0.6]] * (1 + blob[:, None] / 5)
    return Samples.from_labels(np.array([[0, 0], [6, 0], [6, 7], [0, 6]])[blob] + noise, blob % 2)


@pytest.mark.parametrize(
    ("covariance", "theirs"),
    [("full", "full"), ("diagonal", "diag"), ("spherical", "spherical"), ("shared", "tied")],
)
@pytest.mark.parametrize("count", [240, 6000])
def test_matches_scikit_learn(covariance, theirs, count):
    samples = blobs(count)
    scorer = fit(samples, "mixture", covariance=covariance).scorer
    for index, ours in enumerate(scorer.fits.values()):
        points = samples.points[samples.labels == index]
        oracle = GaussianMixture(2, covariance_type=theirs, reg_covar=0, tol=1e-9, random_state=0).fit(points)
        assert ours.bic == pytest.approx(oracle.bic(points), abs=0.01)
        np.testing.assert_allclose(scorer.scores(points)[index], oracle.score_samples(points), atol=0.01)


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
@pytest.mark.parametrize("count", [3, 5, 240])
def test_one_component_is_the_gaussian_classifier(covariance, count):
    samples = blobs(count)
    mixture = fit(samples, "mixture", components=1, covariance=covariance)
    gaussian = fit(samples, "gaussian", covariance=covariance)
    np.testing.assert_allclose(mixture.posteriors(PROBES), gaussian.posteriors(PROBES), atol=1e-9)


@pytest.mark.parametrize("covariance", MODES)
@pytest.mark.parametrize("components", [3, 12])
def test_log_likelihood_never_falls_and_ends_at_the_density(covariance, components):
    samples = blobs(80)
    scorer = fit(samples, "mixture", components=components, covariance=covariance).scorer
    for index, each in enumerate(scorer.fits.values()):
        points = samples.points[samples.labels == index]
        assert np.diff(each.log_likelihoods).min() > -1e-9
        np.testing.assert_allclose(
            each.log_likelihoods, [step.log_density(points).sum() for step in each.steps]
        )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e6), ((1, 1e-9), 0)])
def test_row_order_shift_and_scale_change_nothing(seed, scale, shift):
    samples = blobs(120, seed)
    points = samples.points.round(seed % 2 * 9)  # whole numbers tie all the time
    order = np.random.default_rng(seed).permutation(len(points))
    plain = fit(Samples.from_labels(points, samples.labels), "mixture", components=4)
    moved = fit(
        Samples.from_labels(points[order] * scale + shift, samples.labels[order]), "mixture", components=4
    )
    np.testing.assert_allclose(moved.posteriors(PROBES * scale + shift), plain.posteriors(PROBES), atol=1e-4)


def test_a_collapsing_component_stays_visible_with_a_note():
    points = np.vstack([np.random.default_rng(0).normal(size=(50, 2)), [[9, 9]] * 10])
    model = fit(Samples.from_labels(points, [0] * 60), "mixture")
    assert any("collapse" in note for note in model.notes)
    assert np.linalg.eigvalsh(model.scorer.mixtures[0].covariances).min() > 0.1**2


def test_more_components_than_distinct_samples():
    model = fit(Samples.from_labels([[0, 0], [0, 0], [4, 1], [2, 3]], "aaab"), "mixture", components=5)
    np.testing.assert_allclose(sorted(model.scorer.mixtures[0].weights), [1 / 3, 2 / 3])
    assert "fewer than 5 distinct" in model.notes[0]


def test_a_drag_moves_only_its_own_class_and_settles_as_a_fresh_fit():
    samples, options = blobs(), {"components": 3}
    first = fit(samples, "mixture", **options)
    points = samples.points.copy()
    points[0] += 0.05
    moved = Samples.from_labels(points, samples.labels)
    draft = refit(first, moved, "mixture", options, draft=True)
    assert draft.provisional
    assert draft.scorer.mixtures[1] is first.scorer.mixtures[1]
    np.testing.assert_allclose(draft.scorer.mixtures[0].means, first.scorer.mixtures[0].means, atol=0.05)
    settled = refit(draft, moved, "mixture", options)
    assert np.array_equal(settled.posteriors(PROBES), fit(moved, "mixture", **options).posteriors(PROBES))


def test_em_goes_on_over_a_plateau_until_it_has_converged():
    points = np.random.default_rng(5).normal(size=(100, 2))
    scorer = fit(Samples.from_labels(points, "A" * 100), "mixture").scorer
    ours = scorer.mixtures[0]
    start = {"weights_init": ours.weights, "means_init": ours.means}
    oracle = GaussianMixture(
        2, reg_covar=0, tol=1e-12, max_iter=5000, precisions_init=np.linalg.inv(ours.covariances), **start
    )
    assert scorer.scores(points).sum() == pytest.approx(100 * oracle.fit(points).score(points), abs=1e-3)


def test_em_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr("prviz.core.clustering.em._MOST_STEPS", 5)
    points = np.random.default_rng(5).normal(size=(100, 2))
    notes = fit(Samples.from_labels(points, "A" * 100), "mixture").notes
    assert any("EM for A was stopped" in note for note in notes)
