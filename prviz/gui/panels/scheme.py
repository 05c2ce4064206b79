"""Which samples the errors are counted on, and how they are split."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from prviz.core.basics.checks import PrvizError
from prviz.core.evaluation.schemes import FITTED, FOLDS, KIND, KINDS, SEED, SHARE, VALIDATION, Scheme, Use
from prviz.document.state.document import Document
from prviz.gui.panels.panel import Panel
from prviz.gui.state.session import Session
from prviz.gui.widgets.basics import SPACING, STRETCH, button, column, group, row
from prviz.gui.widgets.fields import Menu, NumberField, check_box


def change_scheme(session: Session, **changes: Any) -> None:
    scheme = replace(session.document.scheme, **changes)
    session.apply("Change Evaluation", lambda document: document.but(scheme=scheme))


def choose_scheme(session: Session, kind: str, open_test_file: Callable[[], object]) -> None:
    scheme = session.document.scheme
    if kind == "test-file" and session.document.test is None:
        open_test_file()
    elif scheme.share + scheme.validation >= 1:  # a test file leaves more room for validation
        change_scheme(session, kind=kind, validation=0.0)
    else:
        change_scheme(session, kind=kind)


class SchemePanel(Panel):
    def __init__(self, session: Session, open_test_file: Callable[[], object]) -> None:
        super().__init__(session)
        self._open_test_file = open_test_file
        self.kind = Menu(KIND.label, KINDS, self._choose, KIND.help)
        self.test_file = button("Open…", "Choose the file of test samples", open_test_file, "open")
        shares = {"training": ("Training", "The share of each class that is fitted")}
        shares |= {option.name: (option.label, option.help) for option in (VALIDATION, SHARE, FITTED)}
        self.fields = {
            name: NumberField(
                text, partial(self._set_share, name), self.problem, f"{tip}, in percent", digits=3
            )
            for name, (text, tip) in shares.items()
        }
        self._typed: list[str] = []
        session.replaced.connect(lambda: self._typed.clear())
        for name in ("training", "validation", "share"):
            self.fields[name].textEdited.connect(partial(self._note_typing, name))
        self._parts = {name: group(row(f"{shares[name][0]} %", self.fields[name])) for name in shares}
        for option in (FOLDS, SEED):
            set_number = partial(self._set, option.name)
            field = NumberField(option.label, set_number, self.problem, option.help, whole=True, digits=4)
            self.fields[option.name], self._parts[option.name] = field, group(row(option.label, field))
        self.in_order = check_box(
            "In file order",
            "Take the first rows of each class for training, and not a random choice",
            partial(self._set, "in_order"),
        )
        self._parts["in_order"] = self.in_order
        first, second = (
            [self._parts[name] for name in names]
            for names in (("training", "validation", "share"), ("fitted", "folds", "in_order", "seed"))
        )
        self._rows = group(row(*first, STRETCH)), group(row(*second, STRETCH))
        self._parts["seed"].setContentsMargins(2 * SPACING, 0, 0, 0)
        column(row(KIND.label, self.kind, self.test_file), *self._rows, self.problem, into=self)

    def watched(self, document: Document) -> object:
        return document.scheme

    def show_document(self, document: Document) -> None:
        scheme, used = document.scheme, _settings_of(document.scheme)
        self.kind.show_value(scheme.kind)
        self.test_file.setVisible(scheme.kind == "test-file")
        self.in_order.setChecked(scheme.in_order)
        self.fields["training"].show_number(100 * (1 - scheme.validation - _test_share(scheme)))
        for option in (VALIDATION, SHARE, FITTED):
            self.fields[option.name].show_number(100 * getattr(scheme, option.name))
        for option in (FOLDS, SEED):
            self.fields[option.name].show_number(getattr(scheme, option.name))
        for name, part in self._parts.items():
            part.setVisible(name in used)
        self._rows[0].setVisible("training" in used)
        self._rows[1].setVisible("in_order" in used or "seed" in used)

    def _choose(self, kind: str) -> None:
        choose_scheme(self.session, kind, self._open_test_file)
        self.kind.show_value(self.session.document.scheme.kind)

    def _set(self, name: str, value: object) -> None:
        change_scheme(self.session, **{name: value})

    def _note_typing(self, name: str, _: str) -> None:
        """Also of a number that was there already, which no field reports as a change."""
        self._typed = [*(each for each in self._typed if each != name), name]

    def _set_share(self, name: str, percent: float) -> None:
        scheme, share = self.session.document.scheme, percent / 100
        if not 0 <= share <= 1 or (share == 0 and name != "validation"):
            raise PrvizError("Type a share in percent, above 0 and at most 100.")
        if scheme.kind == "hold-out":
            before = next((each for each in reversed(self._typed) if each != name), None)
            shares = _hold_out_shares(scheme, name, share, before)
        else:
            shares = {"validation": 1 - share} if name == "training" else {name: share}
        shares = {each: round(amount, 15) for each, amount in shares.items()}
        if not SHARE.low <= shares.get("share", SHARE.low) <= SHARE.high:
            raise PrvizError("That does not leave from 1% to 99% for the test: type another share.")
        if shares.get("validation", 0) > VALIDATION.high:
            raise PrvizError("Validation leaves too little for training: type a smaller share.")
        change_scheme(self.session, **shares)


def _hold_out_shares(scheme: Scheme, name: str, share: float, before: str | None) -> dict[str, float]:
    """One share is typed, the one typed `before` it stays, and the third takes the rest.

    With none typed before, those further up stay.
    """
    training = share if name == "training" else 1 - scheme.validation - scheme.share
    validation = share if name == "validation" else scheme.validation
    test = share if name == "share" else scheme.share
    leaves_a_test = 1 - training - validation >= SHARE.low - 1e-12
    if {name, before} == {"training", "share"} and training + test <= 1 + 1e-12:
        validation = max(1 - training - test, 0)
    elif name == "training":
        # Typing has begun again at the top, so a validation share that no longer fits is dropped.
        validation = validation if leaves_a_test else 0
        test = 1 - training - validation
    elif name == "validation" and (before == "training" or (before is None and leaves_a_test)):
        test = 1 - training - validation
    return {"validation": validation, "share": test}


def _test_share(scheme: Scheme) -> float:
    return scheme.share if scheme.kind == "hold-out" else 0.0


def _settings_of(scheme: Scheme) -> tuple[str, ...]:
    """Those that have an effect."""
    order = ("in_order",) if scheme.in_order else ("in_order", "seed")
    if scheme.kind == "hold-out":
        return ("training", "validation", "share", *order)
    if scheme.kind == "test-file" and Use.VALIDATION not in scheme.marks:
        return ("training", "validation", *order) if scheme.validation else ("training", "validation")
    if scheme.kind == "share":
        return ("fitted", *order)
    return ("folds", "seed") if scheme.kind == "k-fold" else ()
