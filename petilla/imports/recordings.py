"""Importing current-clamp recordings, which also measures them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from analytics.physiology.sweep import Corrections, Sweep
from data.recordings.formats import SUFFIXES, read_recording
from data.sources import MB, SourceFile, Sources
from petilla.contents.recordings import Measured, Origin, recordings, remeasure_recordings, store, weight
from petilla.contents.trees import batches
from petilla.imports.files import Intake, names_of
from petilla.imports.record import ImportRecord, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from queries.statements import Call

if TYPE_CHECKING:
    from analytics.physiology.features import Physiology

MAX_FILE_BYTES = 1000 * MB
_AS_RECORDED = Corrections()


class _Read(NamedTuple):
    repairs: str | None
    sweeps: list[Sweep]
    physiology: "Physiology"


def _read(source: SourceFile, corrections: Corrections) -> _Read:
    from analytics.physiology.features import measure_cell
    from analytics.physiology.protocol import to_sweeps

    recording = read_recording(source.name, source.content, corrections.channel)
    sweeps, notes = to_sweeps(recording.traces, corrections)
    repairs = "; ".join([*recording.notes, *notes]) or None
    return _Read(repairs, sweeps, measure_cell(sweeps, corrections.junction_mv or 0.0))


def import_recordings(
    path: Path,
    paths: Sequence[Path],
    corrections: Corrections = _AS_RECORDED,
    *,
    may_replace: bool = False,
    jobs: int = 0,
    is_simulated: bool = False,
    is_trial: bool = False,
) -> pl.DataFrame:
    """Import files, folders and ZIPs into the study at `path`, and return `file, cell, status, notes`.

    Repeating an import without corrections keeps earlier ones, unless it may replace.
    """
    sources = Sources(paths, SUFFIXES, MAX_FILE_BYTES)
    record = ImportRecord("recordings", listed((given.name for given in paths), 3), is_simulated=is_simulated)
    with study_or_blank(path) as before:
        intake = Intake(before, sources, before.read("recordings.all"), "recording", may_replace=may_replace)

    given, junction_mv = corrections.describe(), corrections.junction_mv or 0.0
    again = {cell for cell, row in intake.held.items() if row["corrections"] != given and (given or may_replace)}
    files = intake.accept(_read, lambda cell: (corrections,), again=again, jobs=jobs)
    for batch in batches((file, weight(file.read.sweeps)) for file in files if file.read):
        cells = [
            Measured(Origin(cell, source.name, sha256, given, repairs, junction_mv, record.id), sweeps, physiology)
            for source, cell, sha256, (repairs, sweeps, physiology) in batch
        ]
        open_study(path, create=True).write(
            record.register(names_of(batch)),
            Call("recordings.set_aside", cells=[file.cell for file in batch]),
            *store(cells, with_samples=True),
        )
    stored = {}
    if path.exists():
        study = open_study(path)
        if not is_trial:
            remeasure_recordings(study, jobs=jobs)
        stored = recordings(study)
    return intake.report({cell: (bool(row["repairs"]), [row["repairs"], row["flags"]]) for cell, row in stored.items()})
