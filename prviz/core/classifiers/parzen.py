"""Parzen windows: a Gaussian kernel on every sample."""

from functools import partial

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats, Ints
from prviz.core.basics.limits import MAX_COORDINATE
from prviz.core.basics.wording import name_list
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import UNSURE, Rule
from prviz.core.densities.covariance import class_moments, class_points
from prviz.core.densities.flat import Line, line_for
from prviz.core.densities.kernels import Kernels, KernelsOnLine
from prviz.core.densities.mixture import DensityScorer, Mixture
from prviz.core.models.options import Number
from prviz.core.models.scorer import Classifier
from prviz.core.plane.grid import Grid
from prviz.core.tracers.quadtree import certified_regions

_CENTRE_AND_CORNERS = np.array([[0, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]])


class ParzenScorer(DensityScorer):
    """widths: (M, 2), the standard deviation of each class's kernel along x and y, or along `line`'s axes."""

    def __init__(self, samples: Samples, bandwidth: float | None) -> None:
        self.line = None
        if bandwidth is None:
            self.line, self.notes = line_for(samples, "full")
            self.widths, notes = _scott_widths(samples, self.line)
            self.notes += notes
        else:
            self.widths = np.full((len(samples.classes), 2), bandwidth)
        kernels: list[Mixture] = []
        for index, widths in enumerate(self.widths):
            points = class_points(samples, index) if samples.counts[index] else samples.points[:1]
            kernels.append(
                KernelsOnLine.on(self.line, points, widths) if self.line else Kernels.on(points, widths)
            )
        super().__init__(kernels)

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        return certified_regions(grid, partial(self._certify, rule, grid), partial(self.decide, rule=rule))

    def _certify(self, rule: Rule, grid: Grid, centres: Floats, half: Floats) -> Ints:
        """With the kernel's own quadratic added back, a log density is convex.

        So it peaks at a corner of a cell, and falls below the centre by no more than it rises opposite.
        """
        if (half - grid.rounding < np.abs(grid.pitch)).all():  # four pixels cost less than five probes
            return np.full(len(centres), UNSURE, dtype=np.int8)
        kernels = self.mixtures
        if self.line:
            centres, half = self.line.coordinates(centres), np.abs(self.line.axes) @ (half + grid.rounding)
            kernels = tuple(each.turned for each in kernels if isinstance(each, KernelsOnLine))
        probes = centres + _CENTRE_AND_CORNERS[:, None] * half
        scores = np.array([each.log_density(probes.reshape(-1, 2)) for each in kernels])
        scores = scores.reshape(len(self.widths), *probes.shape[:2])
        # Taking the leader's slope and the least bend from all classes changes no decision.
        leader = (scores[:, 0] + rule.log_priors[:, None]).argmax(axis=0)
        slope = scores[leader, :, np.arange(len(leader))] @ _CENTRE_AND_CORNERS / (4 * half)
        offsets = probes[1:] - centres
        bends = 0.5 / self.widths**2
        corners = scores[:, 1:] + np.moveaxis(offsets**2 @ bends.T, 2, 0) - (offsets * slope).sum(axis=2)
        extra_bend = (bends - bends[rule.live].min(axis=0, initial=bends.max())) @ half**2
        error = 1e-12 + 64 * EPSILON * (
            np.abs(scores).max(axis=1) + np.abs(slope) @ half + (bends @ half**2)[:, None]
        )
        high = corners.max(axis=1) + error
        return rule.certify(2 * scores[:, 0] - high - extra_bend[:, None] - error, high)


def _scott_widths(samples: Samples, line: Line | None) -> tuple[Floats, tuple[str, ...]]:
    """Scott's rule: each class's standard deviation along each of d axes, times N^(-1/(d + 4))."""
    moments = class_moments(line.project(samples) if line else samples, "diagonal", unbiased=True)
    spreads = np.sqrt(np.diagonal(moments.covariances, axis1=1, axis2=2))
    widths = spreads * np.maximum(samples.counts, 1)[:, None] ** (-1 / (spreads.shape[1] + 4))
    if line:
        widths = np.hstack([widths, np.full_like(widths, line.width_beside(widths.min()))])
    if not moments.widened:
        return widths, ()
    names = name_list([samples.classes[index] for index in moments.widened])
    return widths, (f"With no spread along an axis, the window of {names} was widened. Add more samples.",)


PARZEN = Classifier(
    "parzen",
    "Parzen windows",
    "Puts a Gaussian kernel on every sample and takes the largest posterior",
    ParzenScorer,
    (
        Number(
            "bandwidth",
            "Bandwidth",
            "The kernel's standard deviation in data units; by default Scott's rule for each class and axis",
            None,
            1 / MAX_COORDINATE,
            MAX_COORDINATE,
        ),
    ),
)
