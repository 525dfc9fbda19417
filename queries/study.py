"""A study, reached through its file when that is free and through its holder when it is not."""

import random
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import polars as pl

from queries import database, migrate
from queries.database import Database
from queries.errors import BusyError, StudyError
from queries.holder import Holder
from queries.statements import Call
from queries.wire import Remote

T = TypeVar("T")
P = ParamSpec("P")

RETRY_SECONDS = 15.0

_holders: dict[Path, Holder] = {}
# File locks belong to the process, and closing any handle drops them all: so one thread at a time opens a file.
_opening: defaultdict[Path, threading.RLock] = defaultdict(threading.RLock)
_kept: dict[Path, Database | None] = {}  # Within `Study.reading`: the file, once it has been opened.


def _patiently(attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + RETRY_SECONDS
    while True:
        try:
            return attempt()
        except BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(random.uniform(0.01, 0.1))


class Study:
    """Cheap to make, and holds nothing between operations unless `hold` is called."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.inputs_read: set[str] = set()
        self.inputs_listed: set[str] = set()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Study) and (type(self), self.path) == (type(other), other.path)

    def __hash__(self) -> int:
        return hash(self.path)

    @classmethod
    def open(cls, path: Path, *, create: bool = False) -> Self:
        """Check the file's format, and upgrade an older one."""
        study = cls(path)
        if path.name.endswith(".readonly.duckdb"):
            raise StudyError(f"{path.name} is a read-only copy. Give the study itself.")
        if not study.path.exists():
            if not create:
                raise StudyError(f"There is no study at {path}. An import creates one.")
            database.create(study.path)
        with study.reading():
            if not study.read("study.is_study").item():
                raise StudyError(f"{path.name} is a DuckDB file, but not a Petilla study.")
            found, latest = study.read("study.format").item(), migrate.latest_format()
        if found > latest:
            raise StudyError(
                f"{path.name} has format {found}, and this Petilla reads up to format {latest}. "
                "Upgrade Petilla to open it. The file was not changed."
            )
        if found < latest:
            with _opening[study.path]:
                study._close_kept()
                with closing(_patiently(lambda: Database(study.path, writable=True))) as opened:
                    opened.upgrade()
        return study

    @property
    def name(self) -> str:
        return self.path.stem

    def read(self, name: str, /, **arguments: Any) -> pl.DataFrame:
        """The result of a named query."""
        call = Call(name, **arguments)
        self.inputs_read |= call.reads
        self.inputs_listed |= call.lists
        return self._operate(lambda opened: opened.read(call), writable=False)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Open the file once for several reads, which saves most of their time. Writers wait, so compute outside."""
        with _opening[self.path]:
            if self.path not in _holders and self.path not in _kept:
                _kept[self.path] = None
                try:
                    yield
                finally:
                    self._close_kept()
                    del _kept[self.path]
                return
        yield

    def _close_kept(self) -> None:
        if opened := _kept.get(self.path):
            _kept[self.path] = None
            opened.close()

    def write(self, *calls: Call) -> None:
        """Apply `calls` in one transaction, which is on disk when this returns."""
        token = str(uuid.uuid4())
        self._operate(lambda opened: opened.write(calls, token), writable=True)

    def publish(self, target: Path | None = None) -> Path:
        """Bring the read-only copy up to date, and say where it is."""
        return self._copy(target or database.copy_path(self.path), "public")

    def back_up(self, target: Path) -> None:
        """Write the whole study, as it is at one moment, to a new file."""
        if target.exists():
            raise StudyError(f"{target} exists already. Give the backup a new name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        self._copy(target.resolve(), "whole")

    def outline(self, target: Path) -> None:
        """Write a study that is this one without its points, samples and measurements."""
        self._copy(target.resolve(), "outline")

    def _copy(self, target: Path, content: database.Content) -> Path:
        self._operate(lambda opened: opened.publish(target, content), writable=False)
        return target

    def hold(self) -> None:
        """Keep the file open in this process, and serve it to others, until `release_all`."""
        with _opening[self.path]:
            if self.path not in _holders:
                _patiently(self._try_to_hold)

    def _try_to_hold(self) -> None:
        try:
            _holders[self.path] = Holder(self.path)
        except BusyError:
            Remote(self.path).read(Call("study.format"))  # Another dashboard has it, and serves this one.

    def _operate(self, operation: Callable[[Database | Remote], T], *, writable: bool) -> T:
        def attempt() -> T:
            with _opening[self.path]:
                holder = _holders.get(self.path)
                if holder is None:
                    if not self.path.exists():
                        raise StudyError(f"{self.path.name} has been moved or deleted.")
                    try:
                        if self.path in _kept and not writable:
                            kept = _kept[self.path] = _kept[self.path] or Database(self.path, writable=False)
                            return operation(kept)
                        self._close_kept()
                        with closing(Database(self.path, writable=writable)) as opened:
                            return operation(opened)
                    except BusyError:
                        pass
            return operation(holder.database if holder else Remote(self.path))

        return _patiently(attempt)


def in_one_opening(load: Callable[Concatenate[Study, P], T]) -> Callable[Concatenate[Study, P], T]:
    """Run a function that only loads within `Study.reading`."""

    @wraps(load)
    def together(study: Study, /, *arguments: P.args, **options: P.kwargs) -> T:
        with study.reading():
            return load(study, *arguments, **options)

    return together


def release_all() -> None:
    """Let go of every study that this process holds."""
    while _holders:
        _holders.popitem()[1].release()
