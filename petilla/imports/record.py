"""What every import shares: an id that its rows carry, and the cells that its names stand for."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from petilla.studies import open_study
from queries.statements import Call
from queries.study import Study


def resolve_cells(study: Study, names: Iterable[str]) -> dict[str, str]:
    """The cell that each name stands for: a known id or alias, in any letter case, or else a new cell of that name."""
    given = dict.fromkeys(names)
    known = dict(study.read("cells.names").iter_rows())
    spellings = Counter(name.casefold() for name in [*known, *given])
    # Letter case is overlooked only where one known name and one given name are all that is spelled so.
    folded = {name.casefold(): cell for name, cell in known.items() if spellings[name.casefold()] == 2}
    return {name: known.get(name) or folded.get(name.casefold(), name) for name in given}


class ImportRecord:
    """One import. It leaves no trace in the study until a write includes `register`."""

    def __init__(self, kind: str, file: str, *, is_simulated: bool = False) -> None:
        self.id = uuid.uuid4().hex[:12]
        self._fields = {"import_id": self.id, "kind": kind, "file": file, "is_simulated": is_simulated}

    def register(self, cells: Mapping[str, str]) -> Call:
        """The write that records this import and creates its cells, given as from `resolve_cells`."""
        names = pl.DataFrame([list(cells), list(cells.values())], {"name": pl.String, "cell": pl.String}, orient="col")
        return Call("cells.register", names=names, **self._fields)


def summary(**facts: object) -> pl.DataFrame:
    """What an import of a table prints: one row per fact."""
    rows = [(name.replace("_", " "), str(value)) for name, value in facts.items() if value not in (None, "")]
    return pl.DataFrame(rows, ["item", "value"], orient="row")


class Plan(NamedTuple):
    """An import of a table, checked and not yet written. It has no writes if the study has it all already."""

    path: Path
    writes: list[Call]
    summary: pl.DataFrame
    preview: pl.DataFrame
    afterwards: Callable[[Study], object] | None = None

    def apply(self) -> pl.DataFrame:
        """Write it in one transaction, creating the study if need be, and return the summary."""
        study = open_study(self.path, create=True)
        if self.writes:
            study.write(*self.writes)
        if self.afterwards:
            self.afterwards(study)
        return self.summary


@contextmanager
def study_or_blank(path: Path) -> Iterator[Study]:
    """The study to check an import against. If there is none, a scratch one: a refused import creates nothing."""
    with TemporaryDirectory() as scratch:
        yield open_study(path) if path.exists() else Study.open(Path(scratch, path.name), create=True)
