"""The steps of the rule as formulas with one point's numbers in them: from scores to posteriors and risks.

Each step gives its formula for any class i, and then for each class that is worked out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.decision.rule import Score
from prviz.core.models.model import Model
from prviz.presenters.general.boundaries import ratio_test_report
from prviz.reports.blocks import Block, Fraction, Heading, Math, Piece, Sentence, Topic, value, value_from_log
from prviz.reports.formulas import equation, formula, summed, term

_MOST_WORKED = 3
# Below this, the digits that are shown of two logs say nothing of their ratio.
_LEAST_LOG = -1e9


def worked_classes(model: Model, point: Floats, decision: int) -> list[int]:
    """The decided class and its strongest rivals, in their own order."""
    scores = model.scorer.scores(point[None])[:, 0] + model.rule.log_factors
    ranked = sorted(model.rule.live.tolist(), key=lambda index: (index != decision, -scores[index]))
    return sorted(ranked[:_MOST_WORKED])


def class_key(model: Model, classes: list[int]) -> Sentence:
    """Says which number in the formulas stands for which class."""
    pieces: list[Piece] = []
    for index in classes:
        pieces += [Math(f"ω_{index + 1}"), " is ", model.samples.classes[index], ", "]
    pieces[-1] = "."
    if len(classes) < len(model.rule.live):
        pieces.append(f" These lead among the {len(model.rule.live)} classes, which are all in the table.")
    return Sentence(tuple(pieces))


def rule_steps(model: Model, point: Floats, classes: list[int]) -> list[Block]:
    """All that follows from the kind of score."""
    scores = model.scorer.scores(point[None])[:, 0]
    if not model.classifier.has_posteriors:
        return [Heading("Scores", "scores"), *(_result(f"g_{i + 1}(x)", scores[i], i) for i in classes)]
    if model.classifier.takes_rule:
        if model.rule.score is Score.POSTERIOR:
            return _reweighting_steps(model, point, classes)
        if (logs := model.scorer.log_densities(point[None])) is not None:
            return _bayes_steps(model, point, classes, logs[:, 0])
    return _bare_posteriors(model, point, classes)


def vote_steps(
    model: Model, point: Floats, classes: list[int], votes: Floats, voters: Sequence[Topic]
) -> list[Block]:
    """votes: (M,), the k_i. `voters` has a topic for each class."""
    rule, counts = model.rule, model.samples.counts
    blocks: list[Block] = [Heading("Vote", "vote")]
    if rule.priors_are_shares:
        with np.errstate(divide="ignore"):
            return blocks + _shares(model, point, classes, np.log(votes), voters, ("k_i", "k"))
    weights = rule.priors * votes / np.maximum(counts, 1)
    if not weights.any():
        return [*blocks, Sentence("No class that can be decided has a vote, so the priors decide.")]
    blocks += [
        Sentence("The priors are not the classes' shares of the samples, so the votes are weighted."),
        formula(term("v_i = P_i", Fraction(Math("k_i"), Math("N_i")))),
    ]
    for index in classes:
        share = Fraction(value(votes[index]), value(float(counts[index])))
        blocks.append(
            formula(
                term(f"v_{index + 1}", about=[voters[index]]),
                term(f"= {value(rule.priors[index]).source} ×", share, about=[voters[index]]),
                term(f"= {value(weights[index]).source}", about=[voters[index]]),
            )
        )
    with np.errstate(divide="ignore"):
        return blocks + _shares(model, point, classes, np.log(weights), voters, ("v_i", "v"))


def risk_steps(model: Model, point: Floats, classes: list[int]) -> list[Block]:
    rule = model.rule
    if not model.classifier.takes_rule or (rule.loss is None and rule.reject is None):
        return []
    posteriors = model.posteriors(point)[0]
    blocks: list[Block] = [
        Heading("Risk of each decision", "risk-of-each-decision"),
        equation("R(α_i|x) = Σ_k λ_ki P(ω_k|x)"),
    ]
    for index in classes:
        products = [
            (f"{value(rule.costs[k, index]).source} × {value(posteriors[k]).source}", Topic("density", k))
            for k in rule.live.tolist()
        ]
        risk, about = value(rule.risks(posteriors)[index]), [Topic("samples", index)]
        blocks.append(
            formula(
                term(f"R(α_{index + 1}|x)", about=about),
                *summed(products),
                term(f"= {risk.source}", about=about),
            )
        )
    if rule.reject is not None:
        blocks.append(Sentence(("To reject costs ", value(rule.reject), ".")))
    return blocks


def _bayes_steps(model: Model, point: Floats, classes: list[int], log_likelihoods: Floats) -> list[Block]:
    log_joints = log_likelihoods + model.rule.log_priors
    if log_joints.max() < _LEAST_LOG:
        remark = Sentence("So far from the data, the likelihoods are too small to divide by hand.")
        return [*_bare_posteriors(model, point, classes), remark]
    densities = [Topic("density", index) for index in range(len(log_joints))]
    blocks: list[Block] = [Heading("Prior times likelihood", "prior-times-likelihood")]
    for index in classes:
        i, about = index + 1, [densities[index]]
        blocks.append(
            formula(
                term(f"P_{i} p(x|ω_{i})", about=about),
                term(f"= {value(model.rule.priors[index]).source}", about=[Topic("samples", index)]),
                term(f"× {value_from_log(log_likelihoods[index]).source}", about=about),
                term(f"= {value_from_log(log_joints[index]).source}", about=about),
            )
        )
    blocks.append(Heading("Posterior", "posterior"))
    return blocks + _shares(model, point, classes, log_joints, densities, ("P_i p(x|ω_i)", "p(x)"))


def _reweighting_steps(model: Model, point: Floats, classes: list[int]) -> list[Block]:
    rule = model.rule
    assert rule.shares is not None
    fitted = replace(model, rule=replace(rule, priors=rule.shares)).posteriors(point)[0]
    weights = fitted * np.exp(rule.log_factors)
    if not weights.any():
        remark = Sentence("No class that can be decided has any fitted posterior here.")
        return [*_bare_posteriors(model, point, classes), remark]
    samples = [Topic("samples", index) for index in range(len(weights))]
    blocks: list[Block] = [
        Heading("Posterior", "posterior"),
        Sentence(
            ("The fitted posterior ", Math("q_i"), " holds the training share, which the prior replaces.")
        ),
        formula(term("v_i = q_i", Fraction(Math("P_i"), Math("N_i / N")))),
    ]
    for index in classes:
        ratio, about = Fraction(value(rule.priors[index]), value(rule.shares[index])), [samples[index]]
        blocks.append(
            formula(
                term(f"v_{index + 1}", about=about),
                term(f"= {value(fitted[index]).source} ×", ratio, about=about),
                term(f"= {value(weights[index]).source}", about=about),
            )
        )
    with np.errstate(divide="ignore"):
        return blocks + _shares(model, point, classes, np.log(weights), samples, ("v_i", "v"))


def _shares(
    model: Model,
    point: Floats,
    classes: list[int],
    logs: Floats,
    topics: Sequence[Topic],
    symbols: tuple[str, str],
) -> list[Block]:
    """Each posterior as a part over the sum of all parts, from their logs and the symbols of the two."""
    (part, whole), live = symbols, model.rule.live.tolist()
    total, posteriors = value_from_log(np.logaddexp.reduce(logs[live])), model.posteriors(point)[0]
    everything = [topics[index] for index in live]
    # A long sum is cut short, so its largest parts must come first.
    order = live if len(live) == len(classes) else sorted(live, key=lambda index: -logs[index])
    parts = summed([(value_from_log(logs[index]).source, topics[index]) for index in order])
    blocks: list[Block] = [
        formula(term("P(ω_i|x) =", Fraction(Math(part), Math(whole)))),
        formula(term(whole, about=everything), *parts, term(f"= {total.source}", about=everything)),
    ]
    for index in classes:
        about = [topics[index]]
        blocks.append(
            formula(
                term(f"P(ω_{index + 1}|x)", about=about),
                term("=", Fraction(value_from_log(logs[index]), total), about=about),
                term(f"= {value(posteriors[index]).source}", about=about),
            )
        )
    return blocks


def _bare_posteriors(model: Model, point: Floats, classes: list[int]) -> list[Block]:
    posteriors = model.posteriors(point)[0]
    return [
        Heading("Posterior", "posterior"),
        *(_result(f"P(ω_{i + 1}|x)", posteriors[i], i) for i in classes),
    ]


def _result(symbol: str, amount: float, index: int) -> Block:
    return formula(term(f"{symbol} = {value(amount).source}", about=[Topic("samples", index)]))


def likelihood_ratio_steps(model: Model, point: Floats) -> list[Block]:
    """The same decision between two classes, as a test of the likelihood ratio."""
    test, logs = ratio_test_report(model), model.scorer.log_densities(point[None])
    if not test or model.moved or logs is None or logs[model.rule.live].min() < _LEAST_LOG:
        return []
    one, other = model.rule.live.tolist()
    first, second = logs[[one, other], 0].tolist()
    return [
        Heading("Likelihood ratio", "likelihood-ratio"),
        formula(
            term(Fraction(Math(f"p(x|ω_{one + 1})"), Math(f"p(x|ω_{other + 1})"))),
            term("=", Fraction(value_from_log(first), value_from_log(second))),
            term(f"= {value_from_log(first - second).source}"),
        ),
        *test,
    ]
