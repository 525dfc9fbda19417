"""A study's recordings: loading their sweeps, storing what was measured, and correcting them."""

import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from analytics.physiology import catalogue
from analytics.physiology.sweep import Corrections, Sweep
from petilla.contents import measurements
from petilla.contents.trees import batches
from petilla.work.parallel import map_tasks
from queries.statements import Call
from queries.study import Study

if TYPE_CHECKING:
    from analytics.physiology.features import Physiology

SOURCE = "physiology"
# As lists of floats, samples made DuckDB's checkpoints most of an import's time, memory and file size.
_SAMPLE, _CODEC = np.dtype("<f4"), "zstd"
_SAMPLES_PER_POINT = 10  # Weighs samples against the points by which a batch is bounded.
_COLUMNS = {
    "sweeps": ["sweep", "current_pa", "spikes", "holding_pa", "start_ms", "end_ms", "rate_hz"],
    "recording_flags": ["flag", "message"],
    "physiology_gaps": ["measure", "reason"],
    "spike_landmarks": ["spike", "landmark", "time_ms", "voltage_mv"],
}


class Origin(NamedTuple):
    """Where a cell's recording came from, and what was done to it."""

    cell: str
    file: str
    sha256: str
    corrections: str | None
    repairs: str | None
    junction_mv: float
    import_id: str | None


class Measured(NamedTuple):
    origin: Origin
    sweeps: list[Sweep]
    physiology: "Physiology"

    def rows(self, table: str) -> list[tuple[Any, ...]]:
        found = self.physiology
        if table == "sweeps":
            return [
                (each.number, each.current_pa, spikes, each.holding_pa, each.start_ms, each.end_ms, each.rate_hz)
                for each, spikes in zip(self.sweeps, found.spikes, strict=True)
            ]
        if table == "spike_landmarks":
            return list(found.landmarks)
        return list((found.flags if table == "recording_flags" else found.reasons).items())


def recordings(study: Study) -> dict[str, dict[str, Any]]:
    """Each recorded cell's row of `recordings`, with its flags in words."""
    return {row["cell"]: row for row in study.read("recordings.all").iter_rows(named=True)}


def steps(study: Study, cell: str) -> pl.DataFrame:
    return study.read("recordings.sweeps", cell=cell)


def measured(study: Study, cell: str) -> pl.DataFrame:
    """Every measure with its value, or else the reason why it has none."""
    return study.read("recordings.measured", cell=cell)


def overview(study: Study) -> pl.DataFrame:
    """A row per recorded cell, with a column per measure and its flags."""
    loaded = measurements.load_measurements(study, [SOURCE])
    values = pl.DataFrame(loaded.values, loaded.measures["measure"].to_list(), orient="row").fill_nan(None)
    flags = study.read("recordings.all").select("cell", "flags")
    return values.insert_column(0, pl.Series("cell", loaded.cells)).join(flags, on="cell", maintain_order="left")


def load_sweeps(study: Study, cell: str, only: int | None = None) -> list[Sweep]:
    sweeps = []
    for row in study.read("recordings.samples", cell=cell, sweep=only).iter_rows(named=True):
        unpacked = pa.decompress(row.pop("voltage_mv"), _SAMPLE.itemsize * row.pop("samples"), _CODEC)
        sweeps.append(Sweep(row.pop("sweep"), np.frombuffer(unpacked, _SAMPLE), **row))
    return sweeps


def weight(sweeps: Sequence[Sweep]) -> int:
    """What a recording counts for in `batches`."""
    return sum(len(sweep.voltage_mv) for sweep in sweeps) // _SAMPLES_PER_POINT


def _version() -> str:
    """Changes with any measure."""
    return f"{zlib.crc32(repr((catalogue.VERSION, catalogue.PHYSIOLOGY)).encode()):08x}"


def store(cells: Sequence[Measured], *, with_samples: bool) -> list[Call]:
    """The writes that make these the cells' recordings and physiology."""
    tables = {
        table: pl.DataFrame(
            [(each.origin.cell, each.origin.import_id, *row) for each in cells for row in each.rows(table)],
            ["cell", "import_id", *columns],
            orient="row",
            infer_schema_length=None,
        )
        for table, columns in _COLUMNS.items()
    }
    tables["recordings"] = pl.DataFrame(
        [each.origin._asdict() | {"shape_sweep": each.physiology.shape_sweep} for each in cells],
        infer_schema_length=None,
    ).with_columns(measured_as=pl.lit(_version()))
    if with_samples:
        traces = [np.ascontiguousarray(sweep.voltage_mv, _SAMPLE) for each in cells for sweep in each.sweeps]
        tables["bulk.sweep_samples"] = tables["sweeps"].select(
            "cell",
            "sweep",
            "import_id",
            samples=pl.Series([len(trace) for trace in traces]),
            voltage_mv=pl.Series([pa.compress(trace, _CODEC, asbytes=True) for trace in traces]),
        )
    replaced = tables["recordings"].select("cell", "import_id")
    declared = pl.DataFrame(list(catalogue.PHYSIOLOGY), ["measure", "unit", "definition"], orient="row")
    values = np.array([[each.physiology.values.get(name, np.nan) for name in declared["measure"]] for each in cells])
    return [
        *(Call("recordings.replace", table=table, replaced=replaced, rows=rows) for table, rows in tables.items()),
        measurements.declare(SOURCE, declared),
        Call("recordings.drop_outdated", version=_version()),
        measurements.store(SOURCE, replaced["cell"].to_list(), values, replaced["import_id"].to_list()),
    ]


def _origin(row: Mapping[str, Any]) -> Origin:
    return Origin(*(row[name] for name in Origin._fields))


def _measure(origin: Origin, sweeps: list[Sweep]) -> Measured:
    from analytics.physiology.features import measure_cell

    return Measured(origin, sweeps, measure_cell(sweeps, origin.junction_mv))


def _store_again(study: Study, cells: Sequence[Measured]) -> None:
    origins = pl.DataFrame([each.origin for each in cells], orient="row", infer_schema_length=None)
    study.write(Call("recordings.expect_unchanged", rows=origins), *store(cells, with_samples=False))


def remeasure_recordings(study: Study, *, jobs: int = 0) -> None:
    """Measure the recordings that another version of the measures has measured, or none."""
    if due := study.read("recordings.outdated", version=_version()).to_dicts():
        tasks = ((_origin(row), load_sweeps(study, row["cell"])) for row in due)
        results = map_tasks(_measure, tasks, jobs=jobs, description="Measuring recordings", total=len(due))
        for batch in batches((each, weight(each.sweeps)) for each in results):
            _store_again(study, batch)


def correct_recording(study: Study, cell: str, corrections: Corrections) -> None:
    """Measure a stored recording again, with the user's timing, currents and junction potential."""
    origin = _origin(recordings(study)[cell])
    origin = origin._replace(
        corrections="; then ".join(filter(None, [origin.corrections, corrections.describe()])) or None,
        junction_mv=origin.junction_mv if corrections.junction_mv is None else corrections.junction_mv,
    )
    _store_again(study, [_measure(origin, corrections.apply(load_sweeps(study, cell)))])
    remeasure_recordings(study)
