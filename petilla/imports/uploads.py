"""Files dropped on the Import page: unpacked into a scratch folder, and sorted by what they seem to hold."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from data import images
from data.errors import InputError
from data.morphology import formats
from data.sources import NO_FOLDER, SourceFile, Sources
from data.tables.cells import cell_names
from data.tables.kinds import TableKind, guess_kind
from data.tables.reading import CELL_HEADINGS, read_table
from petilla.publishing.takeaways import EXPORT_MARK

_GROUPS = {"morphologies": formats.SUFFIXES, "recordings": (".abf", ".nwb"), "images": images.SUFFIXES}
_TABLES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet")
SUFFIXES = (*(suffix for suffixes in _GROUPS.values() for suffix in suffixes), *_TABLES, ".toml")
_MOST_FILE_BYTES = 1_000_000_000
_UNKNOWN = "Petilla reads no file of this kind"


class UploadedTable(NamedTuple):
    """`text` is empty if the file could not be read without the user's help."""

    path: Path
    kind: TableKind
    text: pl.DataFrame

    def column_of(self, names: Collection[str]) -> str | None:
        """The column that holds most of `names`, if any holds one."""
        found = {values.name: cell_names(values).is_in(list(names)).sum() for values in self.text}
        return max((column for column in found if found[column]), key=found.__getitem__, default=None)


def _inside(folder: Path, name: str) -> Path:
    """A place under `folder` for a name that came from outside."""
    return folder.joinpath(*(part for part in PurePosixPath(name.replace("\\", "/")).parts if part not in ("/", "..")))


def _is_prose(name: str, text: pl.DataFrame, content: bytes) -> bool:
    is_named_so = re.match(r"(?i)read.?me|licen[cs]e", PurePosixPath(name).name)
    return bool(is_named_so) or (text.width < 2 and not re.search(rb"[\t;,|]", content))


class Upload:
    """`groups` counts the files in each folder that a command imports whole. The scratch folder goes with this."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._scratch = TemporaryDirectory(prefix="petilla-upload-")
        self.folder = Path(self._scratch.name)
        self.groups: dict[str, int] = {}
        self.file_cells: set[str] = set()
        self.tables: list[UploadedTable] = []
        self.schemes: list[Path] = []
        self.problems: list[tuple[str, str]] = []
        self.is_export = False
        with TemporaryDirectory() as received:
            dropped = Path(received, NO_FOLDER)
            for name, content in files:
                if name.lower().endswith((*SUFFIXES, ".zip")):
                    self._save(_inside(dropped, name), name, content)
                elif not PurePosixPath(name).name.startswith("."):
                    self.problems.append((name, _UNKNOWN))
            try:
                sources = Sources([dropped], SUFFIXES, _MOST_FILE_BYTES)
            except InputError:
                return
            self.problems += [(name, _UNKNOWN) for name in sources.passed_over]
            for source in sources:
                if source.name.endswith("README.txt") and EXPORT_MARK.encode() in source.content:
                    self.is_export = True
                elif source.problem:
                    self.problems.append((source.name, source.problem))
                else:
                    self._sort(f"{source.folder}/{PurePosixPath(source.name).name}", source.suffix, source.content)

    def _save(self, path: Path, name: str, content: bytes) -> bool:
        if path.exists():
            if path.read_bytes() != content:
                self.problems.append((name, "another file has the same name; rename one of the two"))
            return False
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return True

    def _sort(self, name: str, suffix: str, content: bytes) -> None:
        group = next((group for group, suffixes in _GROUPS.items() if suffix in suffixes), None)
        kind, text = TableKind.cells, pl.DataFrame()
        if suffix in _TABLES:
            try:
                table = read_table(name, content, expect=[*CELL_HEADINGS, "time", "time (ms)", "time (s)"])
                kind, text = guess_kind(table), table.frame
            except InputError:
                pass  # The page shows the cause when it checks the table.
            if suffix == ".txt" and _is_prose(name, text, content):
                self.problems.append((PurePosixPath(name).name, "this is text, not a table"))
                return
            group = "recordings" if kind is TableKind.recording else None
        path = _inside(self.folder / (group or "tables"), name)
        if not self._save(path, name, content):
            return
        if group:
            self.file_cells.add(SourceFile(name, "").cell)
            self.groups[group] = self.groups.get(group, 0) + 1
        elif suffix == ".toml":
            self.schemes.append(path)
        else:
            self.tables.append(UploadedTable(path, kind, text))
