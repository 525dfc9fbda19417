"""How good a partition is: against labels, by its own geometry, and under resampling."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from analytics.clustering.partition import Partition

_SILHOUETTE_CELLS = 2000


class Trial(NamedTuple):
    partition: Partition
    silhouette: float | None


def against_labels(partition: Partition, labels: list[str | None] | None) -> dict[str, float | int | None]:
    """Ghani and Yuste's exemplar accuracy, the cells that it scores, and the adjusted Rand index.

    A cell is scored if it is not an exemplar and both it and its exemplar have a label.
    """
    if labels is None:
        return {"exemplar_accuracy": None, "scored_cells": None, "adjusted_rand": None}

    is_known = np.array([label is not None for label in labels])
    codes = np.unique([label or "" for label in labels], return_inverse=True)[1]
    exemplar = partition.exemplars[partition.clusters]
    is_scored = is_known & is_known[exemplar] & (exemplar != np.arange(len(labels)))
    return {
        "exemplar_accuracy": float((codes == codes[exemplar])[is_scored].mean()) if is_scored.any() else None,
        "scored_cells": int(is_scored.sum()),
        "adjusted_rand": adjusted_rand(codes[is_known], partition.clusters[is_known]),
    }


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float | None:
    """Hubert and Arabie's index, undefined if `one` has a single class. It spares pages importing scikit-learn."""
    if len(np.unique(one)) < 2:
        return None
    shared = _cross_table(one, other, one.max() + 1)
    both, first, second, every = (
        float(np.sum(counts * (counts - 1))) for counts in (shared, shared.sum(1), shared.sum(0), shared.sum())
    )
    expected = first * second / every
    return (both - expected) / ((first + second) / 2 - expected) if first + second else None


def _cross_table(rows: np.ndarray, columns: np.ndarray, height: int) -> np.ndarray:
    table = np.zeros((height, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def silhouettes(distances: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """How well each row fits its own of two or more clusters, from -1 to 1. A lone row gets 0."""
    members = clusters[:, None] == np.unique(clusters)
    totals, sizes = distances @ members, members.sum(axis=0)
    colleagues = members @ sizes - 1
    inside = totals[members] / np.maximum(colleagues, 1)
    outside = np.where(members, np.inf, totals / sizes).min(axis=1)
    return np.where(colleagues > 0, (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300), 0.0)


def with_silhouettes(
    partitions: Iterable[Partition], points: np.ndarray, seed: int, metric: str = "euclidean"
) -> list[Trial]:
    """Each partition with the mean silhouette of at most 2,000 cells. One cluster, or one per cell, has none."""
    from scipy.spatial.distance import pdist, squareform

    rows = np.sort(np.random.default_rng(seed).permutation(len(points))[:_SILHOUETTE_CELLS])
    distances = squareform(pdist(points[rows], metric))

    def mean(clusters: np.ndarray) -> float | None:
        return float(silhouettes(distances, clusters).mean()) if 1 < len(np.unique(clusters)) < len(rows) else None

    return [Trial(partition, mean(partition.clusters[rows])) for partition in partitions]


def recovery(original: np.ndarray, again: np.ndarray, count: int) -> np.ndarray:
    """Each original cluster's best Jaccard index with a cluster found again on the same rows. NaN if it has none."""
    shared = _cross_table(original, again, count)
    sizes = shared.sum(axis=1)
    jaccard = shared / (sizes[:, None] + shared.sum(axis=0) - shared)
    return np.where(sizes > 0, jaccard.max(axis=1), np.nan)
