"""A support vector machine in numbers: its kernel, its multipliers, and its function at a point."""

from dataclasses import replace

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted
from prviz.core.classifiers.svm import Pair, SvmScorer
from prviz.core.data.moments import axis_spreads
from prviz.core.svm.machine import Machine
from prviz.reports.blocks import (
    DIGITS,
    MOST_SPARE,
    Block,
    Cell,
    Fraction,
    Heading,
    Math,
    Sentence,
    Table,
    Term,
    Topic,
    cancelled_digits,
    coordinate,
    pair_key,
    value,
    vector,
)
from prviz.reports.formulas import column, column_matrix, equation, formula, row_matrix, term

_MOST_TERMS, _MOST_VECTORS = 8, 20
_MOST_COORDINATES = 3
_FUNCTION = "f(x) = Σ_s α_s t_s K(x_s, x) + b"
_CANCELLING = (
    "The terms of the sum are huge and nearly cancel, so they are not listed. A lower cost or gamma, or "
    "features of similar scales, would make them smaller."
)


def kernel_report(scorer: SvmScorer, default_gamma: bool) -> list[Block]:
    blocks: list[Block] = [Heading("Kernel", "kernel"), _kernel(scorer), equation(_FUNCTION)]
    if default_gamma and scorer.kernel.name != "linear":
        centre = "their mean" if scorer.kernel.name == "rbf" else "the origin"
        blocks.append(Sentence(f"Gamma is 1 over the mean squared distance of the samples from {centre}."))
    return blocks


def machine_report(scorer: SvmScorer, pair: Pair) -> list[Block]:
    machine, samples = scorer.machines[pair], scorer.samples
    first, second = (samples.classes[index] for index in pair)
    blocks: list[Block] = [
        Heading(f"{first} against {second}: {counted(len(machine.rows), 'support vector')}", pair_key(*pair))
    ]
    if (w := machine.normal) is None:
        blocks.append(equation(f"b = {value(machine.bias).source}"))
    else:
        spare = _spare(w * samples.mean / 3, 1)  # what w'x + b cancels near the samples
        normal, bias = term("=", *column(w, spare)), term("b =", coordinate(machine.bias, spare))
        blocks.append(formula(term("w = Σ_s α_s t_s x_s"), normal, bias))
        if length := float(np.linalg.norm(w)):
            width = term(Fraction(Math("2"), Math("‖w‖")), f"= {value(2 / length).source}")
            blocks += [Sentence("From one margin to the other is"), formula(width)]
    at_cost = machine.multipliers == scorer.cost
    order = np.argsort(at_cost, kind="stable")[:_MOST_VECTORS]
    margins = machine.signs[order] * machine.function.values(samples.points[machine.rows[order]])
    rows: list[list[Cell]] = [
        [_vector_name(scorer, row), value(sign), value(multiplier), value(round(margin, 9))]
        for row, sign, multiplier, margin in zip(
            machine.rows[order], machine.signs[order], machine.multipliers[order], margins, strict=True
        )
    ]
    topics = [Topic("part", row) for row in machine.rows[order].tolist()]
    blocks.append(Table([Math("x_s"), Math("t_s"), Math("α_s"), Math("t_s f(x_s)")], rows, topics=topics))
    said = f"These are the first {len(rows)}. " if len(rows) < len(machine.rows) else ""
    sides = (Math("t = 1"), f" is {first}, and ", Math("t = -1"), f" is {second}.")
    blocks.append(Sentence((said, *sides)))
    if at_cost.any():
        count = f"{at_cost.sum():,} of the multipliers {'is' if at_cost.sum() == 1 else 'are'} at the limit "
        limit = Math(f"C = {value(scorer.cost).source}")
        blocks.append(Sentence((count, limit, ", which lets a sample lie past its margin.")))
    return blocks


def decision_steps(scorer: SvmScorer, pair: Pair, point: Floats) -> list[Block]:
    machine = scorer.machines[pair]
    first, second = (scorer.samples.classes[index] for index in pair)
    vectors = scorer.samples.points[machine.rows]
    about = [
        Topic("spokes", index, vectors[machine.signs == sign])
        for index, sign in zip(pair, (1, -1), strict=True)
    ]
    f = tidy(float(machine.function.values(point[None])[0]), scorer)
    result = term(f"= {value(f).source}", about=about)
    if (w := machine.normal) is None:
        table, spare = _terms(scorer, machine, point, f)
        total = term("=", coordinate(tidy(f - machine.bias, scorer), spare), about=about)
        worked = formula(term("f(x)", about=about), total, _plus(machine.bias, spare), result)
        steps = [equation(_FUNCTION), _kernel(scorer, spare), worked, table]
    else:
        spare = _spare(np.append(w * point, machine.bias), f)
        product = term("=", row_matrix(w, spare), column_matrix(point, spare))
        steps = [
            equation("f(x) = wᵀx + b"),
            formula(term("f(x)"), product, _plus(machine.bias, spare), result),
        ]
    verdict = (
        f"A positive sum favours {first}, and a negative one favours {second}. The margins are at 1 and −1."
    )
    return [Heading(f"{first} against {second}", pair_key(*pair)), *steps, Sentence(verdict)]


def _terms(scorer: SvmScorer, machine: Machine, point: Floats, f: float) -> tuple[Block, int]:
    """The largest terms of the sum as a table, and the spare digits that they need."""
    samples, weights = scorer.samples, machine.signs * machine.multipliers
    kernels = scorer.kernel.gram(point[None], samples.points[machine.rows])[0]
    kernels[kernels < 1e-100] *= scorer.kernel.name != "rbf"  # the floor under a Gaussian
    products = weights * kernels
    order = np.argsort(-np.abs(products), kind="stable")
    shown, rest = order[:_MOST_TERMS], order[_MOST_TERMS:]
    if cancelled_digits(np.abs(products).sum(), abs(f) + 1) > MOST_SPARE:
        return Sentence(_CANCELLING), _spare(np.array([f - machine.bias, machine.bias]), f)
    spare = _spare(np.append(products[shown], [products[rest].sum(), machine.bias]), f)
    rows, topics = list[list[Cell]](), list[Topic]()
    for index in shown.tolist():
        row, numbers = machine.rows[index], (weights[index], kernels[index], products[index])
        rows.append([_vector_name(scorer, row), *(coordinate(each, spare) for each in numbers)])
        topics.append(Topic("spokes", int(samples.labels[row]), samples.points[[row]]))
    if len(rest):
        rows.append([f"{len(rest):,} more", "", "", coordinate(products[rest].sum(), spare)])
        topics.append(Topic("spokes", topics[0].label, np.empty((0, len(point)))))
    header: list[Cell] = [Math("x_s"), Math("α_s t_s"), Math("K"), "Product"]
    return Table(header, rows, topics=topics), spare


def tidy(amount: float, scorer: SvmScorer) -> float:
    """A value of f, without what rounding leaves of a 0. A tiny cost makes all of f tiny."""
    size = min(scorer.cost * scorer.kernel.largest(scorer.samples.points), 1)
    return amount if abs(amount) > 1e-12 * size else 0.0


def _spare(terms: Floats, total: float) -> int:
    return min(cancelled_digits(np.abs(terms).sum(), total), MOST_SPARE)


def _plus(amount: float, spare: int) -> Term:
    number = coordinate(amount, spare)
    return term(replace(number, source=f"+ ({number.source})" if amount < 0 else f"+ {number.source}"))


def _vector_name(scorer: SvmScorer, row: int) -> Cell:
    """Far from 0, it needs more digits to be told from its neighbours."""
    point = scorer.samples.points[row]
    spreads = axis_spreads(scorer.samples.points[:: len(scorer.samples) // 64 + 1])
    spare = _spare(np.abs(point / spreads).max(keepdims=True), 10)
    if len(point) <= _MOST_COORDINATES:
        return vector(point, spare)
    start = vector(point[:2], spare)
    return replace(start, source=f"{start.source[:-1]}, …)")


def _kernel(scorer: SvmScorer, spare: int = 0) -> Block:
    kernel, gamma = scorer.kernel, value(scorer.kernel.gamma, DIGITS + spare).source
    forms = {
        "linear": "xᵀz",
        "polynomial": f"({gamma} xᵀz + 1)^{{{kernel.degree}}}",
        "rbf": f"exp(-{gamma} ‖x - z‖²)",
    }
    return formula(term("K(x, z)"), term(Math(f"= {forms[kernel.name]}", spare=spare)))
