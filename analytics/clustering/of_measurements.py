"""Ghani and Yuste's three clusterings of measured cells. Labels only score a result and never choose one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from analytics.clustering import profiles
from analytics.clustering.methods import cut_tree, k_means, ward_tree
from analytics.clustering.partition import Partition
from analytics.clustering.quality import Trial, recovery, with_silhouettes
from analytics.clustering.scaling import MeasuredCells, components_needed, principal_components, to_points, usable
from analytics.clustering.tables import Mapper, Tables, check_k, partition_tables
from analytics.errors import AnalysisError

MAX_PAIRWISE_CELLS = 10_000
RESAMPLE_SHARE = 0.8
COMPARED_K = range(2, 11)
_SWEEP_BELOW = (8, 4, 2)
_SWEEP_TO_MEDIAN = 4
_SEARCH_STEPS = 20


@dataclass(frozen=True)
class _Search:
    """The partitions tried with their silhouettes, which of them stands, and what else the method made."""

    trials: list[Trial]
    chosen: int
    unconverged: tuple[float, ...] = ()
    tree: np.ndarray | None = None


def _check_size(method: str, cells: int) -> None:
    """Refuse, before any work, more cells than a method that holds every pair has room for."""
    if method != "kmeans" and cells > MAX_PAIRWISE_CELLS:
        raise AnalysisError(
            f"The {method} method compares every pair of cells and takes at most {MAX_PAIRWISE_CELLS:,}, "
            f"not {cells:,}. Use k-means, or keep fewer classes."
        )


def cluster_measurements(
    table: MeasuredCells,
    method: str,
    *,
    k: int | None = None,
    preference: float | None = None,
    scaling: str = "rank",
    resamples: int = 20,
    seed: int = 0,
    labels: Mapping[str, str] | None = None,
    mapper: Mapper = map,
) -> Tables:
    """Cluster by `affinity`, `kmeans` (on principal components) or `ward`, and describe the clusters."""
    _check_size(method, len(table.cells))
    table, left_out = usable(table)
    points = to_points(table, scaling)
    distinct = len(np.unique(points, axis=0))
    if distinct < 2:
        raise AnalysisError("These cells do not differ once their missing values are filled.")
    check_k(k, distinct)
    scores, explained = principal_components(points, seed)
    used = components_needed(explained) if method == "kmeans" else 0
    if method == "affinity":
        search = _search_preference(points, k, preference, seed, mapper)
    else:
        points = scores[:, :used] if used else points
        search = _search_k(points, method, k, seed, mapper)
    partition = search.trials[search.chosen].partition

    tables = partition_tables(table.cells.tolist(), search.trials, search.chosen, labels, search.unconverged)
    defining = profiles.defining_measures(table, partition)
    tables["clusters"] = tables["clusters"].with_columns(
        *_stability(points, method, partition, resamples, seed, mapper),
        description=pl.Series([profiles.describe(defining.filter(cluster=c + 1)) for c in range(partition.count)]),
    )
    tables["cluster_cells"] = tables["cluster_cells"].with_columns(
        *(pl.Series(f"pc{place + 1}", column) for place, column in enumerate(scores.T[:4])),
        position=profiles.display_order(partition, scores[:, 0], search.tree),
    )
    if search.tree is not None:
        tables["cluster_merges"] = profiles.merges(search.tree)
    components = np.arange(len(explained)) + 1
    return tables | {
        "cluster_measures": defining,
        "cluster_heat": profiles.heat(table, partition),
        "cluster_components": pl.DataFrame(
            {"component": components, "explained": explained, "is_clustered": components <= used}
        ),
        "cluster_exclusions": pl.DataFrame(
            left_out, dict.fromkeys(("kind", "name", "reason"), pl.String), orient="row"
        ),
    }


def _search_k(points: np.ndarray, method: str, k: int | None, seed: int, mapper: Mapper) -> _Search:
    """Try k from 2 to 10. Without a given k, the best silhouette stands."""
    distinct = len(np.unique(points, axis=0))
    counts = sorted({*(count for count in COMPARED_K if count <= distinct), check_k(k, distinct) or 2})
    tree = ward_tree(points) if method == "ward" else None
    if tree is None:
        partitions = mapper(partial(k_means, points, seed=seed), counts)
    else:
        partitions = (cut_tree(points, tree, count) for count in counts)
    trials = with_silhouettes(partitions, points, seed)
    best = int(np.argmax([-1 if trial.silhouette is None else trial.silhouette for trial in trials]))
    return _Search(trials, counts.index(k) if k else best, tree=tree)


def _search_preference(
    points: np.ndarray, k: int | None, preference: float | None, seed: int, mapper: Mapper
) -> _Search:
    """Sweep from 8 times the smallest similarity to the median. By default the smallest similarity stands."""
    from analytics.clustering.affinity import MAX_ITERATIONS, affinity_propagation, preference_range

    smallest, median = preference_range(points)
    if k is not None:
        preference = _preference_for(points, k, smallest, seed)
    elif preference is None:
        preference = smallest
    between = np.geomspace(smallest, median, _SWEEP_TO_MEDIAN + 1)[1:].tolist() if smallest < median < 0 else []
    sweep = sorted({preference, smallest, *between, *(smallest * times for times in _SWEEP_BELOW)})
    results = dict(zip(sweep, mapper(partial(affinity_propagation, points, seed=seed), sweep), strict=True))
    settled = {value: result for value, result in results.items() if result is not None}
    if preference not in settled:
        others = ", ".join(f"{value:.4g}" for value in settled)
        raise AnalysisError(
            f"Affinity propagation did not converge in {MAX_ITERATIONS:,} iterations at preference {preference:.4g}, "
            f"so there is no result. {f'It converged at {others}.' if others else 'Try another method.'}"
        )
    failed = tuple(value for value in sweep if value not in settled)
    return _Search(with_silhouettes(settled.values(), points, seed), list(settled).index(preference), failed)


def _preference_for(points: np.ndarray, k: int, smallest: float, seed: int) -> float:
    """A preference that gives k clusters: bracket it by factors of 4, then bisect."""
    from analytics.clustering.affinity import affinity_propagation

    too_low, too_high, preference, seen = None, None, smallest, set()
    for _ in range(_SEARCH_STEPS):
        partition = affinity_propagation(points, preference, seed)
        if partition is None:
            preference *= 1.05
            continue
        if partition.count == k:
            return preference
        seen.add(partition.count)
        if partition.count > k:
            too_high = preference
        else:
            too_low = preference
        if too_low is None or too_high is None:
            preference *= 4 if too_low is None else 1 / 4
        else:
            preference = -float(np.sqrt(too_low * too_high))
    raise AnalysisError(
        f"No preference made affinity propagation converge on {k} clusters. "
        f"It found: {', '.join(map(str, sorted(seen))) or 'none'}. Choose one of these, or another method."
    )


def _stability(
    points: np.ndarray, method: str, partition: Partition, resamples: int, seed: int, mapper: Mapper
) -> tuple[pl.Series, pl.Series]:
    """Each cluster's mean Jaccard index with its best match in random 80% samples, and the samples that counted.

    A lone cell has no company to keep, and so no stability.
    """
    seeds = np.random.SeedSequence(seed).generate_state(resamples).tolist()
    indices = np.array(list(mapper(partial(_resample, points, method, partition), seeds))).reshape(-1, partition.count)
    indices[:, np.bincount(partition.clusters) == 1] = np.nan
    counted = np.isfinite(indices).sum(axis=0)
    means = np.where(counted > 0, np.nansum(indices, axis=0) / np.maximum(counted, 1), np.nan)
    return pl.Series("stability", means, nan_to_null=True), pl.Series("resamples", counted)


def _resample(points: np.ndarray, method: str, partition: Partition, seed: int) -> np.ndarray:
    rows = np.random.default_rng(seed).permutation(len(points))[: round(RESAMPLE_SHARE * len(points))]
    sample = points[rows]
    k = min(partition.count, len(np.unique(sample, axis=0)))
    if partition.preference is not None:
        from analytics.clustering.affinity import affinity_propagation

        # A preference is the price of a cluster against a sum over the cells, so it shrinks with their number.
        again = affinity_propagation(sample, partition.preference * RESAMPLE_SHARE, seed)
    else:
        again = k_means(sample, k, seed) if method == "kmeans" else cut_tree(sample, ward_tree(sample), k)
    if again is None:
        return np.full(partition.count, np.nan)
    return recovery(partition.clusters[rows], again.clusters, partition.count)
