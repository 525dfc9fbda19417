"""Cells that hold the same tracing, within a study and across two."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.checks.duplicates import FINGERPRINT_SIZE, first_copies, matching_pairs
from queries.statements import Call
from queries.study import Study


def duplicate_groups(study: Study) -> pl.DataFrame:
    """`cell, tracing_group` for each cell that has a copy. A group is named after its first cell."""
    cells, prints = _fingerprints(study)
    groups = cells.select("cell", tracing_group=pl.col("cell").gather(first_copies(prints)))
    return groups.filter(pl.col("tracing_group").is_duplicated())


def shared_tracings(study: Study, other: Study) -> pl.DataFrame:
    """`cell, other_cell` for each cell of `study` and cell of `other` that are one tracing."""
    (cells, prints), (other_cells, other_prints) = _fingerprints(study), _fingerprints(other)
    these, those = matching_pairs(prints, other_prints).T
    return pl.DataFrame({"cell": cells["cell"].gather(these), "other_cell": other_cells["cell"].gather(those)})


def flag_duplicates(study: Study) -> None:
    """Bring the duplicates in the view `cell_flags` up to date."""
    cells, prints = _fingerprints(study)
    first = pl.col("tracing").gather(first_copies(prints))
    found = cells.with_columns(found=pl.when(first.is_duplicated()).then(first))
    changed = found.filter(pl.col("found").ne_missing(pl.col("copy_group"))).select("tracing", copy_group="found")
    if changed.height:
        study.write(Call("morphologies.set_copy_groups", rows=changed))


def _fingerprints(study: Study) -> tuple[pl.DataFrame, NDArray[np.float64]]:
    cells = study.read("morphologies.fingerprints")
    return cells, cells["fingerprint"].list.to_array(FINGERPRINT_SIZE).to_numpy().reshape(-1, FINGERPRINT_SIZE)
