"""Several Gaussian densities side by side: one for each class, or for each component of a mixture."""

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.decision.discriminants import Discriminants, Expansion
from prviz.core.densities.covariance import whitening

# In standard deviations. Squares stay finite within it.
_FARTHEST = 1e140


class Gaussians(Discriminants):
    """ln p(x|i) = -1/2 (x - m_i)' S_i⁻¹ (x - m_i) - 1/2 ln|S_i| - d/2 ln 2π.

    means: (M, d), the m_i. covariances: (M, d, d), the S_i. Points are (n, d), and results (M, n).
    """

    def __init__(self, means: Floats, covariances: Floats) -> None:
        self.means, self.covariances = means, covariances
        # With triangular A_i such that A_i' A_i = S_i⁻¹, the determinant is a product along the diagonal.
        self.whitening = whitening(covariances)
        self.inverses = self.whitening.transpose(0, 2, 1) @ self.whitening
        log_determinants = -2 * np.log(self.whitening.diagonal(axis1=1, axis2=2)).sum(axis=1)
        self.log_peaks = -log_determinants / 2 - means.shape[1] / 2 * np.log(2 * np.pi)

    def log_densities(self, points: Floats) -> Floats:
        return np.asarray(self.log_peaks[:, None] - self.squared_distances(points) / 2)

    def squared_distances(self, points: Floats) -> Floats:
        """The squared Mahalanobis distances (x - m_i)' S_i⁻¹ (x - m_i), which are |A_i (x - m_i)|²."""
        u, v = self.whitened(points)
        return u * u + v * v

    def whitened(self, points: Floats) -> tuple[Floats, Floats]:
        """The two coordinates of A_i (x - m_i): where x lies from each mean, in standard deviations."""
        dx, dy = points[:, 0] - self.means[:, :1], points[:, 1] - self.means[:, 1:]
        # Written out, since a matrix product would round a point differently in each size of batch.
        a = self.whitening[..., None]
        u, v = a[:, 0, 0] * dx, a[:, 1, 0] * dx + a[:, 1, 1] * dy
        return u.clip(-_FARTHEST, _FARTHEST, out=u), v.clip(-_FARTHEST, _FARTHEST, out=v)

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        """W_i = -S_i⁻¹ / 2, w_i = S_i⁻¹ m_i, and w_i0 = ln p(0|i)."""
        linear = np.einsum("mij,mj->mi", self.inverses, self.means)
        return -self.inverses / 2, linear, self.log_densities(np.zeros((1, 2)))[:, 0]

    def expand(self, centres: Floats, half: Floats) -> Expansion:
        u, v = self.whitened(centres)
        a = self.whitening[..., None]
        gradient = -np.array([a[:, 0, 0] * u + a[:, 1, 0] * v, a[:, 1, 1] * v])
        reach = np.abs(self.whitening) @ (np.abs(centres.T - self.means[..., None]) + half[:, None])
        error = 32 * EPSILON * ((reach**2).sum(axis=1) + np.abs(self.log_peaks[:, None]) + 10)
        return Expansion(self.log_peaks[:, None] - (u * u + v * v) / 2, gradient, -self.inverses / 2, error)

    def frame(self, first: int, second: int) -> Floats:
        return np.linalg.inv(whitening(self.covariances[[first, second]].mean(axis=0))).astype(float)
