"""Opening a DuckDB file, and running a named statement on it."""

import errno
import os
from pathlib import Path

import duckdb
import polars as pl

from queries.errors import BusyError, StudyError
from queries.statements import Call, literal

# DuckDB 1.x clients, which R and many notebooks still have, cannot open a file in the default 2.0 format.
WRITABLE = "type duckdb, storage_version 'v1.1.0'"
READ_ONLY = "type duckdb, read_only"


def explained(error: Exception) -> str:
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
        raise StudyError(f"{path.name} cannot be opened as a study: {explained(error)}") from error
    return connection


def execute(cursor: duckdb.DuckDBPyConnection, call: Call) -> duckdb.DuckDBPyConnection:
    """Run each statement of `call`, leaving the last one's result on the cursor."""
    for name, frame in call.frames.items():
        cursor.register(name, frame)
    for statement in cursor.extract_statements(call.sql):
        cursor.execute(statement, {name: call.parameters[name] for name in statement.named_parameters})
    return cursor


def fetch(cursor: duckdb.DuckDBPyConnection, call: Call) -> pl.DataFrame:
    for name, frame in call.frames.items():
        cursor.register(name, frame)
    (query,) = cursor.extract_statements(call.sql)
    return cursor.sql(query, params={name: call.parameters[name] for name in query.named_parameters}).pl()
