import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from petilla import ROOT
from petilla.work.jobs import command_line
from queries import study as study_module
from queries import wire
from queries.statements import Call
from queries.study import Study

HOLD = "import sys, pathlib, queries.study as s; s.Study(pathlib.Path(sys.argv[1])).hold(); print(flush=True); input()"
TABLES = "select schema_name, table_name from duckdb_tables() order by all"


@pytest.fixture
def study(tmp_path):
    return Study.open(tmp_path / "s.duckdb", create=True)


@pytest.fixture
def hold(study):
    """Starts another process that holds the study."""
    started = []

    def start(script=HOLD):
        started.append(subprocess.Popen([sys.executable, "-c", script, study.path], cwd=ROOT, stdin=-1, stdout=-1))
        started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_commands_work_alike_with_and_without_a_holder(cli, study, hold, written):
    tables = cli.sql(study.path, TABLES)
    hold()
    cli.table("import", "ratings", study.path, written("r.csv", "cell,A,B\n1,x,y\n"))
    assert cli.sql(study.path, "select count(*) from ratings") == [(2,)]
    assert cli.sql(study.path, TABLES) == tables
    with duckdb.connect(study.path.with_name("s.readonly.duckdb"), read_only=True) as outside:
        assert outside.sql("select sum(votes) from vote_counts").fetchall() == [(2,)]


def test_the_holder_answers_only_those_who_can_read_its_key(study, hold):
    hold()
    address = wire.address_path(study.path)
    assert address.stat().st_mode & 0o777 == 0o600
    port, key = address.read_text().split()
    with socket.create_connection(("127.0.0.1", int(port))) as link:
        link.sendall(b"0" * len(key))
        assert link.recv(1) == b""


def test_no_write_is_lost_while_holders_start_and_are_killed(study, hold):
    def write(number):
        study.write(Call("study.set", name=f"key {number}", value="x"))
        time.sleep(0.05)

    with ThreadPoolExecutor(3) as pool:
        holder = hold()
        writes = pool.map(write, range(60))
        time.sleep(0.3)
        holder.kill()
        hold()
        list(writes)
    assert study.read("study.settings").height == 60


def test_another_program_with_the_file_gives_a_clear_message(cli, study, hold, monkeypatch):
    hold("import sys, duckdb; held = duckdb.connect(sys.argv[1]); print(flush=True); input()")
    monkeypatch.setattr(study_module, "RETRY_SECONDS", 0.2)
    assert "open in another program" in cli.refusal("sql", study.path, "select 1")


def test_an_import_killed_as_it_writes_leaves_all_or_nothing(cli, study, written):
    rows = "\n".join(f"{cell}," + ",".join("xy"[(cell + rater) % 2] for rater in range(50)) for cell in range(3000))
    file = written("r.csv", "cell," + ",".join(f"r{rater}" for rater in range(50)) + "\n" + rows)
    size, log = study.path.stat().st_size, study.path.with_name("s.duckdb.wal")
    with subprocess.Popen(command_line(["import", "ratings", str(study.path), str(file)]), stdout=-1) as process:
        while process.poll() is None and study.path.stat().st_size == size and not log.exists():
            time.sleep(0.001)
        process.kill()
    counts = "select (select count(*) from cells), count(*) from ratings"
    assert cli.sql(study.path, counts) in ([(0, 0)], [(3000, 150_000)])
    cli.table("import", "ratings", study.path, file)
    assert cli.sql(study.path, counts) == [(3000, 150_000)]
