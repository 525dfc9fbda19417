"""Cells that hold the same tracing, within a study and across two, and how a study's tracings were prepared."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.checks.duplicates import FINGERPRINT_SIZE, first_copies, matching_pairs
from analytics.checks.flags import FLAGS
from data.plurals import counted
from petilla.names import listed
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


def tracing_methods(study: Study) -> str:
    """What a methods text says of the reconstructions, or nothing if there are none."""
    cells = study.read("morphologies.all")
    if cells.is_empty():
        return ""
    ways = cells.group_by("up", "scale", "shrinkage").len().sort("len", "up", "scale", "shrinkage", descending=True)
    settings = (
        f"{counted(number, 'cell')} with {up} towards the pia at {scale:g} µm per unit and "
        + (f"z corrected for {100 * shrinkage:g}% shrinkage" if shrinkage else "no correction for shrinkage")
        for up, scale, shrinkage, number in ways.iter_rows()
    )
    sentences = [f"Tracings were read as follows: {listed(settings, 5)}."]
    if turned := (cells["turn"] != 0).sum():
        sentences.append(f"Turned by hand: {counted(int(turned), 'cell')}.")
    if repaired := cells.filter(status="repaired").height:
        sentences.append(f"Repaired on reading, without moving a point: {counted(repaired, 'file')}.")
    if flags := study.read("morphologies.flags")["flag"].value_counts().sort("flag").rows():
        sentences.append(f"Flagged: {', '.join(f'{FLAGS[flag].lower()} ({number:,})' for flag, number in flags)}.")
    return " ".join([*sentences, "A point's type was its own, and the link from the soma was not counted as cable."])


def _fingerprints(study: Study) -> tuple[pl.DataFrame, NDArray[np.float64]]:
    cells = study.read("morphologies.fingerprints")
    return cells, cells["fingerprint"].list.to_array(FINGERPRINT_SIZE).to_numpy().reshape(-1, FINGERPRINT_SIZE)
