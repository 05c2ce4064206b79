"""A file has every option of a classifier, and a Method only those that differ from today's defaults."""

from collections.abc import Collection, Iterable
from typing import Any

from prviz.core.basics.checks import PrvizError
from prviz.core.classifiers.catalogue import CLASSIFIERS, find_classifier
from prviz.core.classifiers.gaussian import GAUSSIAN
from prviz.document.state.method import BAYES_RULE, Method

Options = dict[str, dict[str, Any]]
"""Values by classifier, and then by option."""


def classifiers_in_use(classifier: str, show: str = "off") -> list[str]:
    """Those that a method has fitted, under a comparison that shows `show`."""
    if classifier == BAYES_RULE:
        return []
    return [classifier, GAUSSIAN.name] if show == "modes" else [classifier]


def every_option(method: Method, classifiers: Iterable[str], in_use: Collection[str]) -> Options:
    """Of `classifiers`, and of any other that the method remembers."""
    options: Options = {}
    for name in dict.fromkeys([*classifiers, *method.options, *method.unknown_options]):
        options[name] = _defaults(name)
        # Once a classifier is in use, it has been fitted without them.
        if name not in in_use:
            options[name] |= method.unknown_options.get(name, {})
        options[name] |= method.options.get(name, {})
    return options


def sort_options(options: Options, in_use: Collection[str]) -> tuple[Options, Options]:
    """A Method's `options` and its `unknown_options`. A classifier in use may have none of the second."""
    for name in in_use:
        find_classifier(name).check_options(options.get(name, {}))
    changed: Options = {}
    unknown: Options = {name: {} for name in options if name not in CLASSIFIERS}
    for name, values in options.items():
        for option, value in values.items():
            try:
                checked = find_classifier(name).check_options({option: value})[option]
            except PrvizError:
                unknown.setdefault(name, {})[option] = value
                continue
            if checked != _defaults(name)[option]:
                changed.setdefault(name, {})[option] = checked
    return changed, unknown


def _defaults(classifier: str) -> dict[str, Any]:
    return CLASSIFIERS[classifier].check_options({}) if classifier in CLASSIFIERS else {}
