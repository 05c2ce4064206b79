"""A `Mixture` with one and the same Gaussian on every sample, summed sooner and to rounding error."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.progress import batches, checkpoint
from prviz.core.densities.covariance import whitening
from prviz.core.densities.gaussians import slice_gaussians
from prviz.core.densities.mixture import BATCH, Mixture
from prviz.core.plane.slicing import Plane

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

# Up to this many samples, or this many terms in all, the plain sum is quickest.
_FEW_SAMPLES = 1500
_FEW_TERMS = 2_000_000
_BLOCK = 128
# Terms that together are this many powers of e below a sum do not show in it.
_NEGLIGIBLE = 34.0
# Underflow is slow, so exponents stop here.
_FLOOR = -230.0


class Kernels(Mixture):
    """A "sum" below is ln Σ exp(-d²/2) over the samples, with d in kernel widths."""

    @classmethod
    def on(cls, points: Floats, covariance: Floats, log_scales: Floats | None = None) -> Self:
        count = len(points)
        # Sorted, the terms add up to the same bits in any order of rows.
        order = np.lexsort(points.T)
        covariances = np.broadcast_to(covariance, (count, *covariance.shape))
        scales = 0.0 if log_scales is None else log_scales[order]
        return cls(np.full(count, 1 / count), points[order], covariances, scales)

    @cached_property
    def widths(self) -> Floats:
        return np.asarray(np.sqrt(np.diag(self.covariances[0])))

    @cached_property
    def log_scale(self) -> float:
        """What turns a sum into a log density."""
        return float(-np.log(len(self.means)) - np.log(np.sqrt(2 * np.pi) * self.widths).sum())

    def log_density(self, points: Floats) -> Floats:
        if self._upright:
            matrix, upright = self._upright
            return np.asarray(
                upright.log_density(self._turned(points, matrix)) + np.log(matrix.diagonal()).sum()
            )
        count, features = self.means.shape
        if (
            count <= _FEW_SAMPLES
            or count * len(points) <= _FEW_TERMS
            or features != 2
            or np.ndim(self.log_scales)
        ):
            return self._plain_sums(points, self.means, self.log_scales) + self.log_scale
        sums = self._lattice.sums(points)
        remote = np.flatnonzero(np.isnan(sums))
        if len(remote):
            sums[remote] = self._pruned_sums(points[remote])
        return sums + self.log_scale

    def log_density_table(self, xs: Floats, ys: Floats, lowest: float = -np.inf) -> Floats:
        if self._upright or np.ndim(self.log_scales):
            return super().log_density_table(xs, ys)
        sums = np.log(_table(xs, ys, self.means, self.widths))
        trusted = _FLOOR + np.log(len(self.means)) + _NEGLIGIBLE
        table = sums + self.log_scale
        if lowest - self.log_scale < trusted + _NEGLIGIBLE:
            rows, columns = np.nonzero(sums < trusted)
            table[rows, columns] = self.log_density(np.column_stack([xs[columns], ys[rows]]))
        return np.asarray(table)

    def sliced(self, plane: Plane) -> "Kernels":
        matrix = whitening(self.covariances[0])
        (means,), (covariance,), (log_heights,) = slice_gaussians(plane, self.means[None], matrix[None])
        own_peak = np.log(matrix.diagonal() / np.sqrt(2 * np.pi)).sum()
        unit_peak = np.log(whitening(covariance).diagonal() / np.sqrt(2 * np.pi)).sum()
        return Kernels.on(means, covariance, log_heights + own_peak - unit_peak)

    def marginal(self, weights: Floats, origin: Floats | float = 0.0) -> "Kernels":
        return Kernels.on((self.means - origin) @ weights.T, weights @ self.covariances[0] @ weights.T)

    @cached_property
    def _upright(self) -> "tuple[Floats, Kernels] | None":
        """If the kernel is tilted: the map that makes it a unit sphere, and the kernels after that map."""
        covariance = self.covariances[0]
        if np.count_nonzero(covariance) == len(covariance):
            return None
        matrix = whitening(covariance)
        scales = np.asarray(self.log_scales) if np.ndim(self.log_scales) else None
        return matrix, Kernels.on(self._turned(self.means, matrix), np.eye(len(matrix)), scales)

    def _turned(self, points: Floats, matrix: Floats) -> Floats:
        return np.asarray(np.einsum("nj,ij->ni", points - self.means[len(self.means) // 2], matrix))

    def _plain_sums(self, points: Floats, samples: Floats, log_scales: Floats | float = 0.0) -> Floats:
        from scipy.spatial.distance import cdist

        sums = np.empty(len(points))
        for part in batches(len(points), BATCH // len(samples)):
            # cdist subtracts before it scales, which keeps the digits of data that lies far from the origin.
            terms = log_scales - cdist(points[part], samples, "sqeuclidean", w=0.5 / self.widths**2)
            top = terms.max(axis=1)
            terms -= top[:, None]
            sums[part] = top + np.log(_exp(terms).sum(axis=1))
        return sums

    def _pruned_sums(self, points: Floats) -> Floats:
        """Block by block, leaving out those much farther away than a point's nearest sample."""
        nearest = self._tree.query((points - self._lattice.origin) / self.widths, eps=0.01)[1]
        reach = (((points - self.means[nearest]) / self.widths) ** 2).sum(axis=1) * (1 + 1e-9)
        reach += 2 * (np.log(len(self.means)) + _NEGLIGIBLE)
        sums, columns = np.full(len(points), -np.inf), np.ascontiguousarray(points.T)
        for block, low, high in self._blocks:
            checkpoint()
            gaps = (columns - np.minimum(np.maximum(columns, low), high)) / self.widths[:, None]
            near = np.flatnonzero(gaps[0] ** 2 + gaps[1] ** 2 <= reach)
            if len(near):
                sums[near] = np.logaddexp(sums[near], self._plain_sums(points[near], block))
        return sums

    @cached_property
    def _tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree

        return cKDTree((self.means - self._lattice.origin) / self.widths)

    @cached_property
    def _blocks(self) -> list[tuple[Floats, Floats, Floats]]:
        """Groups of neighbouring samples, each with the corners of its box."""
        count = 2 ** int(np.log2(len(self.means) / _BLOCK))
        blocks = [np.asfortranarray(block) for block in np.array_split(self.means[self._tree.indices], count)]
        return [(block, block.min(axis=0)[:, None], block.max(axis=0)[:, None]) for block in blocks]

    @cached_property
    def _lattice(self) -> "_Lattice":
        return _Lattice(self.means, self.widths)


class _Lattice:
    """Sums amid the samples at a cost that does not depend on their number.

    A kernel is the convolution of two narrower ones, so the samples are spread onto a lattice once and each
    point gathers from it. At this spacing the lattice gives that integral to a relative error of 1e-15.
    """

    _SPACING, _MARGIN, _MOST_REACH = 0.375, 9.0, 48.0

    def __init__(self, samples: Floats, widths: Floats) -> None:
        self.origin, self._widths, self._count = np.median(samples, axis=0), widths, len(samples)
        scaled = (samples - self.origin) / widths
        low = np.maximum(scaled.min(axis=0) - self._MARGIN, -self._MOST_REACH)
        high = np.minimum(scaled.max(axis=0) + self._MARGIN, self._MOST_REACH)
        self._low, self._high = np.floor(low), np.ceil(high)
        self._xs, self._ys = (
            np.arange(self._low[axis], self._high[axis] + 1, self._SPACING) for axis in (0, 1)
        )
        self._masses = _table(self._xs, self._ys, scaled, np.full(2, 0.5**0.5)) * (
            2 * self._SPACING**2 / np.pi
        )

    def sums(self, points: Floats) -> Floats:
        """NaN where the nodes beyond the lattice might count."""
        scaled = (points - self.origin) / self._widths
        depth = np.minimum(scaled - self._low, self._high - scaled).min(axis=1)
        inside = np.flatnonzero(depth > 5)
        sums = np.full(len(points), np.nan)
        for part in batches(len(inside), 256):
            x, y = scaled[inside[part]].T
            across, up = _exp(_exponents(x, self._xs, 0.5**0.5)), _exp(_exponents(y, self._ys, 0.5**0.5))
            sums[inside[part]] = np.log(np.einsum("ij,ij->i", up @ self._masses, across))
        missed = np.maximum(-(depth**2), _FLOOR) + np.log(2 * self._count)
        return np.where(sums > missed + _NEGLIGIBLE, sums, np.nan)


def _table(xs: Floats, ys: Floats, samples: Floats, widths: Floats) -> Floats:
    """(len(ys), len(xs)) sums of kernels. Each is a function of x times one of y, hence a matrix product."""
    table = np.zeros((len(ys), len(xs)))
    for part in batches(len(samples), 512):
        x, y = samples[part].T
        table += _exp(_exponents(ys, y, widths[1])) @ _exp(_exponents(xs, x, widths[0])).T
    return table


def _exponents(rows: Floats, columns: Floats, width: float) -> Floats:
    # Subtracting before scaling keeps the digits of data that lies far from the origin.
    exponents = rows[:, None] - columns
    exponents *= exponents
    exponents *= -0.5 / width**2
    return exponents


def _exp(exponents: Floats) -> Floats:
    return np.exp(np.maximum(exponents, _FLOOR, out=exponents), out=exponents)
