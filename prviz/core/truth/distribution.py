"""The distribution that samples come from."""

from dataclasses import dataclass

from prviz.core.basics.arrays import Floats
from prviz.core.densities.mixture import Mixture


@dataclass(eq=False)
class Distribution:
    """For each class its name, its true density and its true prior."""

    classes: tuple[str, ...]
    mixtures: tuple[Mixture, ...]
    priors: Floats
