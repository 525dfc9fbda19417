import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.cluster.hierarchy import dendrogram
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, roc_auc_score, silhouette_score

from analytics.clustering import affinity, scaling
from analytics.clustering.methods import cut_tree, ward_tree
from analytics.clustering.of_measurements import cluster_measurements
from analytics.clustering.partition import Partition
from analytics.clustering.profiles import merges
from analytics.clustering.quality import adjusted_rand, against_labels, recovery, with_silhouettes
from analytics.clustering.scaling import MeasuredCells, principal_components, to_points
from analytics.errors import AnalysisError

METHODS = ["affinity", "kmeans", "ward"]


def measured(values, sources=None):
    rows, columns = values.shape
    cells, names = [f"c{row:03}" for row in range(rows)], [f"m{column}" for column in range(columns)]
    return MeasuredCells(np.array(cells), np.array(sources or ["a"] * columns), np.array(names), values)


@pytest.fixture
def three_types():
    """Types of 30, 20 and 10 cells, each high in four measures of its own."""
    kinds = np.repeat([0, 1, 2], [30, 20, 10])
    table = measured(np.random.default_rng(0).normal(size=(60, 12)) + 8 * (np.arange(12) // 4 == kinds[:, None]))
    return table, dict(zip(table.cells, np.array(list("xyz"))[kinds].tolist(), strict=True))


@pytest.mark.parametrize("method", METHODS)
def test_planted_types_are_found_stable_and_described(three_types, method):
    table, labels = three_types
    tables = cluster_measurements(table, method, scaling="standard", labels=labels, resamples=5)
    chosen = tables["cluster_trials"].filter("is_chosen").row(0, named=True)
    assert (chosen["clusters"], chosen["exemplar_accuracy"], chosen["adjusted_rand"]) == (3, 1, 1)
    assert tables["clusters"]["cells"].to_list() == [30, 20, 10]
    assert tables["clusters"]["stability"].min() > 0.85
    assert tables["clusters"]["description"][2] == "High m8; high m9; high m10."


@pytest.mark.parametrize("method", METHODS)
def test_labels_and_units_do_not_change_the_clusters(three_types, method):
    table, labels = three_types
    rescaled = measured(table.values * np.logspace(-6, 6, 12))
    assert_frame_equal(
        cluster_measurements(table, method, k=5, resamples=0)["clusters"],
        cluster_measurements(rescaled, method, k=5, labels=labels, resamples=0)["clusters"],
    )


def test_raw_distances_follow_the_largest_unit(three_types):
    table, labels = three_types
    table.values[:, 0] = np.random.default_rng(1).normal(size=60) * 1e4
    tables = cluster_measurements(table, "ward", k=3, scaling="raw", labels=labels, resamples=0)
    assert tables["cluster_trials"].filter("is_chosen")["adjusted_rand"].item() < 0.1


def test_clusters_cut_from_noise_are_unstable():
    noise = measured(np.random.default_rng(0).normal(size=(80, 10)))
    assert cluster_measurements(noise, "ward", k=5)["clusters"]["stability"].mean() < 0.6


def test_sources_weigh_the_same():
    points = to_points(measured(np.random.default_rng(0).normal(size=(30, 10)), ["a"] + ["b"] * 9), "rank")
    assert points[:, 0].var() == pytest.approx(points[:, 1:].var(axis=0).sum())


def test_what_is_left_out_is_listed(three_types):
    values = three_types[0].values
    values[:, 0], values[:40, 1], values[5] = 7, np.nan, np.nan
    tables = cluster_measurements(measured(values), "ward", resamples=0)
    assert tables["cluster_exclusions"].rows() == [
        ("measure", "a: m1", "undefined in more than half of the cells"),
        ("cell", "c005", "no usable value in a"),
        ("measure", "a: m0", "the same in every cell"),
    ]
    assert len(tables["cluster_cells"]) == 59


def test_defining_measures_have_scikit_learns_auc():
    table = measured(np.random.default_rng(3).integers(6, size=(40, 5)).astype(float))
    tables = cluster_measurements(table, "ward", k=3, resamples=0)
    for row in tables["cluster_measures"].iter_rows(named=True):
        is_member = tables["cluster_cells"]["cluster"] == row["cluster"]
        assert row["auc"] == pytest.approx(roc_auc_score(is_member, table.values[:, int(row["measure"][1:])]))


def test_a_measure_that_repeats_another_does_not_also_define_a_cluster(three_types):
    values = three_types[0].values
    values[:, 9] = np.exp(values[:, 8])
    assert cluster_measurements(measured(values), "ward", resamples=0)["clusters"]["description"][2] == (
        "High m8; high m10; high m11."
    )


def test_exemplar_accuracy_leaves_out_exemplars_and_unlabelled_cells():
    partition = Partition(np.array([0, 0, 0, 0, 1, 1, 2, 2]), np.array([0, 4, 6]), 0.0)
    scores = against_labels(partition, ["a", "a", "b", None, "b", "b", None, "a"])
    assert (scores["exemplar_accuracy"], scores["scored_cells"]) == (pytest.approx(2 / 3), 3)


@pytest.mark.parametrize("seed", range(5))
def test_adjusted_rand_is_scikit_learns(seed):
    one, noise = np.random.default_rng(seed).integers(4, size=(2, 50))
    other = np.where(noise > 1, one, noise + 3)
    assert adjusted_rand(one, other) == pytest.approx(adjusted_rand_score(one, other))


@pytest.mark.parametrize("metric", ["euclidean", "hamming"])
def test_the_silhouette_is_scikit_learns(metric):
    points = np.random.default_rng(0).integers(3, size=(30, 4))
    clusters = np.append(points[1:, 0], 3)
    partitions = [Partition(each, np.arange(4), 0.0) for each in (clusters, np.zeros(30, int), np.arange(30))]
    found = [trial.silhouette for trial in with_silhouettes(partitions, points, 0, metric)]
    assert found == [pytest.approx(silhouette_score(points, clusters, metric=metric)), None, None]


@pytest.mark.parametrize("exact_size", [1000, 5], ids=["exact", "randomised"])
def test_principal_components_are_scikit_learns(three_types, monkeypatch, exact_size):
    monkeypatch.setattr(scaling, "_EXACT_PCA_SIZE", exact_size)
    points, peer = three_types[0].values, PCA(svd_solver="full")
    scores, explained = principal_components(points, 0)
    assert scores == pytest.approx(peer.fit_transform(points))
    assert explained == pytest.approx(peer.explained_variance_ratio_)


def test_ranks_share_ties_and_pass_over_gaps():
    ranks = measured(np.array([[5, 1], [np.nan, 3], [5, 2], [0, np.nan]])).ranks
    assert ranks == pytest.approx(np.array([[2.5, 1], [np.nan, 3], [2.5, 2], [1, np.nan]]), nan_ok=True)


def test_recovery_is_the_best_jaccard_index():
    indices = recovery(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]), 3)
    assert indices == pytest.approx([2 / 3, 2 / 3, np.nan], nan_ok=True)


def test_brackets_lie_where_scipy_draws_them():
    tree = ward_tree(np.random.default_rng(0).normal(size=(15, 3)))
    drawn = dendrogram(tree, no_plot=True)
    expected = sorted(
        (y[1], (x[0] - 5) / 10, y[0], (x[3] - 5) / 10, y[3])
        for x, y in zip(drawn["icoord"], drawn["dcoord"], strict=True)
    )
    assert merges(tree).drop("step").to_numpy() == pytest.approx(np.array(expected))


def test_tied_merges_still_give_k_clusters():
    points = np.array([[0.0], [1], [10], [11], [20], [21]])
    assert [cut_tree(points, ward_tree(points), k).count for k in range(2, 7)] == [2, 3, 4, 5, 6]


def test_the_sweep_goes_from_few_clusters_to_many(three_types):
    trials = cluster_measurements(three_types[0], "affinity", resamples=0)["cluster_trials"]
    assert trials["clusters"].is_sorted()
    assert trials["clusters"][0] < trials["clusters"][-1]
    assert trials.filter(pl.col("iterations") >= 100).height == 8


def test_no_convergence_is_said_and_never_a_result(three_types, monkeypatch):
    monkeypatch.setattr(affinity, "ATTEMPTS", [(0.9, 10_000)])
    with pytest.raises(AnalysisError, match="did not converge"):
        cluster_measurements(three_types[0], "affinity")


@pytest.mark.parametrize("method", METHODS)
def test_three_cells_are_enough(method):
    tables = cluster_measurements(measured(np.array([[0.0], [1], [9]])), method, scaling="raw", resamples=3)
    assert len(tables["cluster_cells"]) == 3


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (np.zeros((10_001, 1)), {}, "at most 10,000"),
        (np.eye(2), {}, "at least 3 cells"),
        (np.ones((5, 2)), {}, "No measure"),
        (np.full((5, 2), np.nan), {}, "No measure"),
        (np.eye(4), {"k": 5}, "k must be"),
    ],
    ids=["too many", "too few", "constant", "undefined", "k"],
)
def test_refusals(values, options, message):
    with pytest.raises(AnalysisError, match=message):
        cluster_measurements(measured(values), "affinity", **options)
