"""The errors and risks of an analysis under its true distributions."""

from dataclasses import dataclass

from prviz.core.decision.rule import Rule
from prviz.core.truth.bayes import TrueConfusion, bayes_model, true_confusion
from prviz.core.truth.bounds import GaussianBounds, gaussian_bounds
from prviz.document.analysis.analysis import Analysis
from prviz.document.state.truth import stand_in_name


@dataclass(frozen=True, eq=False)
class TrueErrors:
    """least_error: of the rule whose error is the Bayes error. rule: has the document's loss and reject.

    least_risk: of the Bayes rule under a loss or a reject cost, if there is one. fitted: of the fitted model.
    """

    least_error: TrueConfusion
    rule: Rule
    least_risk: TrueConfusion | None
    fitted: TrueConfusion | None
    bounds: GaussianBounds | None
    in_use: str
    """What `fitted` is of, in words."""
    stand_in: str = ""
    """The name of the densities, if they are not the samples' own."""

    @property
    def bayes_name(self) -> str:
        return f"Bayes error of {self.stand_in}" if self.stand_in else "Bayes error"


def true_errors(analysis: Analysis) -> TrueErrors | None:
    truth, model, bayes, draft = analysis.truth, analysis.model, analysis.bayes, analysis.draft
    if truth is None or bayes is None:
        return None
    least_risk = fitted = None
    if bayes.rule.loss is not None or bayes.rule.reject is not None:
        least_risk = true_confusion(truth, bayes, draft)
    if (model.fitted or model.moved) and len(model.rule.live):
        fitted = true_confusion(truth, model, draft)
    least_error = true_confusion(truth, bayes_model(truth), draft)
    in_use = "the moved threshold" if model.moved else "the fit"
    bounds, stand_in = gaussian_bounds(truth), stand_in_name(analysis.document)
    return TrueErrors(least_error, bayes.rule, least_risk, fitted, bounds, in_use, stand_in)
