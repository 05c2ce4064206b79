"""The equations of a model's boundaries, its likelihood-ratio test, and the classes that have no region."""

from collections.abc import Collection
from itertools import combinations, islice, pairwise

import numpy as np

from prviz.core.basics.checks import PrvizError
from prviz.core.basics.wording import class_phrase, name_list, number
from prviz.core.data.moments import class_points
from prviz.core.data.samples import positive_among
from prviz.core.decision.rule import Score
from prviz.core.models.model import Model
from prviz.core.plane.conics import Conic
from prviz.core.plane.slicing import Plane
from prviz.core.plane.view import View
from prviz.reports.blocks import (
    DIGITS,
    SHOWN_DIGITS,
    Block,
    Cell,
    Heading,
    Math,
    Sentence,
    Table,
    exact,
    only_the_first,
    pair_key,
    value,
    vector,
)
from prviz.reports.formulas import equation, polynomial

_MOST_PAIRS = 120
_MOST_INTERVALS = 30


def boundary_report(model: Model, plane: Plane | None) -> list[Block]:
    """For a model with discriminants. With more than two features, the boundaries are those on the plane."""
    features = len(model.samples.features)
    if plane is None:
        return _conics(model) if features == 2 else []
    conics = _conics(model.sliced(plane))
    if features == 2 or not conics:
        return conics
    return [Sentence("The boundaries are given on the slice that is drawn, with x across and y up."), *conics]


def thresholds_report(model: Model) -> list[Block]:
    """For a model of one feature."""
    thresholds, decisions = model.intervals
    names = [*model.samples.classes, "reject"]
    if not len(thresholds):
        return [
            Heading("Thresholds: none", "thresholds"),
            Sentence(f"The decision is {class_phrase(names[decisions[0]])} everywhere."),
        ]
    listed = thresholds[:_MOST_INTERVALS].tolist()
    look_alike = len({number(each, SHOWN_DIGITS) for each in listed}) < len(listed)
    ends = [exact(each, DIGITS) if look_alike else value(each) for each in listed]
    stretches = [Math("x < ", ends[0]), *(Math(low, " < x < ", high) for low, high in pairwise(ends))]
    if len(thresholds) <= _MOST_INTERVALS:
        stretches.append(Math("x > ", ends[-1]))
    rows: list[list[Cell]] = [
        [stretch, names[decision]] for stretch, decision in zip(stretches, decisions, strict=False)
    ]
    heading = "Thresholds, with one moved by hand" if model.moved else "Thresholds"
    limit = only_the_first(_MOST_INTERVALS, len(thresholds), "thresholds")
    return [Heading(heading, "thresholds"), Table(["Where", "Decision"], rows), *limit]


def _conics(model: Model) -> list[Block]:
    live = _live_classes(model)
    blocks: list[Block] = []
    for first, second in islice(combinations(live, 2), _MOST_PAIRS):
        try:
            conic = model.boundary(first, second)
        except PrvizError:
            return [
                Heading("Boundaries", "boundaries"),
                Sentence("With this loss matrix the boundaries are not conics."),
            ]
        blocks += _pair(conic, model.samples.classes, first, second)
    return blocks + only_the_first(_MOST_PAIRS, len(live) * (len(live) - 1) // 2, "pairs")


def ratio_test_report(model: Model) -> list[Block]:
    """The likelihood-ratio test, for two classes."""
    rule = model.rule
    if len(rule.live) != 2 or not model.classifier.takes_rule or rule.score is not Score.LIKELIHOOD:
        return []
    if model.moved:
        return [Sentence("A threshold was moved by hand, so the likelihood ratio does not decide.")]
    one, other = _live_classes(model)
    first, second = model.samples.classes[one], model.samples.classes[other]
    for_first, for_second = model.stakes(one, other)
    if for_first * for_second <= 0:
        safe = first if for_first >= for_second else second
        return [Sentence(f"With these losses, deciding {class_phrase(safe)} is never worse.")]
    test = Math(") > " if for_first > 0 else ") < ", value(for_second / for_first))
    ratio = (Math("p(x|"), first, Math(") / p(x|"), second, test)
    ending = "." if rule.reject is None else ", unless it is rejected."
    return [Sentence((f"Decide {class_phrase(first)} where the likelihood ratio ", *ratio, ending))]


def regionless_notes(model: Model, view: View, decided: Collection[int], is_slice: bool = False) -> list[str]:
    """`decided` are the classes with a region in the view. One with samples beyond it gets no note."""
    samples = model.samples
    absent = [
        class_phrase(samples.classes[index])
        for index in model.rule.live.tolist()
        if index not in decided
        and samples.counts[index]
        and view.contains(class_points(samples, index)).all()
    ]
    if not absent:
        return []
    if is_slice:
        why = "A sample is decided by all its features, not by the colour behind it."
        return [f"No part of this slice is decided as {name_list(absent)}. {why}"]
    note = f"No part of the figure is decided as {name_list(absent)}."
    return [f"{note} A larger prior may help." if model.classifier.takes_rule else note]


def _live_classes(model: Model) -> list[int]:
    """Of two, the positive one comes first."""
    live: list[int] = model.rule.live.tolist()
    return live[::-1] if len(live) == 2 and positive_among(model.samples, live) == live[1] else live


def _pair(conic: Conic, names: tuple[str, ...], one: int, other: int) -> list[Block]:
    first, second = names[one], names[other]
    if conic.kind == "none" and not conic.side:
        loser = class_phrase(names[max(one, other)])
        return [
            Heading(f"{first} against {second}: no boundary, as they tie everywhere", pair_key(one, other)),
            Sentence(f"A tie goes to the first class, so {loser} is never decided."),
        ]
    if conic.kind == "none":
        winner = class_phrase(first if conic.side > 0 else second)
        heading = f"{first} against {second}: no boundary, as {winner} always wins"
    else:
        heading = f"{first} against {second}: {conic.kind}"
    x, y = "uv" if conic.shifted else "xy"
    terms = (f"{x}²", x + y, f"{y}²", x, y, "")
    blocks: list[Block] = [
        Heading(heading, pair_key(one, other)),
        equation(polynomial(conic.shifted or conic.coefficients, terms), " = 0"),
        Sentence(f"Above 0 favours {class_phrase(first)}."),
        *_solved(conic, x, y),
    ]
    if conic.shifted:
        u, v = (_measured_from(axis, at) for axis, at in zip("xy", conic.origin, strict=True))
        blocks.append(Sentence(("Here ", Math("u = ", u), " and ", Math("v = ", v))))
    return blocks


def _measured_from(axis: str, origin: float) -> Math:
    return Math(axis, " - " if origin > 0 else " + ", exact(abs(origin))) if origin else Math(axis)


def _solved(conic: Conic, across: str, up: str) -> list[Block]:
    """The form that a textbook would give, where there is one."""
    xx, xy, yy, x, y, one = conic.shifted or conic.coefficients
    if conic.kind in ("line", "parabola") and not xy:
        if y and not yy:
            return [equation(f"{up} = ", polynomial([-one / y, -x / y, -xx / y], ["", across, f"{across}²"]))]
        if x and not xx:
            return [equation(f"{across} = ", polynomial([-one / x, -y / x, -yy / x], ["", up, f"{up}²"]))]
    if conic.kind in ("circle", "ellipse", "hyperbola", "crossing lines") and (det := 4 * xx * yy - xy * xy):
        centre = np.array([xy * y - 2 * yy * x, xy * x - 2 * xx * y]) / det + 0.0
        squared_radius = centre @ centre - one / xx if conic.kind == "circle" else 0
        # Far from the origin the difference has no digits left.
        if squared_radius > 1e-8 * centre @ centre:
            return [
                Sentence(("Centre ", vector(centre + conic.origin), ", radius ", value(squared_radius**0.5)))
            ]
        return [Sentence(("Centre ", vector(centre + conic.origin)))]
    return []
