"""Storing and loading measurements: one vector per cell and source."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.errors import AnalysisError
from petilla.names import match
from queries.statements import Call
from queries.study import Study, in_one_opening


class Measurements(NamedTuple):
    """`values` is cells × measures, NaN where undefined. `measures` has `source, measure, unit, definition`.

    `left_out` are the cells that have some of the chosen sources, but not all.
    """

    cells: list[str]
    measures: pl.DataFrame
    values: NDArray[np.float64]
    left_out: list[str]


def declare(source: str, catalogue: pl.DataFrame, sets: Mapping[str, Sequence[str]] | None = None) -> Call:
    """The write that says what a source's vectors hold (`measure, unit, definition`), and its named sets."""
    members = [(name, measure) for name, measures in (sets or {}).items() for measure in measures]
    return Call(
        "measurements.declare",
        source=source,
        catalogue=catalogue.select("measure", "unit", "definition"),
        sets=pl.DataFrame(members, {"name": pl.String, "measure": pl.String}, orient="row"),
    )


def store(source: str, cells: Sequence[str], values: NDArray[np.float64], import_id: str | None) -> Call:
    """The write that sets these cells' vectors. NaN and infinity are stored as undefined."""
    flat = pl.Series(np.where(np.isfinite(values), values, np.nan).ravel(), dtype=pl.Float64, nan_to_null=True)
    rows = pl.DataFrame({"cell": list(cells), "vector": flat.reshape(values.shape)})
    return Call("measurements.store", source=source, rows=rows.with_columns(import_id=pl.lit(import_id, pl.String)))


def sources(study: Study) -> dict[str, int]:
    """The sources that have values, with their number of cells."""
    return dict(study.read("measurements.sources").iter_rows())


def default_sources(study: Study) -> list[str]:
    """Every source but `shape`, which is raw material for the metric of that name and holds absolute position."""
    return [source for source in sources(study) if source != "shape"]


def choices(study: Study) -> list[str]:
    """What `--using` accepts: the sources, then the named sets."""
    return study.read("measurements.choices")["name"].to_list()


@in_one_opening
def load_measurements(study: Study, using: Sequence[str] = ()) -> Measurements:
    """The named sources and sets, or the default sources, for the cells that have them all."""
    known = choices(study)
    if not known:
        raise AnalysisError("The study has no measurements. Import reconstructions, recordings or a feature table.")
    names = [match(name, known, "source or set of measures") for name in using] or default_sources(study)
    members = study.read("measurements.members", names=names)
    catalogues, vectors = [], {}
    for source in members["source"].unique().sort():
        catalogue = study.read("measurements.catalogue", source=source).select(pl.lit(source).alias("source"), pl.all())
        wanted = catalogue["measure"].is_in(members.filter(source=source)["measure"].implode())
        catalogues.append(catalogue.filter(wanted))
        if wanted.all():
            vectors[source] = study.read("measurements.vectors", source=source)
        else:
            vectors[source] = study.read("measurements.part", source=source, places=(wanted.arg_true() + 1).to_list())
    covered = [set(frame["cell"]) for frame in vectors.values()]
    shared = set.intersection(*covered)
    if not shared:
        raise AnalysisError(f"No cell has all of {', '.join(vectors)}. Choose fewer with --using.")
    blocks = []
    for frame in vectors.values():
        kept = frame.filter(pl.col("cell").is_in(shared))
        blocks.append(kept["vector"].explode().to_numpy().reshape(kept.height, -1))
    left_out = sorted(set.union(*covered) - shared)
    return Measurements(kept["cell"].to_list(), pl.concat(catalogues), np.hstack(blocks), left_out)
