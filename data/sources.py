"""Files, folders and ZIPs as one stream of named files, one at a time and with nothing unpacked to disk."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from data.errors import InputError

MB = 1_000_000
MAX_FILE_BYTES = 256 * MB
MAX_UNPACKED_BYTES = 16_000 * MB
NO_FOLDER = "(no folder)"  # Where files that came in no folder are put, so that they take no label from it.
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class SourceFile(NamedTuple):
    """A file's name as shown to the user, the folder that holds it, and its bytes, or else why it has none.

    `origin` is the same whenever a file is read from the same place, and does not give that place away.
    """

    name: str
    folder: str
    content: bytes = b""
    problem: str | None = None
    origin: str = ""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def cell(self) -> str:
        """The file's name without `.CNG.swc` or its extension."""
        stem = PurePosixPath(self.name[:-3] if self.suffix == ".gz" else self.name).stem
        return (stem[:-4] if self.name.lower().endswith(".cng.swc") else stem).strip()


class _Entry(NamedTuple):
    file: SourceFile
    path: Path
    member: str | None = None


class Sources:
    """The files under `paths` that end in one of `suffixes` (such as `.swc`), in order of name within each path.

    `len` is known at once, and iterating reads them. A file that cannot be read, or is past a limit, is yielded with
    its `problem`, so that it need not stop the rest. A path that does not exist, or no file at all, is an InputError.
    `passed_over` names the files of other kinds in folders and ZIPs.
    """

    def __init__(
        self, paths: Iterable[Path | str], suffixes: Iterable[str], max_file_bytes: int = MAX_FILE_BYTES
    ) -> None:
        self._suffixes = tuple(suffixes)
        self._max_file_bytes = max_file_bytes
        self.passed_over: list[str] = []
        given = [Path(path) for path in paths]
        if missing := [str(path) for path in given if not path.exists()]:
            raise InputError(f"There is no file or folder {', '.join(missing)}.")
        self._entries = [entry for path in given for entry in self._list(path)]
        if not self._entries:
            raise InputError(f"No {' or '.join(self._suffixes)} file is in {', '.join(map(str, given))}.")

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def cells(self) -> list[str]:
        """The cell that each file is named after, known before any is read."""
        return [entry.file.cell for entry in self._entries]

    def __iter__(self) -> Iterator[SourceFile]:
        for (path, is_member), entries in groupby(self._entries, lambda entry: (entry.path, bool(entry.member))):
            if is_member:
                with zipfile.ZipFile(path) as archive:
                    yield from (_read(entry, archive) for entry in entries)
            else:
                yield from (_read(entry, None) for entry in entries)

    def _list(self, path: Path) -> Iterator[_Entry]:
        if not path.is_dir():
            yield from self._list_file(path, path.name)
            return
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
            for name in sorted(names):
                file = Path(folder, name)
                if self._is_wanted(inside := PurePosixPath(file.relative_to(path))):
                    yield from self._list_file(file, str(inside))

    def _is_wanted(self, name: PurePosixPath) -> bool:
        if any(map(_is_litter, name.parts)):
            return False
        if not (is_wanted := name.name.lower().endswith((*self._suffixes, ".zip"))):
            self.passed_over.append(_printable(str(name)))
        return is_wanted

    def _list_file(self, path: Path, name: str) -> Iterator[_Entry]:
        file = SourceFile(_printable(name), _printable(path.absolute().parent.name), origin=_origin(path))
        try:
            if not path.is_file():
                yield _Entry(file._replace(problem="not a regular file, or a link to a file that is gone"), path)
            elif file.suffix == ".zip":
                yield from self._list_archive(path)
            else:
                yield _Entry(file._replace(problem=self._objection(file, path.stat().st_size)), path)
        except _UNREADABLE as error:
            yield _Entry(file._replace(problem=_describe(error)), path)

    def _list_archive(self, path: Path) -> Iterator[_Entry]:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
        members = {
            name: info
            for name, info in sorted(members.items())
            if not info.filename.endswith(("/", "\\")) and self._is_wanted(name)
        }
        if (unpacked := sum(info.file_size for info in members.values())) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to {unpacked / MB:,.0f} MB, past the limit of {MAX_UNPACKED_BYTES / MB:,.0f} MB. "
                "Split it, or unpack it and import the folder."
            )
        for name, info in members.items():
            file = SourceFile(str(name), name.parent.name or _printable(path.stem), origin=_origin(path, name))
            yield _Entry(file._replace(problem=self._objection(file, info.file_size)), path, info.filename)

    def _objection(self, file: SourceFile, size: int) -> str | None:
        if file.suffix == ".zip":
            return "a ZIP inside a ZIP is not opened. Unpack the outer one first."
        if not file.name.lower().endswith(self._suffixes):
            return f"the name does not end in {' or '.join(self._suffixes)}"
        if size > self._max_file_bytes:
            return f"{size / MB:,.0f} MB is past the limit of {self._max_file_bytes / MB:,.0f} MB for one file"
        return None


def _read(entry: _Entry, archive: zipfile.ZipFile | None) -> SourceFile:
    if entry.file.problem:
        return entry.file
    try:
        if archive is None or entry.member is None:
            return entry.file._replace(content=entry.path.read_bytes())
        info = archive.getinfo(entry.member)
        if info.flag_bits & 1:
            return entry.file._replace(problem="it has a password. Unpack the ZIP and import the folder.")
        with archive.open(info) as member:
            return entry.file._replace(content=member.read(info.file_size + 1))  # bounded, should the size be false
    except _UNREADABLE as error:
        return entry.file._replace(problem=_describe(error))


def _origin(path: Path, member: object = "") -> str:
    return hashlib.sha256(os.fsencode(f"{path.resolve()}/{member}")).hexdigest()[:16]


def _describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"it cannot be read ({getattr(error, 'strerror', None) or error}). Copy or download it again."


def _is_litter(name: str) -> bool:
    """What operating systems and version control leave in folders."""
    return name == "__MACOSX" or (name.startswith(".") and name != "..")


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
