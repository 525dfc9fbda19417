"""Cells like a given one, and a map of the study, from stored measurements alone."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.checks.transform import Transform
from analytics.errors import AnalysisError
from analytics.topology.catalogue import HAVING
from analytics.topology.comparison import principal_plane
from analytics.tree import Tree
from data.errors import InputError
from petilla.contents.metrics import Floats, Metric, load_columns, load_reach
from petilla.contents.trees import Reconstruction, load_tree
from queries.study import Study


class Space(NamedTuple):
    """The cells that have the metric's arbor, as stored `values`, as `vectors`, and on their principal plane."""

    metric: Metric
    cells: list[str]
    values: Floats
    vectors: Floats
    mean: Floats
    plane: Floats
    variance_shown: float

    def of_cell(self, cell: str) -> Floats:
        if cell not in self.cells:
            raise AnalysisError(f"The study has no reconstruction of cell {cell} with {HAVING[self.metric.arbor]}.")
        return self.vectors[self.cells.index(cell)]

    def of_upload(self, study: Study, upload: Reconstruction) -> Floats:
        """The vector of a cell that is not in the study, measured as an import would."""
        from analytics.morphometrics.context import Placement
        from analytics.topology.diagrams import diagram
        from petilla.contents.measuring import measure_cell

        if not len(diagram(upload.tree(), self.metric.arbor, "geodesic")):
            raise AnalysisError(f"The file has no reconstruction with {HAVING[self.metric.arbor]}.")
        source, measures = self.metric.measures()
        names = study.read("measurements.catalogue", source=source)["measure"]
        values = dict(zip(names, measure_cell(upload, Placement()).vectors[source], strict=True))
        return self.metric.vectors(np.array([[values[name] for name in measures]]), self.values)[0]

    def nearest(self, vector: Floats, k: int, *, besides: str | None = None) -> pl.DataFrame:
        """`rank, cell, distance`."""
        distances = np.linalg.norm(self.vectors - vector, self.metric.norm, axis=1)
        rows = [row for row in np.argsort(distances, kind="stable")[: k + 1] if self.cells[row] != besides][:k]
        found = {
            "rank": range(1, len(rows) + 1),
            "cell": [self.cells[row] for row in rows],
            "distance": distances[rows],
        }
        return pl.DataFrame(found, {"rank": int, "cell": str, "distance": float})

    def on_map(self, vectors: Floats) -> pl.DataFrame:
        return pl.DataFrame((np.atleast_2d(vectors) - self.mean) @ self.plane, ["x", "y"], orient="row")


def load_space(study: Study, metric: Metric) -> Space:
    cells, values = load_columns(study, *metric.measures())
    _, reach = load_reach(study, metric._replace(function="geodesic"))
    rows = np.flatnonzero(np.isfinite(reach))
    if not len(rows):
        raise AnalysisError(f"No reconstruction has {HAVING[metric.arbor]}.")
    vectors = metric.vectors(values[rows], values[rows])
    return Space(metric, [cells[row] for row in rows], values[rows], vectors, *principal_plane(vectors))


def read_upload(name: str, content: bytes, transform: Transform) -> Reconstruction:
    """A reconstruction to look up. Nothing of it is stored."""
    from data.morphology.formats import SUFFIXES, read_tracing

    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{name} is not a reconstruction: its name must end in {', '.join(SUFFIXES)}.")
    try:
        tracing = read_tracing(content, suffix)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return Reconstruction(Tree(*tracing[:4]), tracing.contours, transform)


def usual_transform(study: Study, up: str | None = None, scale: float | None = None) -> Transform:
    """How most of the study's files were set upright, except for what is given."""
    usual = study.read("similarity.usual_transform").row(0, named=True)
    return Transform(up or usual["up"], usual["scale"] if scale is None else scale, usual["shrinkage"])


def load_diagram(study: Study, cell: str, arbor: str, function: str) -> pl.DataFrame:
    """`birth, death, persistence` in µm, longest first."""
    from analytics.topology.diagrams import diagram

    births, deaths = diagram(load_tree(study, cell), arbor, function).T
    return pl.DataFrame({"birth": births, "death": deaths, "persistence": np.abs(births - deaths)})
