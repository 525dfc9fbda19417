import polars as pl
import pytest

from analytics.clustering.of_ratings import cluster_answers, cluster_votes
from analytics.errors import AnalysisError

CATEGORIES = pl.DataFrame({"feature": "shape", "category": ["a", "b"]})


def panel(**answers):
    """One string per cell, with a letter per rater and a dot where there is no answer."""
    rows = [
        (cell, f"r{rater}", "shape", letter)
        for cell, letters in answers.items()
        for rater, letter in enumerate(letters)
        if letter != "."
    ]
    return pl.DataFrame(rows, ["cell", "rater", "feature", "category"], orient="row")


def cost(tables):
    return tables["cluster_trials"].filter("is_chosen")["cost"].item()


def test_k_modes_on_paper():
    tables = cluster_answers(panel(p="aaab", q="aaaa", r="aaaa", s="bbbb", t="bbb.", u="bbbb"), CATEGORIES)
    assert tables["cluster_cells"]["cluster"].to_list() == [1, 1, 1, 2, 2, 2]
    assert cost(tables) == 2
    assert tables["clusters"].select("exemplar", "description").rows() == [
        ("q", "shape: a (92%)."),
        ("s", "shape: b (100%)."),
    ]


def test_a_missing_answer_is_a_category_for_k_modes():
    tables = cluster_answers(panel(p="aaaa", q="aaaa", r="a...", s="a..."), CATEGORIES)
    assert tables["cluster_cells"]["cluster"].to_list() == [1, 1, 2, 2]


def test_k_means_on_paper():
    tables = cluster_votes(panel(p="aaaa", q="aaab", r="abbb", s="bbbb"), CATEGORIES)
    assert tables["cluster_cells"]["cluster"].to_list() == [1, 1, 2, 2]
    assert cost(tables) == pytest.approx(2)


def test_cells_do_not_group_by_how_many_rated_them():
    ratings = panel(p="a" * 20, q="a", r="b" * 20, s="b")
    assert cluster_votes(ratings, CATEGORIES)["cluster_cells"]["cluster"].to_list() == [1, 1, 2, 2]
    assert cluster_votes(ratings, CATEGORIES, raw=True)["clusters"]["cells"].to_list() == [3, 1]


def test_a_unanimous_panel_is_one_cluster():
    ratings = panel(p="aa", q="aa")
    for tables in (cluster_votes(ratings, CATEGORIES), cluster_answers(ratings, CATEGORIES)):
        assert tables["clusters"]["cells"].to_list() == [2]


def test_more_clusters_than_patterns_is_refused():
    with pytest.raises(AnalysisError, match="which is 2; not 3"):
        cluster_answers(panel(p="aa", q="aa", r="bb"), CATEGORIES, k=3)
