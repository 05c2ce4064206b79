"""The seeded experiments, and what each takes from a Document."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from prviz.core.basics.errors import PrvizError
from prviz.core.experiments.curves import Curves
from prviz.core.experiments.features import FeatureCurves, errors_by_features, trunk_truth
from prviz.core.experiments.learning import learning_curves
from prviz.core.experiments.neighbours import errors_by_k, errors_by_size
from prviz.core.experiments.stability import stability
from prviz.core.models.model import Model
from prviz.document.state.document import Document
from prviz.document.state.left_out import without_left_out
from prviz.document.state.space import sees_projection, space_of
from prviz.document.state.truth import stand_in_name, truth_of


class Experiment(NamedTuple):
    title: str
    usual_repeats: int
    about: str


EXPERIMENTS = {
    "by-size": Experiment(
        "Nearest neighbours as N grows",
        10,
        "The true error of 1-NN and kNN against their limits and bounds.",
    ),
    "by-k": Experiment(
        "Nearest neighbours as k grows",
        10,
        "The true error of kNN on 1,000 samples against its limit and bounds.",
    ),
    "learning": Experiment(
        "Learning curves of the covariance modes", 30, "With few samples, fewer parameters win."
    ),
    "features": Experiment(
        "Error as features are added",
        20,
        "The six covariance modes on the first 1, 2, 3… features, with the number of samples fixed.",
    ),
    "stability": Experiment(
        "Stability of the boundary",
        50,
        "The boundaries of many fresh draws or bootstrap samples, on the canvas.",
    ),
}
NEEDS_TRUTH = (
    "A true error needs true densities. Define them under Data › Densities. "
    "To choose k for your own samples, use the Table page."
)
# Every model of the stability experiment keeps its samples.
_MOST_KEPT_SAMPLES = 5_000_000

Outcome = Curves | FeatureCurves | list[Model]


def _source(name: str, document: Document) -> Document:
    return without_left_out(document) if name == "features" else space_of(document).seen


def inputs_of(name: str, document: Document) -> object:
    """What an experiment's result depends on."""
    document = _source(name, document)
    truth = document.truth
    source = (truth.classes, document.classes) if truth else document.samples
    if name == "stability":
        return source, document.method.classifier, document.method.arguments, _draw_size(document)
    return (source, _gaussian_options(document)) if name in ("learning", "features") else source


def _draw_size(document: Document) -> int:
    return int(document.samples.counts.sum()) or (document.truth.total if document.truth else 0)


def _gaussian_options(document: Document) -> dict[str, object]:
    options = document.method.but(classifier="gaussian").arguments
    return {name: options[name] for name in ("unbiased", "shrinkage", "priors")}


def run_experiment(name: str, document: Document, repeats: int, seed: int) -> Iterator[Outcome]:
    if sees_projection(document) and document.truth is None and name == "learning":
        raise PrvizError(
            "The projection has seen the samples that would judge it. Draw two features, or use all."
        )
    document = _source(name, document)
    truth, method = truth_of(document), document.method
    options, named = _gaussian_options(document), partial(replace, stand_in=stand_in_name(document))
    if name == "features" and len(document.samples.features) < 3:
        yield from errors_by_features(trunk_truth(), options | {"priors": "counts"}, repeats, seed)
    elif name == "features":
        for errors, conditions in errors_by_features(truth or document.samples, options, repeats, seed):
            yield FeatureCurves(named(errors), conditions)
    elif name == "learning":
        yield from map(named, learning_curves(truth or document.samples, options, repeats=repeats, seed=seed))
    elif name == "stability":
        if repeats * _draw_size(document) > _MOST_KEPT_SAMPLES:
            raise PrvizError(
                f"Repeats times samples is past the limit of {_MOST_KEPT_SAMPLES:,}: use fewer repeats."
            )
        models: list[Model] = []
        for model in stability(
            truth or document.samples,
            method.classifier,
            method.arguments,
            _draw_size(document),
            repeats,
            seed,
        ):
            models = [*models, model]
            yield models
    elif truth is None:
        raise PrvizError(NEEDS_TRUTH)
    else:
        study: Callable[..., Iterator[Curves]] = errors_by_size if name == "by-size" else errors_by_k
        yield from map(named, study(truth, repeats=repeats, seed=seed))
