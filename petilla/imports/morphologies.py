"""Importing reconstructions: each file is read, checked and measured, and stored with its batch."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.checks.duplicates import fingerprint
from analytics.checks.transform import Transform
from analytics.morphometrics.context import Placement
from analytics.tree import Tree
from data.morphology.formats import SUFFIXES, read_tracing
from data.morphology.tracing import Tracing
from data.plurals import counted
from data.sources import NO_FOLDER, SourceFile, Sources
from petilla.contents import measuring
from petilla.contents.tracings import flag_duplicates
from petilla.contents.trees import Reconstruction, batches, transform_of
from petilla.imports.files import File, Intake, names_of
from petilla.imports.record import ImportRecord, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from petilla.work import progress
from queries.statements import Call
from queries.study import Study

_CONTOURS = pl.Schema({"tracing": pl.Int64(), "name": pl.String(), "role": pl.String(), "xyz": pl.List(pl.Float64)})


class _Read(NamedTuple):
    tracing: Tracing
    transform: Transform
    place: Placement
    fingerprint: NDArray[np.float64]
    measured: measuring.Measured


def _read(source: SourceFile, transform: Transform, place: Placement) -> _Read:
    tracing = read_tracing(source.content, source.suffix)
    tree = Tree(*tracing[:4])
    measured = measuring.measure_cell(Reconstruction(tree, tracing.contours, transform), place)
    return _Read(tracing, transform, place, fingerprint(tree), measured)


def _additions(files: Sequence[File], import_id: str) -> list[Call]:
    cells, rows, points, contours = [file.cell for file in files], [], [], []
    for number, (source, cell, sha256, (tracing, transform, place, prints, _)) in enumerate(files, 1):
        rows.append(
            {"cell": cell, "tracing": number, "file": source.name, "folder": source.folder}
            | {"origin": source.origin, "sha256": sha256}
            | {"status": "repaired" if tracing.repairs else "loaded"}
            | {"notes": "; ".join(tracing.repairs + tracing.notes), "points": len(tracing.parent)}
            | {"fingerprint": prints.tolist(), "measured_as": measuring.measured_as(place)}
            | asdict(transform)
        )
        columns: dict[str, Any] = {"point": np.arange(len(tracing.parent), dtype=np.int32), "parent": tracing.parent}
        columns |= {"kind": tracing.kind, "radius": tracing.radius} | dict(zip("xyz", tracing.xyz.T, strict=True))
        points.append(pl.DataFrame(columns).with_columns(tracing=number))
        contours += [(number, line.name, line.role, line.xyz.ravel().tolist()) for line in tracing.contours]
    frames = {"new_points": pl.concat(points), "new_contours": pl.DataFrame(contours, _CONTOURS, orient="row")}
    return [
        Call("morphologies.add", rows=pl.DataFrame(rows, strict=False), import_id=import_id, **frames),
        *measuring.results(cells, [file.read.measured for file in files], [import_id] * len(files)),
    ]


def import_morphologies(
    path: Path,
    paths: Sequence[Path],
    *,
    folder_label: str | None = None,
    may_replace: bool = False,
    jobs: int = 0,
    is_simulated: bool = False,
    is_trial: bool = False,
    **changes: Any,
) -> pl.DataFrame:
    """Import files, folders and ZIPs into the study at `path`, and return `file, cell, status, notes`.

    `changes` are some of `up`, `scale` and `shrinkage`. A cell that the study has keeps those that are not given.
    """
    Transform(**changes)
    sources = Sources(paths, SUFFIXES)
    if others := sources.passed_over:
        progress.note(f"Passed over {counted(len(others), 'file')} not named SWC, ASC or H5: {listed(others, 3)}.")
    record = ImportRecord("morphologies", listed((given.name for given in paths), 3), is_simulated=is_simulated)
    with study_or_blank(path) as before:
        intake = Intake(before, sources, before.read("morphologies.all"), "reconstruction", may_replace=may_replace)
        places = measuring.placements(before)
        labels = dict(before.read("cells.attribute", name=folder_label).iter_rows()) if folder_label else {}

    def transform(cell: str) -> Transform:
        return replace(transform_of(intake.held[cell]) if cell in intake.held else Transform(), **changes)

    study, accepted = None, []
    files = intake.accept(
        _read, lambda cell: (transform(cell), places[cell]), again=intake.held if is_trial else (), jobs=jobs
    )
    for batch in batches((file, len(file.read.tracing.parent) if file.read else 0) for file in files):
        study = study or open_study(path, create=True)
        accepted += [file.cell for file in batch]
        writes, moved = [], []
        if new := [file for file in batch if file.read]:
            writes += [*measuring.declarations(study), *_additions(new, record.id)]
            if old := [intake.held[file.cell]["tracing"] for file in new if file.cell in intake.held]:
                writes.append(Call("morphologies.set_aside", tracings=old))
            writes.append(Call("morphologies.expect_single"))
        if folder_label:
            moved = [file for file in batch if file.source.folder not in (labels.get(file.cell), NO_FOLDER)]
        if moved:
            rows = pl.DataFrame([(file.cell, file.source.folder) for file in moved], ["cell", "value"], orient="row")
            writes.append(Call("cells.set_attribute", name=folder_label, rows=rows, import_id=record.id))
        if writes:
            study.write(record.register(names_of(new + moved)), *writes)
    if study:
        if not is_trial:
            measuring.remeasure_tracings(study, {cell: transform(cell) for cell in accepted}, jobs=jobs)
        flag_duplicates(study)
    return intake.report(_remarks(study) if study else {})


def _remarks(study: Study) -> dict[str, tuple[bool, list[str | None]]]:
    flags = study.read("morphologies.flags").rows_by_key("cell")
    return {
        cell: (status == "repaired", [notes, *(detail for _, detail in flags.get(cell, []))])
        for cell, status, notes in study.read("morphologies.all").select("cell", "status", "notes").iter_rows()
    }
