"""Importing current-clamp recordings, which also measures them."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from analytics.errors import AnalysisError
from analytics.physiology.sweep import Corrections
from data.errors import InputError
from data.recordings.formats import SUFFIXES, read_recording
from data.sources import MB, SourceFile, Sources
from petilla.contents.recordings import Measured, Origin, recordings, store
from petilla.imports.record import ImportRecord, resolve_cells, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from petilla.work.parallel import map_tasks

MAX_FILE_BYTES = 1000 * MB
_BATCH_SAMPLES = 10_000_000
_AS_RECORDED = Corrections()

Outcome = tuple[str, str, str, str]  # File, cell, status and notes.


def _examine(file: SourceFile, origin: Origin, corrections: Corrections, settled: Outcome | None) -> Measured | Outcome:
    """Read and measure one file in any process, or say why it is refused."""
    if settled:
        return settled
    from analytics.physiology.features import measure_cell
    from analytics.physiology.protocol import to_sweeps

    try:
        recording = read_recording(file.name, file.content, corrections.channel)
        sweeps, notes = to_sweeps(recording.traces, corrections)
        repairs = "; ".join([*recording.notes, *notes]) or None
        return Measured(origin._replace(repairs=repairs), sweeps, measure_cell(sweeps, origin.junction_mv))
    except (InputError, AnalysisError) as error:
        return file.name, origin.cell, "refused", " ".join(str(error).split())
    except Exception as error:  # One file must not stop the rest.
        return file.name, origin.cell, "refused", f"A fault in Petilla, which is worth reporting: {error!r}"


def _outcome(name: str, cell: str, repairs: str | None, *remarks: str | None) -> Outcome:
    notes = [f"{repairs[0].upper()}{repairs[1:]}." if repairs else None, *remarks]
    return name, cell, "repaired" if repairs else "loaded", " ".join(filter(None, notes))


def _settle(origin: Origin, stored: dict[str, Any] | None, may_replace: bool) -> Outcome | None:
    """The outcome of a file that need not be read. Repeating an import without corrections keeps earlier ones."""
    if stored is None:
        return None
    if stored["sha256"] != origin.sha256:
        reason = f"The cell already has another recording, from {stored['file']}. Use --replace to replace it."
        return None if may_replace else (origin.file, origin.cell, "refused", reason)
    if origin.corrections == stored["corrections"] or not (origin.corrections or may_replace):
        return _outcome(origin.file, origin.cell, stored["repairs"], stored["flags"])
    return None


def import_recordings(
    path: Path,
    paths: Sequence[Path],
    corrections: Corrections = _AS_RECORDED,
    *,
    may_replace: bool = False,
    jobs: int = 0,
    is_simulated: bool = False,
) -> pl.DataFrame:
    """Import files, folders and ZIPs in batches, and return `file, cell, status, notes`. Repeating it resumes it."""
    files = Sources(paths, SUFFIXES, MAX_FILE_BYTES)
    with study_or_blank(path) as before:
        stored, cells = recordings(before), resolve_cells(before, files.cells)
    record = ImportRecord("recordings", listed((each.name for each in paths), 3), is_simulated=is_simulated)

    def tasks() -> Iterator[tuple[SourceFile, Origin, Corrections, Outcome | None]]:
        for file in files:
            cell, digest = cells[file.cell], hashlib.sha256(file.content).hexdigest()
            origin = Origin(cell, file.name, digest, corrections.describe(), None, corrections.junction_mv or 0.0)
            refusal = (file.name, cell, "refused", file.problem) if file.problem else None
            settled = refusal or _settle(origin, stored.get(cell), may_replace)
            yield file._replace(content=b"") if settled else file, origin, corrections, settled

    outcomes: list[Outcome] = []
    batch: list[Measured] = []
    taken: dict[str, str] = {}

    def commit() -> None:
        study = open_study(path, create=True)
        names = {SourceFile(each.origin.file, "").cell: each.origin.cell for each in batch}
        study.write(record.register(names), *store(study, batch, record.id, with_samples=True))
        batch.clear()

    for result in map_tasks(_examine, tasks(), jobs=jobs, description="Recordings", total=len(files)):
        if not isinstance(result, Measured):
            outcomes.append(result)
            if result[2] != "refused":
                taken[result[1]] = result[0]
        elif (origin := result.origin).cell in taken:
            outcomes.append((origin.file, origin.cell, "refused", f"{taken[origin.cell]} names the same cell."))
        else:
            taken[origin.cell] = origin.file
            flags = (message for _, message in sorted(result.physiology.flags.items()))
            outcomes.append(_outcome(origin.file, origin.cell, origin.repairs, *flags))
            batch.append(result)
            if sum(len(sweep.voltage_mv) for each in batch for sweep in each.sweeps) > _BATCH_SAMPLES:
                commit()
    if batch:
        commit()
    return pl.DataFrame(outcomes, ["file", "cell", "status", "notes"], orient="row")
