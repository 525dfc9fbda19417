from math import nan

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from analytics.errors import AnalysisError
from analytics.morphometrics.ranking import distinct, rank_measures


def test_on_paper():
    first = np.array([[1, 5, 7, 9, 1], [2, 6, 7, nan, 2], [3, 1, 7, nan, 3]])
    second = np.array([[4, 2, 7, 0, nan], [5, 5, 7, 1, nan]])
    ranked = rank_measures(["lower", "mixed", "constant", "rare", "lacking"], first, second)
    assert ranked["measure"].to_list() == ["lower", "rare", "mixed"]
    assert ranked["auc"].to_list() == pytest.approx([0, 1, 3.5 / 6])
    assert ranked["separation"].to_list() == pytest.approx([1, 2 / 6, 1 / 6])
    assert ranked.select("median_first", "median_second", "cells_first").rows()[:2] == [(2, 4.5, 3), (9, 0.5, 1)]


def test_auc_is_mann_and_whitneys():
    rng = np.random.default_rng(0)
    first, second = rng.integers(0, 6, (20, 8)).astype(float), rng.integers(1, 7, (13, 8)).astype(float)
    first[rng.random(first.shape) < 0.2] = nan
    ranked = rank_measures(list("abcdefgh"), first, second).sort("measure")
    u = mannwhitneyu(first, second, nan_policy="omit").statistic
    assert ranked["auc"].to_list() == pytest.approx(u / (np.isfinite(first).sum(axis=0) * 13))


def test_p_of_one_measure_is_the_exact_test():
    first, second = np.array([[1.0], [2], [3], [6]]), np.array([[4.0], [5], [7], [8]])
    exact = mannwhitneyu(first, second, method="exact").pvalue[0]
    assert rank_measures(["a"], first, second)["p_value"][0] == pytest.approx(exact, abs=0.03)


def test_the_best_of_many_noises_is_rarely_significant_and_a_real_difference_is():
    rng, names = np.random.default_rng(1), [str(column) for column in range(200)]
    best = [rank_measures(names, *rng.normal(size=(2, 15, 200)))["p_value"][0] for _ in range(40)]
    assert np.mean(np.array(best) <= 0.05) <= 0.125
    first, second = rng.normal(size=(2, 15, 200))
    first[:, 7] += 4
    assert rank_measures(names, first, second).select("measure", "p_value").row(0) == ("7", 0.001)


def test_nothing_to_rank():
    assert rank_measures(["a"], np.ones((2, 1)), np.ones((3, 1))).is_empty()
    with pytest.raises(AnalysisError, match="two measured cells"):
        rank_measures(["a"], np.ones((1, 1)), np.ones((3, 1)))


def test_repeats_are_skipped():
    a, b, c = np.random.default_rng(2).normal(size=(3, 50))
    assert distinct(np.column_stack([a, -np.exp(a), b, 2 * b, c]), most=2) == [0, 2]
