"""Finding cells, and gathering what is known of one."""

from typing import NamedTuple

import polars as pl

from analytics.checks.flags import FLAGS
from analytics.errors import AnalysisError
from data.plurals import counted
from petilla.charts.cell import data_uri, scan_thumbnail, thumbnail
from petilla.contents.labels import load_labels
from petilla.contents.trees import Reconstruction, load_reconstructions, load_trees
from petilla.imports.record import resolve_cells
from queries.study import Study

FILTERS = {
    "All cells": pl.lit(True),
    "Reconstructed": pl.col("is_reconstructed"),
    "Scanned": pl.col("is_scanned"),
    "No drawing": ~pl.col("is_reconstructed") & ~pl.col("is_scanned"),
    "Flagged": pl.col("flags").list.len() > 0,
    **{title: pl.col("flags").list.contains(flag) for flag, title in FLAGS.items()},
}


class Dossier(NamedTuple):
    """One cell. `origin` says where its reconstruction came from, and `flags` what is doubtful about it."""

    reconstruction: Reconstruction | None
    origin: str
    image: bytes | None
    flags: list[str]
    votes: pl.DataFrame
    attributes: pl.DataFrame


def directory(study: Study, _size: object = None) -> pl.DataFrame:
    """A row per cell, those with a drawing first. `_size` tells a cache that cells or aliases were added."""
    return study.read("gallery.directory")


def search(cells: pl.DataFrame, text: str, only: str) -> pl.DataFrame:
    """The cells that pass a filter, and have each word of `text` in an id, alias, attribute or majority label."""
    words = [pl.col("words").str.contains(word, literal=True) for word in text.lower().split()]
    return cells.filter(FILTERS[only], *words).sort(pl.col("cell") != text.strip(), maintain_order=True)


def filters(cells: pl.DataFrame) -> list[str]:
    """The filters that some cell passes."""
    passed = cells.select(test.any().alias(name) for name, test in FILTERS.items()).row(0, named=True)
    return [name for name in FILTERS if passed[name]]


def census(cells: pl.DataFrame) -> str:
    """How many cells there are, and of what sort."""
    sorts = {"Reconstructed": "reconstructed", "Scanned": "scanned", "Flagged": "flagged for a second look"}
    counts = {words: cells.filter(FILTERS[name]).height for name, words in sorts.items()}
    said = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    return f"The study has {counted(cells.height, 'cell')}: {said or 'none is reconstructed yet'}."


def pictures(study: Study, cells: tuple[str, ...]) -> dict[str, str]:
    """A small picture, as a data URI, of each of these cells that has a reconstruction or else a scan."""
    traced = study.read("morphologies.of_cells", cells=list(cells))["cell"]
    drawn = {cell: thumbnail(tree) for cell, tree in load_trees(study, traced)}
    scans = study.read("images.of_cells", cells=[cell for cell in cells if cell not in drawn])
    drawn |= {cell: scan_thumbnail(content) for cell, content in scans.iter_rows()}
    return {cell: data_uri(picture) for cell, picture in drawn.items()}


def find(study: Study, cells: pl.DataFrame, name: str) -> str | None:
    """The cell with this id or alias."""
    cell = name if name in cells["cell"] else resolve_cells(study, [name])[name]
    return cell if cell in cells["cell"] else None


def dossier(study: Study, cell: str) -> Dossier:
    reconstruction, origin = None, ""
    for row in study.read("morphologies.of_cells", cells=[cell]).iter_rows(named=True):
        reconstruction = next(load_reconstructions(study, [cell]))[1]
        origin = "; ".join(filter(None, [f"{counted(row['points'], 'point')} from {row['file']}", row["notes"]]))
    return Dossier(
        reconstruction,
        origin,
        next(iter(study.read("images.of_cells", cells=[cell])["content"]), None),
        study.read("morphologies.flags").filter(cell=cell)["detail"].to_list(),
        study.read("gallery.votes", cell=cell),
        study.read("gallery.attributes", cell=cell),
    )


def captions(study: Study, target: str) -> dict[str, str]:
    """Each cell's majority label or attribute."""
    try:
        return dict(load_labels(study, target).frame.iter_rows())
    except AnalysisError:  # Nobody has answered this question yet.
        return {}
