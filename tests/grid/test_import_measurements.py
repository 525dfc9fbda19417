import polars as pl
import pytest

from petilla.contents.measurements import load_measurements
from petilla.imports.measurements import plan_measurements
from petilla.studies import open_study
from queries.errors import StudyError

VALUES = "select cell, measure, value from measurements order by all"


@pytest.fixture
def study(tmp_path):
    return tmp_path / "s.duckdb"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "t.csv").write_text(text)
        return tmp_path / "t.csv"

    return save


@pytest.fixture
def add(cli, study, saved):
    return lambda text, source="lab": dict(
        cli.table("import", "measurements", study, saved(text), "--source", source).rows()
    )


def test_all_of_patchseq_as_it_is(cli, study, real_data):
    files = {kind: next((real_data / "patchseq").glob(f"*{kind}*")) for kind in ("meta", "ephys", "morph")}
    cli.table("import", "cells", study, files["meta"], "--id", "Cell")
    facts = {
        kind: dict(cli.table("import", "measurements", study, file, "--source", kind).rows())
        for kind, file in files.items()
    }
    assert facts["ephys"]["cells with no partner in the table"] == "1: 20190211_sample_10"
    assert facts["morph"]["cells with no partner in the table"].count("_sample_") == 1329 - 646
    assert facts["morph"]["columns kept as attributes"] == "normalized layer, cell class"
    assert "'Slice Lost' (row 339)" in facts["meta"]["read as no value"]
    assert not any("mixed units" in own for own in facts.values())
    for kind in ("ephys", "morph"):
        given = pl.read_csv(files[kind], infer_schema_length=None).unpivot(pl.selectors.numeric(), index="cell id")
        given = given.with_columns(pl.col("variable").str.replace_all('""', '"'))
        stored = cli.sql(study, f"select cell, measure, value from measurements where source = '{kind}'")
        assert set(stored) == set(given.drop_nulls().rows())


def test_partners_are_listed_both_ways_and_found_through_aliases(cli, study, saved, add):
    cli.table("import", "cells", study, saved("cell,file\n007,\nb,B-17\nc,"), "--alias", "file")
    for _ in range(2):
        facts = add("cell,x\n7,1\nB-17,2\nz,3\nMeasured in May,")
        assert facts["rows with no partner in the study"] == "2: 7 (perhaps 007), z"
        assert facts["cells with no partner in the table"] == "2: 007, c"
    assert cli.sql(study, VALUES) == [("7", "x", 1), ("b", "x", 2), ("z", "x", 3)]
    assert cli.sql(study, "select count(*) from cells") == [(5,)]


def test_repeating_writes_nothing(study, add):
    text = "cell,x,type\na,1,basket\nb,,\na,1,basket\nc,2,Martinotti"
    add(text)
    assert plan_measurements(study, "t.csv", text.encode(), "LAB").writes == []


def test_a_second_table_adds_cells_and_columns_and_corrects_values(cli, study, add):
    add("cell,x,Soma area\na,1,10\nb,2,20\nc,3,30")
    facts = add("cell,z,soma_area\nb,5,21\nc,6,\nd,7,40")
    assert (facts["new values"], facts["values replaced"]) == ("4", "2")
    loaded = load_measurements(open_study(study), ["lab"])
    assert loaded.measures["measure"].to_list() == ["x", "Soma area", "z"]
    table = pl.DataFrame(loaded.values).fill_nan(None)
    assert table.rows() == [(1, 10, None), (2, 21, 5), (3, None, 6), (None, 40, 7)]


def test_two_imports_at_once_cannot_mix_up_their_columns(cli, study, add):
    add("cell,x\na,1")
    first, second = (plan_measurements(study, "t.csv", text, "lab") for text in (b"cell,y\na,2", b"cell,z\nb,3"))
    first.apply()
    with pytest.raises(StudyError, match="Repeat the import"):
        second.apply()
    assert cli.sql(study, VALUES) == [("a", "x", 1), ("a", "y", 2)]


def test_a_label_does_not_overwrite_the_studys(cli, study, saved, add):
    cli.table("import", "cells", study, saved("cell,type\na,basket"))
    assert add("cell,x,type\na,1,other\nb,2,other")["attributes left as in the study"] == "1"
    assert cli.sql(study, "select cell, value from cell_attributes order by all") == [("a", "basket"), ("b", "other")]


def test_mixed_units_and_placeholders_are_flagged_and_kept(cli, study, add):
    rows = zip("abcdefg", [210, 0.18, 340, 95, 0.42, 150, 260], [1, 2, 3, -999, 4, 5, 6], strict=True)
    facts = add("cell,Rin,spikes\n" + "\n".join(",".join(map(str, row)) for row in rows))
    assert (
        facts["mixed units"] == "'Rin' is about 0.275 in 2 cells and 210 in the rest, as if by a factor of 1,000: b, e"
    )
    assert "--missing=-999" in facts["placeholder"]
    assert ("b", "Rin", 0.18) in cli.sql(study, VALUES)


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("cell,x\na,1\nb,2\na,3", "lab", "row 4: cell a has other values in row 2"),
        ("cell,x\na,1", "Morphometrics", "Choose another --source"),
        ("cell,x\na,1", "a,b", "without commas"),
    ],
)
def test_a_refused_import_creates_nothing(cli, study, saved, text, source, message):
    assert message in cli.refusal("import", "measurements", study, saved(text), "--source", source)
    assert not study.exists()


def test_a_measure_keeps_its_unit_across_tables(cli, study, saved, add):
    add("cell,Rin\na,200 MΩ")
    refusal = cli.refusal("import", "measurements", study, saved("cell,Rin\nb,0.2 GΩ"), "--source", "lab")
    assert "in GΩ, but the source lab has it in MΩ" in refusal
