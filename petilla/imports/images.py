"""Importing scanned drawings of cells."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from data.images import SUFFIXES, Picture, read_picture
from data.sources import SourceFile, Sources
from petilla.contents.trees import batches
from petilla.imports.files import Intake, names_of
from petilla.imports.record import ImportRecord, study_or_blank
from petilla.names import listed
from petilla.studies import open_study
from queries.statements import Call

_BYTES_PER_POINT = 16  # Weighs pictures against the points by which a batch is bounded.


def _read(source: SourceFile) -> Picture:
    return read_picture(source.content)


def import_images(path: Path, paths: Sequence[Path], *, may_replace: bool = False) -> pl.DataFrame:
    """Import pictures, folders and ZIPs into the study at `path`, and return `file, cell, status, notes`."""
    sources = Sources(paths, SUFFIXES)
    record = ImportRecord("images", listed((given.name for given in paths), 3))
    with study_or_blank(path) as before:
        intake = Intake(before, sources, before.read("images.stored"), "picture", may_replace=may_replace)

    for batch in batches(
        (file, len(file.read.content) // _BYTES_PER_POINT) for file in intake.accept(_read) if file.read
    ):
        rows = [
            (cell, source.name, sha256, "; ".join(picture.repairs), picture.content)
            for source, cell, sha256, picture in batch
        ]
        pictures = pl.DataFrame(rows, ["cell", "file", "sha256", "notes", "content"], orient="row")
        open_study(path, create=True).write(
            record.register(names_of(batch)), Call("images.add", rows=pictures, import_id=record.id)
        )
    stored = open_study(path).read("images.stored").select("cell", "notes").rows() if path.exists() else []
    return intake.report({cell: (bool(notes), [notes]) for cell, notes in stored})
