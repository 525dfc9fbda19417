"""A study's reconstructions, as trees."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analytics.checks.transform import Transform
from analytics.errors import AnalysisError
from analytics.tree import Tree
from data.morphology.tracing import Contour
from petilla.names import listed
from queries.study import Study

BATCH_CELLS, BATCH_POINTS = 50, 1_000_000


class Reconstruction(NamedTuple):
    """A cell's points and contours in its file's frame, and what sets them upright."""

    as_read: Tree
    contours_as_read: tuple[Contour, ...]
    transform: Transform

    def tree(self) -> Tree:
        return self.transform.apply(self.as_read)

    def contours(self) -> list[Contour]:
        return [line._replace(xyz=self.transform.move(line.xyz, self.as_read)) for line in self.contours_as_read]


def transform_of(row: Mapping[str, Any]) -> Transform:
    """The transform in a row of the table `reconstructions`."""
    return Transform(**{field.name: row[field.name] for field in fields(Transform)})


def reconstructed(study: Study) -> list[str]:
    """The cells that have a reconstruction."""
    return study.read("morphologies.all")["cell"].to_list()


def load_tree(study: Study, cell: str) -> Tree:
    """One cell, in µm with +y up."""
    return next(load_trees(study, [cell]))[1]


def load_trees(study: Study, cells: Iterable[str] | None = None) -> Iterator[tuple[str, Tree]]:
    """The given cells in the given order, or all that are reconstructed. Only a batch is in memory at a time."""
    return ((cell, stored.tree()) for cell, stored in load_reconstructions(study, cells))


def load_reconstructions(study: Study, cells: Iterable[str] | None = None) -> Iterator[tuple[str, Reconstruction]]:
    """As `load_trees`, with the contours, and before the transform."""
    wanted = reconstructed(study) if cells is None else list(cells)
    rows = {row["cell"]: row for row in study.read("morphologies.of_cells", cells=wanted).iter_rows(named=True)}
    if missing := [cell for cell in wanted if cell not in rows]:
        raise AnalysisError(f"The study has no reconstruction of cell {listed(missing)}.")
    for batch in batches((rows[cell], rows[cell]["points"]) for cell in wanted):
        keys = [row["tracing"] for row in batch]
        points = study.read("morphologies.points", tracings=keys, lowest=min(keys), highest=max(keys))
        contours = study.read("morphologies.contours", tracings=keys)
        for row in batch:
            own = points.slice(points["tracing"].search_sorted(row["tracing"], "left"), row["points"])
            lines = contours.filter(tracing=row["tracing"]).iter_rows()
            drawn = tuple(Contour(name, role, np.reshape(xyz, (-1, 3))) for _, name, role, xyz in lines)
            yield row["cell"], Reconstruction(_tree(own), drawn, transform_of(row))


def batches(sized: Iterable[tuple[Any, int]]) -> Iterator[list[Any]]:
    """Group (item, points) into lists of items that are quick to read or write, whatever the cells' sizes."""
    batch, points = [], 0
    for item, size in sized:
        batch.append(item)
        points += size
        if len(batch) >= BATCH_CELLS or points >= BATCH_POINTS:
            yield batch
            batch, points = [], 0
    if batch:
        yield batch


def _tree(points: pl.DataFrame) -> Tree:
    """Writable arrays, since numba would compile its kernels again for read-only ones."""
    xyz = np.column_stack([points[axis].to_numpy() for axis in "xyz"])
    return Tree(xyz, *(points[name].to_numpy(writable=True) for name in ("radius", "kind", "parent")))
