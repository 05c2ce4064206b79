"""The three kernels, and the features φ of a polynomial one, for which K(x, z) = φ(x)'φ(z) + 1."""

from dataclasses import dataclass
from math import factorial

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.checks import PrvizError
from prviz.core.linear.monomials import Monomials
from prviz.core.svm.sums import GaussianSum, KernelSum, PowerSum


@dataclass(frozen=True)
class Kernel:
    """x'z, (γ x'z + 1)^degree or exp(-γ |x - z|²)."""

    name: str
    gamma: float
    degree: int

    def sum_over(self, vectors: Floats, weights: Floats, bias: float) -> KernelSum:
        if self.name == "rbf":
            return GaussianSum(weights, bias, vectors, self.gamma)
        zeros, origin = np.zeros(len(vectors)), np.zeros(vectors.shape[1])
        if self.name == "linear":
            return PowerSum(weights, bias, vectors, zeros, 1, origin)
        return PowerSum(weights, bias, self.gamma * vectors, zeros + 1, self.degree, origin)

    def gram(self, points: Floats, vectors: Floats) -> Floats:
        """(n, S)"""
        return self.sum_over(vectors, np.ones(len(vectors)), 0).kernels(points)

    def largest(self, points: Floats) -> float:
        """The most that K can be among the points. For a linear kernel, any of them may be the origin."""
        if self.name != "polynomial":
            return 1.0 if self.name == "rbf" else float(np.square(np.ptp(points, axis=0)).sum()) or 1.0
        base = self.gamma * float(np.square(points).sum(axis=1).max()) + 1
        if np.log10(base) * self.degree > 150:
            raise PrvizError("The polynomial kernel is too large to work with: lower gamma or the degree.")
        return base**self.degree

    def features(self, points: Floats) -> Floats:
        """Multiplying K out gives each monomial of √γ x, as often as the multinomial theorem says."""
        monomials = self._monomials(np.zeros(points.shape[1]), np.ones(points.shape[1]))
        return (monomials.of(points) * np.sqrt(_multinomials(_exponents(monomials))))[:, :-1]

    def rank(self, points: Floats) -> int:
        """Of the centred features. Monomials about the middle of the points span the same, and show it."""
        return int(np.linalg.matrix_rank(Monomials(self.degree, *self._middle(points)).of(points))) - 1

    def polynomial(self, w: Floats, bias: float, points: Floats) -> PowerSum:
        """w'φ(x) + b as a sum of powers about the middle of the points, where its terms do not cancel.

        With u = (x - centre) / unit, it has a term c (k'(u, 1))^degree for each monomial. Taking k from the
        exponents makes the terms independent, and shifting it makes them differ widely.
        """
        centre, unit = self._middle(points)
        monomials = self._monomials(-centre / unit, 1 / unit)
        exponents = _exponents(monomials)
        times = _multinomials(exponents)
        of_u = np.append(w * np.sqrt(times[:-1]), bias) @ monomials.expansions
        powers = Monomials(self.degree, np.zeros(len(unit)), np.ones(len(unit)))
        ways = exponents.astype(np.float64) - self.degree / (len(unit) + 3)
        terms = powers.of(ways[:, :-1]) * ways[:, -1:] ** exponents[:, -1] * times
        weights = np.linalg.solve(terms.T, of_u)
        return PowerSum(weights, 0, ways[:, :-1] / unit, ways[:, -1], self.degree, centre)

    def _middle(self, points: Floats) -> tuple[Floats, Floats]:
        """A centre and a unit for each feature."""
        spreads = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), self.gamma**-0.5)
        return np.median(points, axis=0), spreads

    def _monomials(self, centre: Floats, unit: Floats) -> Monomials:
        return Monomials(self.degree, centre, unit / self.gamma**0.5)


def _exponents(monomials: Monomials) -> Ints:
    """(K, d + 1) of each feature in each monomial, and last of the 1 that fills it up to the degree."""
    size, degree = len(monomials.centre), monomials.degree
    filled = (term + (size,) * (degree - len(term)) for term in monomials.terms)
    return np.array([np.bincount(term, minlength=size + 1) for term in filled])


def _multinomials(exponents: Ints) -> Floats:
    factorials = np.array([factorial(each) for each in range(exponents.max() + 1)], dtype=np.float64)
    return np.asarray(factorials[-1] / factorials[exponents].prod(axis=1))
