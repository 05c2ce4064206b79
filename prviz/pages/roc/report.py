"""ROC curves in numbers."""

from collections.abc import Sequence

from prviz.core.truth.approximation import Approximation
from prviz.document.analysis.analysis import Analysis
from prviz.pages.roc.curves import Curve
from prviz.presenters.general.boundaries import ratio_test_report
from prviz.reports.blocks import Block, Sentence, Table

_MEAN_OF_FOLDS = (
    "A counted curve and its area are the means of the folds' own. The operating point counts the decisions "
    "of all the folds together, so it can lie off the curve."
)
_LEAVE_ONE_OUT_BIAS = (
    "Pooled leave-one-out biases the area low: each fit leans away from the class of the sample that it "
    "lacks. A hold-out and k-fold have no such bias."
)


def roc_report(curves: Sequence[Curve], analysis: Analysis, positive: str) -> list[Block]:
    rows = []
    for name, curve, *_ in curves:
        # The true curve is an estimate, of which fewer digits may be known.
        area, false_alarms, hits = map(Approximation.of, (curve.area, *curve.operating_point))
        misses = Approximation(1 - hits, hits.uncertainty)
        rates = (false_alarms, misses, Approximation(curve.equal_error_rate, area.uncertainty))
        rows.append([name, area.text(4), *(each.percent() for each in rates)])
    blocks: list[Block] = [
        Table(["", "Area", "False alarms", "Misses", "EER"], rows),
        *ratio_test_report(analysis.model),
        Sentence(
            f"False alarms are the share of the rest that is decided as {positive}, and misses the share of "
            f"{positive} that is not, both at the operating point. "
            "At the equal error rate (EER) they are the same."
        ),
    ]
    if not all(each.is_true for each in curves):
        blocks.append(Sentence(f"Samples are counted as for the {analysis.document.scheme.title.lower()}."))
    if any(each.roc.pooled for each in curves):
        blocks.append(Sentence(_MEAN_OF_FOLDS))
    if len({each.is_true for each in curves}) > 1:
        blocks.append(Sentence("A curve that is counted on samples can lie above the optimal one by chance."))
    if any(each.roc.biased_low and each.roc.area < 1 for each in curves):
        blocks.append(Sentence(_LEAVE_ONE_OUT_BIAS))
    return blocks
