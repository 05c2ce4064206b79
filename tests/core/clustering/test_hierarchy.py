import numpy as np
import pytest
from scipy.cluster import hierarchy as oracle
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from prviz.core.basics.checks import PrvizError
from prviz.core.clustering.hierarchy import hierarchy
from prviz.core.clustering.linkage import LINKAGES
from prviz.core.fast.linkage import merge_in_place

POINTS = np.random.default_rng(0).normal(size=(120, 2))
LATTICE = np.indices((5, 5)).reshape(2, -1).T.repeat(2, axis=0)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_cut_matches_scikit_learn(linkage):
    expected = AgglomerativeClustering(6, linkage=linkage).fit_predict(POINTS)
    assert adjusted_rand_score(hierarchy(POINTS, linkage).cut(6), expected) == 1


@pytest.mark.parametrize("linkage", LINKAGES)
def test_merging_in_place_matches_scipy(linkage):
    np.testing.assert_allclose(
        merge_in_place(pdist(POINTS), len(POINTS), linkage), oracle.linkage(POINTS, linkage)
    )
    assert oracle.is_valid_linkage(merge_in_place(pdist(LATTICE), len(LATTICE), linkage))


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("points", [POINTS, LATTICE])
def test_each_cut_splits_off_the_smaller_part_of_one_cluster(linkage, points):
    tree = hierarchy(points, linkage)
    for k in range(1, tree.distinct):
        before, after = tree.cut(k), tree.cut(k + 1)
        assert np.unique(after).tolist() == list(range(k + 1))
        assert np.array_equal(before != after, after == k)
        (parent,) = np.unique(before[after == k])
        assert (after == k).sum() <= (after == parent).sum()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_heights_and_counts_agree_with_scipy(linkage):
    tree, merges = hierarchy(POINTS, linkage), oracle.linkage(POINTS, linkage)
    for height in np.linspace(0, 3, 60):
        assert tree.count_at(height) == oracle.fcluster(merges, height, "distance").max()
    if linkage != "centroid":
        assert [tree.count_at(tree.height_for(k)) for k in range(1, 121)] == list(range(1, 121))


@pytest.mark.parametrize("most", [1, 2, 9, 500])
def test_a_dendrogram_shows_the_last_merges(most):
    tree = hierarchy(POINTS, "ward")
    drawing = tree.dendrogram(most)
    assert len(drawing.leaves) == len(drawing.nodes) + 1 == min(most, 120)
    members = [tree.members(leaf) for leaf in drawing.leaves]
    assert sorted(np.concatenate(members)) == list(range(120))
    np.testing.assert_allclose(drawing.ys[::-1, 1], oracle.linkage(POINTS, "ward")[::-1, 2][: most - 1])
    assert (drawing.xs[:, 1] < drawing.xs[:, 2]).all()
    for node, label in zip(drawing.nodes, tree.clusters_of(drawing.nodes, 4), strict=True):
        labels = set(tree.cut(4)[tree.members(node)])
        assert label == (labels.pop() if len(labels) == 1 else -1)


def test_one_or_two_points_are_enough():
    assert hierarchy([[1, 2]], "ward").cut(1).tolist() == [0]
    assert hierarchy([[0, 1], [1, 0]], "ward").cut(2).tolist() == [0, 1]


def test_bad_input_is_explained():
    with pytest.raises(PrvizError, match="limit of 10,000"):
        hierarchy(np.zeros((10_001, 2)), "single")
    with pytest.raises(PrvizError, match="Unknown linkage"):
        hierarchy(POINTS, "median")
    with pytest.raises(PrvizError, match="25 distinct points"):
        hierarchy(LATTICE, "single").cut(26)
