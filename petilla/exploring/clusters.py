"""What can be done with stored clusters at once: score them against any labels, and keep them as an attribute."""

from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.clustering.partition import Partition
from analytics.clustering.quality import against_labels
from analytics.errors import AnalysisError
from petilla.imports.record import ImportRecord
from petilla.runs import Run
from queries.statements import Call


class Comparison(NamedTuple):
    """`counts` has `cluster, label, cells`. The scores are None where the labels leave them undefined."""

    counts: pl.DataFrame
    exemplar_accuracy: float | None
    scored_cells: float | None
    adjusted_rand: float | None


def compare(run: Run, labels: pl.DataFrame) -> Comparison:
    """The run's clusters against a frame of `cell, label`."""
    cells = run.table("cluster_cells").drop("label").join(labels, on="cell", how="left", maintain_order="left")
    exemplars = cells.with_row_index().filter("is_exemplar").sort("cluster")["index"]
    partition = Partition(cells["cluster"].to_numpy() - 1, exemplars.to_numpy(), np.nan)
    counts = cells.drop_nulls("label").group_by("cluster", "label").len("cells").sort("cluster", "label")
    return Comparison(counts, **against_labels(partition, cells["label"].to_list()))


def save_as_attribute(run: Run, name: str, cluster: int | None = None) -> int:
    """Give each cell its cluster's number, or `yes` or `no` for being in one cluster. Returns the number of cells."""
    study, name = run.study, name.strip()
    if not name:
        raise AnalysisError("The attribute needs a name.")
    member = pl.when(pl.col("cluster") == cluster).then(pl.lit("yes")).otherwise(pl.lit("no")) if cluster else None
    rows = run.table("cluster_cells").select(
        "cell", value=pl.col("cluster").cast(pl.String) if member is None else member
    )
    if set(study.read("cells.attribute", name=name).iter_rows()) == set(rows.iter_rows()):
        return rows.height
    taken = [*study.read("cells.attribute_names")["name"], *study.read("ratings.feature_names")["feature"]]
    if name.casefold() in map(str.casefold, taken):
        raise AnalysisError(f"The study already has an attribute or feature called '{name}'. Choose another name.")
    record = ImportRecord("cells", f"clusters of run {run.run}")
    study.write(
        record.register({cell: cell for cell in rows["cell"]}),
        Call("cells.set_attribute", name=name, rows=rows, import_id=record.id),
    )
    return rows.height
