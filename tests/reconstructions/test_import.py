import io
import zipfile

import numpy as np
import pytest

from analytics.checks import flags
from data.sources import NO_FOLDER
from petilla.contents import measuring, trees
from petilla.contents.tracings import duplicate_groups, shared_tracings
from petilla.contents.trees import load_tree, load_trees
from petilla.imports import morphologies
from petilla.studies import open_study, revisions
from petilla.work import parallel

EVERYTHING = "select cell, source, count(*), sum(value order by measure) from measurements group by all order by all"


@pytest.fixture
def study(tmp_path):
    return tmp_path / "s.duckdb"


@pytest.fixture
def put(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return write


@pytest.fixture
def load(cli, study):
    return lambda *arguments: cli.table("import", "morphologies", study, *arguments)


@pytest.fixture
def value(cli, study):
    def of(cell, measure):
        rows = cli.sql(study, f"select value from measurements where cell = '{cell}' and measure = '{measure}'")
        return rows[0][0] if rows else None

    return of


def last_write(path):
    return open_study(path).read("study.last_write").item()


def test_each_file_is_loaded_repaired_or_refused(put, load, value, small_swc, cli, study):
    put("in/007.CNG.swc", small_swc)
    put("in/cycle.swc", "1 1 0 0 0 1 -1\n2 3 0 1 0 1 3\n3 3 0 2 0 1 2")
    folder = put("in/z.swc", "2 3 0 9 0 1 1\n1 1 0 0 0 1 -1").parent
    table = load(folder)
    assert table.columns == ["file", "cell", "status", "notes"]
    assert table.select("cell", "status").rows() == [("007", "loaded"), ("cycle", "refused"), ("z", "repaired")]
    assert table["notes"][1].startswith("line 2:")
    assert "the axon is empty" in table["notes"][2]
    assert cli.sql(study, "select cell from cells order by cell") == [("007",), ("z",)]
    assert (value("007", "axon_total_length"), value("007", "dendrite_total_length")) == (200, 20)
    assert value("z", "axon_total_length") is None

    before = last_write(study)
    assert load(folder).equals(table)
    assert last_write(study) == before


def test_an_import_of_nothing_sound_creates_no_study(put, cli, study, small_swc):
    outcome = cli("import", "morphologies", study, put("empty.swc", ""))
    assert outcome.status == 1 and "refused" in outcome.output and "empty.swc: line 1" in outcome.messages
    assert "upward axis" in cli.refusal("import", "morphologies", study, put("a.swc", small_swc), "--up", "w")
    assert not study.exists()


def test_an_interrupted_import_resumes_and_workers_change_nothing(put, load, grow, as_swc, cli, study, monkeypatch):
    for seed in range(5):
        folder = put(f"in/{seed}.swc", as_swc(grow(seed, 60))).parent
    whole = study.with_name("whole.duckdb")
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_SECONDS", -1)
    cli.table("import", "morphologies", whole, folder, "--jobs", 2)

    read, read_tracing = [], morphologies.read_tracing

    def interrupted(*arguments):
        read.append(arguments)
        if len(read) == 4:
            raise KeyboardInterrupt
        return read_tracing(*arguments)

    monkeypatch.setattr(trees, "BATCH_CELLS", 2)
    monkeypatch.setattr(morphologies, "read_tracing", interrupted)
    assert cli("import", "morphologies", study, folder, "--jobs", 1).status != 0
    assert cli.sql(study, "select cell from reconstructions order by cell") == [("0",), ("1",)]
    load(folder, "--jobs", 1)
    assert len(read) == 4 + 3
    assert cli.sql(study, EVERYTHING) == cli.sql(whole, EVERYTHING)
    assert [cell for cell, _ in load_trees(open_study(study), ["4", "0", "2"])] == ["4", "0", "2"]


def test_a_dry_run_says_what_the_import_will_and_writes_nothing(put, load, grow, as_swc, study):
    first = put("a.swc", as_swc(grow(0)))
    assert load(first, "--dry-run")["cell"].to_list() == ["a"] and not study.exists()
    load(first, put("b.swc", as_swc(grow(1))), "--scale", 1000)
    given = [first, put("copy.swc", as_swc(grow(1))), put("new/b.swc", as_swc(grow(2))), "--scale", 1]
    before = study.read_bytes()
    tried = load(*given, "--dry-run")
    assert study.read_bytes() == before and "same tracing as cell b" in tried["notes"][1]
    assert tried.rows() == load(*given).rows()


def test_points_come_back_as_read(put, load, grow, as_swc, tree_of, study):
    texts = {str(seed): as_swc(grow(seed, 50 + seed)) for seed in range(3)}
    load(*(put(f"{cell}.swc", text) for cell, text in texts.items()))
    for cell, tree in load_trees(open_study(study)):
        for stored, read in zip(tree, tree_of(texts[cell]), strict=True):
            np.testing.assert_array_equal(stored, read, strict=True)


def test_one_name_never_silently_takes_two_tracings(put, load, value, small_swc):
    longer = small_swc.replace("-205", "-305")
    first, second = put("a/x.swc", small_swc), put("b/x.swc", longer)
    assert load(first, second)["status"].to_list() == ["loaded", "refused"]
    assert "--replace" in load(second, first)["notes"][0]
    assert value("x", "axon_total_length") == 200
    assert "replaced" in load(second, "--replace")["notes"][0]
    assert value("x", "axon_total_length") == 300
    assert "replaced" in load(put("b/x.swc", small_swc.replace("-205", "-405")))["notes"][0]
    assert value("x", "axon_total_length") == 400


def test_options_and_turns_remeasure_and_outlast_a_repeat(put, load, value, small_swc, cli, study):
    file = put("a.swc", small_swc)
    assert "units" in load(file, "--scale", 1000)["notes"][0]
    assert "units" not in load(file, "--scale", 2, "--shrinkage", 0.5, "--up", "-x")["notes"][0]
    assert value("a", "dendrite_total_length") == pytest.approx(2 * (10 + 5 + np.hypot(3, 8)))
    assert load_tree(open_study(study), "a").xyz.min(axis=0).tolist() == [-410, -6, 0]

    before = revisions(open_study(study))["measurements:morphometrics"]
    assert cli.table("transform", study, "a", "--turn", 90).row(0) == ("a", "-x", 2, 0.5, 90)
    assert revisions(open_study(study))["measurements:morphometrics"] > before
    load(file)
    assert load_tree(open_study(study), "a").xyz[:, 1].min() == -410
    assert "no reconstruction of cell b" in cli.refusal("transform", study, "b", "--turn", 90)


@pytest.mark.parametrize("is_table_first", [True, False])
def test_aliases_and_depths_arrive_in_either_order(put, load, value, small_swc, cli, study, is_table_first):
    table = put("cells.csv", "id,name,soma depth,cortical thickness\n7,a,300,1200\n")
    steps = [
        lambda: cli.table("import", "cells", study, table, "--id", "id", "--alias", "name"),
        lambda: load(put("basket/a.swc", small_swc), "--folder-label", "type"),
    ]
    for step in steps if is_table_first else reversed(steps):
        step()
    assert value("7", "soma_relative_depth") == 0.25
    assert cli.sql(study, "select cell, value from cell_attributes where name = 'type'") == [("7", "basket")]
    assert len(load_tree(open_study(study), "7").xyz) == 8
    cli.table("import", "cells", study, put("cells.csv", "id,soma depth\n7,600\n"), "--id", "id")
    assert value("7", "soma_relative_depth") == 0.5


def test_contours_are_transformed_with_their_cell(put, load, value, cli, study):
    text = '("Pia" (-50 100 0 1) (50 100 0 1)) ("WM" (-50 -300 0 1) (50 -300 0 1)) ((CellBody) (0 0 0 8))'
    load(put("a.asc", text + "((Axon) (0 -5 0 1) (0 -35 0 1))"), "--scale", 2)
    assert (value("a", "soma_depth"), value("a", "soma_relative_depth")) == (200, 0.25)
    cli.table("transform", study, "a", "--scale", 3, "--turn", 180)
    assert value("a", "soma_depth") == 300


def test_a_new_version_of_the_measures_remeasures_every_cell(put, load, small_swc, cli, study, monkeypatch):
    load(put("a.swc", small_swc))
    before = cli.sql(study, EVERYTHING)
    monkeypatch.setattr(flags, "VERSION", flags.VERSION + 1)
    monkeypatch.setattr(flags, "STUB_UM", 1000)
    monkeypatch.setattr(measuring, "_declarations", measuring._declarations.__wrapped__)
    assert measuring.outdated(open_study(study)) == ["a"]
    assert cli.table("check", study)["flag"].to_list() == ["stub_axon"]
    assert measuring.outdated(open_study(study)) == []
    assert cli.sql(study, EVERYTHING) == before


def test_copies_within_and_across_studies(put, load, grow, as_swc, cli, study, tmp_path):
    load(put("a.swc", as_swc(grow(1))), put("b.swc", as_swc(grow(2))))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("c.swc", as_swc(grow(1) * [1, 1, -2, 2, 2, 1, 1]))
    (tmp_path / "c.zip").write_bytes(content.getvalue())
    assert "the same tracing as cell a" in load(tmp_path / "c.zip")["notes"][0]
    assert duplicate_groups(open_study(study)).rows() == [("a", "a"), ("c", "a")]
    other = open_study(tmp_path / "other.duckdb", create=True)
    assert duplicate_groups(other).is_empty() and shared_tracings(open_study(study), other).is_empty()
    cli.table("import", "morphologies", other.path, put("d.swc", "# renamed\n" + as_swc(grow(2))))
    assert shared_tracings(open_study(study), other).rows() == [("b", "d")]


def test_the_gardener_study_has_104_reconstructions_and_one_pair_of_copies(gardener, cli):
    counts = "select (select count(*) from cells), count(*), count(copy_group) from reconstructions"
    assert cli.sql(gardener, counts) == [(320, 104, 2)]


def test_a_namesake_in_a_folder_of_the_same_name_replaces_nothing(put, load, value, small_swc):
    load(put("mouse 1/swc/x.swc", small_swc))
    other = put("mouse 2/swc/x.swc", small_swc.replace("-205", "-305"))
    assert load(other, put("y.swc", small_swc))["status"].to_list() == ["refused", "loaded"]
    assert value("x", "axon_total_length") == 200


def test_files_that_came_in_no_folder_take_no_label(put, load, small_swc, cli, study):
    load(put(f"{NO_FOLDER}/a.swc", small_swc), put("basket/b.swc", small_swc), "--folder-label", "type")
    assert cli.sql(study, "select cell, value from cell_attributes") == [("b", "basket")]


def test_files_of_other_kinds_are_not_passed_over_in_silence(put, small_swc, cli, study):
    put("all/.DS_Store", "")
    put("all/b.DAT", "")
    outcome = cli("import", "morphologies", study, put("all/a.swc", small_swc).parent, "--jobs", 1)
    assert "Passed over 1 file not named SWC, ASC or H5: b.DAT." in outcome.messages
