"""What classifiers measure at a point, as formulas with its numbers in them: distances and likelihoods."""

from collections.abc import Sequence

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.densities.gaussians import Gaussians
from prviz.core.densities.mixture import Mixture
from prviz.core.models.model import Model
from prviz.presenters.densities.covariances import determinant
from prviz.reports.blocks import (
    Block,
    Fraction,
    Heading,
    Math,
    Sentence,
    Topic,
    coordinate,
    value,
    value_from_log,
)
from prviz.reports.formulas import (
    MOST_ROWS,
    bracketed,
    column_matrix,
    equation,
    formula,
    matrix,
    row_matrix,
    summed,
    term,
)


def mahalanobis_steps(gaussians: Gaussians, point: Floats, classes: list[int], shared: bool) -> list[Block]:
    squares, i = gaussians.squared_distances(point[None])[:, 0], "" if shared else "_i"
    blocks: list[Block] = [Heading("Mahalanobis distance, squared", "mahalanobis-distance-squared")]
    if len(point) == 1:
        blocks.append(formula(term("r_i² =", Fraction(Math("(x - m_i)²"), Math(f"σ{i}²")))))
    else:
        blocks.append(equation(f"r_i² = (x - m_i)ᵀS{i}⁻¹(x - m_i)"))
    for index in classes:
        mean = gaussians.means[index]
        about = [_way_to(gaussians.means, index), Topic("density", index)]
        if len(point) == 1:
            gap = _squared_gap(point[0], mean[0])
            product = term("=", Fraction(gap, value(gaussians.covariances[index, 0, 0])), about=about)
        else:
            offset, inverse = point - mean, matrix(gaussians.inverses[index])
            product = term("=", row_matrix(offset), inverse, column_matrix(offset), about=about)
        result = term(f"= {value(squares[index]).source}", about=about)
        blocks.append(formula(term(f"r_{index + 1}²", about=about), product, result))
    return blocks


def gaussian_steps(gaussians: Gaussians, point: Floats, classes: list[int], shared: bool) -> list[Block]:
    """The likelihoods, from the squared distances."""
    squares, logs = gaussians.squared_distances(point[None])[:, 0], gaussians.log_densities(point[None])[:, 0]
    features, i = len(point), "" if shared else "_i"
    constant = {1: "√{2π}", 2: "2π", 4: "(2π)²"}.get(features, f"(2π)^{{{features / 2:g}}}")
    spread = f"σ{i}²" if features == 1 else f"det S{i}"
    general = Fraction(Math("exp(-r_i²/2)"), Math(f"{constant} √{{{spread}}}"))
    blocks: list[Block] = [Heading("Likelihood", "likelihood"), formula(term("p(x|ω_i) =", general))]
    for index in classes:
        top = Math(f"exp(-{value(squares[index]).source}/2)")
        bottom = Math(f"{constant} √{{{determinant(gaussians, index).source}}}")
        blocks.append(_likelihood(index, Fraction(top, bottom), logs[index]))
    return blocks


def mixture_steps(mixtures: Sequence[Mixture], point: Floats, classes: list[int]) -> list[Block]:
    blocks: list[Block] = [
        Heading("Likelihood", "likelihood"),
        Sentence("Each component's weight times its density, added up:"),
        equation("p(x|ω_i) = Σ_k π_k N(x; m_k, S_k)"),
    ]
    for index in classes:
        mixture, about = mixtures[index], [Topic("density", index)]
        logs = mixture.components.log_densities(point[None])[:, 0]
        products = [
            (f"{value(weight).source} × {value_from_log(log).source}", Topic("spokes", index, mean[None]))
            for weight, log, mean in zip(mixture.weights, logs, mixture.means, strict=True)
        ]
        result = term(f"= {value_from_log(mixture.log_density(point[None])[0]).source}", about=about)
        blocks.append(formula(term(f"p(x|ω_{index + 1})", about=about), *summed(products), result))
    return blocks


def kernel_steps(model: Model, point: Floats, classes: list[int]) -> list[Block]:
    logs = model.scorer.log_densities(point[None])
    assert logs is not None
    blocks: list[Block] = [
        Heading("Likelihood", "likelihood"),
        Sentence("The mean height at x of the kernels on a class's samples:"),
        formula(term("p(x|ω_i) =", Fraction(Math("1"), Math("N_i")), "Σ_n K(x - x_n)")),
    ]
    for index in classes:
        count, log = float(model.samples.counts[index]), logs[index, 0]
        blocks.append(_likelihood(index, Fraction(value_from_log(log + np.log(count)), value(count)), log))
    return blocks


def euclidean_steps(means: Floats, point: Floats, classes: list[int]) -> list[Block]:
    blocks: list[Block] = [
        Heading("Distance to each mean, squared", "distance-to-each-mean-squared"),
        equation("d_i² = ‖x - m_i‖²"),
    ]
    for index in classes:
        way = _way_to(means, index)
        gaps = summed([(_squared_gap(x, m).source, way) for x, m in zip(point, means[index], strict=True)])
        result = term(f"= {value(((point - means[index]) ** 2).sum()).source}", about=[way])
        blocks.append(formula(term(f"d_{index + 1}²", about=[way]), *gaps, result))
    return blocks


def dot_product_steps(means: Floats, point: Floats, classes: list[int]) -> list[Block]:
    blocks: list[Block] = [
        Heading("Dot product with each mean", "dot-product-with-each-mean"),
        equation("g_i(x) = m_iᵀx"),
    ]
    for index in classes:
        about = [_way_to(means, index)]
        blocks.append(
            formula(
                term(f"g_{index + 1}(x)", about=about),
                term("=", row_matrix(means[index]), column_matrix(point), about=about),
                term(f"= {value(means[index] @ point).source}", about=about),
            )
        )
    return blocks


def _likelihood(index: int, fraction: Fraction, log: float) -> Block:
    about = [Topic("density", index)]
    return formula(
        term(f"p(x|ω_{index + 1})", about=about),
        term("=", fraction, about=about),
        term(f"= {value_from_log(log).source}", about=about),
    )


def _way_to(means: Floats, index: int) -> Topic:
    return Topic("spokes", index, means[[index]])


def _squared_gap(x: float, mean: float) -> Math:
    # Where four digits of each would not give their difference, the difference itself is written.
    if abs(x - mean) < 0.01 * abs(mean):
        return Math(f"({value(x - mean).source})²")
    return Math(f"({coordinate(x).source} - {bracketed(mean)})²")


def product_steps(gaussians: Gaussians, point: Floats, classes: list[int]) -> list[Block]:
    """With diagonal covariances, a likelihood is the product of a density for each feature."""
    if not 2 <= len(point) <= MOST_ROWS:
        return []
    factors = " ".join(f"p(x_{j}|ω_i)" for j in range(1, len(point) + 1))
    blocks: list[Block] = [
        Heading("A product of marginals", "a-product-of-marginals"),
        equation(f"p(x|ω_i) = {factors}"),
    ]
    for index in classes:
        variances, about = gaussians.covariances[index].diagonal(), [Topic("density", index)]
        logs = -((point - gaussians.means[index]) ** 2 / variances + np.log(2 * np.pi * variances)) / 2
        first, *others = (value_from_log(log).source for log in logs.tolist())
        blocks.append(
            formula(
                term(f"p(x|ω_{index + 1})", about=about),
                term(f"= {first}", about=about),
                *(term(f"× {other}", about=about) for other in others),
                term(f"= {value_from_log(float(logs.sum())).source}", about=about),
            )
        )
    return blocks
