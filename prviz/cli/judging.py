"""The flags that say which samples a classifier is judged on."""

from argparse import Namespace
from dataclasses import replace

from prviz.core.basics.errors import PrvizError
from prviz.core.evaluation.schemes import Scheme
from prviz.document.state.document import Document
from prviz.files.project import read_test_samples


def with_judging_flags(document: Document, flags: Namespace) -> Document:
    """Beside a test, --folds adds a second judgement, and is left to the command."""
    scheme = document.scheme
    if flags.test:
        test = read_test_samples(flags.test, document, flags.encoding)
        if isinstance(flags.split, str) or (flags.split and len(flags.split) == 3):
            raise PrvizError(
                "--test gives the test samples, so --split takes two shares: training,validation."
            )
        validation = flags.split[1] if flags.split else 0.0
        return document.but(
            test=test, scheme=replace(scheme, kind="test-file", validation=validation, marks=b"")
        )
    if flags.folds is not None and flags.split:
        raise PrvizError("--split and --folds are two ways to hold samples out: choose one.")
    if flags.folds is not None and scheme.kind != "test-file":
        return document.but(scheme=fold_scheme(flags.folds, scheme.seed))
    return document


def fold_scheme(folds: int | str, seed: int) -> Scheme:
    return Scheme("leave-one-out") if isinstance(folds, str) else Scheme("k-fold", folds=folds, seed=seed)
