"""What goes into a copy of a study. A read-only copy is attached as `published`, and any other as `backup`."""

from pathlib import Path
from typing import NamedTuple

import duckdb

from queries.connections import READ_ONLY, attach, execute, fetch
from queries.disguise import RATER_COLUMNS, disguise
from queries.errors import StudyError
from queries.statements import Call

_VECTORS = "measurement_vectors"
# The tables that could give a rater away by more than the id, each with how it is read and written for a copy.
_CLUES = {
    "rating_history": ("copies.history_without_clues", "copies.history"),
    "imports": ("copies.imports_without_clues", "copies.rows"),
}


class State(NamedTuple):
    """Identifies a moment in a study's life, and the measurements that it then had."""

    last_write: str
    measured: str


def state(cursor: duckdb.DuckDBPyConnection) -> State:
    return State(*(fetch(cursor, Call(name)).item() for name in ("study.last_write", "copies.measured")))


def published_state(copy: Path) -> State | None:
    """What a read-only copy shows, or None if there is no usable copy."""
    try:
        with attach(copy, READ_ONLY) as connection:
            return next((State(*row) for row in execute(connection, Call("copies.published")).fetchall()), None)
    except (StudyError, duckdb.Error):
        return None


def has_current_vectors(cursor: duckdb.DuckDBPyConnection, published: State | None) -> bool:
    """Whether a read-only copy is of this very study, and no measurement has changed since."""
    return bool(
        published
        and published.measured == state(cursor).measured
        and fetch(cursor, Call("copies.is_ancestor", last_write=published.last_write)).item()
    )


def fill_public(cursor: duckdb.DuckDBPyConnection, earlier: State | None, *, disguised: bool) -> None:
    """Fill a new file, or one that shows the `earlier` state. Its measurements, nearly all its size, may then stay."""
    tables = fetch(cursor, Call("study.public_tables")).to_series().to_list()
    if has_current_vectors(cursor, earlier):
        tables.remove(_VECTORS)
    for call in [Call("copies.empty", table=table) for table in tables] if earlier else [Call("copies.public_schema")]:
        execute(cursor, call)
    pseudonyms = dict(execute(cursor, Call("study.pseudonyms")).fetchall())
    naming = fetch(cursor, Call("copies.rater_tables", columns=list(RATER_COLUMNS))).to_series()
    for table in tables:
        if disguised and table in (*naming, *_CLUES):
            source, insert = _CLUES.get(table, ("study.table", "copies.rows"))
            rows = disguise(fetch(cursor, Call(source, table=table)), pseudonyms)
            execute(cursor, Call(insert, table=table, rows=rows))
        else:
            execute(cursor, Call("copies.table", table=table))
    execute(cursor, Call("copies.stamp", **state(cursor)._asdict()))


def fill_outline(cursor: duckdb.DuckDBPyConnection) -> None:
    """All that an import checks its files against: not the points, samples and measurements."""
    execute(cursor, Call("copies.outline"))
    for table in fetch(cursor, Call("study.public_tables")).to_series():
        if table != _VECTORS:
            execute(cursor, Call("copies.outline_table", table=table))
