"""Targets, folds and scores, against cases worked out on paper and against scipy, statsmodels and scikit-learn."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, precision_score
from statsmodels.stats.multitest import multipletests

from analytics.classification import scores, targets
from analytics.classification.folds import assign_folds, linked_groups
from analytics.classification.panel import Panel, standing
from analytics.classification.prediction import turns
from analytics.classification.predictors import from_attribute
from analytics.errors import AnalysisError


def voted(votes, categories="abc"):
    rows = [(str(cell), name, n) for cell, row in enumerate(votes) for name, n in zip(categories, row, strict=True)]
    frame = pl.DataFrame(rows, ["cell", "category", "votes"], orient="row")
    return targets.from_votes("T", [str(cell) for cell in range(len(votes))], frame, list(categories))


def labelled(labels):
    return voted(np.eye(3, dtype=int)[labels].tolist())


def test_a_tie_goes_to_the_category_listed_first():
    assert voted([[0, 2, 2], [1, 0, 3]]).labels.tolist() == [1, 2]


def test_merging_joins_labels_after_the_vote_and_adds_the_votes():
    merged = targets.merge(voted([[3, 2, 2], [0, 0, 1]]), [["c", "b"]])
    assert merged.classes == ("a", "b + c")
    assert merged.labels.tolist() == [0, 1]
    assert merged.votes.tolist() == [[3, 4], [0, 1]]


@pytest.mark.parametrize(("groups", "message"), [([["a"]], "two classes"), ([["a", "b"], ["b", "c"]], "two merges")])
def test_a_merge_that_makes_no_sense_is_refused(groups, message):
    with pytest.raises(AnalysisError, match=message):
        targets.merge(labelled([0, 1, 2]), groups)


def test_a_rare_class_is_named_and_counts_among_the_rest():
    target = labelled([0] * 6 + [1] * 5 + [2] * 4)
    assert target.rare == {"c": 4}
    binary = targets.one_vs_rest(target)
    assert [each.name for each in binary] == ["T: a", "T: b"]
    assert dict(zip(binary[1].classes, binary[1].sizes, strict=True)) == {"b": 5, "not b": 10}


def test_groups_link_through_each_other_and_never_through_a_blank():
    groups = linked_groups(5, ["x", "x", None, None, None], [None, "rat", "rat", None, None])
    assert groups.tolist() == [0, 0, 0, 1, 2]


@given(st.lists(st.integers(0, 3), min_size=10, max_size=80), st.integers(2, 10), st.integers(0, 99))
def test_folds_are_stratified_and_none_is_empty(labels, count, seed):
    labels = np.array(labels)
    folds = assign_folds(labels, np.arange(len(labels)), count, seed)
    assert set(folds) == set(range(count))
    for label in set(labels):
        assert np.ptp(np.bincount(folds[labels == label], minlength=count)) <= 1


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 11)), min_size=5, max_size=60), st.integers(0, 99))
def test_a_group_is_never_split(cells, seed):
    labels, keys = np.array([*cells, (0, 20), (1, 21), (2, 22)]).T
    groups = linked_groups(len(keys), keys.tolist())
    for count in (None, 3):
        folds = assign_folds(labels, groups, count, seed)
        assert all(len(set(folds[keys == key])) == 1 for key in keys)


def test_the_scores_are_those_of_other_libraries():
    random = np.random.default_rng(0)
    target = labelled(random.choice(3, 90, p=[0.5, 0.3, 0.2]))
    predicted = np.where(random.random(90) < 0.5, target.labels, random.integers(3, size=90))
    got, right = scores.overall(target, predicted[None]), int((predicted == target.labels).sum())
    baseline = np.bincount(target.labels).max() / 90
    assert got["p_value"] == pytest.approx(binomtest(right, 90, baseline, alternative="greater").pvalue)
    assert (got["low"], got["high"]) == pytest.approx(tuple(binomtest(right, 90).proportion_ci()))
    assert got["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(target.labels, predicted))
    precision = precision_score(target.labels, predicted, average=None)
    assert scores.by_class(target, predicted[None])["precision"].to_list() == pytest.approx(precision)
    assert scores.overall(target, np.tile(predicted, (10, 1))) == pytest.approx(got | {"repeat_deviation": 0})


def test_nothing_right_has_p_of_one_and_a_class_never_predicted_no_precision():
    target, predicted = labelled([0, 0, 1, 2]), np.array([[1, 1, 0, 0]])
    got = scores.overall(target, predicted)
    assert (got["p_value"], got["low"]) == (1, 0)
    assert scores.by_class(target, predicted)["precision"].to_list() == [0, 0, None]


@pytest.mark.parametrize("p_values", [[0.3], [0.04, 0.001, 0.9, 0.011, 0.01, 0.01, 0.4]])
def test_holm_is_that_of_statsmodels(p_values):
    assert scores.holm(np.array(p_values)) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_choosing_among_coin_flips_is_worth_a_coin_flip():
    flips = np.random.default_rng(0).random((100, 30, 100)) < 0.5
    assert flips.mean(axis=2).max(axis=1).mean() > 0.59
    worth = [scores.accuracy_of_choosing(1.0 * is_right, np.arange(100), 0) for is_right in flips]
    assert np.mean(worth) == pytest.approx(0.5, abs=0.02)


def test_rater_and_model_meet_the_same_majority_of_the_others():
    # On cell 0, p and q each face a tie, which goes to a. Cell 2 has one rater, and so no others.
    answers = {"0": "aab", "1": "bcc", "2": "a"}
    rows = [(cell, *pair) for cell, given in answers.items() for pair in zip("pqr", given, strict=False)]
    ratings = pl.DataFrame(rows, ["cell", "rater", "category"], orient="row")
    target = voted([[2, 1, 0], [0, 1, 2], [1, 0, 0]])
    compared = Panel(ratings, "abc", target).compare(np.array([[0, 2, 0]]))
    assert compared.rows() == [("p", 2, 0.5, 1.0), ("q", 2, 0.5, 0.5), ("r", 2, 0.0, 0.5)]
    assert standing(compared) == {"experts": 3, "panel_rank": 1, "median_expert": 0.5, "median_model": 0.5}
    merged = Panel(ratings, "abc", targets.merge(target, [["b", "c"]])).compare(np.array([[1, 0, 0]]))
    assert merged.rows() == [("p", 2, 1.0, 0.0), ("q", 2, 1.0, 0.0), ("r", 2, 0.5, 0.0)]


@pytest.mark.parametrize(("shared", "models"), [(0, 1), (10, 1), (38, 11)])
def test_each_cell_is_typed_once_by_a_model_that_has_not_seen_it(shared, models):
    training, new = np.arange(40), np.r_[np.arange(shared), 100, 101]
    pairs = turns(training, new, training % 2, 0)
    assert len(pairs) == models
    assert (sum(typed for _, typed in pairs) == 1).all()
    assert not any(np.isin(new[typed], training[kept]).any() for kept, typed in pairs)


def test_layers_are_recognised_however_they_are_written():
    given = pl.Series("layer", ["II/III", "layer 4", "V", "2-3", "VI", None])
    coded = from_attribute(given, pl.Series("layer", ["L23", "L4", "L5"]))
    np.testing.assert_array_equal(coded.values.ravel(), [0, 1, 2, 0, np.nan, np.nan])
