"""Ways to choose which samples a classifier is judged on, and which it is fitted to."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from prviz.core.basics.arrays import Bools, Ints
from prviz.core.basics.errors import PrvizError
from prviz.core.basics.limits import MAX_SAMPLES
from prviz.core.basics.wording import counted, name_list
from prviz.core.data.samples import Samples, labelled, match_classes, subset
from prviz.core.models.options import Choice, Number

KINDS = {
    "training": "Training samples",
    "hold-out": "Hold-out",
    "test-file": "Test file",
    "k-fold": "k-fold",
    "leave-one-out": "Leave-one-out",
}
KIND = Choice("scheme", "Judge on", "Which samples the error is counted on", "training", KINDS)
SHARE = Number("share", "Held out", "The share of each class that the fit does not see", 0.25, 0.01, 0.99)
FOLDS = Number("folds", "Folds", "How many parts take turns at being held out", 5, 2, MAX_SAMPLES)
SEED = Number("seed", "Seed", "The same seed gives the same split", 0, 0, 2**32 - 1)


@dataclass(frozen=True)
class Scheme:
    kind: str
    share: float = 0.25
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        KIND.check(self.kind)
        for option in (SHARE, FOLDS, SEED):
            object.__setattr__(self, option.name, option.check(getattr(self, option.name)))

    @property
    def title(self) -> str:
        """What the error that it measures is called."""
        return {
            "training": "Training error",
            "hold-out": f"Hold-out error ({100 * self.share:.3g}% held out)",
            "test-file": "Test error",
            "k-fold": f"{self.folds}-fold cross-validation error",
            "leave-one-out": "Leave-one-out error",
        }[self.kind]


@dataclass(frozen=True, eq=False)
class Split:
    """`judged` are the `rows` of the samples or of the test file. Each fold holds positions in `judged`."""

    samples: Samples
    judged: Samples
    rows: Ints
    folds: Iterable[Ints]
    holds_out: bool
    notes: tuple[str, ...] = ()

    def training(self, fold: Ints) -> Samples:
        """What the model that judges this fold may see."""
        seen = self.samples.labels >= 0
        if self.holds_out:
            seen[self.rows[fold]] = False
        return subset(self.samples, np.flatnonzero(seen))


def split(samples: Samples, scheme: Scheme, test: Samples | None = None) -> Split:
    if not samples.counts.any():
        raise PrvizError("There are no labelled samples to evaluate: add some.")
    if scheme.kind == "test-file":
        return _test_file_split(samples, test)
    rows = (
        held_out_rows(samples, scheme) if scheme.kind == "hold-out" else np.flatnonzero(samples.labels >= 0)
    )
    judged, positions = subset(samples, rows), np.arange(len(rows))
    folds: Iterable[Ints] = [positions]
    if scheme.kind == "leave-one-out":
        require_enough(samples, samples.counts >= 2, "leave-one-out", "Each class needs 2 samples: add more.")
        folds = positions[:, None]
    elif scheme.kind == "k-fold":
        remedy = "Each class needs a sample in every fold: add samples, or use fewer folds."
        require_enough(samples, samples.counts >= scheme.folds, f"{scheme.folds} folds", remedy)
        # Dealing the classes out one after another balances both the classes and the folds' sizes.
        order = np.concatenate(shuffled_classes(judged, np.random.default_rng(scheme.seed)))
        folds = [np.sort(order[start :: scheme.folds]) for start in range(scheme.folds)]
    return Split(samples, judged, rows, folds, holds_out=scheme.kind != "training")


def held_out_rows(samples: Samples, scheme: Scheme) -> Ints:
    """The rows that a hold-out keeps from the fit, in order. No other scheme keeps any for good."""
    if scheme.kind != "hold-out" or not samples.counts.any():
        return np.empty(0, dtype=np.intp)
    sizes = np.floor(samples.counts * scheme.share + 0.5).astype(np.intp)
    remedy = "Each class needs a sample on both sides: add samples, or move the share towards 50%."
    require_enough(
        samples, (sizes > 0) & (sizes < samples.counts), f"holding out {100 * scheme.share:.3g}%", remedy
    )
    return stratified_rows(samples, sizes, np.random.default_rng(scheme.seed))


def stratified_rows(samples: Samples, sizes: Ints, random: np.random.Generator) -> Ints:
    """Random rows in order, `sizes[i]` different ones from class i."""
    classes = zip(shuffled_classes(samples, random), sizes, strict=True)
    return np.sort(np.concatenate([rows[:size] for rows, size in classes]))


def shuffled_classes(samples: Samples, random: np.random.Generator) -> list[Ints]:
    order = random.permutation(len(samples))
    labels = samples.labels[order]
    return [order[labels == index] for index in range(len(samples.classes))]


def require_enough(samples: Samples, enough: Bools, purpose: str, remedy: str) -> None:
    small = np.flatnonzero(~enough & (samples.counts > 0)).tolist()
    if small:
        sizes = [
            f"{samples.classes[index]} has {counted(samples.counts[index], 'sample')}" for index in small
        ]
        raise PrvizError(f"{name_list(sizes)}, too few for {purpose}. {remedy}")


def _test_file_split(samples: Samples, test: Samples | None) -> Split:
    if test is None:
        raise PrvizError("There is no test file yet: open one, or choose another scheme.")
    if not test.counts.any():
        raise PrvizError("The test file has no labelled samples, so no error can be counted: give it labels.")
    judged, notes = match_classes(labelled(test), samples.classes), []
    taught = {name for name, count in zip(samples.classes, samples.counts, strict=True) if count}
    unknown = [i for i, name in enumerate(judged.classes) if judged.counts[i] and name not in taught]
    if unknown:
        names = name_list([judged.classes[index] for index in unknown])
        notes.append(
            f"Training has no samples of {names}, so every decision on "
            f"{counted(judged.counts[unknown].sum(), 'test sample')} is an error."
        )
    if len(judged) < len(test):
        notes.append(f"The test error leaves out {counted(len(test) - len(judged), 'unlabelled sample')}.")
    return Split(
        samples, judged, np.flatnonzero(test.labels >= 0), [np.arange(len(judged))], False, (*notes,)
    )
