"""The inputs a of a linear discriminant w'a: the monomials of the features up to a degree, and 1 last.

For two features and degree 2 they are x, y, x², xy, y² and 1.
"""

from functools import cached_property
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from prviz.core.basics.arrays import EPSILON, Floats
from prviz.core.basics.checks import MAX_FEATURES, MAX_VALUES, PrvizError
from prviz.core.basics.progress import batches
from prviz.core.data.moments import axis_spreads
from prviz.core.data.samples import Samples
from prviz.core.decision.discriminants import without_noise

# As powers of ten. Products of two monomials within these stay finite.
_LARGEST_IN_DATA, _LARGEST_ANYWHERE = 120, 140


class Monomials:
    """Of z = (x - centre) / unit. `terms` lists the features that each multiplies, with repeats."""

    def __init__(self, degree: int, centre: Floats, unit: Floats) -> None:
        self.degree, self.centre, self.unit = degree, centre, unit
        features = range(len(centre))
        by_degree = [list(combinations_with_replacement(features, power)) for power in range(1, degree + 1)]
        self.terms = [*(term for terms in by_degree for term in terms), ()]
        self._index = {term: index for index, term in enumerate(self.terms)}
        # Each monomial is an earlier one times a feature: its index, the earlier one's, and the feature.
        self.products = [
            np.array([(self._index[term], self._index[term[:-1]], term[-1]) for term in terms]).T
            for terms in by_degree
        ]

    def __len__(self) -> int:
        return len(self.terms)

    def of(self, points: Floats) -> Floats:
        """(n, K) from (n, d)."""
        z = np.ascontiguousarray(((points - self.centre) / self.unit).T)
        horizon = 10 ** (_LARGEST_ANYWHERE / self.degree)
        if z.size and np.abs(z).max() > horizon:  # beyond it only a point's direction still matters
            z = z / np.maximum(np.abs(z).max(axis=0) / horizon, 1)
        inputs = np.ones((len(self), len(points)))
        for products, earlier, features in self.products:
            inputs[products] = inputs[earlier] * z[features]
        return inputs.T

    def raw_weights(self, weights: Floats) -> Floats:
        """From (..., K) weights on the monomials of z to those on the monomials of x."""
        return without_noise(weights @ self.expansions, np.abs(weights) @ np.abs(self.expansions))

    @cached_property
    def expansions(self) -> Floats:
        """(K, K): each row is a monomial of z, multiplied out into those of x."""
        rows = np.zeros((len(self), len(self)))
        rows[-1, -1] = 1
        for product, earlier, feature in np.hstack(self.products).T.tolist():
            for index in np.flatnonzero(rows[earlier]).tolist():
                part = rows[earlier, index] / self.unit[feature]
                rows[product, self._index[tuple(sorted((*self.terms[index], feature)))]] += part
                rows[product, index] -= part * self.centre[feature]
        return rows


def raw_monomials(samples: Samples, degree: int) -> Monomials:
    _check(samples, degree)
    features = len(samples.features)
    return Monomials(degree, np.zeros(features), np.ones(features))


def standard_monomials(samples: Samples, degree: int) -> Monomials:
    """They span the same functions as the raw ones, and keep their digits in any units."""
    _check(samples, degree)
    points = samples.points
    unit = 2 * axis_spreads(points)
    _check_size(1 / unit.min(), degree, "close together")
    return Monomials(degree, points[0] + (points - points[0]).mean(axis=0), unit)


def term_count(samples: Samples, degree: int) -> int:
    return comb(len(samples.features) + degree, degree) - 1


def _check(samples: Samples, degree: int) -> None:
    terms = term_count(samples, degree)
    if terms > MAX_FEATURES:
        raise PrvizError(
            f"Degree {degree} makes {terms:,} terms of these {len(samples.features):,} features, which is "
            f"past the limit of {MAX_FEATURES:,}: lower the degree, or use fewer features."
        )
    most = 2 * MAX_VALUES // (terms + np.count_nonzero(samples.counts))
    if len(samples) > most:
        raise PrvizError(
            f"With so many terms and classes the limit is {most:,} samples, and there are {len(samples):,}: "
            "use fewer samples or features, or a lower degree."
        )
    _check_size(np.abs(samples.points).max(), degree, "large")


def _check_size(size: float, degree: int, fault: str) -> None:
    if size > 10 ** (_LARGEST_IN_DATA / degree):
        raise PrvizError(
            f"The values are too {fault} for degree {degree}: rescale them, or lower the degree."
        )


def whitening_basis(monomials: Monomials, rows: Floats) -> Floats:
    """(K, r) B, such that the (n, K) `rows` times B have orthonormal columns.

    A fit is then well conditioned. B leaves out the directions in which the rows are flat, so r is their
    rank.
    """
    triangle = rows[:0]
    for part in batches(len(rows), max(2 * len(monomials), 2**16 // len(monomials))):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows[part]]), mode="r"))
    # A long column must not make the others seem flat, but one of mere rounding must stay short.
    lengths = np.maximum(np.linalg.norm(triangle, axis=0), len(rows) ** 0.5)
    _, singular, directions = np.linalg.svd(triangle / lengths, full_matrices=False)
    # Far from the origin, rounding alone lifts samples off the line that they lie on.
    flat = 1e-12 + min(4 * EPSILON * np.abs(monomials.centre / monomials.unit).max(), 1e-5)
    kept = singular > flat * singular[0]
    return np.asarray(directions[kept].T / singular[kept] / lengths[:, None])


def without_specks(weights: Floats) -> Floats:
    """Weights on standard monomials, of which rounding would show a true 0 as 1e-17."""
    return np.where(np.abs(weights) < 1e-14 * max(np.abs(weights).max(initial=0), 1), 0.0, weights)
