"""The distribution that samples come from."""

import copy
from dataclasses import dataclass
from typing import Self

from prviz.core.basics.arrays import Floats
from prviz.core.densities.mixture import Mixture


@dataclass(eq=False)
class Distribution:
    """For each class its name, its true density and its true prior."""

    classes: tuple[str, ...]
    mixtures: tuple[Mixture, ...]
    priors: Floats

    @property
    def features(self) -> int:
        return int(self.mixtures[0].means.shape[1])

    def marginal(self, weights: Floats, origin: Floats | float = 0.0) -> Self:
        """The distribution of weights (x - origin), such as that of some of the features."""
        result = copy.copy(self)
        result.mixtures = tuple(mixture.marginal(weights, origin) for mixture in self.mixtures)
        return result
