"""Linear projections of many features onto the plane: principal components and Fisher's discriminants."""

import msgspec
import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_COORDINATE
from prviz.core.data.moments import mean_and_scatter, summed_scatter
from prviz.core.data.samples import Samples, labelled

# A variance this far below the largest is rounding error.
_NEGLIGIBLE = 1e-12


class Projection(msgspec.Struct, frozen=True):
    """A point is `axes @ (values - centre)`."""

    method: str
    names: tuple[str, str]
    centre: tuple[float, ...]
    axes: tuple[tuple[float, ...], tuple[float, ...]]

    def __post_init__(self) -> None:
        if any(len(axis) != len(self.centre) for axis in self.axes):
            raise ValueError("each axis needs one weight for each feature")

    def apply(self, values: Floats) -> Floats:
        """(n, d) features to (n, 2) points."""
        _check_range(values)
        return np.asarray((values - self.centre) @ np.array(self.axes).T)

    def of(self, samples: Samples) -> Samples:
        return Samples(self.apply(samples.points), samples.labels, samples.classes, self.names, samples.notes)


def learn_projection(method: str, samples: Samples) -> Projection:
    """`method` is "pca" or "fisher"."""
    if not len(samples):
        raise PrvizError("A projection needs samples: add some.")
    if method == "pca":
        return principal_components(samples.points)
    return fisher_discriminants(samples.points, samples.labels)


def separation_shares(drawn: Samples, whole: Samples) -> Floats:
    """For each of Fisher's two axes, its share of the scatter between the classes over that within them."""

    def ratios(samples: Samples) -> Floats:
        samples = labelled(samples)
        total = mean_and_scatter(samples.points)[1]
        within = summed_scatter(samples, np.flatnonzero(samples.counts))
        spreads = np.sqrt(total.diagonal()) + (total.diagonal() == 0)
        units = np.outer(spreads, spreads)
        return np.asarray(
            (np.linalg.pinv(within / units, hermitian=True) @ ((total - within) / units)).diagonal()
        )

    own = ratios(drawn).clip(min=0)
    return np.asarray(own / max(ratios(whole).sum(), own.sum(), 1e-300))


def principal_components(values: Floats) -> Projection:
    """The two unit directions of greatest variance. The features are centred but not rescaled."""
    centre, centred = _centred(values)
    variances, directions = _eigen(centred.T @ centred)
    shares = variances[:2] / variances.sum()
    first, second = (f"PC{rank} ({share:.1%} of variance)" for rank, share in enumerate(shares, 1))
    return _projection("pca", (first, second), centre, directions[:, 0], directions[:, 1])


def fisher_discriminants(values: Floats, labels: Ints) -> Projection:
    """The two directions that best separate the classes, each with unit pooled variance within them.

    Two classes, or class means on a line, have only one discriminant. The second axis is then the direction
    of greatest variance among those uncorrelated with it. Unlabelled rows play no part.
    """
    values = values[labels >= 0]
    _, labels, counts = np.unique(labels[labels >= 0], return_inverse=True, return_counts=True)
    if len(counts) < 2:
        raise PrvizError("Fisher's discriminants need at least two classes: choose a label, or use pca.")
    centre, centred = _centred(values)

    # Whitening the total scatter drops constant and collinear columns. Unlike the scatter within classes,
    # it keeps a direction that separates them perfectly.
    spread = np.sqrt((centred**2).sum(axis=0))
    spread[spread == 0] = np.inf
    standard = centred / spread
    variances, directions = _eigen(standard.T @ standard)
    real = variances > _NEGLIGIBLE * variances[0]
    if real.sum() < 2:
        raise PrvizError("The features vary along only one line: choose x and y instead of a projection.")
    whitening = directions[:, real] / np.sqrt(variances[real]) / spread[:, None]
    white = centred @ whitening

    means = np.array([white[labels == label].mean(axis=0) for label in range(len(counts))])
    between, rotation = _eigen((means.T * counts) @ means)  # as shares of the total scatter
    if between[0] < _NEGLIGIBLE:
        raise PrvizError("The classes have the same mean, so there is no discriminant: use pca.")
    names = ("Fisher discriminant 1", "Fisher discriminant 2")
    first, second = rotation[:, 0], rotation[:, 1]
    if between[1] < _NEGLIGIBLE * between[0]:
        names = ("Fisher discriminant", "Residual PC1 (not a discriminant)")
        others = rotation[:, 1:]
        loadings = others.T @ white.T @ standard
        second = others @ _eigen(loadings @ loadings.T)[1][:, 0]

    def scaled(direction: Floats) -> Floats:
        within = np.sum((white @ direction - (means @ direction)[labels]) ** 2)
        variance = within / (len(white) - len(counts)) if within > _NEGLIGIBLE else 1 / len(white)
        return np.asarray(whitening @ direction / np.sqrt(variance))

    return _projection("fisher", names, centre, scaled(first), scaled(second))


def _check_range(values: Floats) -> None:
    if np.abs(values).max(initial=0) > MAX_COORDINATE:
        raise PrvizError(f"Features must be numbers within ±{MAX_COORDINATE:g}: rescale them.")


def _centred(values: Floats) -> tuple[Floats, Floats]:
    _check_range(values)
    # The mean of a constant column need not round to the constant itself.
    centre = np.where(np.ptp(values, axis=0) == 0, values[0], values.mean(axis=0))
    centred = values - centre
    if values.shape[1] < 2 or not (centred**2).any():
        raise PrvizError("A projection needs two or more features, and samples that differ: choose x and y.")
    return centre, centred


def _eigen(scatter: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues from the largest down, and the eigenvectors as columns."""
    values, vectors = np.linalg.eigh(scatter)
    return np.maximum(values[::-1], 0), vectors[:, ::-1]


def _projection(method: str, names: tuple[str, str], centre: Floats, x: Floats, y: Floats) -> Projection:
    return Projection(method, names, tuple(centre.tolist()), (_signed(x), _signed(y)))


def _signed(axis: Floats) -> tuple[float, ...]:
    """The largest weight is made positive; the first of them, where rounding could decide a tie."""
    leading = np.argmax(np.abs(axis) >= np.abs(axis).max() * (1 - 1e-9))
    return tuple((axis * np.sign(axis[leading])).tolist())
