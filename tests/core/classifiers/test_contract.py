"""What every classifier in the catalogue promises, under each of its choices."""

import numpy as np
import pytest

from prviz import PrvizError, Samples, fit
from prviz.core.classifiers.catalogue import CLASSIFIERS
from prviz.core.models.options import Choice
from prviz.core.plane.view import Grid, view_of

VARIANTS = [(name, {}) for name in CLASSIFIERS] + [
    (name, {option.name: value})
    for name, kind in CLASSIFIERS.items()
    for option in kind.options
    if isinstance(option, Choice)
    for value in option.choices
    if value != option.default
]


def over(variants):
    names = ["-".join([name, *options.values()]) for name, options in variants]
    return pytest.mark.parametrize(("name", "options"), variants, ids=names)


every_variant = over(VARIANTS)
with_a_rule = over([variant for variant in VARIANTS if CLASSIFIERS[variant[0]].takes_rule])

RANDOM = np.random.default_rng(0)
LABELS = np.repeat([0, 1, 2], [14, 12, 10])
# On a binary lattice, so that a shift by 1e9 rounds nothing.
POINTS = np.round(1024 * (np.array([[-2, 0], [2, 1], [0, 3]])[LABELS] + RANDOM.normal(size=(36, 2)))) / 1024
PROBES = np.round(1024 * RANDOM.uniform(-5, 6, (300, 2))) / 1024
LINE = np.arange(8.0)


def samples_of(points, labels, classes="ABC"):
    points = np.array(points, dtype=float).reshape(-1, 2)
    return Samples(points, np.array(labels, dtype=np.intp), tuple(classes))


HEALTHY = samples_of(POINTS, LABELS)
AWKWARD = {
    "one sample": samples_of([(1, 2)], [1]),
    "one class": samples_of(POINTS[:14], LABELS[:14]),
    "an empty class": samples_of(POINTS[14:], LABELS[14:]),
    "one sample each": samples_of([(0, 0), (2, 1), (1, 3)], [0, 1, 2]),
    "one and two samples": samples_of(POINTS[13:28], LABELS[13:28]),
    "duplicates": samples_of([(0, 0)] * 9 + [(2, 1)] * 9, [0] * 9 + [1] * 9, "AB"),
    "all at one point": samples_of([(1, 1)] * 6, [0, 1] * 3, "AB"),
    "all at the origin": samples_of([(0, 0)] * 6, [0, 1] * 3, "AB"),
    "on a slanted line": samples_of(np.c_[LINE, 0.3 * LINE + 1], LINE > 3, "AB"),
    "on a level line": samples_of(np.c_[LINE, 0 * LINE + 0.1], LINE > 3, "AB"),
    "near 1e-9": samples_of(POINTS * 1e-9, LABELS),
    "offset by 1e9": samples_of(POINTS + 1e9, LABELS),
    "metres against nanometres": samples_of(POINTS * (1, 1e-9), LABELS),
}


def check_picture(model):
    """Regions equal predict and the posteriors are probabilities. Returns the regions."""
    view = view_of(model.samples.points, margin=0.5)
    centres = Grid(*view, 37, 29).all_points()
    regions = model.regions(view[:2], view[2:], size=(37, 29))
    np.testing.assert_array_equal(regions, model.predict(centres).reshape(29, 37))
    if model.classifier.has_posteriors:
        posteriors = model.posteriors(np.vstack([centres[::7], [(1e300, -1e300), (-1e12, 0)]]))
        assert (posteriors >= 0).all()
        np.testing.assert_allclose(posteriors.sum(axis=1), 1)
    assert all(note.endswith(".") and "\n" not in note for note in model.notes)
    return regions


def notes_of(samples, name, options):
    return " ".join(fit(samples, name, **options).notes)


@every_variant
def test_awkward_samples_are_decided_everywhere(name, options):
    for case, samples in AWKWARD.items():
        decided = set(check_picture(fit(samples, name, **options)).ravel())
        assert decided <= set(samples.labels), case


@every_variant
@pytest.mark.parametrize("labels", [[], [-1, -1]], ids=["none", "unlabelled"])
def test_without_samples_nothing_is_decided(name, options, labels):
    model = fit(samples_of(POINTS[: len(labels)], labels), name, **options)
    assert (check_picture(model) == -1).all()
    assert "nothing can be decided" in model.notes[0]


@every_variant
def test_missing_classes_get_a_note(name, options):
    assert "Only A has samples" in notes_of(AWKWARD["one class"], name, options)
    assert "A can never be decided" in notes_of(AWKWARD["an empty class"], name, options)


@over([variant for variant in VARIANTS if variant[0] in ("gaussian", "mahalanobis", "mixture", "parzen")])
def test_a_widened_density_gets_a_note(name, options):
    assert "widened" in notes_of(AWKWARD["duplicates"], name, options)
    assert "widened" in notes_of(AWKWARD["one sample each"], name, options)


@over([variant for variant in VARIANTS if variant[0] not in ("mixture", "network", "perceptron", "logistic")])
def test_healthy_samples_get_no_note_in_any_units(name, options):
    for case in ("near 1e-9", "offset by 1e9", "metres against nanometres"):
        assert notes_of(AWKWARD[case], name, options) == "", case


@over([variant for variant in VARIANTS if variant[0] != "dot-product"])
def test_every_class_of_a_young_drawing_has_a_region(name, options):
    options = options | {"k": 1} if name == "knn" else options
    for case in ("one sample each", "duplicates", "on a slanted line", "on a level line"):
        samples = AWKWARD[case]
        model = fit(samples, name, **options)
        np.testing.assert_array_equal(model.predict(samples.points), samples.labels, case)


@over([variant for variant in VARIANTS if variant[0] == "knn"])
def test_k_above_n_lets_every_sample_vote(name, options):
    model = fit(HEALTHY, name, k=1000, **options)
    assert "more than the 36 samples" in model.notes[0]
    np.testing.assert_array_equal(check_picture(model), check_picture(fit(HEALTHY, name, k=36, **options)))


@with_a_rule
def test_a_prior_of_zero_never_wins(name, options):
    model = fit(HEALTHY, name, priors=[0, 0.5, 0.5], **options)
    assert set(check_picture(model).ravel()) == {1, 2}
    assert not model.posteriors(POINTS)[:, 0].any()
    assert "With a prior of 0, A can never be decided." in model.notes


@with_a_rule
def test_loss_and_reject_follow_from_the_posteriors(name, options):
    loss = np.array([[0, 1.1, 4.3], [2.3, 0, 0.9], [0.7, 3.1, 0]])
    model = fit(HEALTHY, name, priors=[0.2, 0.5, 0.3], loss=loss, reject=0.31, **options)
    risks = model.posteriors(PROBES) @ loss
    np.testing.assert_array_equal(
        model.predict(PROBES), np.where(risks.min(axis=1) > 0.31, -1, risks.argmin(axis=1))
    )
    assert -1 in check_picture(model) or name == "tree"  # its leaves are nearly pure


# Under a linear or a polynomial kernel, the cost is in the units of the data, as is a perceptron's step.
@over(
    [
        variant
        for variant in VARIANTS
        if variant[0] not in ("dot-product", "perceptron") and "kernel" not in variant[1]
    ]
)
def test_shifting_and_scaling_change_no_decision(name, options):
    for rows in (slice(None), slice(13, 28)):
        expected = fit(samples_of(POINTS[rows], LABELS[rows]), name, **options).predict(PROBES)
        for scale, shift in [(1e-9, 0), (3e7, 0), (1, (1e9, -1e9))]:
            model = fit(samples_of(POINTS[rows] * scale + shift, LABELS[rows]), name, **options)
            np.testing.assert_array_equal(
                model.predict(PROBES * scale + shift), expected, f"{scale}, {shift}"
            )


@over([variant for variant in VARIANTS if variant != ("perceptron", {})])
def test_row_order_and_unlabelled_rows_do_not_matter(name, options):
    # Whole numbers make many distances tie.
    points, probes = np.round(POINTS * 2), np.round(PROBES * 2)
    order = np.random.default_rng(1).permutation(38)
    shuffled = samples_of(np.vstack([points, [(50, 50), (0, 0)]])[order], np.append(LABELS, [-1, -1])[order])
    model = fit(shuffled, name, **options)
    expected = fit(samples_of(points, LABELS), name, **options).predict(probes)
    np.testing.assert_array_equal(model.predict(probes), expected)
    assert "The fit leaves out 2 unlabelled samples." in model.notes


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_no_points_give_no_decisions(name):
    model = fit(HEALTHY, name)
    assert model.predict(np.empty((0, 2))).shape == (0,)
    if model.classifier.has_posteriors:
        assert model.posteriors([]).shape == (0, 3)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_bad_options_are_refused_by_name(name):
    with pytest.raises(PrvizError, match="no option “colour”"):
        fit(HEALTHY, name, colour=1)
    for option in CLASSIFIERS[name].options:
        for value in ("nonsense", -1, np.nan, [1]):
            with pytest.raises(PrvizError, match=option.name):
                fit(HEALTHY, name, **{option.name: value})
