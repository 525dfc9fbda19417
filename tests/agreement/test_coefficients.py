import krippendorff
import numpy as np
import polars as pl
import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from analytics.agreement.battery import feature_tables
from analytics.agreement.estimates import coefficient_table
from tests.agreement.panels import from_codes, public_panel, simulated, simulated_codes, written


def rows(poll):
    table = coefficient_table(poll, np.random.default_rng(0))
    return {(row["statistic"], row["category"]): row for row in table.iter_rows(named=True)}


def value(poll, statistic, category=None):
    return rows(poll)[statistic, category]["value"]


def test_fleiss_1971(real_data):
    poll = public_panel(real_data, "fleiss-1971.csv")
    published = {"Depression": 0.245, "Personality Disorder": 0.245, "Schizophrenia": 0.52, "Neurosis": 0.471}
    for category, pi in {None: 0.430, "Other": 0.566, **published}.items():
        assert value(poll, "fleiss_pi", category) == pytest.approx(pi, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_pi_is_that_of_statsmodels_on_a_complete_panel(seed):
    poll = simulated(np.random.default_rng(seed), 40, 6, [0.5, 0.3, 0.2], 0.6)
    assert value(poll, "fleiss_pi") == pytest.approx(fleiss_kappa(poll.counts))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("statistic", "level"), [("krippendorff_alpha", "nominal"), ("krippendorff_alpha_ordinal", "ordinal")]
)
def test_alpha_is_that_of_the_krippendorff_package(seed, statistic, level):
    codes = simulated_codes(np.random.default_rng(seed), 40, 5, [0.4, 0.3, 0, 0.2, 0.1], 0.6, missing=0.5)
    expected = krippendorff.alpha(np.where(codes < 0, np.nan, codes).T, level_of_measurement=level)
    assert value(from_codes(codes, 5, is_ordered=True), statistic) == pytest.approx(expected)


def test_gwet_on_paper():
    # Shares 1/2, 1/3, 1/6, so that the sum of p (1 - p) is 11/18. Neighbours earn 3/4, and all credits add up to 6.
    poll = from_codes(np.array([[0, 0], [0, 1], [1, 2]]), 3, is_ordered=True)
    assert value(poll, "gwet_ac1") == pytest.approx((1 / 3 - 11 / 36) / (1 - 11 / 36))
    assert value(poll, "gwet_ac2") == pytest.approx((5 / 6 - 11 / 18) / (1 - 11 / 18))


def test_one_against_the_rest_is_pi_after_merging_the_rest():
    poll = simulated(np.random.default_rng(0), 50, 6, [0.5, 0.3, 0.2], 0.6, missing=0.4)
    assert value(poll, "pi_one_vs_rest", "b") == pytest.approx(value(poll.merged([["a", "c"]]), "fleiss_pi"))


def test_each_cell_counts_with_its_own_number_of_ratings():
    poll = written("aab", "bb.")
    assert value(poll, "observed_agreement") == pytest.approx(4 / 8)
    assert value(poll, "fleiss_pi") == pytest.approx((2 / 3 - 5 / 9) / (1 - 5 / 9))


def test_a_cell_with_one_rating_changes_nothing():
    assert rows(written("aab", "bb.", "aaa", "..b")) == rows(written("aab", "bb.", "aaa"))


def test_everyone_picks_the_same_category():
    found = rows(written("aaa", "aaa", "aa."))
    assert found["observed_agreement", None]["value"] == 1
    assert found["fleiss_pi", None]["value"] is None
    assert "same category" in found["fleiss_pi", None]["note"]
    assert "Nobody chose" in found["observed_agreement", "b"]["note"]


def test_a_blank_is_no_category():
    poll = written("aa.", ".bb", "a.a")
    for statistic in ("observed_agreement", "fleiss_pi", "krippendorff_alpha", "gwet_ac1"):
        assert value(poll, statistic) == pytest.approx(1)


def test_two_raters_who_share_one_cell():
    poll = written("a.", "ab", ".b")
    tables = feature_tables(poll, poll, seed=0)
    corrected = tables["coefficients"].filter(pl.col("statistic") != "observed_agreement")
    assert corrected["value"].is_null().all()
    assert set(corrected["note"]) == {"Only 1 cell has two or more ratings."}
    assert tables["pairs"].select("cells", "cohen_kappa", "paba_kappa").rows() == [(1, None, None)]


@pytest.mark.parametrize("categories", [1, 2, 4])
@pytest.mark.parametrize(
    "cells", [["..", ".."], ["a", "a"], ["a.", ".a"], ["aaa"], ["aaaa"] * 12], ids=lambda cells: "-".join(cells[:2])
)
def test_a_panel_with_nothing_to_say_gives_reasons_and_the_usual_columns(cells, categories):
    poll, usual = written(*cells, categories=categories), written("aab", "bbc", "cca", categories=4)
    tables = feature_tables(poll, poll, seed=0, draws=20)
    for name, table in feature_tables(usual, usual, seed=0, draws=20).items():
        assert tables[name].columns == table.columns
    assert tables["coefficients"].filter(pl.col("value").is_null(), pl.col("note").is_null()).is_empty()
    assert tables["coefficients"].filter(statistic="fleiss_pi")["value"].is_null().all()


def test_the_order_of_cells_and_raters_changes_no_coefficient():
    rng = np.random.default_rng(0)
    codes = simulated_codes(rng, 50, 6, [0.5, 0.3, 0.2], 0.6, missing=0.3)
    assert rows(from_codes(codes, 3)) == rows(from_codes(rng.permutation(rng.permutation(codes), axis=1), 3))


def test_overlapping_merges_join():
    poll = written("abcd", categories=4)
    assert poll.merged([["d", "b"], ["a", "d"]]).categories.to_list() == ["a + b + d", "c"]
