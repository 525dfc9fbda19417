"""What sets clusters of measured cells apart, and the data for their heat map and dendrogram."""

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import leaves_list

from analytics.clustering.partition import Partition
from analytics.clustering.scaling import MeasuredCells, standard_scores

DEFINING_MEASURES = 8
HEAT_MEASURES = 30
_WORTH_NAMING = 0.2
_SAME_CORRELATION = 0.9
_CANDIDATES = 300
_DEFINING = {
    "cluster": pl.Int32,
    "rank": pl.Int32,
    "source": pl.String,
    "measure": pl.String,
    "auc": pl.Float64,
    "median_inside": pl.Float64,
    "median_outside": pl.Float64,
}


def _unlike(columns: np.ndarray, ranks: np.ndarray, count: int) -> np.ndarray:
    """The first of `columns` that do not merely repeat an earlier one, as neighbouring Sholl shells would."""
    columns = columns[:_CANDIDATES]
    centred = np.nan_to_num(ranks[:, columns] - np.nanmean(ranks[:, columns], axis=0))
    centred /= np.linalg.norm(centred, axis=0)
    kept: list[int] = []
    for place in range(len(columns)):
        if len(kept) < count and (np.abs(centred[:, place] @ centred[:, kept]) < _SAME_CORRELATION).all():
            kept.append(place)
    return columns[kept]


def defining_measures(table: MeasuredCells, partition: Partition) -> pl.DataFrame:
    """Each cluster's most telling measures, by the chance (AUC) that a member's value exceeds another cell's.

    Only measured values count, and a measure that most members lack cannot define their cluster.
    """
    is_known, ranks = np.isfinite(table.values), table.ranks
    rows = []
    for cluster in range(partition.count):
        is_member = partition.clusters == cluster
        inside, outside = is_known[is_member].sum(axis=0), is_known[~is_member].sum(axis=0)
        wins = np.nansum(ranks[is_member], axis=0) - inside * (inside + 1) / 2
        auc = wins / np.maximum(inside * outside, 1)
        eligible = np.flatnonzero((2 * inside >= is_member.sum()) & (outside > 0))
        best = _unlike(eligible[np.argsort(-np.abs(auc[eligible] - 0.5), kind="stable")], ranks, DEFINING_MEASURES)
        for rank, column in enumerate(best, 1):
            medians = (np.nanmedian(table.values[side, column]) for side in (is_member, ~is_member))
            rows.append((cluster + 1, rank, table.sources[column], table.measures[column], auc[column], *medians))
    return pl.DataFrame(rows, _DEFINING, orient="row")


def describe(defining: pl.DataFrame) -> str:
    """One cluster's three most telling measures, in words."""
    telling = defining.filter((pl.col("auc") - 0.5).abs() >= _WORTH_NAMING).head(3)
    parts = [f"{'high' if auc > 0.5 else 'low'} {name}" for name, auc in telling.select("measure", "auc").iter_rows()]
    text = "; ".join(parts) or "no single measure sets it apart"
    return f"{text[0].upper()}{text[1:]}."


def heat(table: MeasuredCells, partition: Partition) -> pl.DataFrame:
    """Standardised ranks of the measures that differ most between clusters. An undefined value has no row."""
    scores = standard_scores(table.ranks)
    members = [partition.clusters == cluster for cluster in range(partition.count)]
    means = np.array([np.nansum(scores[rows], axis=0) / rows.sum() for rows in members])
    between = np.bincount(partition.clusters) @ means**2
    columns = np.argsort(-between, kind="stable")
    if len(columns) > HEAT_MEASURES:
        columns = _unlike(columns, scores, HEAT_MEASURES)
    columns = columns[np.argsort(means[:, columns].argmax(axis=0), kind="stable")]
    cells, places = np.nonzero(np.isfinite(scores[:, columns]))
    return pl.DataFrame(
        {
            "cell": table.cells[cells].tolist(),
            "place": places + 1,
            "source": table.sources[columns[places]].tolist(),
            "measure": table.measures[columns[places]].tolist(),
            "score": scores[cells, columns[places]],
        }
    )


def display_order(partition: Partition, first_component: np.ndarray, tree: np.ndarray | None) -> np.ndarray:
    """Each cell's place from 0: along the dendrogram if there is one, else by cluster and first component."""
    return np.argsort(np.lexsort((first_component, partition.clusters)) if tree is None else leaves_list(tree))


def merges(tree: np.ndarray) -> pl.DataFrame:
    """Ward's merges as brackets to draw: the place and height of both parts, and the height at which they join."""
    leaves = len(tree) + 1
    places = np.concatenate([np.argsort(leaves_list(tree)), np.zeros(len(tree))])
    heights = np.concatenate([np.zeros(leaves), tree[:, 2]])
    left, right = tree[:, :2].astype(int).T
    for step in range(len(tree)):
        places[leaves + step] = (places[left[step]] + places[right[step]]) / 2
    return pl.DataFrame(
        {
            "step": np.arange(len(tree)) + 1,
            "height": tree[:, 2],
            "left_position": places[left],
            "left_height": heights[left],
            "right_position": places[right],
            "right_height": heights[right],
        }
    )
