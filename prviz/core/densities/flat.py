"""Directions in which all the samples are flat, as when they lie on a line or a feature is constant.

Such a direction says nothing about the class, so it must not change any posterior. A density is therefore
fitted within the span of the samples, and then given the same width across it as every other class. That
common factor cancels in Bayes' rule.
"""

from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import EPSILON, Bools, Floats, Ints
from prviz.core.basics.wording import name_list
from prviz.core.data.moments import axis_spreads, mean_and_scatter, summed_scatter
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import WIDENED_SPREAD

# The digits of a file that was rounded leave about this much across a line, for each unit along it.
_THINNESS = 1e-6
# A Gaussian more than this many times wider than long would lose the digits of its length.
_WIDEST = 1e4


@dataclass(frozen=True, eq=False)
class Span:
    """The rows of `along` and `across` are unit vectors, square to each other.

    widths: a standard deviation for each direction across.
    """

    origin: Floats
    along: Floats
    across: Floats
    widths: Floats

    def project(self, samples: Samples) -> Samples:
        """The same samples, with a feature for each direction along the span."""
        return Samples((samples.points - self.origin) @ self.along.T, samples.labels, samples.classes)

    def points(self, coordinates: Floats) -> Floats:
        """Back from coordinates along the span."""
        return np.asarray(self.origin + coordinates @ self.along)

    def covariances(self, within: Floats, of_all_classes: Floats) -> Floats:
        """(K, d, d) from covariances `within` the span. Every class must get the same widths across it."""
        shortest = np.sqrt(of_all_classes.diagonal(axis1=1, axis2=2).min())
        slanted = np.count_nonzero(self.across, axis=1) > 1
        widths = np.where(slanted, np.minimum(self.widths, _WIDEST * shortest), self.widths)
        return np.asarray(self.along.T @ within @ self.along + self.across.T * widths**2 @ self.across)


def span_for(samples: Samples, shape: str, regularised: bool = False) -> tuple[Span | None, tuple[str, ...]]:
    """The span in which to fit covariances of this shape, and what to say of it. None if it is everything.

    A diagonal covariance is tied to the axes, so it can leave out only constant features. With no more
    samples than features, a spherical or `regularised` one keeps its textbook formula likewise.
    """
    count, features = samples.points.shape
    if features == 1 or _fill_the_plane(samples.points[:16]):
        return None, ()
    mean, scatter = mean_and_scatter(samples.points)
    spreads = np.sqrt(scatter.diagonal() / count)
    rounding = 2 * EPSILON * (np.abs(mean) + 4 * spreads)
    constant = spreads <= rounding
    if constant.all():
        return None, ()

    too_few = count <= features
    slants = np.empty((0, features))
    if not (too_few and (regularised or shape != "full")):
        slants = _flat_slants(samples, scatter, np.flatnonzero(~constant), rounding)
    notes = []
    if shape == "diagonal" and len(slants):
        tied = slants.any(axis=0)
        traces = tied & (spreads < 1e-14 * spreads[tied].max())  # cos 90° comes out as 6e-17
        if traces.sum() < len(slants):
            notes.append(
                "A feature follows from others, so a diagonal covariance counts the same evidence twice."
            )
        constant, slants = constant | traces, slants[:0]
    if not constant.any() and not len(slants):
        return None, tuple(notes)
    span = _span(samples.points, mean, spreads, constant, slants)
    if count > 2:  # any two points are on a line, which is not worth a note
        notes.append(_note(samples, span, constant))
    return span, tuple(notes)


def _fill_the_plane(points: Floats) -> bool:
    """A glance that settles nearly every drawing: whether points of two features are far from any line."""
    if points.shape[1] != 2:
        return False
    offsets = points - points[0]
    (xx, xy), (_, yy) = (offsets.T @ offsets).tolist()
    return bool(min(xx, yy) > (1e-9 * np.abs(points[0]).max()) ** 2 and xy * xy < 0.999 * xx * yy)


def _flat_slants(samples: Samples, scatter: Floats, varying: Ints, rounding: Floats) -> Floats:
    """(r, d) combinations of the varying features that are the same for every sample."""
    lengths = np.sqrt(scatter.diagonal()[varying])
    variances, directions = np.linalg.eigh(scatter[np.ix_(varying, varying)] / lengths / lengths[:, None])
    thin = directions[:, variances < _THINNESS].T
    slants = np.zeros((len(thin), len(scatter)))
    slants[:, varying] = thin / lengths
    # Healthy classes that lie very far apart are thin only beside the gap between them, so each feature is
    # measured against its spread within the classes.
    within = np.sqrt(summed_scatter(samples, np.flatnonzero(samples.counts)).diagonal() / len(samples))
    strays = ((samples.points - samples.points[0]) @ slants.T).std(axis=0)
    flat = strays <= np.abs(slants) @ (_THINNESS * within + 2 * rounding)
    # Rounding must not draw in features that have no part in it.
    slants[:, varying[(np.abs(thin[flat]) < _THINNESS).all(axis=0)]] = 0
    return np.asarray(slants[flat])


def _span(points: Floats, mean: Floats, spreads: Floats, constant: Bools, slants: Floats) -> Span:
    """Features that have no part in a flat direction keep their own axes."""
    tied = np.flatnonzero(slants.any(axis=0))
    axes, is_across = np.eye(len(mean)), constant.copy()
    if len(tied):
        axes[np.ix_(tied, tied)] = np.linalg.qr(slants[:, tied].T, mode="complete")[0].T
        is_across[tied[: len(slants)]] = True
    across = axes[is_across]
    # In proportion to the span's length, but narrower where a feature in small units leaves no room for that.
    length = np.linalg.norm(spreads[tied] if len(tied) else spreads)
    room = np.sqrt(2) * np.linalg.norm(across * axis_spreads(points), axis=1)
    return Span(mean, axes[~is_across], across, WIDENED_SPREAD * np.clip(room, length / 100, length))


def _note(samples: Samples, span: Span, constant: Bools) -> str:
    kept, features = span.along.shape
    if features == 2:
        return "All samples lie on one line, so only the place along it decides. The width is for show."
    if len(span.across) == constant.sum():
        names = name_list([samples.features[index] for index in np.flatnonzero(constant)])
        return f"The fit leaves out what is the same for all samples: {names}."
    return f"The samples span only {kept:,} of the {features:,} dimensions, so the others play no part."
