import io

import duckdb
import pytest
from PIL import Image

from tests.recordings.cells import abf1, voltage

SWC = "1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 0 105 0 1 2\n"
SEEN = ("cells", "cell_attributes", "cell_aliases", "raters", "vote_counts", "measurements", "features", "imports")


@pytest.fixture
def study(tmp_path):
    return tmp_path / "s.duckdb"


def state(study, tables=SEEN):
    with duckdb.connect(study, read_only=True) as connection:
        return {table: connection.sql(f"from {table} order by all").fetchall() for table in tables}


def undo_last(cli, study):
    cli.table("undo", study, cli.table("undo", study)["import_id"][0])


def test_each_undo_gives_back_the_study_before_that_import(cli, study, written):
    imports = [
        ("ratings", written("a.csv", "cell,A\n1,x\n2,y\n")),
        ("ratings", written("b.csv", "cell,A,B\n1,y,z\n3,x,x\n"), "--replace"),
        ("morphologies", written("C01.swc", SWC)),
        ("cells", written("c.csv", "cell,file,layer thickness\n1,C01,80\n"), "--alias", "file"),
        ("cells", written("d.csv", "cell,layer thickness\n1,300\n")),
        ("measurements", written("e.csv", "cell,p\n1,1.5\n2,2.5\n"), "--source", "own"),
        ("measurements", written("f.csv", "cell,p,q\n1,7.5,8.5\n"), "--source", "own"),
    ]
    states = [{table: [] for table in SEEN}]
    for kind, *arguments in imports:
        cli.table("import", kind, study, *arguments)
        states.append(state(study))
    for before in reversed(states[:-1]):
        undo_last(cli, study)
        assert state(study) == before


def test_undoing_an_early_import_keeps_what_later_ones_need_and_stales_runs(cli, study, written):
    cli.table("import", "ratings", study, written("a.csv", "cell,A,B\n1,x,x\n2,y,w\n"))
    first = cli.table("undo", study)["import_id"][0]
    cli.table("import", "ratings", study, written("b.csv", "cell,A\n3,x\n"))
    cli.table("agreement", study)
    cli.table("undo", study, first)
    assert cli.sql(study, "from vote_counts") == [("3", "type", "x", 1)]
    assert cli.sql(study, "select rater from raters") == [("A",)]
    assert cli.sql(study, "select is_stale from runs") == [(True,)]


def picture(size):
    Image.new("L", (size, size)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


VERSIONS = {
    "morphologies": (
        "a.asc",
        lambda n: f'("Pia" (-9 {n}0 0 1) (9 {n}0 0 1)) ((CellBody) (0 0 0 8)) ((Axon) (0 -5 0 1) (0 -{n}5 0 1))',
    ),
    "recordings": (
        "a.abf",
        lambda n: abf1([[voltage(step, 10_000) for step in (-50, 200)]], ["mV"], first=-50 * n, increment=400),
    ),
    "images": ("a.png", picture),
}
FILES = (
    *("reconstructions", "bulk.points", "bulk.contours", "cell_flags", "bulk.images", "measurement_vectors"),
    *("recordings", "sweeps", "bulk.sweep_samples", "recording_flags", "physiology_gaps", "spike_landmarks"),
)


@pytest.mark.parametrize("kind", VERSIONS)
def test_undo_brings_back_the_file_that_was_replaced(cli, study, written, kind):
    name, version = VERSIONS[kind]
    states = []
    for number in (1, 2, 3, 4):
        cli.table("import", kind, study, written(name, version(number)), "--replace")
        states.append(state(study, FILES))
    fourth, third, second, first = cli.table("undo", study)["import_id"]
    assert states[2] != states[3]
    for undone, left in ((fourth, states[2]), (second, states[2]), (third, states[0])):
        cli.table("undo", study, undone)
        assert state(study, FILES) == left
    cli.table("undo", study, first)
    assert not any(state(study, FILES).values())
