import itertools

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from petilla import console
from petilla.access.pseudonyms import as_shown, as_viewed, show_ids
from petilla.panels import rounds
from petilla.studies import open_study
from queries.disguise import disguise
from queries.errors import StudyError

NAMES = ["Adelheid", "Bartholomew", "Cornelia", "Dagobert"]
PSEUDONYMS = ["R1", "R2", "R3", "R10"]


@given(st.permutations(PSEUDONYMS))
def test_what_is_shown_does_not_depend_on_who_is_who(dealt):
    pseudonyms = dict(zip(NAMES, dealt, strict=True))
    single = pl.DataFrame(list(itertools.product("ba", [*NAMES, None])), ["feature", "rater"], orient="row")
    assert disguise(single, pseudonyms).rows() == list(itertools.product("ba", [None, *PSEUDONYMS]))
    for choose in (itertools.combinations, itertools.permutations):
        pairs = pl.DataFrame(list(choose(NAMES, 2)), ["rater_a", "rater_b"], orient="row")
        assert disguise(pairs, pseudonyms).rows() == list(choose(PSEUDONYMS, 2))


def test_values_stay_with_their_raters():
    sets = pl.DataFrame({"rater_a": ["a", "a"], "rater_b": [None, "b"], "rater_c": [None, None], "pi": [0.1, 0.2]})
    assert disguise(sets, {"a": "R2", "b": "R1"}).rows() == [("R1", "R2", None, 0.2), ("R2", None, None, 0.1)]
    assert disguise(pl.DataFrame({"rater": ["gone"]}), {}).item().startswith("former-")


@pytest.fixture(scope="module")
def study(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pseudonyms")
    for number, name in enumerate(NAMES):
        rows = [f"{cell},{name},{'xy'[cell > number]}\n" for cell in range(6)]
        (folder / f"{name}.csv").write_text("cell,rater,type\n" + "".join(rows))
        cli.table("import", "ratings", folder / "s.duckdb", folder / f"{name}.csv")
    cli.table("agreement", folder / "s.duckdb", "--jobs", 1)
    return open_study(folder / "s.duckdb")


def test_a_viewer_reads_and_asks_by_pseudonym_and_cannot_write(study):
    viewed, pseudonyms = as_viewed(study), dict(study.read("study.pseudonyms").rows())
    expected = study.read("ratings.included").with_columns(pl.col("rater").replace(pseudonyms))
    assert sorted(viewed.read("ratings.included").rows()) == sorted(expected.rows())
    assert viewed.read("panels.answers_of", rater=pseudonyms["Cornelia"], rounds=[1]).height == 6
    assert viewed.read("panels.answers_of", rater="Cornelia", rounds=[1]).is_empty()
    with pytest.raises(StudyError, match="cannot change"):
        rounds.set_counted(viewed, [1])


def test_a_viewers_copy_holds_no_name_in_any_table(study):
    copy = as_viewed(study).publish()
    assert not any(name.encode() in copy.read_bytes() for name in NAMES)
    tables = study.read("study.public_tables").to_series()
    everything = " union all ".join(f"select t::text from {table} as t" for table in tables)
    assert not console.ask(as_viewed(study), everything).rows.to_series().str.contains_any(NAMES).any()
    query = (
        "select list(rater order by entry), (select list(votes order by cell) from majority_labels) from rating_history"
    )
    assert console.ask(as_viewed(study), query).rows.row(0) == (
        str([f"R{number}" for number in range(1, 5) for _ in range(6)]),
        str([4, 3, 2, 3, 4, 4]),
    )


def test_the_organiser_may_show_names(study):
    assert as_shown(study).read("ratings.raters")["rater"].to_list() == ["R1", "R2", "R3", "R4"]
    show_ids(study, True)
    assert as_viewed(study).read("ratings.raters")["rater"].to_list() == NAMES
    show_ids(study, False)
