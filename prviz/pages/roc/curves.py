"""The ROC curves of an analysis: of each classifier on the samples, and of the optimal rule."""

from typing import NamedTuple

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.data.positive import positive_among, with_positive
from prviz.core.evaluation.roc import Roc, roc
from prviz.core.truth.roc import true_roc
from prviz.document.analysis.analysis import Analysis, evaluate_method, evaluation_of
from prviz.document.state.choices import chosen_method, truth_decides
from prviz.document.state.document import Document
from prviz.document.state.left_out import left_out_classes
from prviz.document.state.truth import stand_in_name


class Curve(NamedTuple):
    """place: among the compared methods, if it is one of them. where: as in “counted in training”."""

    name: str
    roc: Roc
    is_true: bool = False
    place: int | None = None
    where: str = ""


def positive_choices(document: Document) -> list[int]:
    """The ticked classes that have samples, or all the ticked ones if the true densities decide."""
    ticked = [index for index in range(len(document.classes)) if index not in left_out_classes(document)]
    present = [index for index in ticked if document.samples.counts[index]]
    return ticked if len(present) < 2 or truth_decides(document) else present


def positive_class(document: Document) -> int:
    choices = positive_choices(document)
    return positive_among(document.samples, choices) if choices else 0


def choose_positive(document: Document, index: int) -> Document:
    return document.but(samples=with_positive(document.samples, document.classes[index]))


def roc_curves(analysis: Analysis, positive: int) -> list[Curve]:
    """The first is that of the rule in use."""
    document, truth, bayes = analysis.document, analysis.truth, analysis.bayes
    if len(document.classes) < 2:
        raise PrvizError("An ROC curve needs two classes.")
    optimal = []
    if truth and bayes:
        rule = bayes if analysis.model.fitted else analysis.model  # whose threshold may have been moved
        name = f"Optimal rule ({stand_in_name(document).removeprefix('the ') or 'true'})"
        optimal = [Curve(name, true_roc(truth, rule, positive, analysis.draft), is_true=True)]
    if not truth_decides(document):
        return [*_counted(analysis, positive), *optimal]
    counts = analysis.space.seen.samples.counts
    return [*optimal, *(_counted(analysis, positive) if 0 < counts[positive] < counts.sum() else ())]


def _counted(analysis: Analysis, positive: int) -> list[Curve]:
    document, chosen = analysis.document, chosen_method(analysis.document)
    curves = [Curve(chosen.title, roc(evaluation_of(analysis), positive))]
    for place, each in enumerate(analysis.compared):
        checkpoint(place / len(analysis.compared))
        if each.method.pin == chosen.pin:
            curves[0] = curves[0]._replace(place=place)
        else:
            evaluation = each.evaluation or evaluate_method(document, each.method, each.model)
            curves.append(Curve(each.method.title, roc(evaluation, positive), place=place))
    return [curve._replace(where=document.scheme.where) for curve in curves]
