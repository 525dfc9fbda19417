"""What the imports of files share: whether a file is known, replaces another or clashes, and what became of each."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl

from analytics.errors import AnalysisError
from data.errors import InputError
from data.sources import SourceFile, Sources
from petilla.imports.record import resolve_cells
from petilla.work.parallel import map_tasks
from queries.study import Study


class File(NamedTuple):
    """A file on its way in. Without a problem and without `read`, the study has it already."""

    source: SourceFile
    cell: str
    sha256: str
    read: Any = None

    def refused(self, problem: str) -> "File":
        return self._replace(source=self.source._replace(content=b"", problem=problem), read=None)


def names_of(files: Iterable[File]) -> dict[str, str]:
    """What `ImportRecord.register` takes."""
    return {file.source.cell: file.cell for file in files}


def _examine(file: File, reader: Callable[..., Any], options: tuple[Any, ...] | None) -> File:
    """Read one file, in any process. One that comes without options is not to be read."""
    try:
        read = None if options is None else reader(file.source, *options)
    except (InputError, AnalysisError) as error:
        return file.refused(" ".join(str(error).split()))
    except Exception as error:  # One file must not stop the rest.
        return file.refused(f"a fault in Petilla, which is worth reporting: {type(error).__name__}: {error}")
    return file._replace(source=file.source._replace(content=b""), read=read)


class Intake:
    """Files against what a study held when their import began.

    `held` has a row for each cell with a file of this kind, which `noun` names: its `cell, file, sha256`, and its
    `origin` where a file that is edited in place replaces it unasked.
    """

    def __init__(self, study: Study, sources: Sources, held: pl.DataFrame, noun: str, *, may_replace: bool) -> None:
        self.held = {row["cell"]: row for row in held.iter_rows(named=True)}
        self._sources, self._noun, self._may_replace = sources, noun, may_replace
        self._cells = resolve_cells(study, sources.cells)
        self._outcomes: list[File] = []

    def accept(
        self,
        reader: Callable[..., Any],
        options: Callable[[str], tuple[Any, ...]] = lambda cell: (),
        *,
        again: Collection[str] = (),
        jobs: int = 1,
    ) -> Iterator[File]:
        """The first sound file of each cell, with what `reader(source, *options(cell))` gives for it.

        A file that the study has is not read, unless its cell is in `again`.
        """
        tasks = (
            (file, reader, options(file.cell) if self._is_due(file, again) else None)
            for file in map(self._admit, self._sources)
        )
        description, total = f"{self._noun.capitalize()}s", len(self._sources)
        accepted: dict[str, File] = {}
        for file in map_tasks(_examine, tasks, jobs=jobs, description=description, total=total):
            first = accepted.get(file.cell)
            if first and file.sha256 != first.sha256:
                file = file.refused(f"{first.source.name} is already this cell. Rename one of the two files.")
            self._outcomes.append(file._replace(read=None))
            if not first and not file.source.problem:
                accepted[file.cell] = self._outcomes[-1]
                yield file

    def _admit(self, source: SourceFile) -> File:
        file = File(source, self._cells[source.cell], hashlib.sha256(source.content).hexdigest())
        if source.problem or not file.cell:
            return file.refused(source.problem or "the file has no name for the cell to take. Rename it.")
        if self._replaces(file) and not (self._may_replace or self.held[file.cell].get("origin") == source.origin):
            return file.refused(
                f"the cell already has another {self._noun}, from an earlier import of {self.held[file.cell]['file']}. "
                "Rename this file, or import it with --replace."
            )
        return file

    def _replaces(self, file: File) -> bool:
        return file.cell in self.held and self.held[file.cell]["sha256"] != file.sha256

    def _is_due(self, file: File, again: Collection[str]) -> bool:
        return not file.source.problem and (file.cell not in self.held or file.cell in again or self._replaces(file))

    def report(self, stored: Mapping[str, tuple[bool, list[str | None]]]) -> pl.DataFrame:
        """`file, cell, status, notes`, given whether each cell's file was repaired and what there is to say of it.

        That is to be told from the study, so that a repeated import prints what the first did.
        """
        rows = []
        for file in self._outcomes:
            status, notes = "refused", file.source.problem
            if not notes:
                is_repaired, remarks = stored[file.cell]
                replaced = f"replaced the cell's earlier {self._noun}" if self._replaces(file) else None
                status, notes = "repaired" if is_repaired else "loaded", "; ".join(filter(None, [replaced, *remarks]))
            rows.append((file.source.name, file.cell, status, notes))
        return pl.DataFrame(rows, ["file", "cell", "status", "notes"], orient="row")
