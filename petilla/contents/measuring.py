"""Measuring and checking reconstructions, and doing so again when a transform, a layer or the measures change."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.checks import flags
from analytics.checks.transform import Transform
from analytics.morphometrics.context import Context, Placement, placement
from petilla.contents import measurements
from petilla.contents.recordings import remeasure_recordings
from petilla.contents.trees import Reconstruction, batches, load_reconstructions, transform_of
from petilla.imports.record import resolve_cells
from petilla.studies import settings
from petilla.work.parallel import map_tasks
from queries.statements import Call
from queries.study import Study, in_one_opening

_SETTING = "measures_version"


class Measured(NamedTuple):
    vectors: dict[str, NDArray[np.float64]]
    flags: list[tuple[str, str]]


@cache
def _declarations() -> tuple[str, dict[str, Sequence[Sequence[str]]], dict[str, Any]]:
    """A version that changes with any measure, each source's (measure, unit, definition), and each source's sets."""
    from analytics.morphometrics import catalogue, sets
    from analytics.topology.catalogue import PERSISTENCE, SHAPE

    sources: dict[str, Sequence[Sequence[str]]] = {
        source: [measure[:3] for measure in measures] for source, measures in catalogue.MEASURES.items()
    }
    sources |= {"persistence": PERSISTENCE, "shape": SHAPE}
    version = zlib.crc32(repr((catalogue.VERSION, flags.VERSION, sources, sets.SETS)).encode())
    return f"{version:08x}", sources, {"morphometrics": sets.SETS}


def traced_sources() -> list[str]:
    """The sources of measurements that a reconstruction gives."""
    return list(_declarations()[1])


def measure_cell(reconstruction: Reconstruction, place: Placement) -> Measured:
    """Every source's vector, and the flags."""
    from analytics.morphometrics.measure import measure
    from analytics.topology.profiles import shape_measures
    from analytics.topology.vectors import persistence_measures

    tree = reconstruction.tree()
    by_length = sorted(reconstruction.contours(), key=lambda line: np.ptp(line.xyz, axis=0).max())
    longest = {line.role: line.xyz for line in by_length}
    vectors = measure(tree, Context(longest.get("pia"), longest.get("white_matter"), place))
    vectors |= {"persistence": persistence_measures(tree), "shape": shape_measures(tree)}
    return Measured(vectors, flags.find_flags(tree))


def placements(study: Study) -> defaultdict[str, Placement]:
    """Each cell's place in the cortex, as far as its attributes tell it."""
    attributes = study.read("cells.attributes")
    telling = [name for name in attributes["name"].unique() if placement({name: "1"}) != Placement()]
    by_cell = attributes.filter(pl.col("name").is_in(telling)).rows_by_key("cell")
    return defaultdict(Placement, {cell: placement(dict(pairs)) for cell, pairs in by_cell.items()})


def measured_as(place: Placement) -> str:
    """What a cell's measurements depend on, besides its points and its transform."""
    given = [f"{name}={value}" for name, value in place._asdict().items() if value is not None]
    return " ".join([_declarations()[0], *given])


def declarations(study: Study) -> list[Call]:
    """The writes that tell the study this version's measures, if it does not know them."""
    version, sources, sets = _declarations()
    if settings(study).get(_SETTING) == version:
        return []
    columns = ["measure", "unit", "definition"]
    return [
        *(
            measurements.declare(source, pl.DataFrame(rows, columns, orient="row"), sets.get(source))
            for source, rows in sources.items()
        ),
        Call("morphologies.drop_outdated", sources=list(sources), version=version),
        Call("study.set", name=_SETTING, value=version),
    ]


def results(cells: list[str], measured: Sequence[Measured], import_ids: Sequence[str]) -> list[Call]:
    """The writes that set the cells' measurements and flags. Each cell's belong to the import that brought it."""
    found = [
        (cell, *flag, import_id)
        for cell, result, import_id in zip(cells, measured, import_ids, strict=True)
        for flag in result.flags
    ]
    rows = pl.DataFrame(found, dict.fromkeys(["cell", "flag", "detail", "import_id"], pl.String), orient="row")
    return [
        Call("morphologies.set_flags", cells=cells, rows=rows),
        *(
            measurements.store(source, cells, np.array([result.vectors[source] for result in measured]), import_ids)
            for source in traced_sources()
        ),
    ]


@in_one_opening
def outdated(study: Study) -> list[str]:
    """The cells whose place in the cortex, or whose measures' version, has changed since they were measured."""
    stored = study.read("morphologies.all").select("cell", "measured_as")
    places = placements(study) if stored.height else {}
    return [cell for cell, stamp in stored.iter_rows() if stamp != measured_as(places[cell])]


def remeasure(study: Study, *, jobs: int = 0) -> None:
    """Measure every reconstruction and recording whose measurements are out of date."""
    remeasure_tracings(study, {}, jobs=jobs)
    remeasure_recordings(study, jobs=jobs)


def remeasure_tracings(study: Study, transforms: Mapping[str, Transform], *, jobs: int = 0) -> None:
    """Measure the outdated cells, and those given another transform, which is stored with the results."""
    due = set(outdated(study))
    if not due and not transforms:
        return
    stored = study.read("morphologies.all").to_dicts()
    wanted = {row["cell"]: transforms.get(row["cell"], transform_of(row)) for row in stored}
    rows = [row for row in stored if row["cell"] in due or wanted[row["cell"]] != transform_of(row)]
    cells, places = [row["cell"] for row in rows], placements(study)
    tasks = ((old._replace(transform=wanted[cell]), places[cell]) for cell, old in load_reconstructions(study, cells))
    measured = map_tasks(measure_cell, tasks, jobs=jobs, description="Measuring", total=len(cells))
    for batch in batches(((row, result), 0) for row, result in zip(rows, measured, strict=True)):
        updated = pl.DataFrame(
            [row | asdict(wanted[row["cell"]]) | {"measured_as": measured_as(places[row["cell"]])} for row, _ in batch],
            strict=False,
        )
        study.write(
            *declarations(study),
            Call("morphologies.set_measured", rows=updated),
            *results(updated["cell"].to_list(), [result for _, result in batch], updated["import_id"].to_list()),
        )


def transform_cells(study: Study, names: Sequence[str], *, jobs: int = 0, **changes: Any) -> list[str]:
    """Change some of `up`, `scale`, `shrinkage` and `turn` for the named cells, and measure them. Returns their ids."""
    loaded = load_reconstructions(study, resolve_cells(study, names).values())
    transforms = {cell: replace(old.transform, **changes) for cell, old in loaded}
    remeasure_tracings(study, transforms, jobs=jobs)
    return list(transforms)
