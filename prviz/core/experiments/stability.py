"""How much a boundary depends on the samples that happened to be drawn."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from prviz.core.basics.errors import PrvizError
from prviz.core.basics.progress import checkpoint
from prviz.core.classifiers.fitting import fit
from prviz.core.data.samples import Samples, subset
from prviz.core.experiments.trials import check_counts, repeat_seeds
from prviz.core.models.model import Model
from prviz.core.truth.truth import Truth


def stability(
    source: Truth | Samples,
    classifier: str,
    options: Mapping[str, Any],
    size: int = 100,
    repeats: int = 50,
    seed: int = 0,
) -> Iterator[Model]:
    """One model at a time, fitted to `size` fresh draws from a truth, or to a bootstrap of the samples."""
    seeds = repeat_seeds(seed, repeats)
    for done, repeat_seed in enumerate(seeds, 1):
        if isinstance(source, Truth):
            samples = source.sample(int(check_counts([size], "number of samples")[0]), repeat_seed)
        else:
            samples = _bootstrap(source, np.random.default_rng(repeat_seed))
        model = fit(samples, classifier, **options)
        checkpoint(done / len(seeds))
        yield model


def _bootstrap(samples: Samples, random: np.random.Generator) -> Samples:
    """Each class is drawn from itself with replacement, and keeps its size."""
    classes = [np.flatnonzero(samples.labels == index) for index in np.flatnonzero(samples.counts)]
    if len(classes) < 2:
        raise PrvizError("A boundary needs samples of two classes or more: add some, or set a truth.")
    return subset(samples, np.concatenate([random.choice(rows, len(rows)) for rows in classes]))
