"""What every classifier provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Floats, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import batches
from prviz.core.data.samples import Samples
from prviz.core.decision.rule import Rule
from prviz.core.densities.covariance import Moments
from prviz.core.models.options import Option, Value
from prviz.core.plane.grid import Grid

RULE_OPTIONS = ("priors", "loss", "reject")


class Scorer(ABC):
    """A fitted classifier without its decision rule. It never changes, so any thread may use it."""

    notes: tuple[str, ...] = ()
    means: Floats | None = None
    moments: Moments | None = None
    """Set where each class is one Gaussian."""

    @abstractmethod
    def scores(self, points: Floats) -> Floats:
        """(M, n) log-likelihoods, up to a constant for each point. An empty class may score anything."""

    def follow(self, samples: Samples) -> "Scorer | None":
        """A quick fit to slightly changed samples, starting from this one. None means fit afresh."""
        return None

    def decide(self, points: Floats, rule: Rule) -> Ints:
        return np.concatenate([rule.decide(self.scores(points[part])) for part in batches(len(points), 8192)])

    def regions(self, grid: Grid, rule: Rule) -> Ints:
        """`decide` at every pixel centre. Subclasses get the same answer faster."""
        return self.decide(grid.all_points(), rule).reshape(grid.height, grid.width)


@dataclass(frozen=True)
class Classifier:
    """`fit` takes labelled samples, at least one, and the options by name."""

    name: str
    title: str
    help: str
    fit: Callable[..., Scorer]
    options: tuple[Option, ...] = ()
    takes_rule: bool = True
    """Whether priors, loss and reject apply."""
    has_posteriors: bool = True
    has_contours: bool = True
    has_means: bool = True

    def check_options(self, given: Mapping[str, object]) -> dict[str, Value]:
        """Every option's value, with defaults filled in."""
        known = [option.name for option in self.options]
        for name in given:
            if name not in known:
                offered = ", ".join(known + list(RULE_OPTIONS) * self.takes_rule) or "no options"
                raise PrvizError(f"The {self.name} classifier has no option “{name}”. It takes {offered}.")
        return {option.name: option.check(given.get(option.name, option.default)) for option in self.options}
