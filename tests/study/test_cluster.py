"""A real Dask scheduler and two workers, on loopback."""

import os
import select
import subprocess
import sys
import threading
import time
import zipfile
from itertools import islice

import distributed
import pytest

from data.demo import demo_files
from petilla import ROOT
from petilla.work import remote
from tests.browser import free_port

MEASURED = "select count(*), sum(hash(row))::text from measurements as row"


@pytest.fixture
def cluster(tmp_path_factory):
    port, away = free_port(), tmp_path_factory.mktemp("elsewhere")
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"],
    )
    commands = [["scheduler", "--port", str(port)], *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *local], cwd=away, env=environment, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    try:
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield address, client, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cli, cluster, tmp_path):
    address, client, victim = cluster
    with zipfile.ZipFile(tmp_path / "cells.zip", "w") as archive:
        for number, (name, text) in enumerate(islice(demo_files(0), 0, 32, 2)):
            archive.writestr(name.replace("reconstructions", "ab"[number % 2]), text)

    def kill_when_both_are_busy():
        while sum(map(bool, client.processing().values())) < 2:
            time.sleep(0.01)
        victim.kill()

    threading.Thread(target=kill_when_both_are_busy, daemon=True).start()
    results = []
    for study, where in (
        (tmp_path / "far.duckdb", ("--scheduler", address)),
        (tmp_path / "here.duckdb", ("--jobs", 1)),
    ):
        cli.table("import", "morphologies", study, tmp_path / "cells.zip", "--folder-label", "type", *where)
        cli.table("neighbours", study, "--target", "type", "--metric", "wasserstein", *where)
        cli.table("classify", study, "--target", "type", "--model", "rforest,smo", "--using", "lmeasure", *where)
        tables = ("neighbour_hits", "classification_predictions")
        results.append(
            [cli.sql(study, query) for query in (MEASURED, *(f"from {table} order by all" for table in tables))]
        )
    assert victim.poll() is not None
    assert results[0] == results[1] and all(results[0])


def test_local_workers_end_when_their_command_is_killed():
    script = """
import os, time
from petilla.work import parallel
parallel._WORTH_WORKERS_SECONDS = -1
for worker in parallel.map_tasks(os.getpid, [()] * 3, jobs=2, description=""):
    if worker != os.getpid():
        print(worker, flush=True)
        time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=-1, stderr=subprocess.DEVNULL) as command:
        worker = int(command.stdout.readline())
        command.kill()
        # The pipe ends only when every process that inherited it has.
        assert select.select([command.stdout], [], [], 120)[0] and command.stdout.read() == b"", worker


def test_an_absent_scheduler_is_named(cli, tmp_path, written, monkeypatch):
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 1)
    file, address = written("a.swc", "1 1 0 0 0 1 -1\n"), f"tcp://127.0.0.1:{free_port()}"
    assert "No Dask scheduler answers" in cli.refusal(
        "import", "morphologies", tmp_path / "s.duckdb", file, "--scheduler", address
    )
