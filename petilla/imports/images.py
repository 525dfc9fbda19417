"""Importing scanned drawings of cells."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from data.errors import InputError
from data.images import SUFFIXES, read_picture
from data.sources import SourceFile, Sources
from petilla.contents.trees import batches
from petilla.imports.record import ImportRecord, resolve_cells, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from petilla.work import progress
from queries.statements import Call

Row = dict[str, Any]

_BYTES_PER_POINT = 16  # Weighs pictures against the points by which a batch is bounded.


def _row(source: SourceFile, cell: str, held: Row | None, may_replace: bool) -> Row:
    """The cell's row once this file is in, which has `content` only if the file is new."""
    if source.problem or not cell:
        raise InputError(source.problem or "the file has no name for the cell to take. Rename it.")
    sha256 = hashlib.sha256(source.content).hexdigest()
    if held and held["sha256"] == sha256:
        return held
    if held and not may_replace:
        raise InputError(
            f"the cell already has another picture, from {held['file']}. "
            "Rename this file, or import it on its own with --replace."
        )
    picture = read_picture(source.content)
    notes = "; ".join(picture.repairs)
    return {"cell": cell, "file": source.name, "sha256": sha256, "notes": notes, "content": picture.content}


def import_images(path: Path, paths: Sequence[Path], *, may_replace: bool = False) -> pl.DataFrame:
    """Import pictures, folders and ZIPs into the study at `path`, and return `file, cell, status, notes`."""
    sources = Sources(paths, SUFFIXES)
    record = ImportRecord("images", listed((given.name for given in paths), 3))
    with study_or_blank(path) as before:
        cells = resolve_cells(before, sources.cells)
        held = {row["cell"]: row for row in before.read("images.stored").iter_rows(named=True)}
    outcomes, accepted = [], set()

    def new_rows() -> Iterator[tuple[Row, int]]:
        for source in progress.track(sources, "Pictures"):
            cell = cells[source.cell]
            try:
                row = _row(source, cell, held.get(cell), may_replace and cell not in accepted)
            except InputError as error:
                outcomes.append((source.name, cell, "refused", str(error)))
                continue
            outcomes.append((source.name, cell, "repaired" if row["notes"] else "loaded", row["notes"]))
            accepted.add(cell)
            held[cell] = {key: value for key, value in row.items() if key != "content"}
            if "content" in row:
                yield row | {"name": source.cell}, len(row["content"]) // _BYTES_PER_POINT

    for batch in batches(new_rows()):
        open_study(path, create=True).write(
            record.register({row["name"]: row["cell"] for row in batch}),
            Call("images.add", rows=pl.DataFrame(batch), import_id=record.id),
        )
    return pl.DataFrame(outcomes, ["file", "cell", "status", "notes"], orient="row")
