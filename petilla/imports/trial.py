"""Trying an import of files on a scratch copy of the study."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from petilla.studies import open_study
from petilla.work import progress


@contextmanager
def destination(path: Path, is_trial: bool) -> Iterator[Path]:
    """The study to import into. A trial's has no points, samples or measurements, so it cannot measure anew."""
    if not is_trial:
        yield path
        return
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        if path.exists():
            open_study(path).outline(copy)
        yield copy
    progress.note("This is a dry run: the study was not changed.")
