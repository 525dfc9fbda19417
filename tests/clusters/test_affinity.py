import numpy as np
import pytest
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score

from analytics.clustering.affinity import affinity_propagation, preference_range


def cloud(seed, cells=120):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(cells, 4)) + 3 * rng.normal(size=(5, 4))[rng.integers(5, size=cells)]


def test_the_middle_of_each_group_is_its_exemplar():
    points = np.array([[0.0], [1], [2], [100], [101], [102], [101.2]])
    partition = affinity_propagation(points, preference=-50, seed=0)
    assert partition.clusters.tolist() == [1, 1, 1, 0, 0, 0, 0]
    assert partition.exemplars.tolist() == [4, 1]
    assert partition.cost == pytest.approx(4.04)


def test_preferences_span_the_smallest_and_the_median_similarity():
    assert preference_range(np.array([[0.0], [1], [3]])) == pytest.approx((-9, -4))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("end", [0, 1], ids=["smallest", "median"])
def test_exemplars_are_scikit_learns(seed, end):
    points = cloud(seed)
    preference = preference_range(points)[end]
    peer = AffinityPropagation(damping=0.9, max_iter=2000, convergence_iter=100, preference=preference, random_state=0)
    peer.fit(points)
    partition = affinity_propagation(points, preference, seed)
    assert sorted(partition.exemplars) == sorted(peer.cluster_centers_indices_)
    assert adjusted_rand_score(partition.clusters, peer.labels_) == 1


def test_row_order_and_a_far_origin_change_nothing():
    points = cloud(7)
    order = np.random.default_rng(0).permutation(len(points))
    plain = affinity_propagation(points, -200, 0)
    moved = affinity_propagation(points[order] + 1e7, -200, 0)
    assert sorted(order[moved.exemplars]) == sorted(plain.exemplars)


def test_identical_cells_converge_and_stay_together():
    partition = affinity_propagation(np.repeat([[0.0], [1], [10], [11]], [5, 2, 1, 4], axis=0), -20, 0)
    assert partition.clusters.tolist() == [0] * 7 + [1] * 5
    assert partition.exemplars.tolist() == [0, 8]


def test_no_convergence_gives_no_partition():
    assert affinity_propagation(cloud(0), -100, 0, max_iterations=30) is None
