"""The result tables that every clustering has. Clusters are numbered from 1, largest first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from analytics.clustering.quality import Trial, against_labels
from analytics.errors import AnalysisError

Tables = dict[str, pl.DataFrame]
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

_TRIAL = {
    "clusters": pl.Int32,
    "cost": pl.Float64,
    "silhouette": pl.Float64,
    "preference": pl.Float64,
    "iterations": pl.Int32,
    "exemplar_accuracy": pl.Float64,
    "scored_cells": pl.Int32,
    "adjusted_rand": pl.Float64,
    "is_converged": pl.Boolean,
    "is_chosen": pl.Boolean,
}


def check_k(k: int | None, distinct: int) -> int | None:
    """Refuse a number of clusters that the cells cannot fill."""
    if k is not None and not 2 <= k <= distinct:
        raise AnalysisError(f"k must be from 2 to the number of cells that differ, which is {distinct:,}; not {k}.")
    return k


def partition_tables(
    cells: list[str],
    trials: Sequence[Trial],
    chosen: int,
    labels: Mapping[str, str] | None,
    unconverged: Sequence[float] = (),
) -> Tables:
    """Members, clusters and scores, from the partitions tried and the preferences that failed."""
    partition = trials[chosen].partition
    known = None if labels is None else [labels.get(cell) for cell in cells]
    rows = [
        {
            "clusters": trial.count,
            "cost": trial.cost,
            "silhouette": score,
            "preference": trial.preference,
            "iterations": trial.iterations,
            "is_converged": True,
            "is_chosen": place == chosen,
            **against_labels(trial, known),
        }
        for place, (trial, score) in enumerate(trials)
    ]
    rows += [{"preference": preference, "is_converged": False, "is_chosen": False} for preference in unconverged]
    members = {
        "cell": cells,
        "cluster": partition.clusters + 1,
        "is_exemplar": np.isin(np.arange(len(cells)), partition.exemplars),
        "label": pl.Series(known or [None] * len(cells), dtype=pl.String),
    }
    clusters = {
        "cluster": np.arange(partition.count) + 1,
        "cells": np.bincount(partition.clusters),
        "exemplar": [cells[row] for row in partition.exemplars],
    }
    return {
        "cluster_cells": pl.DataFrame(members),
        "clusters": pl.DataFrame(clusters),
        "cluster_trials": pl.DataFrame(rows, schema=_TRIAL).sort("preference", "clusters").with_row_index("trial", 1),
    }
