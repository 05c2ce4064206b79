"""A covariance matrix with its determinant, inverse and eigenvectors."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.data.moments import class_points, mean_and_scatter
from prviz.core.data.samples import Samples
from prviz.core.densities.covariance import CovarianceEstimator, eigenvalues, is_healthy, principal_axes
from prviz.core.densities.gaussians import Gaussians
from prviz.reports.blocks import Block, Math, Sentence, listing, value, value_from_log
from prviz.reports.formulas import CORNER, MOST_ROWS, formula, matrix, term


def covariance_report(
    gaussians: Gaussians, index: int, subscript: str, singular: Floats | None
) -> list[Block]:
    """`singular` is the estimate from the samples, if it had to be widened."""
    covariance = gaussians.covariances[index]
    name = f"σ{subscript}²" if len(covariance) == 1 else f"S{subscript}"
    blocks: list[Block] = []
    if singular is not None:
        blocks += [
            Sentence("The samples give a singular covariance, which has no inverse:"),
            formula(
                term(f"{name} =", matrix(singular)), *([term(f"det {name} = 0")] if len(singular) > 1 else [])
            ),
            Sentence("It is widened where it is flat, and this is used instead:"),
        ]
    if len(covariance) == 1:
        deviation = value(np.sqrt(covariance[0, 0]))
        return [*blocks, formula(term(f"{name} =", matrix(covariance)), term(f"σ{subscript} =", deviation))]
    return [
        *blocks,
        formula(term(f"{name} =", matrix(covariance)), term(f"det {name} =", determinant(gaussians, index))),
        formula(term(f"{name}⁻¹ =", matrix(gaussians.inverses[index]))),
        *_eigen_report(covariance, subscript),
    ]


def determinant(gaussians: Gaussians, index: int) -> Math:
    """Through its log, since with many features it is beyond floating point."""
    return value_from_log(-2 * np.log(gaussians.whitening[index].diagonal()).sum())


def singular_estimate(samples: Samples, group: list[int], estimator: CovarianceEstimator) -> Floats | None:
    """The covariance of a group of classes before it is widened, or None if it is not singular."""
    means, scatters = zip(*(mean_and_scatter(class_points(samples, index)) for index in group), strict=True)
    estimate = estimator.covariance(np.sum(scatters, axis=0), int(samples.counts[group].sum()), len(group))
    return None if is_healthy(estimate, np.abs(means).max(axis=0)) else estimate


def _eigen_report(covariance: Floats, subscript: str) -> list[Block]:
    spectrum, features = eigenvalues(covariance), len(covariance)
    directions = _eigenvectors(covariance, features if features <= MOST_ROWS else CORNER)
    return [
        Sentence(("Eigenvalues ", listing(spectrum), ", with eigenvectors as columns:")),
        formula(term(f"E{subscript} =", matrix(directions.T))),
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
