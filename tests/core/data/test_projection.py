import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from prviz.core.basics.checks import PrvizError
from prviz.core.data.projection import fisher_discriminants, principal_components


def clouds(classes, seed=0):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), 20 + 10 * np.arange(classes))
    values = random.normal(size=(len(labels), 4)) @ random.normal(size=(4, 4))
    return values + 3 * random.normal(size=(classes, 4))[labels], labels


def correlation(first, second):
    return abs(np.corrcoef(first, second)[0, 1])


@pytest.mark.parametrize("seed", range(4))
def test_principal_components_match_scikit_learn(seed):
    values, _ = clouds(3, seed)
    projection, oracle = principal_components(values), PCA(2).fit(values)
    np.testing.assert_allclose(projection.apply(values), oracle.transform(values), atol=1e-9)
    assert f"{oracle.explained_variance_ratio_[0]:.1%}" in projection.names[0]


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_discriminants_match_scikit_learn(classes):
    values, labels = clouds(classes)
    points = fisher_discriminants(values, labels).apply(values)
    expected = LinearDiscriminantAnalysis().fit_transform(values, labels)
    for axis in range(min(classes - 1, 2)):
        assert correlation(points[:, axis], expected[:, axis]) == pytest.approx(1, abs=1e-9)
    within = points - np.array([points[labels == label].mean(axis=0) for label in range(classes)])[labels]
    np.testing.assert_allclose(within.T @ within / (len(points) - classes), np.eye(2), atol=1e-9)


def test_two_classes_have_one_discriminant():
    assert "not a discriminant" in fisher_discriminants(*clouds(2)).names[1]


def test_redundant_columns_and_units_change_no_discriminant():
    values, labels = clouds(3)
    padded = np.c_[values * [1e-9, 1, 1e9, 1], 250 * values[:, 1], np.full(len(values), 0.1)]
    points = fisher_discriminants(padded, labels).apply(padded)
    np.testing.assert_allclose(
        abs(points), abs(fisher_discriminants(values, labels).apply(values)), atol=1e-8
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_row_order_and_unlabelled_rows_change_nothing(classes):
    values, labels = clouds(classes)
    other = fisher_discriminants(np.r_[values[::-1], [[99] * 4]], np.r_[labels[::-1], -1])
    np.testing.assert_allclose(other.axes, fisher_discriminants(values, labels).axes, atol=1e-9)


def test_a_column_that_separates_perfectly_is_kept():
    values, labels = clouds(2)
    values[:, 0] = labels
    assert correlation(fisher_discriminants(values, labels).apply(values)[:, 0], labels) == pytest.approx(1)


def test_degenerate_data_is_refused():
    with pytest.raises(PrvizError, match="samples that differ"):
        principal_components(np.full((3, 3), 0.1))
    with pytest.raises(PrvizError, match="one line"):
        fisher_discriminants(np.outer([1.0, 2, 4, 5], [1, 2, 3]), np.array([0, 0, 1, 1]))
    with pytest.raises(PrvizError, match="same mean"):
        fisher_discriminants(np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1]))
