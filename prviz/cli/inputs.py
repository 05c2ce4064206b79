"""The project that a command's files and flags describe."""

import sys
from argparse import Namespace
from collections.abc import Iterable

from prviz.cli.arguments import OPTIONS
from prviz.core.classifiers.base import RULE_OPTIONS
from prviz.core.errors import PrvizError
from prviz.document.document import Document, document_of
from prviz.files.examples import find_example
from prviz.files.project import Project, is_project, open_project, with_layout
from prviz.files.tables import Recipe, read_tables


def recipe_of(flags: Namespace) -> Recipe:
    return Recipe(flags.x, flags.y, flags.label, flags.sheet, flags.encoding, flags.project)


def read_project(flags: Namespace) -> tuple[Project, int]:
    """The project, and the number of rows that were skipped."""
    if bool(flags.files) == bool(flags.example):
        raise PrvizError("Name either a FILE or an --example.")
    paths = [find_example(flags.example).path] if flags.example else flags.files
    if not any(map(is_project, paths)):
        reading = read_tables(paths, recipe_of(flags))
        return Project(with_layout(document_of(reading.samples), reading.layout)), reading.skipped
    if len(paths) > 1 or recipe_of(flags) != Recipe():
        raise PrvizError("A project is complete in itself: name it alone, with no options for columns.")
    return open_project(paths[0]), 0


def model_flags(flags: Namespace) -> dict[str, object]:
    names = ("classifier", *OPTIONS, *RULE_OPTIONS)
    return {name: getattr(flags, name) for name in names if getattr(flags, name) is not None}


def with_model_flags(document: Document, flags: Namespace) -> Document:
    given = model_flags(flags)
    if not given:
        return document
    if document.truth and not given.keys() <= {"loss", "reject"}:
        document = document.but(truth=document.truth.but(decides=False))
    method = document.method.but(classifier=given.pop("classifier", document.method.classifier))
    rule = {name: given.pop(name) for name in RULE_OPTIONS if name in given and method.kind.takes_rule}
    method = method.with_options(**method.kind.check_options(method.values | given)).but(**rule)
    method.check(len(document.classes))
    # What the flags ask for must be what is drawn and reported.
    return document.but(method=method, mode="classify", comparison=document.comparison.but(show="off"))


def tell(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        print(f"Note: {note}", file=sys.stderr)
