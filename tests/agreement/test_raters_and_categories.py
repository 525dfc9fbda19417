import numpy as np
import polars as pl
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from analytics.agreement import pairs
from analytics.agreement.battery import feature_tables
from analytics.agreement.coefficients import Sums, cell_terms, fleiss_pi
from analytics.agreement.leave_out import RATER_COLUMNS, left_out_table
from analytics.agreement.merges import confusion_table, merge_table, proposal_table
from analytics.agreement.poll import cross_count
from analytics.agreement.raters import dispute_table, frequency_table, repeat_table
from tests.agreement.panels import from_codes, public_panel, simulated, simulated_codes, written


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def plain_pi(poll):
    pi = fleiss_pi(Sums.of(cell_terms(poll.counts).sum(axis=0)))
    return pytest.approx(float(pi)) if poll.is_compared.sum() >= 2 and not np.isnan(pi) else None


def outliers(codes):
    poll = from_codes(codes, 3)
    return feature_tables(poll, poll, seed=0, draws=1)["raters"].filter("is_outlier")["rater"].to_list()


@pytest.mark.parametrize("missing", [0.0, 0.4, 0.75])
def test_leaving_out_equals_starting_again_without_them(rng, missing):
    poll = simulated(rng, 25, 7, [0.6, 0.3, 0.1], 0.6, missing)
    table = left_out_table(poll, rng)
    assert table.height == 7 + 21 + 35
    for *raters, pi in table.select(*RATER_COLUMNS, "fleiss_pi").rows():
        assert pi == plain_pi(poll.without_raters(filter(None, raters)))


def test_hundreds_of_raters_are_sampled_and_the_worst_triple_is_still_found(rng):
    codes = simulated_codes(rng, 400, 200, [0.5, 0.5], 0.9, missing=0.8)
    codes[:, [5, 70, 199]] = rng.integers(2, size=(400, 3))
    table = left_out_table(from_codes(codes, 2), rng)
    assert set(table.filter(left_out=2)["selection"]) == {"all"}
    assert table.filter(left_out=3, selection="sampled").height == 20_000
    assert table.sort("fleiss_pi").select(RATER_COLUMNS).row(-1) == ("5", "70", "199")


@pytest.mark.parametrize("raters", [4, 12, 40])
def test_a_guesser_is_named_and_nobody_else(rng, raters):
    codes = simulated_codes(rng, 200, raters, [0.5, 0.3, 0.2], 0.8, missing=0.1)
    assert outliers(codes) == []
    codes[:, 2] = rng.integers(3, size=200)
    assert outliers(codes) == ["2"]


def test_pair_kappas_are_those_of_statsmodels(rng):
    codes = simulated_codes(rng, 80, 4, [0.5, 0.3, 0.2], 0.6, missing=0.2)
    table = pairs.pair_table(from_codes(codes, 3))
    assert table.height == 6 * 4
    for row in table.iter_rows(named=True):
        both = codes[:, [int(row["rater_a"]), int(row["rater_b"])]]
        chosen, size = both[(both >= 0).all(axis=1)], 3
        if row["category"]:
            chosen, size = chosen == "abc".index(row["category"]), 2
        peer = cohens_kappa(cross_count(*chosen.T.astype(int), (size, size)))
        assert row["cells"] == len(chosen)
        assert row["cohen_kappa"] == pytest.approx(peer.kappa)
        assert row["kappa_over_max"] == pytest.approx(peer.kappa / peer.kappa_max)
        assert row["paba_kappa"] == pytest.approx((size * (chosen[:, 0] == chosen[:, 1]).mean() - 1) / (size - 1))


def test_an_undefined_kappa_says_why():
    notes = pairs.pair_table(written("aaa", "aab"))["note"]
    assert "one and the same answer" in notes[0]
    assert "allow no agreement" in notes[1]


def test_too_many_pairs_are_cut_to_the_busiest_raters(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_ROWS", 2)
    assert pairs.pair_table(written("aab", "a.b", "b.b")).select("rater_a", "rater_b").rows() == [("0", "2")]


def test_merging_equals_starting_again_with_merged_categories(rng):
    poll = simulated(rng, 40, 6, [0.3, 0.3, 0.2, 0.1, 0.1], 0.6, missing=0.3)
    table = merge_table(poll, rng)
    assert table.height == 10 + 10
    for merged, pi in (
        pl.concat([table, proposal_table(poll, rng)], how="diagonal").select("merged", "fleiss_pi").rows()
    ):
        assert pi == plain_pi(poll.merged(group.split(" + ") for group in merged.split("; ")))


def test_the_search_finds_two_names_for_one_type(rng):
    codes = simulated_codes(rng, 150, 6, [0.4, 0.3, 0.3], 0.85)
    codes[(codes == 0) & (rng.random(codes.shape) < 0.5)] = 3
    best = proposal_table(from_codes(codes, 4), rng).row(0, named=True)
    assert best["merged"] == "a + d"
    assert 0 < best["low"] < best["gain"] < best["high"]
    assert "a + d" not in proposal_table(from_codes(codes, 4, is_ordered=True), rng)["merged"]


def test_confusion_frequencies_and_disputes_on_paper():
    poll = written("aab", "bb.", "a..")
    assert confusion_table(poll).select("pairs", "share").rows() == [(2, 0.5)] * 4
    assert dispute_table(poll).drop("feature").rows() == [
        ("0", 3, pytest.approx(1 / 3), "a", 2, "b", 1),
        ("1", 2, 1, "b", 2, None, 0),
    ]
    assert frequency_table(poll).filter(category="a").drop("feature", "category").rows() == [
        (None, 3, 0.5, None, None),
        ("0", 2, pytest.approx(2 / 3), 0.25, 0.5),
        ("1", 1, 0.5, 0.25, 0.5),
        ("2", 0, 0, 1, None),
    ]


def test_self_agreement_treats_a_raters_readings_as_a_panel(real_data, rng):
    readings = public_panel(real_data, "anaesthesia.csv")
    (row,) = repeat_table(readings, rng).iter_rows(named=True)
    assert (row["rater"], row["cells"]) == ("1", 45)
    assert row["fleiss_pi"] == plain_pi(readings.keep(readings.rater == 0))
    assert row["low"] < row["fleiss_pi"] < row["high"]
