"""The weights of a linear discriminant, and its scores worked out at a point."""

from collections import Counter

import numpy as np

from prviz.core.basics.arrays import Floats
from prviz.core.polynomials.monomials import Monomials
from prviz.core.polynomials.scorer import PolynomialScorer
from prviz.reports.blocks import Block, Cell, Heading, Math, Sentence, Table, Topic, polynomial, value, values
from prviz.reports.formulas import column, column_matrix, equation, formula, row_matrix, term

_MOST_TERMS_IN_A_LINE = 15
_MOST_LISTED_TERMS = 70


def term_names(monomials: Monomials, plain: bool) -> list[str]:
    """The last, of the bias, is "1". With `plain`, the features are x and y, and otherwise numbered."""

    def power(feature: int, exponent: int) -> str:
        name = "xy"[feature] if plain else f"x_{feature + 1}"
        return name + ("" if exponent == 1 else "²" if exponent == 2 else f"^{{{exponent}}}")

    gap = "" if plain else " "
    return [gap.join(power(*each) for each in Counter(factors).items()) or "1" for factors in monomials.terms]


def inputs_definition(names: list[str]) -> Math:
    listed = names if len(names) <= 10 else [*names[:3], "…", *names[-2:]]
    return Math(f"a = ({', '.join(listed)})")


def weights_report(scorer: PolynomialScorer, names: list[str]) -> list[Block]:
    """As equations if they are short, and otherwise as a table."""
    classes = scorer.present[: len(scorer.vectors)]
    symbols = ["g(x)"] if len(classes) == 1 else [f"g_{index + 1}(x)" for index in classes]
    general = "g(x) = wᵀa" if len(classes) == 1 else "g_i(x) = w_iᵀa"
    blocks: list[Block] = [
        Heading("Weights"),
        Sentence((Math(general), ", where ", inputs_definition(names))),
    ]
    if len(names) <= _MOST_TERMS_IN_A_LINE:
        for index, symbol in zip(classes, symbols, strict=True):
            if len(classes) > 1:
                blocks.append(Sentence(f"For {scorer.samples.classes[index]}:"))
            blocks.append(
                equation(f"{symbol} = {polynomial(scorer.raw_weights[index].tolist(), [*names[:-1], ''])}")
            )
        return blocks
    listed = [*range(min(len(names) - 1, _MOST_LISTED_TERMS)), -1]
    header = ["Weight"] if len(classes) == 1 else [scorer.samples.classes[index] for index in classes]
    rows: list[list[Cell]] = [[Math(names[k]), *values(scorer.raw_weights[classes, k])] for k in listed]
    blocks.append(Table(["Term", *header], rows))
    if len(listed) < len(names):
        blocks.append(
            Sentence(f"These are the first {_MOST_LISTED_TERMS} of {len(names) - 1:,} terms, and the bias.")
        )
    return blocks


def score_steps(scorer: PolynomialScorer, names: list[str], point: Floats, classes: list[int]) -> list[Block]:
    degree, features = scorer.monomials.degree, len(point)
    inputs = Monomials(degree, np.zeros(features), np.ones(features)).of(point[None])[0]
    scores = scorer.scores(point[None])[:, 0]
    blocks: list[Block] = [formula(term(inputs_definition(names)), term("=", *column(inputs)))]
    for index in scorer.present[:1] if len(scorer.vectors) == 1 else classes:
        symbol = "g(x) = wᵀa" if len(scorer.vectors) == 1 else f"g_{index + 1}(x) = w_{index + 1}ᵀa"
        about = [Topic("samples", each) for each in (scorer.present if len(scorer.vectors) == 1 else [index])]
        blocks.append(
            formula(
                term(symbol, about=about),
                term("=", row_matrix(scorer.raw_weights[index]), column_matrix(inputs), about=about),
                term(f"= {value(scores[index]).source}", about=about),
            )
        )
    return blocks
