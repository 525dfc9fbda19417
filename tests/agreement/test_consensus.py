import numpy as np
import polars as pl
import pytest

from analytics.agreement.consensus import dawid_skene, label_table, probability_table, rater_confusion_table
from tests.agreement.panels import from_codes, public_panel, written


def test_bluebirds(real_data):
    poll = public_panel(real_data, "bluebirds.csv")
    truth = pl.read_csv(real_data / "panels" / "bluebirds-truth.csv", infer_schema=False)
    labels = label_table(poll, dawid_skene(poll)).join(truth, left_on="cell", right_on="item")
    assert (labels["majority"] == labels["value"]).sum() == 82
    assert (labels["category"] == labels["value"]).sum() >= 95


def test_a_raters_habit_is_recovered():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=(2_000, 1))
    codes = np.where(rng.random((2_000, 6)) < 0.8, truth, rng.integers(3, size=(2_000, 6)))
    codes[:, 0] = np.where(truth[:, 0] == 1, 2, truth[:, 0])
    poll = from_codes(codes, 3)
    table = rater_confusion_table(poll, dawid_skene(poll))
    assert table.filter(rater="0", category="b", answer="c")["probability"].item() > 0.95
    assert table.filter(rater="3", category="b", answer="b")["probability"].item() == pytest.approx(0.867, abs=0.04)


def test_probabilities_are_honest_when_each_rater_sees_few_cells():
    rng = np.random.default_rng(0)
    truth, skill = rng.integers(4, size=1_500), rng.uniform(0.3, 0.9, 400)
    codes = np.where(rng.random((1_500, 400)) < skill, truth[:, None], rng.integers(4, size=(1_500, 400)))
    codes[rng.random(codes.shape).argsort(axis=1) >= 4] = -1
    poll = from_codes(codes, 4)
    probability = dawid_skene(poll).probability
    accuracy = (probability.argmax(axis=1) == truth).mean()
    assert accuracy > (poll.counts.argmax(axis=1) == truth).mean()
    assert probability.max(axis=1).mean() == pytest.approx(accuracy, abs=0.03)


def test_an_unrated_cell_has_no_consensus_and_an_unused_category_no_probability():
    poll = written("aaa", "bbb", "...", "aab", categories=3)
    table = probability_table(poll, dawid_skene(poll))
    assert table.group_by("cell").agg(pl.sum("probability")).sort("cell").rows() == [
        (cell, pytest.approx(1)) for cell in "013"
    ]
    assert set(table.filter(category="c")["probability"]) == {0}


@pytest.mark.parametrize("cells", [["aa", "bb"], ["aa", "aa", "aa", "bb"], ["aaa"] * 30 + ["bbb", "ccc"]], ids=len)
def test_a_unanimous_panel_is_never_overruled(cells):
    poll = written(*cells, categories=3)
    assert not label_table(poll, dawid_skene(poll))["is_departure"].any()
