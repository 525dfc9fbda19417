"""DeFelipe et al.'s two clusterings of cells by what raters said about them.

`ratings` has the columns cell, rater, feature and category. `categories` lists the scheme's features and
categories in order.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np
import polars as pl

from analytics.clustering.methods import k_means, k_modes
from analytics.clustering.quality import Trial, with_silhouettes
from analytics.clustering.tables import Mapper, Tables, check_k, partition_tables
from analytics.errors import AnalysisError

COMPARED_K = range(6, 11)
K_MODES_DEFAULT_CAP = 8
K_MEANS_DEFAULT = 6
MAX_PATTERNS = 20_000
MAX_ANSWER_GRID = 20_000_000


def cluster_answers(
    ratings: pl.DataFrame,
    categories: pl.DataFrame,
    *,
    k: int | None = None,
    seed: int = 0,
    labels: Mapping[str, str] | None = None,
    mapper: Mapper = map,
) -> Tables:
    """k-modes on the one feature in `categories`, with a missing answer as a category of its own.

    By default k is the number of categories, at most 8: on the gardener scheme, the paper's choice for every feature.
    """
    feature = categories["feature"][0]
    cells, raters = ratings["cell"].unique(maintain_order=True), ratings["rater"].unique().sort()
    answered = ratings.filter(pl.col("feature") == feature)
    if answered.is_empty():
        raise AnalysisError(f"No included rater has answered {feature} for these cells.")
    if len(cells) * len(raters) > MAX_ANSWER_GRID:
        raise AnalysisError(f"k-modes takes at most {MAX_ANSWER_GRID:,} pairs of cell and rater. Use k-means instead.")
    answers = np.full((len(cells), len(raters)), len(categories), np.int32)
    answers[_places(answered["cell"], cells), _places(answered["rater"], raters)] = _places(
        answered["category"], categories["category"]
    )
    patterns = len(np.unique(answers, axis=0))
    if patterns > MAX_PATTERNS:
        raise AnalysisError(
            f"k-modes takes at most {MAX_PATTERNS:,} different patterns of answers, and {feature} has {patterns:,}. "
            "Use k-means instead."
        )
    k = check_k(k, patterns) or min(len(categories), K_MODES_DEFAULT_CAP, patterns)
    counts = [count for count in COMPARED_K if count <= patterns] if k in COMPARED_K else [k]
    trials = with_silhouettes(mapper(partial(k_modes, answers, seed=seed), counts), answers, seed, "hamming")
    return _tables(cells, trials, counts.index(k), ratings, categories, labels)


def cluster_votes(
    ratings: pl.DataFrame,
    categories: pl.DataFrame,
    *,
    k: int | None = None,
    raw: bool = False,
    seed: int = 0,
    labels: Mapping[str, str] | None = None,
    mapper: Mapper = map,
) -> Tables:
    """k-means on each cell's votes in every category.

    Unless `raw`, the votes of a cell that fewer raters saw are scaled up to the fullest panel, or cells would
    group by how often they were rated. On a complete panel both are the paper's counts.
    """
    coded = ratings.join(categories.with_row_index("column"), on=["feature", "category"])
    if coded.is_empty():
        raise AnalysisError("No included rater has rated these cells.")
    cells = ratings["cell"].unique(maintain_order=True)
    votes = np.zeros((len(cells), len(categories)))
    np.add.at(votes, (_places(coded["cell"], cells), coded["column"].to_numpy()), 1)
    if not raw:
        panel = ratings.group_by("cell").agg(pl.col("rater").n_unique())
        raters = cells.to_frame().join(panel, on="cell", maintain_order="left")["rater"].to_numpy()
        votes = votes * raters.max() / raters[:, None]
    distinct = len(np.unique(votes, axis=0))
    k = check_k(k, distinct) or min(len(categories), K_MEANS_DEFAULT, distinct)
    counts = sorted({k, *(count for count in COMPARED_K if count <= distinct)})
    trials = with_silhouettes(mapper(partial(k_means, votes, seed=seed), counts), votes, seed)
    return _tables(cells, trials, counts.index(k), ratings, categories, labels)


def _places(values: pl.Series, names: pl.Series) -> np.ndarray:
    return values.cast(pl.Enum(names)).to_physical().to_numpy()


def _tables(
    cells: pl.Series,
    trials: list[Trial],
    chosen: int,
    ratings: pl.DataFrame,
    categories: pl.DataFrame,
    labels: Mapping[str, str] | None,
) -> Tables:
    tables = partition_tables(cells.to_list(), trials, chosen, labels)
    shares = _vote_shares(tables["cluster_cells"].select("cell", "cluster"), ratings, categories)
    descriptions = [describe_votes(shares.filter(cluster=cluster)) for cluster in tables["clusters"]["cluster"]]
    tables["clusters"] = tables["clusters"].with_columns(description=pl.Series(descriptions))
    return {**tables, "cluster_votes": shares}


def _vote_shares(members: pl.DataFrame, ratings: pl.DataFrame, categories: pl.DataFrame) -> pl.DataFrame:
    """Votes per cluster and category, and their share of all the times that a rater saw one of its cells."""
    rated = ratings.join(members, on="cell")
    seen = rated.group_by("cluster").agg(seen=pl.struct("cell", "rater").n_unique()).sort("cluster")
    votes = rated.group_by("cluster", "feature", "category").len("votes")
    return (
        seen.join(categories, how="cross", maintain_order="left_right")
        .join(votes, on=["cluster", "feature", "category"], how="left", maintain_order="left")
        .with_columns(pl.col("votes").fill_null(0))
        .select("cluster", "feature", "category", "votes", share=pl.col("votes") / pl.col("seen"))
    )


def describe_votes(shares: pl.DataFrame) -> str:
    """One cluster's votes in words. Among several features, those that most raters did not answer are passed over."""
    features = shares.partition_by("feature", maintain_order=True)
    answered = [rows for rows in features if rows["share"].sum() >= 0.5] or features
    return " ".join(f"{rows['feature'][0]}: {_verdict(rows)}." for rows in answered)


def _verdict(rows: pl.DataFrame) -> str:
    options = [*rows.select("category", "share").iter_rows(), ("no answer", 1 - float(rows["share"].sum()))]
    (first, most), (second, next_most) = sorted(options, key=lambda option: -option[1])[:2]
    if most >= 0.75:
        return f"{first} ({most:.0%})"
    if most > 0.5:
        return f"mostly {first} ({most:.0%}), then {second} ({next_most:.0%})"
    return f"split, led by {first} ({most:.0%}) and {second} ({next_most:.0%})"
