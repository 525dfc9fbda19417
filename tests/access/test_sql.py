import hashlib
import time

import duckdb
import pytest

from petilla import console
from petilla.access.invitations import Role, issue
from queries import holder
from queries.console import Limits, run_query
from queries.database import copy_path
from queries.errors import StudyError
from queries.study import release_all
from tests.panels.studies import BASKET, MARTINOTTI, desk_of, give, open_panel, rate_all

LIMITS = Limits(seconds=60, megabytes=500, threads=1)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    opened = open_panel(tmp_path_factory.mktemp("sql"))
    opened.hold()
    rate_all(opened, "ann", lambda _: BASKET)
    rate_all(opened, "bob", lambda showing: MARTINOTTI if showing.cell == "secret0" else BASKET)
    issue(opened.path, "ann", Role.rater)
    yield opened
    release_all()


def test_every_example_runs(study):
    results = {title: run_query(study.publish(), sql, LIMITS) for title, sql in console.examples().items()}
    assert len(results) >= 12
    assert results["Observed agreement per feature"].filter(feature="F5").row(0) == ("F5", 0.75, 4)


@pytest.mark.parametrize(
    "sql",
    [
        "delete from rating_history",
        "delete from rating_history; select 1",
        "explain analyze delete from rating_history",
        "copy ratings to '{folder}/out.csv'; select 1",
        "from read_text('{study}.access')",
        "from read_text('{study}.holder')",
        "from glob('{folder}/*')",
        "attach '{study}' as live; from live.raters",
        "use memory; detach study; attach '{copy}' as again; delete from again.raters; select 1",
        "set enable_external_access = true; select 1",
        "set memory_limit = '100GB'; select 1",
        "from bulk.images",
        "",
    ],
)
def test_a_query_cannot_write_or_reach_files(study, sql):
    copy, folder = study.publish(), study.path.parent
    before = hashlib.sha256(copy.read_bytes()).digest()
    with pytest.raises(StudyError):
        run_query(copy, sql.format(folder=folder, study=study.path, copy=copy), LIMITS)
    assert hashlib.sha256(copy.read_bytes()).digest() == before and not (folder / "out.csv").exists()


@pytest.mark.parametrize(
    ("sql", "seconds", "message"),
    [
        ("select count(*) from range(1000000000000) where hash(range) = 1", 0.5, "more than 0.5 s"),
        ("select length(repeat('x', 2000000000))", 60, "1,000 MB of memory"),
    ],
    ids=["time", "memory"],
)
def test_a_runaway_query_is_stopped(study, sql, seconds, message):
    with pytest.raises(StudyError, match=message):
        console.ask(study, sql, seconds)


def test_an_endless_result_is_cut_short_and_odd_types_arrive_as_text(study):
    result = console.ask(study, "select range, interval 1 day as pause from range(1000000000000)")
    assert result.is_cut_short and result.rows.height == 1_000_000 and result.rows.row(7) == (7, "1 day")


def test_the_copy_is_refreshed_while_an_outside_client_keeps_it_open(tmp_path, monkeypatch):
    def count():
        return run_query(copy_path(live.path), "select count(*) from ratings", LIMITS).item()

    assert holder.PUBLISH_SECONDS <= 15
    monkeypatch.setattr(holder, "PUBLISH_SECONDS", 0.05)
    live = open_panel(tmp_path)
    live.hold()
    with duckdb.connect(live.publish(), read_only=True) as outside:
        give(desk_of(live, "ann"), BASKET)
        deadline = time.monotonic() + 60
        while count() != 5:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert outside.sql("select count(*) from ratings").fetchall() == [(0,)]
