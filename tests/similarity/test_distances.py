import gudhi
import gudhi.hera
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from analytics.topology.diagrams import diagram
from analytics.topology.matching import bottleneck, bottleneck_floor, sides, wasserstein, wasserstein_floor
from analytics.topology.nearest import VectorIndex, nearest_by_bound


def for_gudhi(first, second):
    """gudhi wants birth below death, so each side of the diagonal is a problem of its own."""
    return [[np.sort(d[sign * (d[:, 0] - d[:, 1]) > 0], axis=1) for d in (first, second)] for sign in (1, -1)]


@pytest.mark.parametrize(
    ("first", "second", "total", "largest"),
    [
        ([], [], 0, 0),
        ([[10, 0], [3, 3]], [], 5, 5),
        ([[10, 0], [4, 6]], [[12, 1]], 3, 2),
        ([[10, 0]], [[0, 10]], 10, 5),
        ([[2, 2]] * 5, [[7, 7]], 0, 0),
    ],
    ids=["empty", "one empty", "a match and a loss", "opposite sweeps", "zero lengths"],
)
def test_distances_worked_out_on_paper(first, second, total, largest):
    first, second = (sides(np.array(pairs, dtype=float).reshape(-1, 2)) for pairs in (first, second))
    assert wasserstein(first, second) == total
    assert bottleneck(first, second) == pytest.approx(largest)


@pytest.mark.parametrize("seed", range(10))
def test_distances_equal_gudhis(random_tree, seed):
    first, second = diagram(random_tree(seed)), diagram(random_tree(seed + 100))
    halves = for_gudhi(first, second)
    total = sum(gudhi.hera.wasserstein_distance(a, b, order=1, internal_p=np.inf, delta=1e-8) for a, b in halves)
    assert wasserstein(sides(first), sides(second)) == pytest.approx(total, rel=1e-7)
    largest = max(gudhi.bottleneck_distance(a, b, e=0) for a, b in halves)
    assert bottleneck(sides(first), sides(second)) == pytest.approx(largest)


def test_crowded_diagrams_with_ties_equal_a_dense_assignment():
    rng = np.random.default_rng(0)
    for _ in range(300):
        first, second = (rng.integers(0, rng.integers(3, 60), (rng.integers(1, 40), 2)) / 3 for _ in range(2))
        halves = np.abs(np.diff(first)) / 2, np.abs(np.diff(second)).T / 2
        costs = np.minimum(0, cdist(first, second, "chebyshev") - halves[0] - halves[1])
        expected = halves[0].sum() + halves[1].sum() + costs[linear_sum_assignment(costs)].sum()
        a, b = sides(first), sides(second)
        assert wasserstein(a, b) == pytest.approx(expected)
        assert wasserstein_floor(a, b) <= expected + 1e-9
        assert bottleneck(a, b) == pytest.approx(max(gudhi.bottleneck_distance(*h) for h in for_gudhi(first, second)))


def ranked(distances, k):
    np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


@pytest.mark.parametrize(("norm", "columns", "levels"), [(1, 1, 7), (1, 20, 3), (2, 3, 10**9), (2, 30, 10**9)])
def test_index_equals_the_full_matrix(norm, columns, levels):
    vectors = np.random.default_rng(columns).integers(0, levels, (200, columns)).astype(float)
    distances = cdist(vectors, vectors, "minkowski", p=norm)
    found = VectorIndex(vectors, norm).nearest(np.arange(200), 5)
    assert np.array_equal(found.neighbour, ranked(distances, 5))
    assert found.distance == pytest.approx(np.take_along_axis(distances, found.neighbour, axis=1))


def test_a_cell_without_a_value_is_nobodys_neighbour():
    found = VectorIndex(np.array([[1.0], [np.nan], [4.0]]), 1).nearest(np.arange(3), 2)
    assert found.neighbour.tolist() == [[2, -1], [-1, -1], [0, -1]]
    assert (VectorIndex(np.full((2, 1), np.nan), 1).nearest(np.arange(2), 1).neighbour == -1).all()


@pytest.mark.parametrize(("distance", "floor"), [(wasserstein, wasserstein_floor), (bottleneck, bottleneck_floor)])
def test_bounds_hide_no_neighbour(random_tree, distance, floor):
    cells = [sides(diagram(random_tree(seed, points=20 + 4 * seed))) for seed in range(25)]
    distances = np.array([[distance(a, b) for b in cells] for a in cells])
    assert np.array_equal(nearest_by_bound(cells, np.arange(25), 3, distance, floor).neighbour, ranked(distances, 3))
