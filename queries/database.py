"""An open study file, and the three operations on it: read, write and publish."""

import glob
import re
import shutil
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb
import polars as pl

from queries import copies, migrate
from queries.connections import READ_ONLY, WRITABLE, attach, execute, explained, fetch
from queries.errors import BusyError, StudyError
from queries.statements import Call, literal

Content = Literal["public", "pseudonyms", "whole", "outline"]
_WORTH_REUSING_BYTES = 30_000_000


def copy_path(study: Path, *marks: str) -> Path:
    return study.with_name(".".join([study.stem, *marks, "readonly", "duckdb"]))


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A scratch name beside `target`, removed afterwards."""
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.draft")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        Path(f"{draft}.wal").unlink(missing_ok=True)


def remove_drafts(target: Path) -> None:
    """Remove the drafts of `target` that a killed process left."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.*.draft*"):
        draft.unlink(missing_ok=True)


def create(path: Path) -> None:
    """Make an empty study, which appears under its name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft(path) as draft:
        with attach(draft, WRITABLE) as connection:
            connection.begin()
            migrate.migrate(connection, 0)
            connection.commit()
        if not path.exists():
            draft.rename(path)


class Database:
    """Safe to share between threads: reads run side by side, writes one at a time."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path = path
        self._options = WRITABLE if writable else READ_ONLY
        self._connection = attach(path, self._options)
        self._failed: duckdb.DuckDBPyConnection | None = None
        self._reopening = threading.Lock()
        self._writing = threading.Lock()
        self._publishing = threading.Lock()
        self._backing_up = threading.Lock()

    def close(self) -> None:
        with self._backing_up, self._publishing, self._writing:
            self._connection.close()

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        """A checkpoint that fails, as on a full disk, loses nothing, but DuckDB must then open the file again."""
        with self._reopening:
            if self._failed is self._connection:
                self._connection.close()
                self._connection = attach(self.path, self._options)
            return self._connection.cursor()

    @contextmanager
    def _transaction(self) -> Iterator[duckdb.DuckDBPyConnection]:
        connection = self._connection
        try:
            with self._cursor() as cursor:
                cursor.execute("use study; begin")
                yield cursor
                cursor.commit()
        except (duckdb.Error, OSError) as error:
            if isinstance(error, duckdb.FatalException) or re.search(
                r'Database "study" has been invalid|for database "study"', str(error)
            ):
                self._failed = connection
                if "COMMIT succeeded and is durable" in str(error):
                    return
                raise BusyError(f"{self.path.name}: {explained(error)}") from error
            raise StudyError(f"{self.path.name}: {explained(error)}") from error

    def read(self, call: Call) -> pl.DataFrame:
        with self._transaction() as cursor:
            return fetch(cursor, call)

    def write(self, calls: Sequence[Call], token: str) -> None:
        """Apply all of `calls` or none. A token that was applied before is passed over, so a retry is safe."""
        with self._writing, self._transaction() as cursor:
            if execute(cursor, Call("study.begin_write", token=token)).fetchall() == [(0,)]:
                return
            for call in calls:
                execute(cursor, call)
                for name in call.frames:
                    cursor.unregister(name)
            changed = sorted(set().union(*(call.changes for call in calls)))
            if changed and execute(cursor, Call("study.revise", inputs=changed)).fetchall() != [(len(changed),)]:
                execute(cursor, Call("study.first_revision", inputs=changed))

    def upgrade(self) -> None:
        with self._writing, self._transaction() as cursor:
            migrate.migrate(cursor, execute(cursor, Call("study.format")).fetchall()[0][0])

    def publish(self, target: Path, content: Content) -> None:
        """Bring the copy at `target` up to date. One for readers is read-only, and lacks `bulk` and `internal`."""
        mode = self.path.stat().st_mode
        if content in ("whole", "outline"):
            with self._backing_up, self._writing_to(target, "backup", mode & 0o666) as cursor:
                if content == "whole":
                    execute(cursor, Call("copies.whole"))
                else:
                    copies.fill_outline(cursor)
            return
        with self._publishing:
            earlier = copies.published_state(target)
            if earlier and earlier.last_write == self.read(Call("study.last_write")).item():
                return
            earlier = earlier if earlier and self._is_worth_reusing(target, earlier) else None
            with self._writing_to(target, "published", mode & 0o444, is_new=earlier is None) as cursor:
                copies.fill_public(cursor, earlier, disguised=content == "pseudonyms")

    def _is_worth_reusing(self, copy: Path, shown: copies.State) -> bool:
        if copy.stat().st_size <= _WORTH_REUSING_BYTES:
            return False
        with self._transaction() as cursor:
            return copies.has_current_vectors(cursor, shown)

    @contextmanager
    def _writing_to(
        self, target: Path, alias: str, mode: int, *, is_new: bool = True
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        """A transaction on a new database, or on a duplicate of `target`, which it replaces once it is whole."""
        with _draft(target) as draft:
            if not is_new:
                draft.touch(mode | 0o600)
                shutil.copyfile(target, draft)
            with self._transaction() as cursor:
                cursor.execute(f"attach {literal(draft)} as {alias} ({WRITABLE})")
            try:
                draft.chmod(mode | 0o600)
                with self._transaction() as cursor:
                    yield cursor
                with self._transaction() as cursor:
                    cursor.execute(f"checkpoint {alias}")
            finally:
                with self._transaction() as cursor:
                    cursor.execute(f"detach database if exists {alias}")
            draft.chmod(mode)
            draft.replace(target)
