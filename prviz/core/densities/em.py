"""The EM algorithm for a mixture of J Gaussians, p(x) = Σ_j P_j N(x; μ_j, Σ_j).

X: (l, N), a column for each sample x_k. The two steps take turns, and the log-likelihood never falls:

    E   P(j|x_k) = P_j N(x_k; μ_j, Σ_j) / p(x_k)
    M   P_j = N_j / N, where N_j = Σ_k P(j|x_k)
        μ_j = Σ_k P(j|x_k) x_k / N_j
        Σ_j = Σ_k P(j|x_k) (x_k - μ_j)(x_k - μ_j)' / N_j

`clustering/em.py` chooses where to start and when to stop.
"""

from typing import NamedTuple

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.covariance import CovarianceMode, restrict
from prviz.core.densities.mixture import normalise


class Parameters(NamedTuple):
    """P: (J,). mu: (J, l). Σ_j has the eigenvalues `variances[j]`, along the columns of `axes[j]`."""

    P: Floats
    mu: Floats
    variances: Floats
    axes: Floats


def em_step(X: Floats, theta: Parameters) -> tuple[float, Floats, Floats, Floats]:
    """The log-likelihood of `theta`, and the next P, μ and Σ."""
    log_likelihood, posteriors = expectation(X, theta)
    return log_likelihood, *maximisation(X, posteriors)


def expectation(X: Floats, theta: Parameters) -> tuple[float, Floats]:
    """The log-likelihood Σ_k ln p(x_k), and the (J, N) posteriors P(j|x_k)."""
    P, mu, variances, axes = theta
    # Along its own axes and in standard deviations, a Gaussian is a product of l standard normal densities.
    z = (axes / np.sqrt(variances)[:, None]).mT @ (X - mu[:, :, None])  # (J, l, N)
    squares = (z**2).sum(axis=1)  # (x_k - μ_j)' Σ_j⁻¹ (x_k - μ_j)
    log_peaks = np.log(P) - np.log(2 * np.pi * variances).sum(axis=1) / 2  # ln P_j - 1/2 ln|2π Σ_j|
    terms = log_peaks[:, None] - squares / 2  # ln P_j N(x_k; μ_j, Σ_j)
    log_p = normalise(terms)  # ln p(x_k). In place, the terms become P_j N(x_k; μ_j, Σ_j) / p(x_k).
    return float(log_p.sum()), terms


def maximisation(X: Floats, posteriors: Floats) -> tuple[Floats, Floats, Floats]:
    """P: (J,). μ: (J, l). Σ: (J, l, l)."""
    N_j = posteriors.sum(axis=1)
    P = N_j / X.shape[1]
    mu = posteriors @ X.T / N_j[:, None]
    deviations = X - mu[:, :, None]  # (J, l, N)
    Sigma = (posteriors[:, None] * deviations) @ deviations.mT / N_j[:, None, None]
    return P, mu, Sigma


def constrained(P: Floats, mu: Floats, Sigma: Floats, mode: CovarianceMode, floor: float) -> Parameters:
    """With covariances of this mode, and no variance below the floor.

    Raising the eigenvalues is the exact maximum under that constraint, so the likelihood still never falls.
    """
    if mode.shared:  # Σ is the sum of the P_j Σ_j
        Sigma = np.broadcast_to((P[:, None, None] * Sigma).sum(axis=0), Sigma.shape)
    if mode.shape == "full":
        variances, axes = np.linalg.eigh(Sigma)
    else:
        variances = restrict(Sigma, mode.shape).diagonal(axis1=1, axis2=2)
        axes = np.broadcast_to(np.eye(mu.shape[1]), Sigma.shape)
    return Parameters(P, mu, np.maximum(variances, floor), axes)
