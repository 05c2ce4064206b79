"""A step of EM for many samples, in batches that stay in the processor's cache and can be cancelled."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.densities.em import Parameters, em_step
from prviz.core.densities.mixture import BATCH


def em_step_in_batches(X: Floats, theta: Parameters) -> tuple[float, Floats, Floats, Floats]:
    """Each batch takes the plain step. Its means and covariances are pooled with the earlier ones."""
    first, *others = batches(X.shape[1], BATCH // len(theta.P))
    log_likelihood, P, mu, Sigma = em_step(X[:, first], theta)
    N_j = P * X[:, first].shape[1]
    for part in others:
        checkpoint()
        batch_log_likelihood, batch_P, batch_mu, batch_Sigma = em_step(X[:, part], theta)
        log_likelihood += batch_log_likelihood
        added = batch_P * X[:, part].shape[1]
        old, new = (np.asarray(each / (N_j + added))[:, None, None] for each in (N_j, added))
        gap = (batch_mu - mu)[:, :, None]
        Sigma = old * Sigma + new * batch_Sigma + old * new * gap * gap.mT
        mu = old[:, 0] * mu + new[:, 0] * batch_mu
        N_j = N_j + added
    return log_likelihood, N_j / X.shape[1], mu, Sigma
