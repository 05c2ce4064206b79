"""ROC curves in numbers."""

from collections.abc import Sequence

from prviz.core.basics.wording import percent
from prviz.document.analysis import Analysis
from prviz.document.roc_curves import Curve
from prviz.reports.blocks import Block, Sentence, Table
from prviz.reports.boundaries import ratio_test_report

_MEAN_OF_FOLDS = (
    "A counted curve and its area are the means of the folds' own. The operating point counts the decisions "
    "of all the folds together, so it can lie off the curve."
)
_LEAVE_ONE_OUT_BIAS = (
    "Pooled leave-one-out biases the area low: each fit leans away from the class of the sample that it "
    "lacks. A hold-out and k-fold have no such bias."
)


def roc_report(curves: Sequence[Curve], analysis: Analysis, positive: str) -> list[Block]:
    # Beyond the plane, the true curve is an estimate.
    true_decimals = 4 if analysis.space.features <= 2 else 3
    rows = []
    for name, curve, is_true, *_ in curves:
        decimals = true_decimals if is_true else 4
        false_alarms, hits = curve.operating_point
        rates = (false_alarms, 1 - hits, curve.equal_error_rate)
        rows.append([name, f"{curve.area:.{decimals}f}", *(percent(each, decimals - 2) for each in rates)])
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
