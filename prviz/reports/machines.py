"""A support vector machine in numbers: its kernel, its multipliers, and its function at a point."""

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted
from prviz.core.classifiers.svm import Pair, SvmScorer
from prviz.core.machines.machine import Machine
from prviz.reports.blocks import Block, Cell, Fraction, Heading, Math, Sentence, Table, Topic, value, vector
from prviz.reports.formulas import bracketed, column, column_matrix, equation, formula, row_matrix, term

_MOST_TERMS, _MOST_VECTORS = 8, 20
_MOST_COORDINATES = 3
_FUNCTION = "f(x) = Σ_s α_s t_s K(x_s, x) + b"


def kernel_report(scorer: SvmScorer, default_gamma: bool) -> list[Block]:
    blocks: list[Block] = [Heading("Kernel"), _kernel(scorer), equation(_FUNCTION)]
    if default_gamma and scorer.kernel.name != "linear":
        centre = "their mean" if scorer.kernel.name == "rbf" else "the origin"
        blocks.append(Sentence(f"Gamma is 1 over the mean squared distance of the samples from {centre}."))
    return blocks


def machine_report(scorer: SvmScorer, pair: Pair) -> list[Block]:
    machine, samples = scorer.machines[pair], scorer.samples
    first, second = (samples.classes[index] for index in pair)
    blocks: list[Block] = [
        Heading(f"{first} against {second}: {counted(len(machine.rows), 'support vector')}")
    ]
    if (w := machine.normal) is None:
        blocks.append(equation(f"b = {value(machine.bias).source}"))
    else:
        blocks.append(
            formula(term("w = Σ_s α_s t_s x_s"), term("=", *column(w)), term("b =", value(machine.bias)))
        )
        if length := float(np.linalg.norm(w)):
            width = term(Fraction(Math("2"), Math("‖w‖")), f"= {value(2 / length).source}")
            blocks += [Sentence("From one margin to the other is"), formula(width)]
    at_cost = machine.multipliers == scorer.cost
    order = np.argsort(at_cost, kind="stable")[:_MOST_VECTORS]
    margins = machine.signs[order] * machine.function.values(samples.points[machine.rows[order]])
    rows: list[list[Cell]] = [
        [_vector_name(scorer, row), value(sign), value(multiplier), value(round(margin, 12))]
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
    result = term(f"= {value(machine.function.values(point[None])[0]).source}", about=about)
    bias = term(f"+ {bracketed(machine.bias)}")
    if (w := machine.normal) is None:
        table, total = _terms(scorer, machine, point)
        worked = formula(
            term("f(x)", about=about), term(f"= {value(total).source}", about=about), bias, result
        )
        steps = [equation(_FUNCTION), _kernel(scorer), worked, table]
    else:
        product = term("=", row_matrix(w), column_matrix(point))
        steps = [equation("f(x) = wᵀx + b"), formula(term("f(x)"), product, bias, result)]
    verdict = (
        f"A positive sum favours {first}, and a negative one favours {second}. The margins are at 1 and −1."
    )
    return [Heading(f"{first} against {second}"), *steps, Sentence(verdict)]


def _terms(scorer: SvmScorer, machine: Machine, point: Floats) -> tuple[Table, float]:
    """The largest terms of the sum as a table, and the sum of all."""
    samples, weights = scorer.samples, machine.signs * machine.multipliers
    kernels = machine.function.kernels(point[None])[0]
    kernels[kernels < 1e-100] *= scorer.kernel.name != "rbf"  # the floor under a Gaussian
    products = weights * kernels
    order = np.argsort(-np.abs(products), kind="stable")
    rows, topics = list[list[Cell]](), list[Topic]()
    for index in order[:_MOST_TERMS].tolist():
        row = machine.rows[index]
        rows.append(
            [_vector_name(scorer, row), *map(value, (weights[index], kernels[index], products[index]))]
        )
        topics.append(Topic("spokes", int(samples.labels[row]), samples.points[[row]]))
    if len(rest := order[_MOST_TERMS:]):
        rows.append([f"{len(rest):,} more", "", "", value(products[rest].sum())])
        topics.append(Topic("spokes", topics[0].label, np.empty((0, len(point)))))
    header: list[Cell] = [Math("x_s"), Math("α_s t_s"), Math("K"), "Product"]
    return Table(header, rows, topics=topics), float(products.sum())


def _vector_name(scorer: SvmScorer, row: int) -> Cell:
    point = scorer.samples.points[row]
    if len(point) <= _MOST_COORDINATES:
        return vector(point)
    return Math(f"{vector(point[:2]).source[:-1]}, …)")


def _kernel(scorer: SvmScorer) -> Block:
    kernel, gamma = scorer.kernel, value(scorer.kernel.gamma).source
    forms = {
        "linear": "xᵀz",
        "polynomial": f"({gamma} xᵀz + 1)^{{{kernel.degree}}}",
        "rbf": f"exp(-{gamma} ‖x - z‖²)",
    }
    return formula(term("K(x, z)"), term(f"= {forms[kernel.name]}"))
