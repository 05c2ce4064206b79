"""Errors and risks: counted on samples, or integrated over the truth."""

import math
from collections.abc import Sequence

from prviz.core.basics.wording import number, percent
from prviz.core.decision.rule import REJECTED, Rule
from prviz.core.evaluation.confusion import Confusion
from prviz.core.truth.bayes import TrueConfusion
from prviz.document.true_errors import TrueErrors
from prviz.reports.blocks import Block, Cell, Math, Sentence, Table, value

CORNER = "True ↓  Decided →"


def error_phrase(confusion: Confusion) -> str:
    if not confusion.total:
        return "– (no labelled samples)"
    rate, rejected = percent(confusion.error_rate), int(confusion.rejected.sum())
    if rejected:
        return f"{rate} ({confusion.errors:,} of {confusion.total:,}; {rejected:,} rejected)"
    return f"{rate} ({confusion.errors:,} of {confusion.total:,})"


def error_rate_phrase(confusion: Confusion) -> str:
    return rate_phrase(confusion.error_rate, confusion.reject_rate)


def rate_phrase(error: float, rejected: float, decimals: int = 1) -> str:
    """A rule that rejects can err less than the Bayes rule, so its error never stands alone."""
    if not rejected:
        return percent(error, decimals)
    return f"{percent(error, decimals)} with {percent(rejected, decimals)} rejected"


def confusion_report(
    title: str, confusion: Confusion, classes: Sequence[str], rule: Rule, linked: bool = True
) -> list[Block]:
    """If `linked`, each count links to "true,decided", where a rejection is -1."""
    shown = [
        index for index, row in enumerate(confusion.matrix) if row.any() or confusion.matrix[:, index].any()
    ]
    shown = sorted({*shown, *confusion.rejected.nonzero()[0].tolist()})
    decided = shown if rule.reject is None else [*shown, REJECTED]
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
        Table(header, rows, diagonal, links if linked else {}),
        Table(["Class", "Precision", "Recall", "F-measure"], shares),
    ]
    if rule.loss is not None or rule.reject is not None:
        blocks.append(Sentence(("Average risk on these samples: ", value(confusion.risk(rule)))))
    return blocks


def truth_report(errors: TrueErrors) -> list[Block]:
    rows: list[list[Cell]] = []

    def add(name: str, amount: float, decimals: int) -> None:
        rows.append([name, Math(f"{amount:.{decimals}f}")])

    add(errors.bayes_name, errors.least_error.error, errors.least_error.decimals)
    if least := errors.least_risk:
        add(
            "Risk of the minimum-error rule",
            errors.least_error.risk(errors.rule),
            errors.least_error.decimals,
        )
        add("Bayes risk", least.risk(errors.rule), least.decimals)
        add("Error at that risk", least.error, least.decimals)
        if errors.rule.reject is not None:
            add("Rejected at that risk", least.reject_rate, least.decimals)
    if fitted := errors.fitted:
        add(f"True error of {errors.in_use}", fitted.error, fitted.decimals)
        if fitted.reject_rate:
            add(f"Rejected by {errors.in_use}", fitted.reject_rate, fitted.decimals)
        if least:
            add(f"True risk of {errors.in_use}", fitted.risk(errors.rule), fitted.decimals)
    if errors.bounds:
        add("Chernoff bound", errors.bounds.chernoff, 6)
        add("Bhattacharyya bound", errors.bounds.bhattacharyya, 6)
    return [*stand_in_report(errors.stand_in), Table([], rows), *_accuracy(errors)]


def stand_in_report(name: str) -> list[Block]:
    caution = f"These numbers hold for {name}. The true densities of the samples are not known."
    return [Sentence(caution, strong=True)] if name else []


def true_error_phrase(confusion: TrueConfusion) -> str:
    """An estimate says how good it is."""
    phrase = rate_phrase(confusion.error, confusion.reject_rate, 2)
    if confusion.standard_error < 5e-5:
        return phrase
    return f"{phrase} ± {percent(confusion.standard_error, 2)}"


def _accuracy(errors: TrueErrors) -> list[Block]:
    named = {"Bayes error": errors.least_error, "true error of the fit": errors.fitted}
    return [
        Sentence(f"The {name} is an estimate, with a standard error of {number(each.standard_error, 1)}.")
        for name, each in named.items()
        if each and each.standard_error
    ]
