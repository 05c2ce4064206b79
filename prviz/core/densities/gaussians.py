"""Several Gaussian densities side by side: one for each class, or for each component of a mixture."""

from functools import cached_property

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches
from prviz.core.densities.covariance import whitening
from prviz.core.plane.slicing import Plane

# In standard deviations. Squares stay finite within it.
_FARTHEST = 1e140
_BATCH = 2**20


class Gaussians:
    """ln p(x|ω_i) = -1/2 (x - μ_i)' Σ_i⁻¹ (x - μ_i) - 1/2 ln|Σ_i| - l/2 ln 2π.

    means: (M, l), the μ_i. covariances: (M, l, l), the Σ_i. Points are (N, l), and results (M, N).
    log_scales: (M,) added to the logs, since a slice of a density does not integrate to 1.
    """

    def __init__(self, means: Floats, covariances: Floats, log_scales: Floats | float = 0.0) -> None:
        self.means, self.covariances, self.log_scales = means, covariances, log_scales
        # With triangular A_i such that A_i' A_i = Σ_i⁻¹, the determinant is a product along the diagonal.
        self.whitening = whitening(covariances)
        self.log_determinants = -2 * np.log(self.whitening.diagonal(axis1=1, axis2=2)).sum(axis=1)  # ln|Σ_i|
        # The log density at the mean, where the first term is 0.
        self.log_peaks = -self.log_determinants / 2 - means.shape[1] / 2 * np.log(2 * np.pi) + log_scales

    @cached_property
    def inverses(self) -> Floats:
        """Σ_i⁻¹."""
        return self.whitening.mT @ self.whitening

    def log_densities(self, points: Floats) -> Floats:
        return np.asarray(self.log_peaks[:, None] - self.squared_distances(points) / 2)

    def squared_distances(self, points: Floats) -> Floats:
        """The squared Mahalanobis distances (x - μ_i)' Σ_i⁻¹ (x - μ_i), which are |A_i (x - μ_i)|²."""
        squares = np.empty((len(self.means), len(points)))
        for part in batches(len(points), _BATCH // self.means.size):
            squares[:, part] = np.square(self.whitened(points[part])).sum(axis=0)
        return squares

    def coefficients(self) -> tuple[Floats, Floats, Floats]:
        """Multiplied out, ln p(x|ω_i) = x'W_i x + w_i'x + w_i0."""
        W = -self.inverses / 2  # -1/2 Σ_i⁻¹
        w = np.einsum("mij,mj->mi", self.inverses, self.means)  # Σ_i⁻¹ μ_i
        w_0 = self.log_densities(np.zeros_like(self.means[:1]))[:, 0]  # the value at x = 0
        return W, w, w_0

    def whitened(self, points: Floats) -> Floats:
        """(l, M, N) A_i (x - μ_i): where x lies from each mean, in standard deviations."""
        z = np.subtract(points.T[:, None], self.means.T[..., None], order="C")  # x - μ_i
        if len(z) == 2:
            # Written out, since a matrix product would round a pixel differently in each size of batch.
            a = self.whitening[..., None]
            z[1] = a[:, 1, 0] * z[0] + a[:, 1, 1] * z[1]
            z[0] *= a[:, 0, 0]
        else:
            z = (self.whitening @ z.swapaxes(0, 1)).swapaxes(0, 1)
        return np.asarray(z.clip(-_FARTHEST, _FARTHEST, out=z))

    def with_equal_peaks(self) -> "Gaussians":
        """Each scaled to a height of 1, which leaves only the distance in its logarithm."""
        return Gaussians(self.means, self.covariances, self.log_scales - self.log_peaks)

    def sliced(self, plane: Plane) -> "Gaussians":
        """On a plane, each is a Gaussian of two coordinates, scaled down by its distance from the plane."""
        means, covariances, log_heights = slice_gaussians(plane, self.means[:, None], self.whitening)
        unit_peaks = Gaussians(means[:, 0], covariances).log_peaks
        return Gaussians(means[:, 0], covariances, self.log_peaks + log_heights[:, 0] - unit_peaks)


def slice_gaussians(plane: Plane, means: Floats, whitenings: Floats) -> tuple[Floats, Floats, Floats]:
    """Where the slices peak (M, K, 2), their covariances (M, 2, 2), and the logs of their heights (M, K).

    means: (M, K, l), for K Gaussians of each of M shapes. A height is a share of the Gaussian's own peak.
    """
    # Measuring from where each mean is drawn keeps the digits of data that lies far from the origin.
    drawn = plane.coordinates(means)
    gaps = (plane.points(drawn) - means) @ whitenings.swapaxes(1, 2)
    directions = whitenings @ plane.basis.T
    covariances = np.linalg.inv(directions.swapaxes(1, 2) @ directions)
    covariances = (covariances + covariances.swapaxes(1, 2)) / 2
    steps = -gaps @ directions @ covariances  # by least squares, to the nearest point of the plane
    gaps += steps @ directions.swapaxes(1, 2)
    return drawn + steps, covariances, -(gaps**2).sum(axis=2) / 2
