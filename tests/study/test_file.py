import shutil

import duckdb
import pytest

from queries import database, migrate
from queries.database import Database
from queries.errors import StudyError
from queries.statements import Call
from queries.study import Study

PUBLIC = {
    "cells": "cell",
    "cell_attributes": "cell, name, value",
    "raters": "rater, is_included",
    "ratings": "cell, rater, feature, category",
    "vote_counts": "cell, feature, category, votes",
    "majority_labels": "cell, feature, category, votes, raters, is_tied",
    "measurements": "cell, source, measure, value",
    "measures": "source, measure, unit, definition",
    "sweeps": "cell, sweep, current_pa, spikes",
    "runs": "run, analysis, parameters, seed, version, started_at, seconds, is_stale",
}


@pytest.fixture
def study(cli, tmp_path, written):
    path = tmp_path / "s.duckdb"
    cli.table("import", "ratings", path, written("r.csv", "cell,A,B\n1,x,x\n2,x,y\n"))
    return path


def test_the_public_names_are_there(cli, study):
    for table, columns in PUBLIC.items():
        assert cli("sql", study, f"select {columns} from {table}", "--format", "csv").output.startswith(
            columns.replace(" ", "")
        )


def test_every_table_and_column_has_a_comment(study):
    with duckdb.connect(study, read_only=True) as connection:
        bare = connection.sql("""
            select table_name, column_name from duckdb_columns() where not internal and comment is null
            union all select table_name, null from duckdb_tables() where comment is null
            union all select view_name, null from duckdb_views() where not internal and comment is null
        """).fetchall()
    assert bare == []


def test_a_newer_format_is_refused_untouched(cli, study, written):
    with duckdb.connect(study) as connection:
        connection.execute("insert into study_format (version) values (999)")
    table, before = written("c.csv", "cell\n3\n"), study.read_bytes()
    for command in (("sql", study, "select 1"), ("analyse", study), ("import", "cells", study, table)):
        assert "has format 999" in cli.refusal(*command)
    assert study.read_bytes() == before


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_migration_applies_whole_or_not_at_all(study, tmp_path, monkeypatch, is_sound):
    later = tmp_path / f"{migrate.latest_format() + 1:03}"
    later.mkdir()
    (later / "a.sql").write_text("delete from rating_history where cell = '2';")
    (later / "b.sql").write_text("select 1;" if is_sound else "select nonsense;")
    monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, later])
    if is_sound:
        assert Study.open(study).read("study.format").item() == int(later.name)
    else:
        with pytest.raises(StudyError):
            Study.open(study)
    assert Study(study).read("ratings.included").height == (2 if is_sound else 4)


def test_other_files_are_refused_untouched(cli, tmp_path, written):
    foreign, text = tmp_path / "other.duckdb", written("notes.csv", "cell,x\n1,2\n")
    duckdb.connect(foreign).close()
    for path, message in ((foreign, "not a Petilla study"), (text, "cannot be opened as a study")):
        before = path.read_bytes()
        assert message in cli.refusal("import", "cells", path, text)
        assert path.read_bytes() == before
    assert "There is no study" in cli.refusal("sql", tmp_path / "absent.duckdb", "select 1")


def test_a_write_is_one_transaction_and_is_applied_once(study):
    rows = Study(study).read("ratings.every_answer")
    add = Call("ratings.add_answers", rows=rows, import_id=None)
    with pytest.raises(StudyError, match="changed during the import"):
        Study(study).write(add, Call("ratings.expect_revision", revision=-1))
    opened = Database(study, writable=True)
    for _ in range(2):
        opened.write([add], "00000000-0000-0000-0000-000000000001")
    opened.close()
    with duckdb.connect(study, read_only=True) as connection:
        assert connection.sql("select count(*) from rating_history").fetchall() == [(8,)]


@pytest.mark.parametrize(
    "query",
    [
        "delete from cells",
        "delete from cells; select 1",
        "copy cells to '{folder}/out.csv'; select 1",
        "select * from read_text('{folder}/r.csv')",
        "use memory; detach study; attach '{folder}/s.duckdb' as s; delete from s.cells; select 1",
        "select * from bulk.points",
    ],
)
def test_sql_only_reads_the_study(cli, study, query):
    before = study.read_bytes()
    assert cli.refusal("sql", study, query.format(folder=study.parent)).startswith("Error: ")
    assert study.read_bytes() == before and not (study.parent / "out.csv").exists()


def test_sql_sees_a_study_that_was_replaced(cli, study, tmp_path, written):
    assert cli.sql(study, "select count(*) from cells") == [(2,)]
    cli.table("import", "ratings", tmp_path / "t.duckdb", written("t.csv", "cell,A\n1,x\n"))
    shutil.copy(tmp_path / "t.duckdb", study)
    assert cli.sql(study, "select count(*) from cells") == [(1,)]


def test_a_refreshed_copy_is_the_study_and_does_not_grow(cli, study, written, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WORTH_REUSING_BYTES", 0)

    def contents(path):
        with duckdb.connect(path, read_only=True) as connection:
            names = connection.sql("select table_name from duckdb_tables() where schema_name = 'main'").fetchall()
            digests = (f"select '{name}', count(*), sum(hash(row)) from {name} as row" for (name,) in names)
            return {row for row in connection.sql(" union all ".join(digests)).fetchall() if row[0] != "publication"}

    swc = written("a.swc", "1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 3 105 0 1 2\n")
    twin = tmp_path / "twin.duckdb"
    for command in (
        ("import", "morphologies", study, swc),
        ("consensus", study),
        ("transform", study, "a", "--scale", 2),
        ("import", "cells", study, written("c.csv", "cell,file\n1,a\n"), "--alias", "file"),
    ):
        cli.table(*command)
        assert contents(Study(study).publish()) == contents(study), command

    # A study that was restored, and then changed in another way, has the same revisions and other measurements.
    shutil.copy(study, twin)
    for path, scale in ((study, 3), (twin, 4)):
        cli.table("transform", path, "1", "--scale", scale)
    Study(study).publish()
    shutil.copy(twin, study)
    assert contents(Study(study).publish()) == contents(study)

    sizes = []
    for number in range(8):
        Study(study).write(Call("study.set", name="count", value=str(number)))
        sizes.append(Study(study).publish().stat().st_size)
    assert contents(Study(study).publish()) == contents(study) and sizes[-1] < 3 * sizes[0]


def test_sql_prints_any_type_in_any_format(cli, study):
    query = (
        "select '=1+1' as t, 1.5 as d, [1] as l, {'a': 1} as s, date '2020-01-02' as day, null as n, 2::hugeint as h"
    )
    assert cli("sql", study, query, "--format", "csv").output.splitlines()[1] == "'=1+1,1.5,[1],{'a': 1},2020-01-02,,2"
    assert cli.sql(study, query) == [("=1+1", 1.5, [1], {"a": 1}, "2020-01-02", None, 2)]
    assert cli("sql", study, query).output.splitlines()[2].split()[:3] == ["=1+1", "1.5", "[1]"]
