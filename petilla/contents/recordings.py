"""A study's recordings: loading their sweeps, storing what was measured, and correcting them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from analytics.errors import AnalysisError
from analytics.physiology.catalogue import PHYSIOLOGY
from analytics.physiology.sweep import Corrections, Sweep
from petilla.contents import measurements
from queries.statements import Call
from queries.study import Study

if TYPE_CHECKING:
    from analytics.physiology.features import Physiology

SOURCE = "physiology"
# As lists of floats, samples made DuckDB's checkpoints most of an import's time, memory and file size.
_SAMPLE, _CODEC = np.dtype("<f4"), "zstd"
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


def store(study: Study, cells: Sequence[Measured], import_id: str | None, *, with_samples: bool) -> list[Call]:
    """The writes that make these the cells' recordings and physiology."""
    names = [each.origin.cell for each in cells]
    tables = {
        table: pl.DataFrame(
            [(each.origin.cell, *row) for each in cells for row in each.rows(table)],
            ["cell", *columns],
            orient="row",
            infer_schema_length=None,
        )
        for table, columns in _COLUMNS.items()
    }
    tables["recordings"] = pl.DataFrame(
        [each.origin._asdict() | {"shape_sweep": each.physiology.shape_sweep} for each in cells],
        infer_schema_length=None,
    )
    if with_samples:
        traces = [np.ascontiguousarray(sweep.voltage_mv, _SAMPLE) for each in cells for sweep in each.sweeps]
        tables["bulk.sweep_samples"] = tables["sweeps"].select(
            "cell",
            "sweep",
            samples=pl.Series([len(trace) for trace in traces]),
            voltage_mv=pl.Series([pa.compress(trace, _CODEC, asbytes=True) for trace in traces]),
        )
    stamp, replaced = pl.lit(import_id, pl.String), pl.DataFrame({"cell": names})
    writes = [
        Call("recordings.replace", table=table, replaced=replaced, rows=rows.with_columns(import_id=stamp))
        for table, rows in tables.items()
    ]
    catalogue = pl.DataFrame(list(PHYSIOLOGY), ["measure", "unit", "definition"], orient="row")
    declared = study.read("measurements.catalogue", source=SOURCE)["measure"]
    if len(declared) and not declared.equals(catalogue["measure"]):
        raise AnalysisError(f"The study's source '{SOURCE}' holds other measures. Undo the import that made it.")
    values = np.array([[each.physiology.values.get(name, np.nan) for name in catalogue["measure"]] for each in cells])
    return [*writes, measurements.declare(SOURCE, catalogue), measurements.store(SOURCE, names, values, import_id)]


def correct_recording(study: Study, cell: str, corrections: Corrections) -> None:
    """Measure a stored recording again, with the user's timing, currents and junction potential."""
    from analytics.physiology.features import measure_cell

    stored = recordings(study)[cell]
    sweeps = corrections.apply(load_sweeps(study, cell))
    junction = stored["junction_mv"] if corrections.junction_mv is None else corrections.junction_mv
    history = "; then ".join(filter(None, [stored["corrections"], corrections.describe()])) or None
    origin = Origin(cell, stored["file"], stored["sha256"], history, stored["repairs"], junction)
    again = Measured(origin, sweeps, measure_cell(sweeps, junction))
    study.write(*store(study, [again], stored["import_id"], with_samples=False))
