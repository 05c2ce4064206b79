"""The bounds on the nearest-neighbour rules, with the values of one truth."""

from prviz.core.experiments.trials import live_class_count
from prviz.core.truth.approximation import Approximation
from prviz.core.truth.bounds import cover_hart_bound, knn_bound, three_nn_rule_of_thumb, twice
from prviz.core.truth.truth import Truth
from prviz.reports.blocks import Block, Cell, Fraction, Heading, Math, Sentence, Table, value
from prviz.reports.formulas import formula, term, with_margin
from prviz.reports.notation import CLASS_COUNT

_KS = (1, 3, 9, 25, 101)


def nn_bounds_report(truth: Truth) -> list[Block]:
    bayes, limit, count = truth.bayes_error(), truth.knn_limit(1), live_class_count(truth)
    bound = term("≤ P_B (2 -", Fraction(Math(CLASS_COUNT), Math(CLASS_COUNT, " - 1")), "P_B)")
    amounts = (limit, cover_hart_bound(bayes, count), twice(bayes))
    blocks: list[Block] = [
        formula(term("P_B"), term("≤ P_NN"), bound, term("≤ 2 P_B")),
        formula(term(_known(bayes)), *(term(Math("≤ ", _known(each))) for each in amounts)),
        Sentence(
            ("Here ", Math(CLASS_COUNT, " = ", value(count)), " classes. It holds as N grows without limit.")
        ),
    ]
    if count == 2:
        rows: list[list[Cell]] = [
            ["1-NN", Math("2 P_B"), _known(twice(bayes)), _known(limit)],
            ["3-NN", Math("P_B + 3 P_B²"), _known(three_nn_rule_of_thumb(bayes)), _known(truth.knn_limit(3))],
        ]
        blocks += [
            Heading("Rules of thumb", "rules-of-thumb"),
            Sentence("If the error is small at every x, these are also near the limits."),
            Table(["Rule", "Estimate", "Its value", "True limit"], rows),
        ]
    return blocks


def knn_bound_report(truth: Truth) -> list[Block]:
    if live_class_count(truth) != 2:
        return [Sentence("The bound against k is for two classes.")]
    bayes, limit = truth.bayes_error(), truth.knn_limit(1)
    rows: list[list[Cell]] = [
        [str(k), _known(bayes), _known(truth.knn_limit(k)), _known(knn_bound(bayes, limit, k))] for k in _KS
    ]
    return [
        formula(term("P_B"), term("≤ P_kNN"), term("≤ P_B + √{2 P_NN / k}")),
        Table([Math("k"), Math("P_B"), Math("P_kNN"), "Upper bound"], rows),
        Sentence(("For odd k, as N grows without limit. Here ", Math("P_NN = ", _known(limit)), ".")),
    ]


def _known(error: Approximation) -> Math:
    """Rounded to a digit or two, a limit could seem to break its bounds, so it then shows its margin."""
    if error.uncertainty > min(5e-5, error / 200):
        return with_margin(error)
    return value(error.known, 4)


THEORY_OF_EXPERIMENTS = {"by-size": nn_bounds_report, "by-k": knn_bound_report}
