"""Where the dashboard keeps the reports and exports that it has made, until they are outdated or it stops."""

import hashlib
import io
import shutil
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from petilla.studies import revisions, settings
from queries.study import Study

EXPORT_MARK = "To make a study from this folder: petilla import export"


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="petilla-downloads-")


def discard_all() -> None:
    """A server that is told to stop runs no exit handlers, so it calls this."""
    _scratch().cleanup()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def place(study: Study, name: str) -> Path:
    """The path for the file `name` of the study as it is now. Those of its earlier states are removed."""
    state = sorted(revisions(study).items()), sorted(settings(study).items()), study.read("runs.all")["run"].to_list()
    folder = Path(_scratch().name, _digest(study.path), _digest(state))
    for earlier in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(earlier, ignore_errors=True)
    return folder / name


def content(path: Path) -> bytes:
    """A file's bytes, or a folder as a ZIP."""
    if path.is_file():
        return path.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(path.rglob("*")):
            archive.write(file, file.relative_to(path.parent))
    return packed.getvalue()
