import os
import time

import pytest

from petilla import runs
from petilla.analyses import ANALYSES, module_of
from petilla.studies import open_study
from petilla.work import jobs, parallel

PANEL = "cell,A,B,C\n1,x,x,x\n2,y,y,x\n3,y,y,y\n4,x,y,x\n"


@pytest.fixture
def study(cli, tmp_path, written):
    cli.table("import", "ratings", tmp_path / "s.duckdb", written("r.csv", PANEL))
    return open_study(tmp_path / "s.duckdb")


def consensus(study, **options):
    return runs.ensure(study, "consensus", module_of("consensus").defaults(study)[0], **options)


def staleness(cli, study):
    return [is_stale for (is_stale,) in cli.sql(study.path, "select is_stale from runs order by run")]


def test_a_run_is_reused_until_an_input_that_it_read_changes(cli, study, written):
    first = consensus(study)
    cli.table("import", "cells", study.path, written("c.csv", "cell,layer\n1,II\n"))
    assert consensus(study).run == first.run
    assert consensus(study, seed=1).run != first.run
    cli.table("import", "ratings", study.path, written("more.csv", "cell,D\n1,y\n"))
    assert staleness(cli, study) == [True, True]
    consensus(study)
    assert staleness(cli, study) == [True, True, False]


def test_a_new_algorithm_makes_its_runs_stale(cli, study, monkeypatch):
    consensus(study)
    monkeypatch.setitem(ANALYSES, "consensus", ANALYSES["consensus"]._replace(version=999))
    assert staleness(cli, study) == [True]


def test_a_change_during_the_computation_leaves_the_run_stale(cli, study, written, monkeypatch):
    compute = module_of("consensus").compute

    def interrupted(*arguments, **options):
        tables = compute(*arguments, **options)
        cli.table("import", "ratings", study.path, written("more.csv", "cell,D\n1,y\n"))
        return tables

    monkeypatch.setattr(module_of("consensus"), "compute", interrupted)
    assert consensus(study).is_stale


def finished(job):
    while job.is_running:
        time.sleep(0.05)
    return job


def test_a_job_stores_its_run_reports_a_refusal_and_can_be_cancelled(study):
    cancelled = jobs.start(["analyse", str(study.path)])
    assert jobs.start(["analyse", str(study.path)]) is cancelled
    cancelled.cancel()
    assert not cancelled.is_running and not cancelled.has_failed and runs.stored(study) == []
    refused = finished(jobs.start(["analyse", str(study.path), "--only", "magic"]))
    assert refused.has_failed and "no analysis called 'magic'" in refused.messages
    done = finished(jobs.start(["consensus", str(study.path)]))
    assert not done.has_failed and done.progress()[1] == "Consensus" and len(runs.stored(study)) == 1


def test_workers_take_over_long_work_and_keep_its_order(monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_SECONDS", -1)
    assert list(parallel.map_tasks(pow, [(n, 2) for n in range(99)], jobs=2, description="")) == [
        n * n for n in range(99)
    ]
    assert set(parallel.map_tasks(os.getpid, [()] * 9, jobs=2, description="")) > {os.getpid()}
