"""The numbered migrations that make and upgrade a study.

Migration N is the folder `migrations/N`, whose files run in name order. The `--` lines above a `create` and the
`--` text after each of its columns become their COMMENTs. A table made `as from` another takes its columns' too.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import duckdb

from queries.statements import Call, literal

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("[0-9]*"))

_CREATE = re.compile(r"((?:^-- .*\n)+)create (?:or replace )?(table|view) ([\w.]+) \(\n((?:.*\n)*?)\)", re.MULTILINE)
_COPY = re.compile(r"((?:^-- .*\n)+)create (table) ([\w.]+) as from ([\w.]+);", re.MULTILINE)
_COLUMN = re.compile(r'^ +("?\w+"?).*?-- (.+)$', re.MULTILINE)


def latest_format() -> int:
    return int(MIGRATIONS[-1].name)


def _comments(sql: str) -> Iterator[str]:
    created = _CREATE.findall(sql)
    columns_of = {name: columns for _, _, name, columns in created}
    copies = [(heading, kind, name, columns_of[original]) for heading, kind, name, original in _COPY.findall(sql)]
    for heading, kind, name, columns in created + copies:
        yield f"comment on {kind} {name} is {literal(' '.join(line[3:] for line in heading.splitlines()))}"
        for column, text in _COLUMN.findall(columns):
            yield f"comment on column {name}.{column} is {literal(text)}"


def migrate(connection: duckdb.DuckDBPyConnection, current: int) -> None:
    """Apply every migration after format `current`. The caller supplies the transaction."""
    for folder in MIGRATIONS:
        if int(folder.name) > current:
            for file in sorted(folder.glob("*.sql")):
                sql = file.read_text(encoding="utf-8")
                connection.execute(sql)
                connection.execute(";".join(_comments(sql)))
            connection.execute(Call("study.add_format").sql, {"version": int(folder.name)})
