import itertools

import duckdb
import numpy as np
import polars as pl
import pytest

from tests.agreement.panels import simulated_codes


def expect(found, expected, keys):
    """Every row of `expected` is in `found`, with the same numbers and the same gaps."""
    joined = expected.join(found, on=keys, nulls_equal=True, suffix="_found")
    assert joined.height == expected.height
    for name in set(expected.columns) - set(keys):
        assert joined[f"{name}_found"].to_list() == pytest.approx(joined[name].to_list(), abs=1e-6)


@pytest.fixture
def study_of(cli, tmp_path):
    def build(text, *options):
        (tmp_path / "ratings.csv").write_text(text)
        cli.table("import", "ratings", tmp_path / "study.duckdb", tmp_path / "ratings.csv", *options)
        return tmp_path / "study.duckdb"

    return build


def long_form(codes):
    rows = (f"{cell},{rater},type,t{codes[cell, rater]}" for cell, rater in zip(*np.nonzero(codes >= 0), strict=True))
    return "\n".join(["cell,rater,feature,value", *rows])


def test_gardener_coefficients(cli, gardener_ratings, reference):
    found = cli.table("agreement", gardener_ratings)
    assert found.columns == ["feature", "category", "statistic", "value", "low", "high", "p_value"]
    expect(found, pl.read_csv(reference / "gardener-agreement.csv"), ["feature", "category", "statistic"])
    assert found.select((pl.col("low") <= pl.col("value")) & (pl.col("value") <= pl.col("high"))).to_series().all()
    assert set(found.filter(pl.col("category").is_null())["p_value"]) == {1 / 10_001}


def test_gardener_merges(cli, gardener_ratings, reference):
    found = cli.table("agreement", gardener_ratings, "--table", "merges", "--feature", "f5")
    expect(found, pl.read_csv(reference / "gardener-merges.csv"), ["merged"])


def test_gardener_pairs(cli, gardener_ratings, reference):
    expected = pl.read_csv(reference / "gardener-rater-pairs.csv").cast({"rater_a": pl.String, "rater_b": pl.String})
    found = cli.table("agreement", gardener_ratings, "--table", "pairs")
    assert found.height == 861 * 15 + 820 * 4  # One rater was never asked F4.
    expect(found, expected, ["rater_a", "rater_b", "feature", "category"])


def test_gardener_raters_left_out(cli, gardener_ratings, reference):
    found = cli.table("agreement", gardener_ratings, "--table", "left_out").sort("fleiss_pi")
    assert found.height == 5 * (42 + 861 + 11_480) + (41 + 820 + 10_660)
    sets = found.with_columns(raters=pl.concat_str("^rater_.$", separator=" ", ignore_nulls=True))
    sizes = sets.group_by("feature", "left_out")
    ends = [sizes.first().with_columns(extreme=pl.lit("lowest")), sizes.last().with_columns(extreme=pl.lit("highest"))]
    expected = pl.read_csv(reference / "gardener-raters-left-out.csv")
    expect(pl.concat(ends), expected, ["feature", "left_out", "extreme", "raters"])


def test_gardener_outliers_and_rare_categories_are_named(cli, gardener_ratings):
    outliers = cli.table("agreement", gardener_ratings, "--table", "raters").filter("is_outlier")
    assert {("F1", "33"), ("F3", "33"), ("F6", "23")} <= set(outliers.select("feature", "rater").rows())
    assert (
        "F5 chandelier, F5 Cajal-Retzius: Raters agree on it in too few" in cli("agreement", gardener_ratings).messages
    )


def test_the_papers_test_follows_the_scheme(cli, gardener_ratings):
    found = cli.table("agreement", gardener_ratings, "--chance", "paper", "--draws", 500)
    assert set(found.filter(pl.col("category").is_null())["p_value"]) == {1 / 501}


def test_what_if_matches_the_reference_and_stores_nothing(cli, gardener_ratings):
    def pi(*options):
        return cli.table("agreement", gardener_ratings, *options).filter(statistic="fleiss_pi")["value"][0]

    runs = cli.sql(gardener_ratings, "select count(*) from runs")
    assert pi("--feature", "F5", "--merge", "common type,common basket") == pytest.approx(0.332940, abs=1e-6)
    assert pi("--feature", "F1", "--without", "33,38") == pytest.approx(0.579498, abs=1e-6)
    ((agreement,),) = cli.sql(
        gardener_ratings,
        """
        select sum(agreeing) / sum(raters * (raters - 1)) from (
            select sum(votes * (votes - 1)) as agreeing, sum(votes) as raters
            from vote_counts join cell_attributes using (cell)
            where feature = 'F1' and name = 'species' and value in ('Rat', 'Cat') group by cell
        )""",
    )
    assert cli.table("agreement", gardener_ratings, "--where", "species=rat,cat")["value"][0] == pytest.approx(
        agreement
    )
    assert cli.sql(gardener_ratings, "select count(*) from runs") == runs


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--feature", "F9"], "no feature called 'F9'. Choose from: F1"),
        (["--merge", "arcade,both"], "No feature has all of the categories"),
        (["--merge", "arcade"], "two or more categories"),
        (["--without", "50"], "no included rater called '50'"),
        (["--where", "species"], "NAME=VALUE"),
        (["--where", "species=Yeti"], "no value of species called 'Yeti'"),
        (["--without", "1", "--table", "pairs"], "coefficients only"),
    ],
)
def test_a_wrong_option_is_refused_with_the_remedy(cli, gardener_ratings, options, message):
    assert message in cli.refusal("agreement", gardener_ratings, *options)


def test_gardener_consensus_keeps_the_categories_meanings(cli, gardener_ratings):
    found = cli.table("consensus", gardener_ratings)
    assert found.columns == ["cell", "feature", "category", "probability"]
    assert found.group_by("cell", "feature").agg(pl.sum("probability"))["probability"].to_numpy() == pytest.approx(1)
    labels = cli.table("consensus", gardener_ratings, "--table", "labels")
    assert labels["votes"].min() > 0
    majority = cli.sql(gardener_ratings, "select cell, feature, category from majority_labels")
    assert set(labels.select("cell", "feature", "majority").rows()) == set(majority)


def test_repeated_readings_give_self_agreement(cli, real_data, study_of):
    text = (real_data / "panels" / "anaesthesia.csv").read_text()
    readings = pl.read_csv(text.encode()).filter(rater=1).group_by("item").agg("value")["value"]
    expected = np.mean([a == b for values in readings for a, b in itertools.combinations(values, 2)])
    found = cli.table("agreement", study_of(text, "--rounds"), "--table", "repeats")
    assert found.select("rater", "cells", "observed_agreement").rows() == [("1", 45, pytest.approx(expected))]


def test_a_revised_answer_is_no_repeated_reading(cli, study_of):
    study = study_of("cell,rater,type\n1,ann,a\n1,ann,a\n2,ann,b\n2,ann,b\n1,bo,a\n2,bo,a", "--rounds")
    with duckdb.connect(study) as connection:
        connection.execute("insert into rounds (round, is_repeat, is_counted) values (3, false, true)")
        connection.execute(
            "insert into rating_history (entry, cell, rater, feature, round, category) "
            "values (100, '2', 'ann', 'type', 3, 'a'), (101, '2', 'bo', 'type', 3, 'b')"
        )
    found = cli.table("agreement", study, "--table", "repeats")
    assert found.select("rater", "cells", "observed_agreement").rows() == [("ann", 2, 1)]


def test_an_ordered_scheme_adds_the_weighted_coefficients(cli, real_data, study_of, tmp_path):
    scheme = tmp_path / "grades.toml"
    scheme.write_text('[[features]]\nname = "grade"\nordered = true\ncategories = ["1", "2", "3", "4", "5"]')
    study = study_of((real_data / "panels" / "holmquist.csv").read_text(), "--scheme", scheme)
    found = dict(cli.table("agreement", study).filter(pl.col("category").is_null()).select("statistic", "value").rows())
    assert found["krippendorff_alpha_ordinal"] > found["krippendorff_alpha"]
    assert found["gwet_ac2"] > found["gwet_ac1"]


def test_sleep_stages(cli, real_data, tmp_path):
    cli.table("import", "ratings", tmp_path / "sleep.duckdb", real_data / "panels" / "sleep-stages.csv.gz")
    pi = cli.table("agreement", tmp_path / "sleep.duckdb", "--draws", 99).row(1, named=True)
    assert pi["p_value"] == 0.01
    assert pi["low"] < pi["value"] < pi["high"] < pi["low"] + 0.01


def test_hundreds_of_raters_are_sampled_and_it_is_said(cli, study_of):
    study = study_of(long_form(simulated_codes(np.random.default_rng(0), 100, 150, [0.5, 0.5], 0.8, missing=0.9)))
    assert (
        "triples of raters are too many to leave out in turn, so they were sampled" in cli("agreement", study).messages
    )


def test_the_seed_alone_decides_the_result(cli, study_of):
    study = study_of(long_form(simulated_codes(np.random.default_rng(0), 40, 4, [0.5, 0.3, 0.2], 0.2)))
    twin = study.with_stem("twin")
    twin.write_bytes(study.read_bytes())
    first = cli.table("agreement", study, "--jobs", 1)
    assert first.equals(cli.table("agreement", twin, "--jobs", 2))
    assert not first.equals(cli.table("agreement", study, "--seed", 1))


def test_raters_who_share_no_cell(cli, study_of):
    study = study_of("cell,rater,type\n1,ann,a\n2,bo,b")
    assert "No cell has two or more ratings" in cli("agreement", study).messages
    assert cli.table("agreement", study)["value"].is_null().all()
    assert "No cell has two or more ratings" in cli.refusal("consensus", study)


def test_a_what_if_takes_names_that_hold_commas(cli, study_of):
    study = study_of('cell,A,B,"Cajal, S."\n1,x,"big, round",y\n2,y,y,x\n3,x,x,y\n')
    found = cli.table("agreement", study, "--without", "Cajal, S.", "--merge", "big, round,x")
    assert found.filter(statistic="fleiss_pi")["value"].to_list() == pytest.approx([1, 1, 1])


def test_findings_rank_no_equals_and_tell_ties_from_departures(study_of):
    from petilla import runs
    from petilla.analyses.agreement import parameters
    from petilla.studies import open_study
    from petilla.summaries import agreement, consensus

    rows = [f"{rater},{cell},{cell},{cell}" for rater in "AB" for cell in "xyz"]
    study = open_study(study_of("\n".join(["rater,cell,soma,axon", *rows])))
    said = agreement.finding(runs.ensure(study, "agreement", parameters(), seed=0, jobs=1))
    assert said.startswith("Fleiss' pi is 1.00 on each of soma, axon.")
    assert "most alike" not in said
    departures = pl.DataFrame({"votes": [1, 1, 2], "majority_votes": [1, 2, 2]})
    assert consensus.ties(departures) == "On 2 of those, it only breaks a tie."
