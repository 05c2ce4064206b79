"""Gaussians in numbers: the distances and likelihoods at a point, and what a covariance holds."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.moments import class_points, mean_and_scatter
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import CovarianceEstimator, eigenvalues, is_healthy, principal_axes
from prviz.core.densities.gaussians import Gaussians
from prviz.reports.blocks import (
    Block,
    Factor,
    Fraction,
    Heading,
    Math,
    Sentence,
    Topic,
    coordinate,
    coordinates,
    joined,
    value,
    value_from_log,
)
from prviz.reports.formulas import (
    CORNER,
    MOST_ROWS,
    bracketed,
    column_matrix,
    equation,
    formula,
    likelihood,
    matrix,
    row_matrix,
    summed,
    term,
    worked,
)
from prviz.reports.notation import CLASS, MAHALANOBIS, Index, Parameters

# The worked decision


def euclidean_steps(means: Floats, point: Floats, classes: list[int], symbols: Parameters) -> list[Block]:
    blocks: list[Block] = [
        Heading("Distance to each mean, squared", "distance-to-each-mean-squared"),
        equation("d_i² = ‖x - ", symbols.mean["i"], "‖²"),
    ]
    for index in classes:
        way = Topic("spokes", index, means[[index]])
        gaps = summed([(_squared_gap(x, m), way) for x, m in zip(point, means[index], strict=True)])
        square = ((point - means[index]) ** 2).sum()
        blocks.append(worked(f"d_{index + 1}²", *gaps, value(square), about=[way]))
    return blocks


def mahalanobis_steps(
    gaussians: Gaussians, point: Floats, classes: list[int], symbols: Parameters, shared: bool
) -> list[Block]:
    squares = gaussians.squared_distances(point[None])[:, 0]
    name, gap = Math(MAHALANOBIS["i"], "²"), Math("(x - ", symbols.mean["i"], ")")
    spread = _covariance_symbol(symbols, len(point), None if shared else "i")
    blocks: list[Block] = [Heading("Mahalanobis distance, squared", "mahalanobis-distance-squared")]
    if len(point) == 1:
        blocks.append(formula(term(Math(name, " ="), Fraction(Math(gap, "²"), spread))))
    else:
        blocks.append(equation(name, " = ", gap, "ᵀ", spread, "⁻¹", gap))
    for index in classes:
        mean = gaussians.means[index]
        product: list[Factor]
        if len(point) == 1:
            product = [Fraction(_squared_gap(point[0], mean[0]), value(gaussians.covariances[index, 0, 0]))]
        else:
            inverse = matrix(gaussians.inverses[index])
            product = [row_matrix(point - mean), inverse, column_matrix(point - mean)]
        about = [Topic("spokes", index, mean[None]), Topic("density", index)]
        blocks.append(worked(Math(MAHALANOBIS[index], "²"), product, value(squares[index]), about=about))
    return blocks


def likelihood_steps(
    gaussians: Gaussians, point: Floats, classes: list[int], symbols: Parameters, shared: bool
) -> list[Block]:
    """The likelihoods, from the squared distances."""
    squares, logs = gaussians.squared_distances(point[None])[:, 0], gaussians.log_densities(point[None])[:, 0]
    features = len(point)
    constant = {1: "√{2π}", 2: "2π", 4: "(2π)²"}.get(features, f"(2π)^{{{features / 2:g}}}")

    def density(square: Math, determinant: Math) -> Fraction:
        return Fraction(Math("exp(-", square, "/2)"), Math(constant, " √{", determinant, "}"))

    spread = _covariance_symbol(symbols, features, None if shared else "i")
    general = density(Math(MAHALANOBIS["i"], "²"), spread if features == 1 else Math("det ", spread))
    blocks: list[Block] = [
        Heading("Likelihood", "likelihood"),
        formula(term(Math(likelihood("i"), " ="), general)),
    ]
    for index in classes:
        filled_in = density(value(squares[index]), _determinant(gaussians, index))
        about = [Topic("density", index)]
        blocks.append(worked(likelihood(index), filled_in, value_from_log(logs[index]), about=about))
    return blocks


def product_steps(gaussians: Gaussians, point: Floats, classes: list[int]) -> list[Block]:
    """With diagonal covariances, a likelihood is the product of a density for each feature."""
    if not 2 <= len(point) <= MOST_ROWS:
        return []
    marginals = [Math(f"p(x_{j + 1}|", CLASS["i"], ")") for j in range(len(point))]
    blocks: list[Block] = [
        Heading("A product of marginals", "a-product-of-marginals"),
        equation(likelihood("i"), " = ", joined(" ", marginals)),
    ]
    for index in classes:
        variances, about = gaussians.covariances[index].diagonal(), [Topic("density", index)]
        logs = -((point - gaussians.means[index]) ** 2 / variances + np.log(2 * np.pi * variances)) / 2
        first, *others = map(value_from_log, logs.tolist())
        times = [term(Math("× ", other), about=about) for other in others]
        blocks.append(worked(likelihood(index), first, *times, value_from_log(logs.sum()), about=about))
    return blocks


def _squared_gap(x: float, mean: float) -> Math:
    # Where four digits of each would not give their difference, the difference itself is written.
    if abs(x - mean) < 0.01 * abs(mean):
        return Math("(", value(x - mean), ")²")
    return Math("(", coordinate(x), " - ", bracketed(mean), ")²")


# The summary


def covariance_report(
    gaussians: Gaussians, index: int, symbols: Parameters, shared: bool, singular: Floats | None
) -> list[Block]:
    """`singular` is the estimate from the samples, if it had to be widened."""
    covariance = gaussians.covariances[index]
    name = _covariance_symbol(symbols, len(covariance), None if shared else index)
    blocks: list[Block] = []
    if singular is not None:
        zero = [term(Math("det ", name, " = 0"))] if len(singular) > 1 else []
        blocks += [
            Sentence("The samples give a singular covariance, which has no inverse:"),
            formula(term(Math(name, " ="), matrix(singular)), *zero),
            Sentence("It is widened where it is flat, and this is used instead:"),
        ]
    used = term(Math(name, " ="), matrix(covariance))
    if len(covariance) == 1:
        deviation = symbols.deviation if shared else symbols.deviation[index]
        return [*blocks, formula(used, term(Math(deviation, " ="), value(np.sqrt(covariance[0, 0]))))]
    return [
        *blocks,
        formula(used, term(Math("det ", name, " ="), _determinant(gaussians, index))),
        formula(term(Math(name, "⁻¹ ="), matrix(gaussians.inverses[index]))),
        *_eigen_report(covariance, "E" if shared else f"E_{index + 1}"),
    ]


def _covariance_symbol(symbols: Parameters, features: int, index: Index | None) -> Math:
    """With one feature it is a variance. A shared one has no index."""
    symbol = symbols.deviation if features == 1 else symbols.covariance
    return Math(symbol if index is None else symbol[index], "²" if features == 1 else "")


def _determinant(gaussians: Gaussians, index: int) -> Math:
    """Through its log, since with many features it is beyond floating point."""
    return value_from_log(gaussians.log_determinants[index])


def singular_estimate(samples: Samples, group: list[int], estimator: CovarianceEstimator) -> Floats | None:
    """The covariance of a group of classes before it is widened, or None if it is not singular."""
    means, scatters = zip(*(mean_and_scatter(class_points(samples, index)) for index in group), strict=True)
    estimate = estimator.covariance(np.sum(scatters, axis=0), int(samples.counts[group].sum()), len(group))
    return None if is_healthy(estimate, np.abs(means).max(axis=0)) else estimate


def _eigen_report(covariance: Floats, name: str) -> list[Block]:
    spectrum, features = eigenvalues(covariance), len(covariance)
    directions = _eigenvectors(covariance, features if features <= MOST_ROWS else CORNER)
    return [
        Sentence(("Eigenvalues ", joined(", ", coordinates(spectrum)), ", with eigenvectors as columns:")),
        formula(term(f"{name} =", matrix(directions.T))),
        Sentence(("Condition number ", value(spectrum[0] / spectrum[-1]), ".")),
    ]


def _eigenvectors(covariance: Floats, count: int) -> Floats:
    """(count, d), the longest axis first. The largest entry of each is made positive."""
    features = len(covariance)
    if features == 2:
        vectors = principal_axes(covariance)[1]
    else:
        from scipy.linalg import eigh  # slow to import, and most drawings never need it

        vectors = eigh(covariance, subset_by_index=(features - count, features - 1))[1].T[::-1]
    signs = np.sign(vectors[np.arange(count), np.abs(vectors).argmax(axis=1)])
    return np.where(np.abs(vectors) < 1e-14, 0, vectors * signs[:, None])
