"""A project holds only the name of a classifier of the user's own, and opens without one that is absent."""

from msgspec.structs import replace

from prviz.core.basics.wording import name_list
from prviz.core.classifiers.catalogue import CLASSIFIERS
from prviz.core.classifiers.estimator import OWN
from prviz.core.classifiers.gaussian import GAUSSIAN
from prviz.files.project import version_3 as stored


def without_absent_estimators(file: stored.File) -> tuple[stored.File, tuple[str, ...]]:
    """The file as it can be opened, and a note if it has lost anything."""
    chosen, comparison = file.method, file.comparison
    options = {name: values for name, values in chosen.options.items() if not name.startswith(OWN)}
    file = replace(file, method=replace(chosen, options=options))
    used = dict.fromkeys(method.classifier for method in (chosen, *comparison.pinned))
    absent = [name for name in used if name.startswith(OWN) and name not in CLASSIFIERS]
    if not absent:
        return file, ()
    pinned = tuple(method for method in comparison.pinned if method.classifier not in absent)
    show = "off" if comparison.show in ("pinned", "overlay") and not pinned else comparison.show
    file = replace(file, comparison=replace(comparison, pinned=pinned, show=show))
    names = name_list([f"“{name.removeprefix(OWN)}”" for name in absent])
    note = f"A project holds no code, so it opens without your own {names}."
    if chosen.classifier in absent:
        file = replace(file, method=replace(file.method, classifier=GAUSSIAN.name), moved_threshold=None)
        note += f" {GAUSSIAN.title} is chosen instead."
    return file, (f"{note} To use yours again, pass it to prviz.show under the same name.",)
