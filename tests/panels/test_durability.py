import os
import resource
import threading
from contextlib import contextmanager

import polars as pl
import pytest

from benchmarks.load import killed
from petilla.studies import open_study
from queries.errors import StudyError
from queries.statements import append
from queries.study import release_all
from tests.panels.studies import BASKET, MARTINOTTI, desk_of, give, open_panel


@pytest.fixture
def study(tmp_path):
    opened = open_panel(tmp_path)
    opened.hold()
    yield opened
    release_all()


@contextmanager
def no_file_beyond(size):
    """Writes fail as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def answers(study):
    return dict(study.read("ratings.included").select("feature", "category").rows())


def test_every_acknowledged_answer_outlives_a_kill(tmp_path):
    acknowledged, cut_off, lost = killed(open_panel(tmp_path, cells=20).path, kills=2)
    assert acknowledged > 0 and cut_off > 0 and lost == 0


def test_a_full_disk_refuses_an_answer_clearly_and_takes_it_later(study, tmp_path):
    desk = desk_of(study, "ann")
    give(desk, BASKET)
    with no_file_beyond(os.path.getsize(f"{study.path}.wal") + 50):  # noqa: PTH202
        with pytest.raises(StudyError, match="the disk is full"):
            give(desk, MARTINOTTI)
        with pytest.raises(StudyError, match="the disk is full"):
            study.back_up(tmp_path / "backup.duckdb")
        assert answers(study) == BASKET
    assert not list(tmp_path.glob("*backup*"))
    give(desk, MARTINOTTI)
    release_all()
    assert answers(open_study(study.path)) == MARTINOTTI


def test_a_checkpoint_that_finds_the_disk_full_loses_nothing(study):
    def add(count):
        for _ in range(count):
            row = {"cell": "x", "file": "x", "content": os.urandom(2_000_000), "import_id": "x"}
            study.write(append("bulk.images", pl.DataFrame([row])))

    add(13)
    release_all()  # This moves the log into the file, which is now larger than the next log will get.
    study.hold()
    study.publish()
    with no_file_beyond(size := study.path.stat().st_size):
        add(10)  # At 16 MiB DuckDB tries that again.
        give(desk_of(study, "ann"), BASKET)
        assert study.path.stat().st_size == size and answers(study) == BASKET
    release_all()
    assert open_study(study.path).read("images.cells").height == 4 + 23 and answers(study) == BASKET


def test_a_backup_of_a_live_study_is_whole_and_of_one_moment(study, cli, tmp_path):
    desk, stop = desk_of(study, "ann"), threading.Event()
    give(desk, BASKET)

    def keep_rating():
        while not stop.is_set():
            give(desk, MARTINOTTI)
            give(desk, BASKET)

    (rater := threading.Thread(target=keep_rating)).start()
    outcome = cli("backup", study.path, tmp_path / "copies" / "b.duckdb")
    stop.set()
    rater.join()
    backup = open_study(tmp_path / "copies" / "b.duckdb")
    assert outcome.status == 0 and answers(backup) in (BASKET, MARTINOTTI)
    assert backup.read("images.of_cells", cells=["secret1"]).equals(study.read("images.of_cells", cells=["secret1"]))
    assert backup.read("study.schema").equals(study.read("study.schema"))
    give(desk_of(backup, "bob"), BASKET)
    assert "exists already" in cli.refusal("backup", study.path, study.path)
    assert cli("backup", study.path, tmp_path / "copies").output.startswith(str(tmp_path / "copies" / "hushed-2"))
