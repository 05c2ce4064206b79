"""Errors and risks: counted on samples, or integrated over the truth."""

import math
from collections.abc import Sequence

from prviz.core.basics.wording import percent
from prviz.core.decision.rule import Rule
from prviz.core.evaluation.confusion import Confusion
from prviz.core.truth.bayes import bayes_error, true_confusion
from prviz.core.truth.bounds import gaussian_bounds
from prviz.document.analysis import Analysis, truth_decides
from prviz.reports.blocks import Block, Cell, Math, Sentence, Table, value

CORNER = "True ↓  Decided →"


def error_phrase(confusion: Confusion) -> str:
    if not confusion.total:
        return "– (no labelled samples)"
    rejected = int(confusion.rejected.sum())
    counts = f"{confusion.errors:,} of {confusion.total:,}" + f"; {rejected:,} rejected" * bool(rejected)
    return f"{percent(confusion.error_rate)} ({counts})"


def confusion_report(title: str, confusion: Confusion, classes: Sequence[str], rule: Rule) -> list[Block]:
    """Each count links to "true,decided", where a rejection is -1."""
    shown = [
        index for index, row in enumerate(confusion.matrix) if row.any() or confusion.matrix[:, index].any()
    ]
    shown = sorted({*shown, *confusion.rejected.nonzero()[0].tolist()})
    decided = shown + [-1] * (rule.reject is not None)
    header = [CORNER, *(classes[index] if index >= 0 else "rejected" for index in decided)]
    measures = (confusion.precision, confusion.recall, confusion.f_measure)
    rows, links = [], dict[tuple[int, int], str]()
    for row, true in enumerate(shown):
        counts = [
            confusion.matrix[true, index] if index >= 0 else confusion.rejected[true] for index in decided
        ]
        links |= {(row, n + 1): f"{true},{index}" for n, index in enumerate(decided) if counts[n]}
        rows.append([classes[true], *(f"{count:,}" for count in counts)])
    shares = [
        [classes[true], *("–" if math.isnan(each[true]) else f"{each[true]:.4f}" for each in measures)]
        for true in shown
    ]
    diagonal = frozenset((row, row + 1) for row in range(len(shown)))
    blocks: list[Block] = [
        Sentence(f"{title}: {error_phrase(confusion)}", strong=True),
        Table(header, rows, diagonal, links),
        Table(["Class", "Precision", "Recall", "F-measure"], shares),
    ]
    if rule.loss is not None or rule.reject is not None:
        blocks.append(Sentence(("Average risk on these samples: ", value(confusion.risk(rule)))))
    return blocks


def truth_figures(analysis: Analysis, draft: bool = False) -> list[tuple[str, float, int]]:
    """Names, values, and the decimals that each is good for."""
    truth, model, bayes = analysis.truth, analysis.model, analysis.bayes
    if truth is None or bayes is None:
        return []
    gaussian = bayes.scorer.moments is not None
    # Only conic boundaries are integrated exactly.
    exact = {True: 6, False: 3 if draft else 4}
    conic = gaussian and bayes.rule.log_weights is not None and bayes.rule.reject is None
    risky = bayes.rule.loss is not None or bayes.rule.reject is not None
    figures = [("Bayes error", bayes_error(truth, draft), exact[gaussian])]
    if risky:
        least = true_confusion(truth, bayes, draft)
        figures += [
            ("Bayes risk", least.risk(bayes.rule), exact[conic]),
            ("Error at that risk", least.error, exact[conic]),
        ]
    if len(model.rule.live) and not truth_decides(analysis.document):
        fitted = true_confusion(truth, model, draft)
        conic = (
            model.scorer.moments is not None
            and model.rule.log_weights is not None
            and model.rule.reject is None
        )
        figures.append(("True error of the fit", fitted.error, exact[conic]))
        if risky:
            figures.append(("True risk of the fit", fitted.risk(bayes.rule), exact[conic]))
    if bounds := gaussian_bounds(truth):
        figures += [("Chernoff bound", bounds.chernoff, 6), ("Bhattacharyya bound", bounds.bhattacharyya, 6)]
    return figures


def truth_report(figures: list[tuple[str, float, int]]) -> list[Block]:
    rows: list[list[Cell]] = [[name, Math(f"{amount:.{decimals}f}")] for name, amount, decimals in figures]
    return [Table([], rows)] if rows else []
