"""Users' own SQL, run on the read-only copy with no way to write or to reach other files."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl

from queries.connections import READ_ONLY, attach, execute
from queries.errors import StudyError
from queries.statements import Call

# A PIVOT is a MULTI. The kind only serves a clear message: what stops a write is that the copy is attached read-only.
_READING = {duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN, duckdb.StatementType.MULTI}
_NOT_IN_POLARS = ("INTERVAL", "UNION", "BIT", "BIGNUM", "VARIANT", "TIME WITH TIME ZONE", "UHUGEINT", "GEOMETRY")


class Limits(NamedTuple):
    seconds: float
    megabytes: int
    threads: int
    rows: int | None = None

    @property
    def out_of_time(self) -> str:
        return f"The query ran for more than {self.seconds:g} s, and was stopped."

    @property
    def out_of_memory(self) -> str:
        return f"The query needed more than {self.megabytes:,} MB of memory, and was stopped. Filter or aggregate it."


def _frame(result: duckdb.DuckDBPyRelation, rows: int | None) -> pl.DataFrame:
    """The first `rows` rows, with the types that a frame cannot hold as text."""
    as_text = [any(name in str(kind) for name in _NOT_IN_POLARS) and kind.id != "enum" for kind in result.types]
    if any(as_text):
        columns = [duckdb.SQLExpression(f"#{place}") for place in range(1, len(as_text) + 1)]
        cast = [column.cast("text") if is_cast else column for column, is_cast in zip(columns, as_text, strict=True)]
        result = result.select(*(column.alias(name) for column, name in zip(cast, result.columns, strict=True)))
    return (result if rows is None else result.limit(rows)).pl()


def run_query(copy: Path, sql: str, limits: Limits) -> pl.DataFrame:
    """DuckDB's own limits are soft, so a server calls this only in a child process."""
    with attach(copy, READ_ONLY) as connection:
        deadline, alarm = time.monotonic() + limits.seconds, threading.Timer(limits.seconds, connection.interrupt)
        alarm.start()
        try:
            execute(connection, Call("study.confine", threads=limits.threads, memory=f"{limits.megabytes}MB"))
            statements = connection.extract_statements(sql)
            kind = statements[-1].type if statements else None
            if kind not in _READING or (result := connection.sql(sql)) is None:
                raise StudyError("Only a query that reads can run here, such as SELECT, DESCRIBE or SHOW TABLES.")
            return _frame(result, None if kind == duckdb.StatementType.EXPLAIN else limits.rows)
        except (duckdb.Error, OSError, MemoryError) as error:
            if time.monotonic() >= deadline:
                raise StudyError(limits.out_of_time) from error
            if isinstance(error, MemoryError) or "Out of Memory Error" in str(error):
                raise StudyError(limits.out_of_memory) from error
            raise StudyError(str(error)) from error
        finally:
            alarm.cancel()
