"""The symbols that differ between books. A formula names them by meaning, and a notation spells them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Index = int | str
"""That of a class, counted from 0 and shown from 1, or a letter that stands for any."""

Notation = Mapping[str, str]
"""The spelling of each meaning, where {0} and {1} stand for the indices."""

NOTATION: Notation = {
    "class": "ω_{0}",
    "prior": "P_{0}",
    "class count": "M",
    "sample count": "N_{0}",
    "true mean": "m_{0}",
    "true covariance": "S_{0}",
    "true deviation": "σ_{0}",
    "estimated mean": "m_{0}",
    "estimated covariance": "S_{0}",
    "estimated deviation": "σ_{0}",
    "mahalanobis distance": "r_{0}",
    "loss": "λ_{0}{1}",  # the true class, and then the decision
}


@dataclass(frozen=True)
class Symbol:
    """`PRIOR[0]` is the prior of the first class. Without an index, a symbol holds for all classes."""

    meaning: str
    indices: tuple[Index, ...] = ()

    def __getitem__(self, indices: Index | tuple[Index, ...]) -> "Symbol":
        return Symbol(self.meaning, indices if isinstance(indices, tuple) else (indices,))

    def written(self, notation: Notation = NOTATION) -> str:
        if not self.indices:
            return notation[self.meaning].replace("_{0}", "")
        return notation[self.meaning].format(*map(subscript, self.indices))


class Parameters(NamedTuple):
    """The symbols of a Gaussian. With one feature it has a standard deviation."""

    mean: Symbol
    covariance: Symbol
    deviation: Symbol


CLASS, PRIOR, LOSS = Symbol("class"), Symbol("prior"), Symbol("loss")
CLASS_COUNT, SAMPLE_COUNT = Symbol("class count"), Symbol("sample count")
MAHALANOBIS = Symbol("mahalanobis distance")
TRUE = Parameters(Symbol("true mean"), Symbol("true covariance"), Symbol("true deviation"))
ESTIMATED = Parameters(
    Symbol("estimated mean"), Symbol("estimated covariance"), Symbol("estimated deviation")
)


def subscript(index: Index) -> str:
    return index if isinstance(index, str) else str(index + 1)
