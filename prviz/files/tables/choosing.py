"""From a recipe to the columns that it means, with guesses for whatever it leaves open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from prviz.core.basics.errors import PrvizError
from prviz.files.tables.bookkeeping import LABEL_HEADING, code_pair
from prviz.files.tables.guessing import LabelGuess, guess_features, guess_label
from prviz.files.tables.names import listed, quoted
from prviz.files.tables.recipe import Recipe
from prviz.files.tables.source import Role, Source


@dataclass(frozen=True)
class Columns:
    """Indices into a source's columns."""

    features: Sequence[int]  # a row needs a number in each
    axes: Sequence[int]  # the one or two of them that are drawn
    label: int | None
    others: Sequence[int] | None = None  # features too, if they have no gaps
    split: int | None = None
    certain: bool = True  # of the label
    rivals: Sequence[int] = ()  # the other columns that could be the label


def choose_columns(source: Source, recipe: Recipe) -> Columns:
    split = source.index_of(Role.SPLIT) if recipe.split is None else source.find(recipe.split)
    if split is not None:
        source = source.marking(split, Role.SPLIT)
    named_axes = [None, None] if recipe.project else [recipe.x, recipe.y]
    axes = [None if name is None else source.find(name) for name in named_axes]
    features = _listed_features(source, recipe)
    taken = [*features, *(index for index in axes if index is not None)]

    usual = guess_label(source, taken)
    guess = usual if recipe.label is None else LabelGuess(_named_label(source, recipe))
    label = guess.label
    if label is not None and label in taken:
        raise PrvizError(f"{quoted(source.columns[label])} is both a feature and the label: change one.")
    if split is not None and split in (*taken, label):
        raise PrvizError(
            f"{quoted(source.columns[split])} is the split, so it can be nothing else: change one."
        )

    measurements = _measurements(source, label, usual.label)
    if recipe.features == "all" or (recipe.project and not features):
        features = measurements
    if not (taken or measurements):
        raise PrvizError(f"A column of numbers is needed besides the label: check {listed(source.columns)}.")
    if outside := [index for index in axes if features and index is not None and index not in features]:
        raise PrvizError(
            f"{quoted(source.columns[outside[0]])} is to be drawn, but it is not among the features "
            f"({listed(source.columns[index] for index in features)}): add it, or draw one of them."
        )
    drawn = _filled(
        axes, features if isinstance(recipe.features, tuple) else _best_first(source, measurements)
    )
    features = features or drawn

    others = None
    if recipe.keep_others and not recipe.project:
        offered = measurements if recipe.others is None else map(source.find, recipe.others)
        others = sorted(set(offered) - {*features, label, split})
    return Columns(features, drawn, label, others, split, guess.certain, guess.rivals)


def _listed_features(source: Source, recipe: Recipe) -> list[int]:
    if not isinstance(recipe.features, tuple):
        return []
    features = [source.find(name) for name in recipe.features]
    if not features:
        raise PrvizError("No column is a feature: choose at least one.")
    if len(set(features)) < len(features):
        repeated = source.columns[Counter(features).most_common(1)[0][0]]
        raise PrvizError(f"{quoted(repeated)} is among the features twice: name each once.")
    return features


def _named_label(source: Source, recipe: Recipe) -> int | None:
    if str(recipe.label).casefold() == "none":
        return None
    label = source.find(str(recipe.label))
    if (recipe.labels or recipe.blocks) and label != len(source.data) - 1:
        raise PrvizError(
            f"The labels cannot come both from {quoted(source.columns[label])} and from outside the table: "
            "leave one out."
        )
    return label


def _measurements(source: Source, label: int | None, usual_label: int | None) -> list[int]:
    if label is not None or usual_label is None:
        return guess_features(source, label)
    # Reading without labels does not turn the class codes into a measurement, unless they are the only y.
    measurements = guess_features(source, usual_label)
    if len(measurements) > 1 or LABEL_HEADING.fullmatch(source.data[usual_label].heading):
        return measurements
    return guess_features(source, None)


def _best_first(source: Source, measurements: list[int]) -> list[int]:
    """Where a table starts with two columns of codes, the one that is not the label makes a poor axis."""
    if code_pair(source) != (0, 1) or {0, 1} <= set(measurements):
        return measurements
    return sorted(measurements, key=lambda index: index in (0, 1))


def _filled(axes: list[int | None], candidates: list[int]) -> list[int]:
    """The axes that were chosen, and the first candidates for the rest, as far as there are any."""
    spare = (index for index in candidates if index not in axes)
    filled = [next(spare, None) if index is None else index for index in axes]
    return [index for index in filled if index is not None]
