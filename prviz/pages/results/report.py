"""The results table in words and numbers, and as a file."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from prviz.core.basics.wording import class_phrase, counted, name_list, number
from prviz.core.evaluation.confusion import Confusion
from prviz.core.truth.approximation import Approximation
from prviz.document.state.choices import left_out_classes
from prviz.document.state.truth import stand_in_name
from prviz.files.atomic import write_atomically
from prviz.files.tables import rows_as_csv
from prviz.pages.results.rows import Results, Row
from prviz.presenters.general.errors import confusion_report, error_phrase
from prviz.reports.blocks import Block, Sentence, Table
from prviz.reports.rendering import as_latex_box

FIRST_HEADING = "Classifier"
_NO_BEST = (
    "No row is called best, because errors on samples that were fitted are too low. Judge on other samples."
)


def _four_decimals(value: float) -> str:
    """Fewer, of a true error whose last ones are not known."""
    return Approximation.of(value).text(4)


class Column(NamedTuple):
    """A value of None, or NaN, is unknown."""

    heading: str
    tip: str
    values: Sequence[float | None]
    form: Callable[[float], str] = _four_decimals

    def text(self, row: int) -> str:
        value = self.values[row]
        return "–" if value is None or math.isnan(value) else self.form(value)


def result_columns(results: Results) -> list[Column]:
    """Those that have something to say."""
    rows, scheme = results.rows, results.document.scheme
    columns: list[Column] = []

    def counted_column(heading: str, tip: str, part: str, measure: Callable[[Confusion, Row], float]) -> None:
        values = [None if (counts := getattr(row, part)) is None else measure(counts, row) for row in rows]
        whole = all(isinstance(value, int | None) for value in values)
        columns.append(Column(heading, tip, values, str) if whole else Column(heading, tip, values))

    def accuracy(heading: str, tip: str, part: str) -> None:
        counted_column(heading, tip, part, lambda counts, _: counts.accuracy)

    def risk(counts: Confusion, row: Row) -> float:
        assert row.rule is not None
        return counts.risk(row.rule)

    has_costs = any(row.method.pin.loss is not None or row.method.pin.reject is not None for row in rows)
    validation = "Cross-validation" if results.folds else "Validation"
    counted_column("Errors", f"Samples misclassified {scheme.where}", "evaluated", lambda c, _: c.errors)
    counted_column(
        "Error rate", f"The share misclassified {scheme.where}", "evaluated", lambda c, _: c.error_rate
    )
    if any(row.method.pin.reject is not None for row in rows):
        counted_column("Rejected", "Neither right nor wrong", "evaluated", lambda c, _: int(c.rejected.sum()))
    accuracy("Accuracy", f"The share decided rightly {scheme.where}", "evaluated")
    tip = "The standard deviation of the folds' error rates, with folds − 1 below the line"
    columns.append(Column("SD over folds", tip, [row.spread for row in rows]))
    accuracy(f"{validation} accuracy", "The best is chosen by it", "validation")
    accuracy("Accuracy fitted on all", "On the same samples, when every one of them is fitted", "on_all")
    if has_costs:
        counted_column("Risk", "The mean loss, under the row's own loss and reject cost", "evaluated", risk)
        counted_column(f"{validation} risk", "The mean loss on the validation samples", "validation", risk)
    columns += _true_columns(results, has_costs)
    columns += _class_columns(results)
    means = "the mean over the classes. A class that is never decided counts as 0"
    counted_column(
        "Mean precision", f"Precision: {means}", "evaluated", lambda counts, _: counts.mean_precision
    )
    counted_column(
        "Mean recall", "Recall: the mean over the classes", "evaluated", lambda c, _: c.mean_recall
    )
    counted_column("Mean F", f"F-measure: {means}", "evaluated", lambda counts, _: counts.mean_f_measure)
    if scheme.kind != "training":
        accuracy("Training accuracy", "On the samples that were fitted", "training")
    columns += [
        Column("Parameters", "How many numbers were fitted", [row.parameters for row in rows], str),
        Column("Seconds", "To fit and to judge", [row.seconds for row in rows], lambda time: number(time, 2)),
    ]
    return [column for column in columns if any(value is not None for value in column.values)]


def _true_columns(results: Results, has_costs: bool) -> list[Column]:
    errors = [row.truth.error if row.truth else None for row in results.rows]
    columns = [Column("True error", "Integrated over the true densities", errors)]
    if has_costs:
        risks = [row.truth.risk(row.rule) if row.truth and row.rule else None for row in results.rows]
        columns.append(Column("True risk", "The expected loss under the true densities", risks))
    return columns


def _class_columns(results: Results) -> list[Column]:
    first = next((row for row in results.rows if row.evaluated), None)
    if first is None or first.evaluated is None:
        return []
    return [
        Column(
            f"Accuracy of {name}",
            f"The share of the {counted(first.evaluated.sizes[index], 'sample')} of {name} decided rightly",
            [float(row.evaluated.recall[index]) if row.evaluated else None for row in results.rows],
        )
        for index, name in enumerate(first.classes)
        if first.evaluated.sizes[index]
    ]


def results_caption(results: Results) -> str:
    """What the table was counted on."""
    document, sentences = results.document, []
    if evaluated := next((row.evaluated for row in results.rows if row.evaluated), None):
        sentences.append(f"{document.scheme.title}, on {counted(evaluated.total, 'sample')}.")
    elif document.truth:
        sentences.append("Under the true densities.")
    if left_out := [class_phrase(document.classes[index]) for index in left_out_classes(document)]:
        sentences.append(f"Left out: {name_list(left_out)}.")
    if stand_in := stand_in_name(document):
        sentences.append(f"The true error is that under {stand_in}, not the samples' own.")
    return " ".join(sentences)


def best_sentence(results: Results) -> str:
    scheme, names = results.document.scheme, results.names
    if not (best := results.best):
        compares = results.done and sum(row.evaluated is not None for row in results.rows) > 1
        return _NO_BEST if compares else ""
    row, winners = results.rows[best[0]], name_list([names[index] for index in best], 3)
    measure = "risk" if results.by_risk else "accuracy"
    if row.validation and row.evaluated:
        chosen = f"Best by {'cross-validation' if results.folds else 'validation'} {measure}: {winners}."
        whose = f" of {names[best[0]]}" if len(best) > 1 else ""
        return f"{chosen} {scheme.name}{whose}: {error_phrase(row.evaluated)}."
    if results.evidence(row) is row.truth:
        return f"Best by true {'risk' if results.by_risk else 'error'}: {winners}."
    caution = " Choosing by the test flatters it: choose on validation samples." if scheme.tests_apart else ""
    return f"Best by {measure}: {winners}.{caution}"


def problems(results: Results) -> list[str]:
    return [
        f"{name}: {row.problem}"
        for name, row in zip(results.names, results.rows, strict=False)
        if row.problem
    ]


def results_table(results: Results) -> Table:
    columns, best = result_columns(results), results.best
    header = [FIRST_HEADING, *(column.heading for column in columns)]
    rows = [
        [name, *(column.text(index) for column in columns)]
        for index, name in enumerate(results.names[: len(results.rows)])
    ]
    if best:
        header.append("Best")
        rows = [[*row, "yes" if index in best else ""] for index, row in enumerate(rows)]
    return Table(header, rows, frozenset((row, column) for row in best for column in range(len(header))))


def captioned_table(results: Results) -> Table:
    """For plain text, which must stay one table: the caption is a last column, as in the CSV file."""
    table, caption = results_table(results), results_caption(results).rstrip(".")
    return Table([*table.header, "Judged on"], [[*row, caption] for row in table.rows])


def results_report(results: Results) -> list[Block]:
    closing = [best_sentence(results), *problems(results)]
    return [Sentence(results_caption(results)), results_table(results), *map(Sentence, filter(None, closing))]


def results_numbers(results: Results) -> list[list[str | float]]:
    """The table with every known digit, for a CSV file."""
    columns, best = result_columns(results), results.best
    table: list[list[str | float]] = [
        [FIRST_HEADING, *(column.heading for column in columns), "Best", "Judged on"]
    ]
    for index, name in enumerate(results.names[: len(results.rows)]):
        values = [column.values[index] for column in columns]
        values = [value.known if isinstance(value, Approximation) else value for value in values]
        known = ["" if value is None or math.isnan(value) else value for value in values]
        table.append([name, *known, "yes" if index in best else "", results_caption(results).rstrip(".")])
    return table


def row_report(results: Results, index: int) -> list[Block]:
    """The confusion matrix of one row."""
    row, name = results.rows[index], results.names[index]
    if row.evaluated is None or row.rule is None:
        return [Sentence(f"{name}: {row.problem or 'There are no samples to count on.'}")]
    title = f"{name}. {results.document.scheme.name}"
    return [
        *confusion_report(title, row.evaluated, row.classes, row.rule, linked=False),
        *map(Sentence, row.notes),
    ]


def save_results(results: Results, path: Path, suffix: str) -> None:
    """As LaTeX if `suffix` is .tex, and otherwise as CSV."""
    if suffix == ".tex":
        write_atomically(path, as_latex_box(results_report(results)).encode())
    else:
        write_atomically(path, rows_as_csv(results_numbers(results)))
