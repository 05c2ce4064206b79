"""What the table and the verdict of a worked decision say of any classifier."""

from dataclasses import replace

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import number, percent
from prviz.core.decision.rule import TIE, Score
from prviz.core.models.model import Model
from prviz.presenters.general.summary import Rows
from prviz.reports.blocks import Math, value_from_log, values


def rule_rows(model: Model, point: Floats) -> Rows:
    """The steps of the rule, which depend on the kind of score."""
    rule, rows = model.rule, Rows()
    if not model.classifier.has_posteriors:
        return rows
    posteriors = model.posteriors(point)[0]
    if not model.classifier.takes_rule:
        return {"Equal-prior posterior": values(posteriors)}
    logs = model.scorer.log_densities(point[None])
    if logs is not None:
        rows["Likelihood ", Math("p(x|ω_i)")] = [value_from_log(log) for log in logs[:, 0]]
    if rule.score is Score.POSTERIOR and rule.shares is not None:
        as_fitted = replace(model, rule=replace(rule, priors=rule.shares)).posteriors(point)
        rows["Posterior as fitted"] = values(as_fitted[0])
        rows["Training share ", Math("N_i / N")] = values(rule.shares)
    rows["Prior ", Math("P_i")] = values(rule.priors)
    if logs is not None:
        rows["Discriminant ", Math("g_i(x)")] = values(logs[:, 0] + rule.log_priors)
    rows["Posterior ", Math("P(ω_i|x)")] = values(posteriors)
    rows["Conditional risk"] = values(rule.risks(posteriors))
    return rows


def rule_reason(model: Model, point: Floats, decision: int) -> str:
    """Why the rule takes a class that does not tie."""
    if not model.classifier.has_posteriors:
        return "it has the largest score"
    posteriors = model.posteriors(point)[0]
    if model.rule.loss is None:
        return f"it has the largest posterior, {percent(posteriors[decision])}"
    risk, likeliest = number(model.rule.risks(posteriors)[decision], 4), int(posteriors.argmax())
    if posteriors[likeliest] > posteriors[decision] * (1 + TIE):
        return f"it has the least risk, {risk}, though {model.samples.classes[likeliest]} is more probable"
    return f"it has the least risk, {risk}"


def reject_reason(model: Model, point: Floats) -> str:
    rule = model.rule
    least = rule.risks(model.posteriors(point)[0])[rule.live].min()
    return f"the least risk, {number(least, 4)}, is above the reject cost of {number(rule.reject or 0, 4)}"
