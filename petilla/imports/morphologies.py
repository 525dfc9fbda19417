"""Importing reconstructions: each file is read, checked and measured, and stored with its batch."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.checks.duplicates import fingerprint
from analytics.checks.transform import Transform
from analytics.errors import AnalysisError
from analytics.morphometrics.context import Placement
from analytics.tree import Tree
from data.errors import InputError
from data.morphology.formats import SUFFIXES, read_tracing
from data.morphology.tracing import Tracing
from data.plurals import counted
from data.sources import SourceFile, Sources
from petilla.contents import measuring
from petilla.contents.tracings import flag_duplicates
from petilla.contents.trees import Reconstruction, batches, transform_of
from petilla.imports.record import ImportRecord, resolve_cells, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from petilla.work import progress
from petilla.work.parallel import map_tasks
from queries.statements import Call
from queries.study import Study

_CONTOURS = pl.Schema({"tracing": pl.Int64(), "name": pl.String(), "role": pl.String(), "xyz": pl.List(pl.Float64)})


class _Read(NamedTuple):
    tracing: Tracing
    fingerprint: NDArray[np.float64]
    measured: measuring.Measured


class _File(NamedTuple):
    """A file on its way in. Without a problem and without `read`, the study has it already."""

    source: SourceFile
    cell: str
    sha256: str
    transform: Transform
    place: Placement
    read: _Read | None = None

    def refused(self, problem: str) -> "_File":
        return self._replace(source=self.source._replace(content=b"", problem=problem), read=None)


def _examine(file: _File, is_known: bool) -> _File:
    """Read and measure one file, in any process."""
    content, file = file.source.content, file._replace(source=file.source._replace(content=b""))
    if is_known or file.source.problem:
        return file
    try:
        tracing = read_tracing(content, file.source.suffix)
        tree = Tree(*tracing[:4])
        measured = measuring.measure_cell(Reconstruction(tree, tracing.contours, file.transform), file.place)
        return file._replace(read=_Read(tracing, fingerprint(tree), measured))
    except (InputError, AnalysisError) as error:
        return file.refused(str(error))
    except Exception as error:  # One file must not stop the rest.
        return file.refused(f"a fault in Petilla, which is worth reporting: {type(error).__name__}: {error}")


class _Import:
    """What the study held when the import began, and what the import has accepted since."""

    def __init__(self, study: Study, sources: Sources, changes: dict[str, Any], may_replace: bool) -> None:
        self.sources, self.changes, self.may_replace = sources, changes, may_replace
        self.cells = resolve_cells(study, sources.cells)
        self.stored = {row["cell"]: row for row in study.read("morphologies.all").iter_rows(named=True)}
        self.places = measuring.placements(study)
        self.accepted: dict[str, _File] = {}
        self.outcomes: list[tuple[str, str, str | None, bool]] = []

    def tasks(self) -> Iterator[tuple[_File, bool]]:
        for source in self.sources:
            cell, sha256 = self.cells[source.cell], hashlib.sha256(source.content).hexdigest()
            old = self.stored.get(cell)
            transform = replace(transform_of(old) if old else Transform(), **self.changes)
            file = _File(source, cell, sha256, transform, self.places[cell])
            is_known = old is not None and old["sha256"] == sha256
            if not cell:
                file = file.refused("the file has no name for the cell to take. Rename it.")
            elif old and not (is_known or source.problem or self.may_replace or source.origin == old["origin"]):
                file = file.refused(
                    f"the cell already has another reconstruction, from {_path(old['folder'], old['file'])}. "
                    "Rename this file, or import it with --replace."
                )
            yield file, is_known

    def accept(self, files: Iterator[_File]) -> Iterator[tuple[_File, int]]:
        """The files to keep, each with its number of new points. Of several for one cell, the first sound one."""
        for file in files:
            first = self.accepted.get(file.cell)
            if first and not file.source.problem and file.sha256 != first.sha256:
                file = file.refused(f"{first.source.name} is already this cell. Rename one of the two files.")
            replaces = bool(file.read) and not first and file.cell in self.stored
            self.outcomes.append((file.source.name, file.cell, file.source.problem, replaces))
            if not first and not file.source.problem:
                self.accepted[file.cell] = file._replace(read=None)
                yield file, len(file.read.tracing.parent) if file.read else 0


def _path(folder: str, name: str) -> str:
    return f"{folder}/{PurePosixPath(name).name}"


def _additions(files: Sequence[tuple[_File, _Read]], import_id: str) -> list[Call]:
    rows, points, contours = [], [], []
    for number, (file, (tracing, prints, _)) in enumerate(files, 1):
        rows.append(
            {"cell": file.cell, "tracing": number, "file": file.source.name, "folder": file.source.folder}
            | {"origin": file.source.origin, "sha256": file.sha256}
            | {"status": "repaired" if tracing.repairs else "loaded"}
            | {"notes": "; ".join(tracing.repairs + tracing.notes), "points": len(tracing.parent)}
            | {"fingerprint": prints.tolist(), "measured_as": measuring.measured_as(file.place)}
            | asdict(file.transform)
        )
        columns: dict[str, Any] = {"point": np.arange(len(tracing.parent), dtype=np.int32), "parent": tracing.parent}
        columns |= {"kind": tracing.kind, "radius": tracing.radius} | dict(zip("xyz", tracing.xyz.T, strict=True))
        points.append(pl.DataFrame(columns).with_columns(tracing=number))
        contours += [(number, line.name, line.role, line.xyz.ravel().tolist()) for line in tracing.contours]
    frames = {"new_points": pl.concat(points), "new_contours": pl.DataFrame(contours, _CONTOURS, orient="row")}
    return [
        Call("morphologies.add", rows=pl.DataFrame(rows, strict=False), import_id=import_id, **frames),
        *measuring.results({file.cell: read.measured for file, read in files}, import_id),
    ]


def import_morphologies(
    path: Path,
    paths: Sequence[Path],
    *,
    folder_label: str | None = None,
    may_replace: bool = False,
    jobs: int = 0,
    is_simulated: bool = False,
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
        state = _Import(before, sources, changes, may_replace)
        labels = dict(before.read("cells.attribute", name=folder_label).iter_rows()) if folder_label else {}

    study = None
    files = map_tasks(_examine, state.tasks(), jobs=jobs, description="Reconstructions", total=len(sources))
    for batch in batches(state.accept(files)):
        study = study or open_study(path, create=True)
        writes, touched = [], []
        if new := [(file, file.read) for file in batch if file.read]:
            touched += [file for file, _ in new]
            if old := [state.stored[file.cell]["tracing"] for file in touched if file.cell in state.stored]:
                writes.append(Call("morphologies.remove", tracings=old))
            writes += [*measuring.declarations(study), *_additions(new, record.id), Call("morphologies.expect_single")]
        if folder_label and (moved := [file for file in batch if labels.get(file.cell) != file.source.folder]):
            touched += moved
            rows = pl.DataFrame([(file.cell, file.source.folder) for file in moved], ["cell", "value"], orient="row")
            writes.append(Call("cells.set_attribute", name=folder_label, rows=rows, import_id=record.id))
        if writes:
            study.write(record.register({file.source.cell: file.cell for file in touched}), *writes)
    if study:
        measuring.remeasure(study, {cell: file.transform for cell, file in state.accepted.items()}, jobs=jobs)
        flag_duplicates(study)
    return _report(study, state.outcomes)


def _report(study: Study | None, outcomes: Sequence[tuple[str, str, str | None, bool]]) -> pl.DataFrame:
    """Told from the study, so that a repeated import prints what the first did."""
    stored = study.read("morphologies.all").select("cell", "status", "notes").rows_by_key("cell") if study else {}
    flags = study.read("morphologies.flags").rows_by_key("cell") if study else {}
    rows = []
    for name, cell, problem, replaces in outcomes:
        status, notes = ("refused", problem) if problem else stored[cell][0]
        if not problem:
            said = ["replaced the cell's earlier reconstruction" if replaces else "", notes]
            notes = "; ".join(filter(None, said + [detail for _, detail in flags.get(cell, [])]))
        rows.append((name, cell, status, notes))
    return pl.DataFrame(rows, ["file", "cell", "status", "notes"], orient="row")
