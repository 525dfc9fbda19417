"""An open study file, and the three operations on it: read, write and publish."""

import errno
import glob
import os
import re
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb
import polars as pl

from queries import migrate
from queries.disguise import RATER_COLUMNS, disguise
from queries.errors import BusyError, StudyError
from queries.statements import Call, literal

# DuckDB 1.x clients, which R and many notebooks still have, cannot open a file in the default 2.0 format.
_WRITABLE = "type duckdb, storage_version 'v1.1.0'"
READ_ONLY = "type duckdb, read_only"

Content = Literal["public", "pseudonyms", "whole"]
# The tables that could give a rater away by more than the id, each with how it is read and written for a copy.
_CLUES = {
    "rating_history": ("study.history_without_clues", "study.copy_history"),
    "imports": ("study.imports_without_clues", "study.copy_rows"),
}


def _explained(error: Exception) -> str:
    if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
        return "the disk is full, so this was not written. All that was saved before is safe. Free some space."
    # A guard in the SQL refuses with error('…'), which DuckDB reports as invalid input.
    return str(error).removeprefix("Invalid Input Error: ")


def attach(path: Path, options: str) -> duckdb.DuckDBPyConnection:
    """A new DuckDB instance with `path` as its database `study`. `connect(path)` would reuse a replaced file."""
    # A checkpoint that merges row groups takes memory in proportion to the study, so it is told not to.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "max_vacuum_tasks": 0})
    try:
        connection.execute(f"set enable_progress_bar = false; attach {literal(path)} as study ({options}); use study")
    except duckdb.Error as error:
        connection.close()
        if "set lock" in str(error) or "already open" in str(error):
            raise BusyError(f"{path.name} is open in another program. Close it there, and try again.") from error
        raise StudyError(f"{path.name} cannot be opened as a study: {_explained(error)}") from error
    return connection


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
        with attach(draft, _WRITABLE) as connection:
            connection.begin()
            migrate.migrate(connection, 0)
            connection.commit()
        if not path.exists():
            draft.rename(path)


def execute(cursor: duckdb.DuckDBPyConnection, call: Call) -> duckdb.DuckDBPyConnection:
    """Run each statement of `call`, leaving the last one's result on the cursor."""
    for name, frame in call.frames.items():
        cursor.register(name, frame)
    for statement in cursor.extract_statements(call.sql):
        cursor.execute(statement, {name: call.parameters[name] for name in statement.named_parameters})
    return cursor


def _fetch(cursor: duckdb.DuckDBPyConnection, call: Call) -> pl.DataFrame:
    for name, frame in call.frames.items():
        cursor.register(name, frame)
    (query,) = cursor.extract_statements(call.sql)
    return cursor.sql(query, params={name: call.parameters[name] for name in query.named_parameters}).pl()


class Database:
    """Safe to share between threads: reads run side by side, writes one at a time."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path = path
        self._options = _WRITABLE if writable else READ_ONLY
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
                raise BusyError(f"{self.path.name}: {_explained(error)}") from error
            raise StudyError(f"{self.path.name}: {_explained(error)}") from error

    def read(self, call: Call) -> pl.DataFrame:
        with self._transaction() as cursor:
            return _fetch(cursor, call)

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
        """Bring the copy at `target` up to date. Unless whole, it is read-only and lacks `bulk` and `internal`."""
        mode = self.path.stat().st_mode
        if content == "whole":
            with self._backing_up, self._writing_to(target, "backup", mode & 0o666) as cursor:
                execute(cursor, Call("study.copy_whole"))
            return
        with self._publishing:
            if self.read(Call("study.last_write")).item() != _published_write(target):
                with self._writing_to(target, "published", mode & 0o444) as cursor:
                    _copy_public_tables(cursor, disguised=content == "pseudonyms")

    @contextmanager
    def _writing_to(self, target: Path, alias: str, mode: int) -> Iterator[duckdb.DuckDBPyConnection]:
        """A transaction on a new database, which replaces `target` once all of it is in its file."""
        with _draft(target) as draft:
            with self._transaction() as cursor:
                cursor.execute(f"attach {literal(draft)} as {alias} ({_WRITABLE})")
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


def _copy_public_tables(cursor: duckdb.DuckDBPyConnection, *, disguised: bool) -> None:
    execute(cursor, Call("study.copy_schema"))
    pseudonyms = dict(execute(cursor, Call("study.pseudonyms")).fetchall())
    naming = {name for (name,) in execute(cursor, Call("study.rater_tables", columns=list(RATER_COLUMNS))).fetchall()}
    for (table,) in execute(cursor, Call("study.public_tables")).fetchall():
        if disguised and table in (*naming, *_CLUES):
            source, insert = _CLUES.get(table, ("study.table", "study.copy_rows"))
            rows = disguise(_fetch(cursor, Call(source, table=table)), pseudonyms)
            execute(cursor, Call(insert, table=table, rows=rows))
        else:
            execute(cursor, Call("study.copy_table", table=table))
    execute(cursor, Call("study.stamp_copy"))


def _published_write(copy: Path) -> str | None:
    """The last write that a copy holds, or None if there is no usable copy."""
    try:
        with attach(copy, READ_ONLY) as connection:
            return str(execute(connection, Call("study.published_write")).fetchall()[0][0])
    except (StudyError, duckdb.Error):
        return None
