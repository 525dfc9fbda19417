"""Storing and loading measurements: one vector per cell and source."""

from collections.abc import Iterable, Mapping, Sequence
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


def store(source: str, cells: Sequence[str], values: NDArray[np.float64], import_ids: Sequence[str | None]) -> Call:
    """The write that sets these cells' vectors, each owned by an import. NaN and infinity are stored as undefined."""
    flat = pl.Series(np.where(np.isfinite(values), values, np.nan).ravel(), dtype=pl.Float64, nan_to_null=True)
    owners = pl.Series(import_ids, dtype=pl.String)
    rows = pl.DataFrame({"cell": list(cells), "vector": flat.reshape(values.shape), "import_id": owners})
    return Call("measurements.store", source=source, rows=rows)


def sources(study: Study) -> dict[str, int]:
    """The sources that have values, with their number of cells."""
    return dict(study.read("measurements.sources").iter_rows())


def _comparable(names: Iterable[str]) -> list[str]:
    """All but `shape`, which is raw material for the metric of that name and holds absolute position."""
    return [name for name in names if name != "shape"]


def default_sources(study: Study) -> list[str]:
    """The sources that an analysis uses unless it is told otherwise."""
    return _comparable(sources(study))


def choices(study: Study) -> list[str]:
    """What `--using` accepts: the sources, then the named sets."""
    return study.read("measurements.choices")["name"].to_list()


def comparable_choices(study: Study) -> list[str]:
    """The default sources, then the named sets."""
    return _comparable(choices(study))


def catalogue(study: Study, names: Sequence[str]) -> pl.DataFrame:
    """The `source, measure, unit, definition, position` of the named sources and sets, in the order of the vectors."""
    return study.read("measurements.members", names=list(names))


@in_one_opening
def load_measurements(study: Study, using: Sequence[str] = ()) -> Measurements:
    """The named sources and sets, or the default sources, for the cells that have them all."""
    known = choices(study)
    if not known:
        raise AnalysisError("The study has no measurements. Import reconstructions, recordings or a feature table.")
    names = [match(name, known, "source or set of measures") for name in using] or default_sources(study)
    measures, vectors = catalogue(study, names), {}
    for (source,), wanted in measures.group_by("source", maintain_order=True):
        if source in names:
            vectors[source] = study.read("measurements.vectors", source=source)
        else:
            vectors[source] = study.read("measurements.part", source=source, places=wanted["position"].to_list())
    covered = [set(frame["cell"]) for frame in vectors.values()]
    shared = set.intersection(*covered)
    if not shared:
        raise AnalysisError(f"No cell has all of {', '.join(vectors)}. Choose fewer with --using.")
    blocks = []
    for frame in vectors.values():
        kept = frame.filter(pl.col("cell").is_in(shared))
        blocks.append(kept["vector"].explode().to_numpy().reshape(kept.height, -1))
    left_out = sorted(set.union(*covered) - shared)
    return Measurements(kept["cell"].to_list(), measures.drop("position"), np.hstack(blocks), left_out)
