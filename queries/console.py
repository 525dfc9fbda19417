"""Users' own SQL, run on the read-only copy with no way to write or to reach other files."""

from pathlib import Path

import duckdb
import polars as pl

from queries.database import READ_ONLY, attach, execute
from queries.errors import StudyError
from queries.statements import Call

_READING = {duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN}


def run_query(copy: Path, sql: str) -> pl.DataFrame:
    with attach(copy, READ_ONLY) as connection:
        try:
            execute(connection, Call("study.confine"))
            statements = connection.extract_statements(sql)
            # A PIVOT is parsed as the creation of a temporary type, then a SELECT.
            if not statements or statements[-1].type not in _READING:
                raise StudyError("Only a query that reads can run here, such as SELECT, DESCRIBE or SHOW TABLES.")
            return connection.sql(sql).pl()
        except duckdb.Error as error:
            raise StudyError(str(error)) from error
