import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from prviz.core.clustering.em import em_clusters
from prviz.core.densities.em import Parameters, em_step
from prviz.core.fast.em import em_step_in_batches

POINTS = np.random.default_rng(0).normal(size=(300, 2)) + np.tile([[0, 0], [4, 1], [1, 5]], (100, 1))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("step", [1, 5])
def test_steps_match_scikit_learn_from_the_same_start(step):
    centres = [[-1, 0], [1, 1], [0, 2]]
    run = em_clusters(POINTS, 3, centres)
    start = run.steps[0]
    np.testing.assert_allclose(start.means, centres, atol=1e-12)
    oracle = GaussianMixture(
        3,
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
        reg_covar=0,
        tol=0,
        max_iter=step,
    ).fit(POINTS)
    np.testing.assert_allclose(run.steps[step].covariances, oracle.covariances_)
    np.testing.assert_allclose(run.responsibilities(step), oracle.predict_proba(POINTS), atol=1e-9)
    assert np.array_equal(run.labels_at(step), oracle.predict(POINTS))
    assert run.fit.log_likelihoods[step] == pytest.approx(oracle.score(POINTS) * len(POINTS))


def test_the_default_start_reaches_the_optimum():
    run, oracle = em_clusters(POINTS, 3), GaussianMixture(3, tol=1e-9, random_state=0).fit(POINTS)
    assert run.fit.bic == pytest.approx(oracle.bic(POINTS), abs=1e-3)
    assert run.notes == ()


def test_a_centre_far_from_every_point_gets_a_note():
    run = em_clusters(POINTS, 2, [[0, 0], [1e6, 1e6]])
    assert "1 component" in run.notes[0]
    assert np.isfinite(run.fit.log_likelihoods).all()


@pytest.mark.parametrize("gap", [3, 1e6])
def test_a_step_in_batches_is_the_plain_step(gap):
    # In this order, some batches hold none of a component's samples.
    mu = gap * np.array([[0.0, 0, 0], [1, 0, 1], [0, 2, 1]])
    X = (np.random.default_rng(0).normal(size=(36_000, 3)) + mu.repeat(12_000, axis=0)).T
    theta = Parameters(np.array([0.2, 0.3, 0.5]), mu + 0.5, np.ones((3, 3)), np.tile(np.eye(3), (3, 1, 1)))
    for in_batches, plain in zip(em_step_in_batches(X, theta), em_step(X, theta), strict=True):
        np.testing.assert_allclose(in_batches, plain, rtol=1e-9, atol=1e-9)
