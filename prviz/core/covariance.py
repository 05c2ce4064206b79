"""Means and covariances of classes, in the six nested modes, with singular ones widened."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prviz.core.arrays import EPSILON, Floats
from prviz.core.samples import Samples
from prviz.core.wording import counted, name_list

# A singular covariance is widened to this share of the data's standard deviation.
WIDENED_SPREAD = 0.15


class Mode(NamedTuple):
    shared: bool
    shape: str
    title: str
    contours: str
    alias: bool = True
    """Whether the title is a name that courses use."""

    def parameters(self, class_count: int) -> int:
        return {"full": 3, "diagonal": 2, "spherical": 1}[self.shape] * (1 if self.shared else class_count)


MODES = {
    "full": Mode(False, "full", "QDA", "Each class has its own tilted ellipse"),
    "diagonal": Mode(False, "diagonal", "Naive Bayes", "Each class has its own axis-aligned ellipse"),
    "spherical": Mode(False, "spherical", "Spherical", "Each class has its own circle", alias=False),
    "shared": Mode(True, "full", "LDA", "All classes share one tilted ellipse"),
    "shared-diagonal": Mode(
        True, "diagonal", "Shared-diagonal", "All classes share one axis-aligned ellipse", alias=False
    ),
    "shared-spherical": Mode(
        True,
        "spherical",
        "Shared-spherical",
        "All classes share one circle: nearest mean, if the priors are equal",
        alias=False,
    ),
}


@dataclass(frozen=True, eq=False)
class Moments:
    """means: (M, 2). covariances: (M, 2, 2). An empty class holds harmless stand-ins."""

    means: Floats
    covariances: Floats
    notes: tuple[str, ...] = ()


def mean_and_scatter(points: Floats) -> tuple[Floats, Floats]:
    # Measuring from a sample keeps every digit of data that lies far from the origin.
    deviations = np.subtract(points.T, points[0, :, None], order="C")
    shift = deviations.sum(axis=1) / len(points)
    deviations -= shift[:, None]
    mean, scatter = points[0] + shift, np.einsum("in,jn->ij", deviations, deviations)
    # Typed decimals are inexact in binary, which would show a true 0 as 1e-17.
    (x, y), (x_spread, y_spread) = np.abs(mean).tolist(), np.sqrt(scatter.diagonal() / len(points)).tolist()
    mean[[x < 4 * EPSILON * x_spread, y < 4 * EPSILON * y_spread]] = 0
    noise = 4 * EPSILON * ((x + x_spread) * y_spread + (y + y_spread) * x_spread)
    if abs(scatter[0, 1]) / len(points) <= min(noise, 1e-9 * x_spread * y_spread):
        scatter[0, 1] = scatter[1, 0] = 0
    return mean, scatter


def class_moments(samples: Samples, mode: str, unbiased: bool = False, shrinkage: float = 0.0) -> Moments:
    """`samples` are all labelled, and there is at least one."""
    counts, present = samples.counts, np.flatnonzero(samples.counts)
    means = samples.points[:1].repeat(len(counts), axis=0)
    scatters = np.zeros((len(counts), 2, 2))
    for index in present:
        members = samples.points.compress(samples.labels == index, axis=0)
        means[index], scatters[index] = mean_and_scatter(members)
    shared, shape = MODES[mode][:2]

    def estimate(group: list[int]) -> tuple[Floats, bool]:
        count = sum(counts[index] for index in group)
        divisor = max(count - len(group) * unbiased, 1)
        covariance = shrink(restrict(scatters.take(group, axis=0).sum(axis=0) / divisor, shape), shrinkage)
        if is_healthy(covariance, np.abs(means.take(group, axis=0)).max(axis=0)):
            return covariance, False
        return widen(covariance, samples.points, shape, trust_length=count - len(group) > 1), True

    if shared:
        covariance, widened = estimate(present.tolist())
        note = "The shared covariance is singular, so it was widened. Add samples that are not in a line."
        return Moments(means, covariance[None].repeat(len(counts), axis=0), (note,) * widened)
    estimates = {index: estimate([index]) for index in present.tolist()}
    covariances = [estimates.get(index, estimates[present[0]])[0] for index in range(len(counts))]
    singular = [index for index, (_, widened) in estimates.items() if widened]
    return Moments(means, np.array(covariances), _widening_notes(samples, singular))


def restrict(covariance: Floats, shape: str) -> Floats:
    if shape == "full":
        return covariance
    return np.diag(np.diag(covariance)) if shape == "diagonal" else shrink(covariance, 1.0)


def shrink(covariance: Floats, shrinkage: float) -> Floats:
    if not shrinkage:
        return covariance
    return np.asarray((1 - shrinkage) * covariance + shrinkage * np.trace(covariance) / 2 * np.eye(2))


def is_healthy(covariance: Floats, magnitude: Floats) -> bool:
    """Whether both directions spread further than rounding at coordinates of this magnitude, in any units."""
    deviations, rounding = np.sqrt(covariance.diagonal()), _rounding(magnitude)
    if (deviations <= rounding).any():
        return False
    correlation = covariance[0, 1] / deviations[0] / deviations[1]
    return bool(1 - abs(correlation) > 1e-12 + ((rounding / deviations) ** 2).sum())


def widen(covariance: Floats, points: Floats, shape: str, trust_length: bool = True) -> Floats:
    """Raise the flat directions. With `trust_length`, a direction that has a spread keeps it."""
    unit = axis_spreads(points)
    if shape == "spherical":
        unit = np.full(2, np.sqrt((unit**2).mean()))
    units = np.outer(unit, unit)
    variances, directions = np.linalg.eigh(covariance / units)
    floor = WIDENED_SPREAD**2
    if trust_length and variances[1] > 1e-12:
        floor = min(floor, variances[1])
    return restrict((directions * np.maximum(variances, floor)) @ directions.T * units, shape)


def axis_spreads(points: Floats, exact: bool = False) -> Floats:
    """A positive unit for each axis: its standard deviation, wherever that says something about its scale."""
    mean, scatter = mean_and_scatter(points)
    spreads = np.sqrt(np.diag(scatter) / len(points))
    spreads[spreads <= _rounding(np.abs(mean))] = 0
    # The first few clicks often fall nearly level by chance, which is no sign of different units.
    if spreads.min() == 0 or (not exact and len(points) <= 5 and spreads.max() < 1000 * spreads.min()):
        return np.full(2, spreads.max() or max(1.0, 1e-6 * np.abs(mean).max()))
    return spreads


def whitening(covariances: Floats) -> Floats:
    """(..., 2, 2) lower triangles A with A S A' = I, in a form that keeps its digits in any units."""
    x_spread, y_spread = np.sqrt(covariances[..., 0, 0]), np.sqrt(covariances[..., 1, 1])
    correlation = covariances[..., 0, 1] / x_spread / y_spread
    rest = np.sqrt((1 - correlation) * (1 + correlation))
    matrices = np.zeros_like(covariances)
    matrices[..., 0, 0] = 1 / x_spread
    matrices[..., 1, 0] = -correlation / rest / x_spread
    matrices[..., 1, 1] = 1 / rest / y_spread
    return matrices


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, largest first, and their unit vectors as rows."""
    (xx, xy), (_, yy) = covariance
    major = (xx + yy) / 2 + np.hypot((xx - yy) / 2, xy)
    # Through the determinant, since a difference would lose a minor axis 1e9 times shorter.
    correlation = xy / np.sqrt(xx) / np.sqrt(yy)
    minor = xx / major * yy * (1 - correlation) * (1 + correlation)
    x, y = (major - yy, xy) if xx >= yy else (xy, major - xx)
    x, y = (x / np.hypot(x, y), y / np.hypot(x, y)) if x or y else (1.0, 0.0)
    return np.array([major, minor]), np.array([[x, y], [-y, x]])


def _rounding(magnitude: Floats) -> Floats:
    return np.maximum(2 * EPSILON * magnitude, 1e-60)


def _widening_notes(samples: Samples, singular: list[int]) -> tuple[str, ...]:
    if not singular:
        return ()
    if len(singular) > 1:
        names = name_list([samples.classes[index] for index in singular])
        return (f"The covariances of {names} are singular, so they were widened. Add more samples.",)
    name, count = samples.classes[singular[0]], samples.counts[singular[0]]
    cause = f"has {counted(count, 'sample')}" if count < 3 else "has no spread in one direction"
    return (f"{name} {cause}, so its covariance is singular and was widened. Add more samples.",)
