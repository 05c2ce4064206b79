"""What can be said of any fitted model in numbers. A presenter adds what is particular to its family."""

from collections.abc import Sequence

from prviz.core.basics.arrays import Floats
from prviz.core.basics.wording import counted
from prviz.core.models.model import Model
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, matrix, values, vector

Rows = dict[Cell, Sequence[Cell]]
"""For each row of a table its name, and a cell for every class."""


def class_table(model: Model, rows: Rows, marked: int | None = None) -> Table:
    """With a column for each class that the model describes. That of the class `marked` stands out."""
    classes = model.described
    header = ["", *(model.samples.classes[index] for index in classes)]
    body = [[name, *(cells[index] for index in classes)] for name, cells in rows.items()]
    if marked not in classes:
        return Table(header, body)
    return Table(header, body, frozenset((row, classes.index(marked) + 1) for row in range(len(body))))


def parameter_report(model: Model, own_rows: Rows) -> list[Block]:
    rows: Rows = {}
    if model.samples.counts.any():
        rows["Samples ", Math("N_i")] = [f"{count:,}" for count in model.samples.counts]
    if model.classifier.takes_rule:
        rows["Prior ", Math("P_i")] = values(model.rule.priors)
    if model.scorer.means is not None:
        rows["Mean ", Math("m_i")] = [vector(mean) for mean in model.scorer.means]
    blocks: list[Block] = [Heading("Classes"), class_table(model, rows | own_rows)]
    if counts := model.parameters:
        parts = ", ".join(f"{count:,} for the {what}" for what, count in counts.items())
        blocks.append(Sentence(f"{counted(sum(counts.values()), 'parameter')}: {parts}."))
    return blocks


def discriminant_report(model: Model, offsets: Floats | float, meaning: str = "") -> list[Block]:
    """`offsets` are added to the constants. `meaning` is a formula that the discriminants equal."""
    assert model.scorer.discriminants is not None
    quadratic, linear, constant = model.scorer.discriminants.coefficients()
    rows: Rows = {}
    form = "w_iᵀx + w_i0"
    if quadratic.any():
        rows[Math("W_i")] = [matrix(each + 0.0) for each in quadratic]
        form = f"xᵀW_i x + {form}"
    rows[Math("w_i")] = [vector(each) for each in linear]
    rows[Math("w_i0")] = values(constant + offsets)
    formula = Math(f"g_i(x) = {meaning} = {form}" if meaning else f"g_i(x) = {form}")
    blocks: list[Block] = [Heading("Discriminants"), Sentence(formula), class_table(model, rows)]
    if model.rule.loss is not None:
        blocks.append(Sentence("These leave out the loss, which the boundaries include."))
    return blocks
