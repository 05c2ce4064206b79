import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from prviz.core.clustering.em import em_clusters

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
