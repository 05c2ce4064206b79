"""The worked decision at one point."""

from collections.abc import Callable

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import name_list, number, percent
from prviz.core.classifiers.dot_product import DotProductScorer
from prviz.core.classifiers.gaussian import GaussianScorer
from prviz.core.classifiers.knn import NeighbourScorer
from prviz.core.decision.rule import REJECTED, TIE
from prviz.core.densities.mixture import DensityScorer
from prviz.core.models.model import Model
from prviz.core.neighbours.search import neighbourhood
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, value, value_from_log, vector
from prviz.reports.model import class_table

_Rows = dict[Cell, Callable[[int], Cell]]
_MOST_LISTED_NEIGHBOURS = 25
_REASONS = {
    "mahalanobis": "its mean is nearest by Mahalanobis distance",
    "nearest-mean": "its mean is nearest",
    "dot-product": "its mean has the largest dot product with x",
}


def explain(model: Model, point: Floats) -> list[Block]:
    if not len(model.rule.live):
        return [Sentence("No class can be decided yet.")]
    points, scorer, rule = point[None], model.scorer, model.rule
    decision, scores = int(model.decide(points)[0]), scorer.scores(points)
    evidence, verdict = _evidence(model, point), _Rows()
    if model.classifier.takes_rule:
        verdict["Prior ", Math("P_i")] = lambda i: value(rule.priors[i])
        if isinstance(scorer, GaussianScorer | DensityScorer):
            logs = (scorer.log_densities(points) if isinstance(scorer, GaussianScorer) else scores)[:, 0]
            evidence["Likelihood ", Math("p(x|ω_i)")] = lambda i: value_from_log(logs[i])
            verdict["Discriminant ", Math("g_i(x)")] = lambda i: value(logs[i] + rule.log_priors[i])
    if model.classifier.has_posteriors:
        posteriors = model.posteriors(points)[0]
        name = ("Posterior ", Math("P(ω_i|x)")) if model.classifier.takes_rule else "Posterior, if Gaussian"
        verdict[name] = lambda i: value(posteriors[i])
    if model.classifier.takes_rule:
        risks = rule.risks(posteriors)
        verdict["Conditional risk"] = lambda i: value(risks[i])
    sentence = Sentence(("At ", vector(point), ", ", _verdict(model, point, decision)), strong=True)
    neighbours = _neighbours(scorer, point) if isinstance(scorer, NeighbourScorer) else []
    return [sentence, class_table(model, evidence | verdict, decision), *neighbours]


def _evidence(model: Model, point: Floats) -> _Rows:
    scorer, rows = model.scorer, _Rows()
    if (means := scorer.means) is not None:
        distances = np.hypot(*(point - means).T)
        rows["Euclidean distance"] = lambda i: value(distances[i])
    if isinstance(scorer, GaussianScorer) and model.classifier.name != "nearest-mean":
        squares = scorer.squared_distances(point[None])[:, 0]
        rows["Mahalanobis distance"] = lambda i: value(squares[i] ** 0.5)
        rows["Its square"] = lambda i: value(squares[i])
    elif isinstance(scorer, GaussianScorer):
        rows["Its square"] = lambda i: value(distances[i] ** 2)
    elif isinstance(scorer, DotProductScorer):
        rows["Dot product ", Math("m_iᵀx")] = lambda i: value(scorer.means[i] @ point)
    elif isinstance(scorer, NeighbourScorer):
        near = neighbourhood(scorer.voters, point)
        labels = scorer.samples.labels[near.rows]
        votes = np.bincount(labels, near.weights, len(model.samples.classes))
        rows["Neighbours"] = lambda i: f"{near.copies[labels == i].sum():,.0f}"
        rows["Votes ", Math("k_i")] = lambda i: value(votes[i])
        rows["Nearest of them"] = lambda i: value(near.distances[labels == i][0] if i in labels else np.nan)
        rows["Share of the class ", Math("k_i / N_i")] = lambda i: value(votes[i] / model.samples.counts[i])
    return rows


def _verdict(model: Model, point: Floats, decision: int) -> str:
    rule, names = model.rule, model.samples.classes
    scores = model.scorer.scores(point[None])
    posteriors = (model.posteriors(point) if model.classifier.has_posteriors else rule.priors).ravel()
    risks = rule.risks(posteriors)
    if decision == REJECTED:
        least = number(risks[rule.live].min(), 4)
        return f"reject: the least risk, {least}, is above the reject cost of {number(rule.reject or 0, 4)}."
    tied = np.flatnonzero(rule.best(scores)[:, 0]).tolist()
    if len(tied) > 1:
        rivals = name_list([names[index] for index in tied])
        reason = f"{rivals} tie, and {_tie_break(model, point, tied, decision)}"
    elif model.classifier.name in _REASONS:
        reason = _REASONS[model.classifier.name]
    elif rule.loss is None:
        reason = f"it has the largest posterior, {percent(posteriors[decision])}"
    else:
        reason = f"it has the least risk, {number(risks[decision], 4)}"
        likeliest = int(posteriors.argmax())
        if posteriors[likeliest] > posteriors[decision] * (1 + TIE):
            reason += f", though {names[likeliest]} is more probable"
    return f"decide {names[decision]}: {reason}."


def _tie_break(model: Model, point: Floats, tied: list[int], decision: int) -> str:
    if isinstance(model.scorer, NeighbourScorer):
        near = neighbourhood(model.scorer.voters, point)
        labels = model.scorer.samples.labels[near.rows]
        nearest = {index: near.distances[labels == index].min(initial=np.inf) for index in tied}
        if all(nearest[decision] + near.tolerance < nearest[index] for index in tied if index != decision):
            return "it has the nearest sample"
    return "it is the first class"


def _neighbours(scorer: NeighbourScorer, point: Floats) -> list[Block]:
    near, samples, k = neighbourhood(scorer.voters, point), scorer.samples, scorer.voters.k
    rows = [
        [samples.classes[samples.labels[row]], vector(samples.points[row]), value(distance), value(weight)]
        for row, distance, weight in zip(
            near.rows[:_MOST_LISTED_NEIGHBOURS], near.distances, near.weights, strict=False
        )
    ]
    count = int(near.copies.sum())
    blocks: list[Block] = [Heading("Neighbours"), Table(["Class", "At", "Distance", "Vote"], rows)]
    if count > k:
        blocks.insert(
            1, Sentence(f"{count:,} samples are as near as the {k:,} nearest, so all of them vote.")
        )
    if len(near.rows) > len(rows):
        blocks.append(Sentence(f"These are the nearest {len(rows)}."))
    return blocks
