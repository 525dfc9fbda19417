from itertools import permutations

import pytest

ATTRIBUTES = "select cell, name, value from cell_attributes order by all"
SWC = "1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 0 105 0 1 2\n"


def test_columns_become_attributes_and_a_correction_replaces_them(cli, tmp_path, written):
    study = tmp_path / "s.duckdb"
    cli.table("import", "cells", study, written("a.csv", "type,Cell ID\nbasket,007\nBasket,7\nbasket,8\n,9\n"))
    assert cli.sql(study, ATTRIBUTES) == [("007", "type", "basket"), ("7", "type", "basket"), ("8", "type", "basket")]
    correction = written("b.csv", "cell,Type\n7,arcade\n8,\n")
    assert ("values replaced", "1") in cli.table("import", "cells", study, correction).rows()
    assert [value for *_, value in cli.sql(study, ATTRIBUTES)] == ["basket", "arcade", "basket"]
    before = study.read_bytes()
    cli.table("import", "cells", study, correction)
    assert study.read_bytes() == before


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_an_alias_joins_files_to_their_cell_in_any_order(cli, tmp_path, written, order):
    study = tmp_path / "s.duckdb"
    imports = [
        ("ratings", study, written("r.csv", "cell,A\n1,basket\n")),
        ("cells", study, written("c.csv", "cell,file\n1,C01\n2,NA\n3,NA\n"), "--alias", "file"),
        ("morphologies", study, written("C01.CNG.swc", SWC)),
    ]
    for index in order:
        cli.table("import", *imports[index])
    assert cli.sql(study, "select cell from cells order by cell") == [("1",), ("2",), ("3",)]
    joined = """select cell, category, value from majority_labels join measurements using (cell)
        where measure = 'axon_total_length'"""
    assert cli.sql(study, joined) == [("1", "basket", 100)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cell,file\n1,a\n1,b\n", "row 3: cell 1 has file 'b', but 'a' in row 2"),
        ("cell,file\n1,a\n2,a\n", "row 3: the alias 'a' of cell 2 already names cell 1"),
        ("cell,file\n1,a\n,b\n", "row 3: there is no id"),
        ("cell,file\n1,a\nTotal,1\n", "row 3: 'Total' sums up"),
        ("cell,name\n1,a\n", "has no column 'file'. Its columns are: cell, name"),
    ],
)
def test_a_faulty_table_is_refused_by_row(cli, tmp_path, written, content, message):
    assert message in cli.refusal(
        "import", "cells", tmp_path / "s.duckdb", written("c.csv", content), "--alias", "file"
    )


def test_a_file_name_stands_for_its_cell(cli, tmp_path, written):
    table = written("c.csv", "cell,file\nx.ABF,rats\\C01.CNG.swc\nII/III,a.b\n")
    cli.table("import", "cells", tmp_path / "s.duckdb", table, "--alias", "file")
    assert cli.sql(tmp_path / "s.duckdb", "select alias, cell from cell_aliases") == [("C01", "x"), ("a.b", "II/III")]


def test_two_rated_cells_are_not_merged_by_an_alias(cli, tmp_path, written):
    study = tmp_path / "s.duckdb"
    cli.table("import", "ratings", study, written("r.csv", "cell,A\n1,x\nC01,y\n"))
    table = written("c.csv", "cell,file\n1,C01\n")
    assert "each have ratings" in cli.refusal("import", "cells", study, table, "--alias", "file")
