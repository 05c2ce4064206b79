"""A fitted model in numbers: its parameters, its discriminants and the equations of its boundaries."""

from collections.abc import Callable
from itertools import combinations, islice

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.wording import counted, percent
from prviz.core.classifiers.knn import NeighbourScorer
from prviz.core.classifiers.mixture import FittedMixtureScorer
from prviz.core.classifiers.parzen import ParzenScorer
from prviz.core.decision.discriminants import QuadraticScorer
from prviz.core.densities.covariance import principal_axes
from prviz.core.densities.mixture import MixtureScorer
from prviz.core.models.model import Model
from prviz.core.neighbours.learned import triple_share
from prviz.core.neighbours.metrics import METRICS, fit_metric
from prviz.core.plane.conics import Conic
from prviz.document.analysis import parameter_counts
from prviz.reports.blocks import (
    Block,
    Cell,
    Heading,
    Math,
    Sentence,
    Table,
    matrix,
    polynomial,
    value,
    vector,
)

_MOST_PAIRS = 120


def class_table(model: Model, rows: dict[Cell, Callable[[int], Cell]], marked: int | None = None) -> Table:
    """A column for each class that has a density, and a row for each entry of `rows`."""
    classes = model.described
    header = ["", *(model.samples.classes[index] for index in classes)]
    column = classes.index(marked) + 1 if marked in classes else None
    cells = frozenset((row, column) for row in range(len(rows))) if column else frozenset()
    return Table(header, [[name, *map(cell, classes)] for name, cell in rows.items()], cells)


def parameter_report(model: Model) -> list[Block]:
    if not model.described:
        return []
    scorer, rows = model.scorer, dict[Cell, Callable[[int], Cell]]()
    if model.samples.counts.any():
        rows["Samples ", Math("N_i")] = lambda i: f"{model.samples.counts[i]:,}"
    if model.classifier.takes_rule:
        rows["Prior ", Math("P_i")] = lambda i: value(model.rule.priors[i])
    if (means := scorer.means) is not None:
        rows["Mean ", Math("m_i")] = lambda i: vector(means[i])
    if (moments := scorer.moments) and model.classifier.name != "nearest-mean":
        eigenvalues = [principal_axes(covariance)[0] for covariance in moments.covariances]
        rows["Covariance ", Math("S_i")] = lambda i: matrix(moments.covariances[i])
        rows["Eigenvalues"] = lambda i: (value(eigenvalues[i][0]), ", ", value(eigenvalues[i][1]))
        rows["Condition number"] = lambda i: value(eigenvalues[i][0] / eigenvalues[i][1])
    if isinstance(scorer, FittedMixtureScorer):
        fits = {index: fit for index, fit in enumerate(scorer.fits) if fit}
        rows["Log-likelihood"] = lambda i: value(fits[i].log_likelihoods[-1])
        rows["Parameters"] = lambda i: str(fits[i].parameters)
        rows["BIC (less is better)"] = lambda i: value(fits[i].bic)
    if isinstance(scorer, ParzenScorer):
        rows["Kernel width along, across the line" if scorer.line else "Kernel width in x, y"] = lambda i: (
            vector(scorer.widths[i])
        )
    blocks: list[Block] = [Heading("Classes"), class_table(model, rows)]
    if counts := parameter_counts(model):
        parts = ", ".join(f"{count} for the {what}" for what, count in counts.items())
        blocks.append(Sentence(f"{counted(sum(counts.values()), 'parameter')}: {parts}."))
    return blocks


def rule_report(model: Model) -> list[Block]:
    """What the model decides by: boundaries and discriminants, components, or a metric."""
    scorer = model.scorer
    if isinstance(scorer, QuadraticScorer):
        return [*_boundaries(model), *_discriminants(model, scorer), *threshold_report(model)]
    if isinstance(scorer, MixtureScorer):
        return [*_components(model, scorer), *threshold_report(model)]
    return [
        *(_metric(model, scorer) if isinstance(scorer, NeighbourScorer) else []),
        *threshold_report(model),
    ]


def threshold_report(model: Model) -> list[Block]:
    """The likelihood-ratio test, for two classes."""
    rule = model.rule
    if len(rule.live) != 2 or not model.classifier.takes_rule:
        return []
    one, other = rule.live.tolist()
    first, second = model.samples.classes[one], model.samples.classes[other]
    for_first, for_second = model.stakes(one, other)
    if for_first * for_second <= 0:
        return [
            Sentence(
                f"With these losses, deciding {first if for_first >= for_second else second} is never worse."
            )
        ]
    test = Math(f") {'>' if for_first > 0 else '<'} {value(for_second / for_first).source}")
    ratio = (Math("p(x|"), first, Math(") / p(x|"), second, test)
    unless = ", unless it is rejected." if rule.reject is not None else "."
    return [Sentence((f"Decide {first} where the likelihood ratio ", *ratio, unless))]


def _boundaries(model: Model) -> list[Block]:
    names, live = model.samples.classes, model.rule.live.tolist()
    blocks: list[Block] = []
    for first, second in islice(combinations(live, 2), _MOST_PAIRS):
        try:
            conic = model.boundary(first, second)
        except PrvizError:
            return [Heading("Boundaries"), Sentence("With this loss matrix the boundaries are not conics.")]
        shape = "no boundary, as one always wins" if conic.kind == "none" else conic.kind
        x, y = "uv" if conic.shifted else "xy"
        terms = (f"{x}²", x + y, f"{y}²", x, y, "")
        equation = Math(f"{polynomial(conic.shifted or conic.coefficients, terms)} = 0")
        blocks += [
            Heading(f"{names[first]} against {names[second]}: {shape}"),
            Sentence((equation, f"   (above 0 favours {names[first]})")),
            *map(Sentence, _solved(conic, x, y)),
        ]
        if conic.shifted:
            u, v = (polynomial([1, -at], [axis, ""], 15) for axis, at in zip("xy", conic.origin, strict=True))
            blocks.append(Sentence(("where ", Math(f"u = {u}"), " and ", Math(f"v = {v}"))))
    if (pairs := len(live) * (len(live) - 1) // 2) > _MOST_PAIRS:
        blocks.append(Sentence(f"These are the first {_MOST_PAIRS} of {pairs:,} pairs."))
    return blocks


def _solved(conic: Conic, across: str, up: str) -> list[Cell]:
    """The form that a textbook would give, where there is one."""
    xx, xy, yy, x, y, one = conic.shifted or conic.coefficients
    if conic.kind in ("line", "parabola") and not xy:
        if y and not yy:
            return [Math(f"{up} = {polynomial([-one / y, -x / y, -xx / y], ['', across, across + '²'])}")]
        if x and not xx:
            return [Math(f"{across} = {polynomial([-one / x, -y / x, -yy / x], ['', up, up + '²'])}")]
    if conic.kind in ("circle", "ellipse", "hyperbola", "crossing lines") and (det := 4 * xx * yy - xy * xy):
        centre = np.array([xy * y - 2 * yy * x, xy * x - 2 * xx * y]) / det + 0.0
        squared_radius = centre @ centre - one / xx if conic.kind == "circle" else 0
        # Far from the origin the difference has no digits left.
        radius = (", radius ", value(squared_radius**0.5)) if squared_radius > 1e-8 * centre @ centre else ()
        return [("Centre ", vector(centre + conic.origin), *radius)]
    return []


def _discriminants(model: Model, scorer: QuadraticScorer) -> list[Block]:
    quadratic, linear, constant = scorer.discriminants()
    if model.classifier.name in ("gaussian", "mahalanobis"):
        constant = constant + model.rule.log_priors
        formula = "g_i(x) = ln p(x|ω_i) + ln P_i = xᵀW_i x + w_iᵀx + w_i0"
    else:
        formula = "g_i(x) = w_iᵀx + w_i0"
    rows: dict[Cell, Callable[[int], Cell]] = {
        Math("W_i"): lambda i: matrix(quadratic[i] + 0.0),
        Math("w_i"): lambda i: vector(linear[i]),
        Math("w_i0"): lambda i: value(constant[i]),
    }
    if not quadratic.any():
        del rows[Math("W_i")]
    caveat = [Sentence("These leave out the loss, which the boundaries include.")] * (
        model.rule.loss is not None
    )
    return [Heading("Discriminants"), Sentence(Math(formula)), class_table(model, rows), *caveat]


def _components(model: Model, scorer: MixtureScorer) -> list[Block]:
    rows: list[list[Cell]] = [
        [model.samples.classes[index], value(weight), vector(mean), matrix(covariance)]
        for index in model.described
        for mixture in [scorer.mixtures[index]]
        for weight, mean, covariance in zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    ]
    blocks: list[Block] = [
        Heading("Components"),
        Table(["", "Weight", "Mean", "Covariance"], rows[:_MOST_PAIRS]),
    ]
    if len(rows) > _MOST_PAIRS:
        blocks.append(Sentence(f"These are the first {_MOST_PAIRS} of {len(rows):,} components."))
    return blocks


def _metric(model: Model, scorer: NeighbourScorer) -> list[Block]:
    metric, name = scorer.voters.metric, str(model.options["metric"])
    blocks: list[Block] = [Heading(f"{METRICS[name]} distance")]
    if metric.norm == 2 and name != "euclidean":
        form = Math("D²(a, b) = (a - b)ᵀA (a - b)")
        blocks += [Sentence(form), Table([], [[Math("A"), matrix(metric.matrix.T @ metric.matrix)]])]
    metrics = {METRICS[name]: metric, METRICS["euclidean"]: fit_metric("euclidean", scorer.samples)}
    shares = {title: triple_share(scorer.samples, each) for title, each in metrics.items()}
    if rows := [[title, percent(share)] for title, share in shares.items() if share is not None]:
        blocks += [
            Sentence("Triples in which a sample is nearer to one of its own class than to one of another:"),
            Table([], rows),
        ]
    return blocks
