"""The named statements in `queries/sql`, and a call of one with its arguments.

`-- name: votes` in `sql/ratings.sql` opens the statement `ratings.votes`. Under it, `-- reads:` or `-- changes:`
lists the kinds of input that it depends on or alters, which is all that staleness is derived from. `-- lists:`
marks a query of what there is to choose from: a page's cache follows it, but no run goes stale by it.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

_FOLDER = Path(__file__).parent / "sql"


class Statement(NamedTuple):
    sql: str
    reads: tuple[str, ...]
    lists: tuple[str, ...]
    changes: tuple[str, ...]


def _directive(name: str, sql: str) -> tuple[str, ...]:
    found = re.search(rf"^-- {name}: (.+)$", sql, re.MULTILINE)
    return tuple(found[1].split(", ")) if found else ()


@cache
def statements(topic: str) -> dict[str, Statement]:
    """All statements of one file, by name."""
    text = (_FOLDER / f"{topic}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {
        name: Statement(sql, *(_directive(kind, sql) for kind in Statement._fields[1:]))
        for name, sql in zip(parts[::2], parts[1::2], strict=True)
    }


def identifier(name: str) -> str:
    """`table` or `schema.table`, quoted."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in name.split("."))


def literal(text: object) -> str:
    """A quoted string, for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


class Call:
    """A named statement with its arguments.

    A frame is a table of that name in the SQL, `table` fills `{table}`, and any other value is a `$parameter`.
    """

    def __init__(self, name: str, /, **arguments: Any) -> None:
        self.name = name
        self.frames = {key: value for key, value in arguments.items() if isinstance(value, pl.DataFrame)}
        self.parameters = {key: value for key, value in arguments.items() if key not in self.frames}
        topic, statement = name.split(".")
        self._statement = statements(topic)[statement]

    @property
    def sql(self) -> str:
        return self._statement.sql.replace("{table}", identifier(self.parameters.get("table", "")))

    @property
    def reads(self) -> set[str]:
        return {kind.format_map(self.parameters) for kind in self._statement.reads}

    @property
    def lists(self) -> set[str]:
        return set(self._statement.lists)

    @property
    def changes(self) -> set[str]:
        return {kind.format_map(self.parameters) for kind in self._statement.changes}


def append(table: str, rows: pl.DataFrame) -> Call:
    """Insert `rows` into `table`, matching columns by name."""
    return Call("study.append", table=table, rows=rows)
