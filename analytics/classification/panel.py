"""The machine as one more rater."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification.targets import Target


class Panel:
    """Each answer on the target's cells, beside the majority of the other raters of that cell."""

    def __init__(self, ratings: pl.DataFrame, categories: Sequence[str], target: Target) -> None:
        """`ratings` has `cell, rater, category`. A tie among the others goes to the category listed first."""
        cells = pl.DataFrame({"cell": target.cells}).with_row_index("row")
        ratings = ratings.join(cells, on="cell").filter(pl.len().over("cell") > 1).sort("rater", "row")
        self.rows = ratings["row"].to_numpy().astype(np.intp)
        answers = ratings["category"].cast(pl.Enum(categories)).to_physical().to_numpy()
        votes = np.zeros((len(target.cells), len(categories)), np.int32)
        np.add.at(votes, (self.rows, answers), 1)
        others = (votes[self.rows] - np.eye(len(categories), dtype=np.int32)[answers]).argmax(axis=1)
        # A category that labels no cell is no class of the model's, but the others may still choose it.
        names = list(dict.fromkeys([*target.classes, *target.class_of.values()]))
        as_class = np.array([names.index(target.class_of[category]) for category in categories])
        self.majority = as_class[others]
        self.answers = ratings.select("rater", expert_accuracy=pl.Series(as_class[answers] == self.majority))

    def compare(self, predicted: NDArray[np.intp]) -> pl.DataFrame:
        """Per rater: their accuracy, and the model's on the same cells against the same majority."""
        return (
            self.answers.with_columns(model_accuracy=(predicted[:, self.rows] == self.majority).mean(axis=0))
            .group_by("rater", maintain_order=True)
            .agg(pl.len().alias("cells"), pl.col("expert_accuracy", "model_accuracy").mean())
        )


def standing(raters: pl.DataFrame) -> dict[str, float | int | None]:
    """The model's place: one more than the number of raters who beat it on their own cells."""
    ahead = pl.col("expert_accuracy") > pl.col("model_accuracy") + 1e-9
    return raters.select(
        experts=pl.len(),
        panel_rank=ahead.sum() + 1,
        median_expert=pl.col("expert_accuracy").median(),
        median_model=pl.col("model_accuracy").median(),
    ).row(0, named=True)
