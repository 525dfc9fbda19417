import polars as pl
import pytest

LONG = "item,rater,feature,value\n007,A,type,None\n007,B,type,basket\n8,A,type,NA\n8,B,type,\n"
ANSWERS = [("007", "A", "type", "None"), ("007", "B", "type", "basket"), ("8", "A", "type", "NA")]
GARDENER = "rater,cell,F1,F2,F3,F4,F5,F6,other\n"
ALL = "select cell, rater, feature, category from ratings order by all"


@pytest.fixture
def study(tmp_path):
    return tmp_path / "study.duckdb"


@pytest.mark.parametrize(
    "content",
    [
        LONG,
        "Expert;Neuron ID;type;Date\nA;007;None;1 May\nB;007;basket;\nA;8;NA;\n",
        "cell\tA\tB\n007\tNone\tbasket\n8\tNA\t\n",
        ",A,B\n007,None,basket\n8,NA,\n",
        LONG + "007,b,Type,Basket\n007,B,type,basket\n007,B,type,basket.\n",
    ],
    ids=["row per answer", "row per rater and cell", "matrix", "matrix with a blank corner", "case and repeats"],
)
def test_every_layout_gives_the_same_answers(cli, study, written, content):
    cli.table("import", "ratings", study, written("r.csv", content))
    assert cli.sql(study, ALL) == ANSWERS


def test_na_among_numbers_is_missing_and_numbers_sort_by_value(cli, study, written):
    cli.table("import", "ratings", study, written("r.csv", "cell,A,B\n1,10,NA\n2,2,2.0\n3,2,-99\n"), "--missing", "-99")
    assert cli.sql(
        study,
        "select category, sum(votes) from vote_counts join categories using (feature, category) "
        "group by category, position order by position",
    ) == [("2", 3), ("10", 1)]


def test_all_faults_are_reported_by_row_and_nothing_is_written(cli, study, written):
    rows = [
        "1,a,intralaminar,intracolumnar,centered,None,basket,characterized,",
        "1,b,intralaminar,intracolumnar,centered,both,arcade,characterized,",
        "1,c,None,None,None,both,None,uncharacterized,",
        "1,d,,,,,arcade,characterized,",
        "1,d,,,,,other,characterized,",
        ",e,,,,,arcade,characterized,",
    ]
    message = cli.refusal(
        "import", "ratings", study, written("r.csv", GARDENER + "\n".join(rows)), "--scheme", "gardener"
    )
    lines = [line.strip() for line in message.splitlines() if line.startswith("  row")]
    assert [line.split(":")[0] for line in lines] == ["row 2", "row 3", "row 4", "row 6", "row 7"]
    assert "'basket' is not a category of F5" in lines[0]
    assert "not asked when F1 is 'intralaminar'" in lines[1]
    assert "not asked when F6 is 'uncharacterized'" in lines[2]
    assert "but 'arcade' in row 5" in lines[3]
    assert "no rater" in lines[4]
    assert not study.exists()


def test_a_declared_scheme_forgives_spelling_and_keeps_free_text(cli, study, written):
    rows = "1,a,None,none,,,,Uncharacterized,\n1,b,,,,,Horse tail,characterized,\n1,c,,,,,other,characterized,=bushy\n"
    cli.table("import", "ratings", study, written("r.csv", GARDENER + rows), "--scheme", "gardener")
    assert cli.sql(study, "select cell, category, comment from ratings where feature <> 'F6' order by cell") == [
        ("b", "horse-tail", None),
        ("c", "other", "=bushy"),
    ]


def test_repeating_an_import_leaves_the_file_as_it_was(cli, study, written):
    arguments = ("import", "ratings", study, written("r.csv", LONG), "--finished-only")
    cli.table(*arguments)
    before = study.read_bytes()
    assert ("new ratings", "0") in cli.table(*arguments).rows()
    assert study.read_bytes() == before
    assert cli.sql(study, "select rater, is_included from raters order by rater") == [("A", True), ("B", False)]


def test_changing_an_answer_needs_replace_and_clears_what_hung_on_it(cli, study, written):
    first = written("a.csv", GARDENER + "1,a,translaminar,,displaced,both,,characterized,")
    second = written("b.csv", "rater,cell,F1\n1,a,intralaminar")
    cli.table("import", "ratings", study, first, "--scheme", "gardener")
    assert "the study has 'translaminar'" in cli.refusal("import", "ratings", study, second)
    cli.table("import", "ratings", study, second, "--replace")
    assert [row[2:] for row in cli.sql(study, ALL)] == [
        ("F1", "intralaminar"),
        ("F3", "displaced"),
        ("F6", "characterized"),
    ]
    assert cli.sql(study, "select count(*) from rating_history") == [(6,)]


def test_a_later_file_extends_an_inferred_scheme(cli, study, written):
    cli.table("import", "ratings", study, written("a.csv", "cell,A\n1,pv\n"))
    cli.table("import", "ratings", study, written("b.csv", "cell,B\n1,PV\n2,Lamp5\n"))
    assert cli.sql(study, "select category from categories order by position") == [("Lamp5",), ("pv",)]


def test_views_count_included_raters_and_break_ties_in_scheme_order(cli, study, written):
    scheme = written("s.toml", '[[features]]\nname = "type"\ncategories = ["z", "a", "m"]\n')
    matrix = written("m.csv", "cell,A,B,C,quit\n1,a,z,m,a\n2,a,a,z,\n3,,,,\n")
    cli.table("import", "ratings", study, matrix, "--scheme", scheme, "--finished-only")
    assert cli.sql(study, "select * from majority_labels order by cell") == [
        ("1", "type", "z", 1, 3, True),
        ("2", "type", "a", 2, 3, False),
    ]
    assert cli.sql(study, "select count(*), sum(votes) from vote_counts") == [(9, 6)]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("features = 3 3", "not valid TOML"),
        ('[[features]]\nname = "a"\ncategories = ["x", "X"]', "listed twice"),
        ('[[features]]\nname = "a"\ncategories = ["x"]\nasked_if = { b = "y" }', "no such answer"),
        ('[[features]]\nname = "a"\ncategories = ["x"]\nasked_if = { a = "x" }', "form a circle"),
        ('[[features]]\nname = "a"\ncategorys = ["x"]', "features 1 categorys"),
    ],
)
def test_a_faulty_scheme_is_refused(cli, study, written, toml, message):
    assert message in cli.refusal(
        "import", "ratings", study, written("r.csv", LONG), "--scheme", written("s.toml", toml)
    )


def test_repeated_readings_become_rounds_on_request(cli, study, real_data):
    file = real_data / "panels" / "anaesthesia.csv"
    assert "--rounds" in cli.refusal("import", "ratings", study, file)
    cli.table("import", "ratings", study, file, "--rounds")
    assert cli.sql(study, "select round, count(*) from round_ratings group by all order by all") == [
        (1, 225),
        (2, 45),
        (3, 45),
    ]
    first = pl.read_csv(file, infer_schema=False).unique(["item", "rater"], keep="first")
    assert cli.sql(study, ALL) == sorted(first.rows())


def test_the_gardener_majorities_are_the_papers(cli, gardener_ratings):
    sizes = "select (select count(*) from cells), count(*), count(*) filter (where is_included) from raters"
    assert cli.sql(gardener_ratings, sizes) == [(320, 50, 42)]
    named = """select category, count(*) from majority_labels join cell_aliases using (cell)
        where feature = 'F5' group by all"""
    assert dict(cli.sql(gardener_ratings, named)) == {
        "common type": 77,
        "common basket": 68,
        "Martinotti": 38,
        "large basket": 37,
        "horse-tail": 14,
        "neurogliaform": 4,
        "chandelier": 3,
    }


def test_a_matrix_does_not_take_attributes_or_a_consensus_for_raters(cli, study, written):
    matrix = written("m.csv", "cell,Layer,Anna,Bob,Consensus\na,2,1,2,2\nb,3,3,3,3\nc,2,1,1,1\n")
    facts = dict(cli.table("import", "ratings", study, matrix).rows())
    assert (facts["rater names"], facts["columns not read"]) == ("Anna, Bob", "Layer, Consensus")
    assert cli.sql(study, "select count(*) from ratings") == [(6,)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cell,Strain,Anna,Bob\na,B6,pv,pv\nb,B6,sst,pv\nc,B6,vip,vip\n", "Strain: b6"),
        (
            "cell,A type,A axon,B type,B axon\na,pv,up,pv,up\nb,sst,up,pv,down\nc,pv,up,pv,up\n",
            "A axon, B axon: down, up",
        ),
        ("cell,pv,sst,vip\na,5,1,0\nb,,6,\nc,2,2,2\nd,1,1,4\n", "count the votes"),
        ("Name,Cell 1,Cell 2\nAnna,pv,sst\nBob,pv,pv\n", "Transpose"),
        ("cell,Cell type\na,pv\nb,sst\n", "whose answers"),
        ("cell,type,Anna,Bob\na,pv,pv,sst\n", "whose answers are in type"),
    ],
    ids=["an attribute", "two questions", "vote counts", "a row per rater", "one rater's file", "the lab's label"],
)
def test_other_tables_are_not_misread_as_a_matrix(cli, study, written, content, message):
    assert message in cli.refusal("import", "ratings", study, written("m.csv", content))


def test_a_matrix_with_the_studys_cells_as_headings_is_refused(cli, study, written):
    cli.table("import", "cells", study, written("c.csv", "cell,layer\nn7,2\nn8,3\n"))
    assert "Transpose" in cli.refusal("import", "ratings", study, written("m.csv", ",n7,n8\nAnna,pv,sst\nBob,pv,pv\n"))


def test_raters_who_always_disagree_are_still_a_matrix(cli, study, written):
    cli.table("import", "ratings", study, written("m.csv", "cell,A,B\n1,x,y\n2,x,y\n3,x,y\n"))
    assert cli.sql(study, "select count(*) from ratings") == [(6,)]


def test_a_file_per_rater_takes_the_raters_name(cli, study, written):
    cli.table("import", "ratings", study, written("a.csv", "cell,type\n007,None\n8,NA\n"), "--rater", "A")
    cli.table("import", "ratings", study, written("b.csv", "tracing,type\n007,basket\n8,\n"), "--rater", "B")
    assert cli.sql(study, ALL) == ANSWERS
    several = written("c.csv", "cell,who,type\n1,A,pv\n1,B,pv\n")
    assert "no column 'woh'" in cli.refusal("import", "ratings", study, several, "--rater", "woh")


def test_formula_errors_are_blank_and_doubtful_answers_are_pointed_out(cli, study, written):
    rows = "Your name,cell,type,PV\nA,1,basket,+\nB,1,#N/A,-\nC,1,?,#REF!\n"
    facts = dict(cli.table("import", "ratings", study, written("r.csv", rows)).rows())
    assert [row[3] for row in cli.sql(study, ALL)] == ["+", "basket", "-", "?"]
    assert facts["check"].startswith("Counted as answers: '?'.")
