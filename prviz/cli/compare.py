"""prviz compare."""

import json
import math
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from prviz.cli.inputs import fold_scheme, read_project, tell, with_judging_flags
from prviz.core.basics.checks import MAX_COORDINATE, PrvizError
from prviz.core.classifiers.catalogue import find_classifier
from prviz.core.decision.rule import PRIOR_MODES
from prviz.core.models.classifier import RULE_OPTIONS
from prviz.core.models.options import Flag, Number
from prviz.document.state.choices import tabled_methods
from prviz.document.state.document import Document
from prviz.document.state.method import BAYES_RULE, Method
from prviz.document.state.sweeps import MOST_VALUES, typed_values
from prviz.pages.results.report import problems, results_caption, results_report, save_results
from prviz.pages.results.rows import Results, Row, tabulate
from prviz.reports.rendering import as_text

_SETTING = re.compile(r"\s+(?=[\w-]+\s*=)")
_FLAG_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_EXAMPLE = 'Write it as in --with "knn k=1,3..25 weights=uniform,distance".'

_Typed = tuple[Method, dict[str, Any]]
"""A method, and the options that were typed for it."""


def compare(flags: Namespace) -> None:
    suffix = flags.output.suffix.lower() if flags.output else None
    if suffix not in (None, ".csv", ".tex"):
        raise PrvizError(f"{flags.output}: A table is saved as .csv or .tex: use one of those suffixes.")
    project, _ = read_project(flags)
    document = project.document.but(mode="classify")
    if flags.seed is not None:
        document = document.but(scheme=replace(document.scheme, seed=flags.seed))
    document = with_judging_flags(_with_rule_flags(document, flags), flags)
    typed = [each for text in flags.methods or () for each in _combinations(text, document)]
    if len(typed) > MOST_VALUES:
        raise PrvizError(f"{len(typed):,} rows are past the limit of {MOST_VALUES}: compare fewer at a time.")
    typed = typed or [
        (method, method.values if method.is_fitted else {}) for method in tabled_methods(document)
    ]
    folds = None
    if flags.folds is not None and not document.scheme.cross_validates:
        folds = fold_scheme(flags.folds, document.scheme.seed)
        if document.scheme.kind != "test-file" or document.scheme.validation or any(document.scheme.marks):
            raise PrvizError("--folds chooses among the rows only beside --test: leave out one or the other.")
    *_, results = tabulate(document, [method for method, _ in typed], folds=folds)
    if all(row.problem for row in results.rows):
        raise PrvizError(problems(results)[0])
    notes = [*document.samples.notes, *_row_notes(results)]
    tell(notes)
    if flags.output and suffix:
        save_results(results, flags.output, suffix)
    if flags.json:
        best = results.best
        rows = [
            {"classifier": row.method.classifier, "options": options, "name": name, "best": index in best}
            | _measures(row)
            for index, (row, (_, options), name) in enumerate(
                zip(results.rows, typed, results.names, strict=True)
            )
        ]
        print(json.dumps({"caption": results_caption(results), "rows": rows, "notes": notes}))
    else:
        print(as_text(results_report(results)), end="")


def _with_rule_flags(document: Document, flags: Namespace) -> Document:
    rule = {name: getattr(flags, name) for name in RULE_OPTIONS if getattr(flags, name) is not None}
    if rule.get("reject") == "none":
        rule["reject"] = None
    method, pinned = document.method.but(**rule), document.comparison.pinned
    method.check(len(document.classes))
    return document.but(
        method=method, comparison=document.comparison.but(pinned=[pin.but(**rule) for pin in pinned])
    )


def _row_notes(results: Results) -> list[str]:
    """A note that every row has is given once."""
    shared = [note for note in results.rows[0].notes if all(note in row.notes for row in results.rows)]
    pairs = zip(results.names, results.rows, strict=True)
    return shared + [f"{name}: {note}" for name, row in pairs for note in row.notes if note not in shared]


def _combinations(text: str, document: Document) -> list[_Typed]:
    """Of a classifier's name and its settings, such as “gaussian covariance=full,shared”."""
    name, *settings = _SETTING.split(text.strip())
    if " " in name:
        raise PrvizError(f"“{text}” is not a classifier followed by option=values. {_EXAMPLE}")
    if name == BAYES_RULE and document.truth and not settings:
        return [(Method(name, loss=document.method.loss, reject=document.method.reject), {})]
    base = document.method.but(classifier=find_classifier(name).name, options={})
    values: dict[str, Sequence[Any]] = {}
    for setting in settings:
        option, _, listing = (part.strip() for part in setting.partition("="))
        if option in values:
            raise PrvizError(
                f"“{text}” gives {option} twice: list its values once, with commas between them."
            )
        values[option] = _values(base, option, listing)
    if (count := math.prod(map(len, values.values()))) > MOST_VALUES:
        raise PrvizError(f"“{text}” makes {count:,} rows, past the limit of {MOST_VALUES}: use fewer values.")
    combinations = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    return [(_method(base, options), options) for options in combinations]


def _values(base: Method, name: str, listing: str) -> Sequence[Any]:
    words = [word.strip() for word in listing.split(",")]
    if name == "priors" and base.takes_rule:
        if not set(words) <= set(PRIOR_MODES):
            raise PrvizError("Here priors are counts or equal. Give numbers with --priors.")
        return words
    if name == "reject" and base.takes_rule:
        return typed_values(listing, Number(name, name, "", 0.0, 0.0, MAX_COORDINATE))
    if name == "loss" and base.takes_rule:
        raise PrvizError("One loss holds for every row: give it with --loss.")
    option = next((each for each in base.kind.options if each.name == name), None)
    if option is None:
        base.kind.check_options({name: None})  # its message lists the options that there are
    assert option is not None
    if isinstance(option, Number):
        return typed_values(listing, option)
    if isinstance(option, Flag):
        return [option.check(_FLAG_WORDS.get(word.lower(), word)) for word in words]
    return [option.check(word) for word in words]


def _method(base: Method, options: dict[str, Any]) -> Method:
    own = {name: value for name, value in options.items() if name not in RULE_OPTIONS}
    rule = {name: value for name, value in options.items() if name in RULE_OPTIONS}
    return base.with_options(**own).but(**rule).pin


def _measures(row: Row) -> dict[str, Any]:
    """Only what is known."""
    measures: dict[str, Any] = {"problem": row.problem or None}
    if (counts := row.evaluated) and row.rule:
        has_costs = row.rule.loss is not None or row.rule.reject is not None
        measures |= {
            "errors": counts.errors,
            "count": counts.total,
            "accuracy": counts.accuracy,
            "class_accuracy": [None if math.isnan(share) else share for share in counts.recall.tolist()],
            "precision": counts.mean_precision,
            "recall": counts.mean_recall,
            "f1": counts.mean_f_measure,
            "confusion": counts.matrix.tolist(),
            "rejected": None if row.rule.reject is None else int(counts.rejected.sum()),
            "risk": counts.risk(row.rule) if has_costs else None,
            "spread": row.spread,
            "validation_accuracy": row.validation and row.validation.accuracy,
        }
    if row.truth and row.rule:
        measures |= {"true_error": row.truth.error.known, "true_risk": row.truth.risk(row.rule).known}
    measures |= {"parameters": row.parameters, "seconds": row.seconds}
    return {name: value for name, value in measures.items() if value is not None}
