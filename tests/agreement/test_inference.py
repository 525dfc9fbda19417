from itertools import permutations

import numpy as np
import polars as pl
import pytest
from scipy import stats

from analytics.agreement import chance
from analytics.agreement.chance import Redraw, p_values, redraw_of
from analytics.agreement.coefficients import Sums, cell_terms, fleiss_pi, unweighted
from analytics.agreement.estimates import coefficient_table
from analytics.agreement.planning import planning_table
from tests.agreement.panels import from_codes, simulated, written


def coefficients(poll):
    return unweighted(cell_terms(poll.counts).sum(axis=0)[None])[0]


@pytest.mark.parametrize(
    ("cells", "design"),
    [(40, (6, [0.6, 0.4], 0.7, 0.0, False)), (100, (5, [0.45, 0.3, 0.25], 0.7, 0.25, True))],
    ids=["small and complete", "ordered with gaps"],
)
def test_intervals_cover_the_truth_95_times_in_100(cells, design):
    rng = np.random.default_rng(1)
    truth = coefficient_table(simulated(rng, 200_000, *design), rng)["value"]
    tables = (coefficient_table(simulated(rng, cells, *design), rng) for _ in range(600))
    coverage = np.mean([(table["low"] <= truth) & (truth <= table["high"]) for table in tables], axis=0)
    assert coverage.min() >= 0.92
    assert coverage.max() <= 0.98


def test_a_rare_category_is_marked():
    rng = np.random.default_rng(0)
    table = coefficient_table(simulated(rng, 200, 8, [0.6, 0.39, 0.01], 0.8), rng)
    assert table.filter(~pl.col("is_reliable")).select("category", "note").unique().rows() == [
        ("c", "Raters agree on it in too few cells for a reliable interval.")
    ]


def test_the_interval_of_a_panel_that_agrees_is_not_the_one_under_chance():
    rng = np.random.default_rng(0)
    row = coefficient_table(simulated(rng, 100, 10, [0.5, 0.5], 0.8), rng).row(1, named=True)
    spread = np.std([coefficients(simulated(rng, 100, 10, [0.5, 0.5], 0.8))[1] for _ in range(500)])
    under_chance = np.sqrt(2 / (100 * 10 * 9))
    assert (row["high"] - row["low"]) / 3.92 == pytest.approx(spread, rel=0.2)
    assert spread > 1.8 * under_chance


def test_p_values_under_chance_are_uniform():
    rng = np.random.default_rng(0)
    panels = (simulated(rng, 60, 8, [0.6, 0.25, 0.15], 0.0, missing=0.3) for _ in range(2_000))
    found = np.array([p_values(poll, coefficients(poll), 199, rng) for poll in panels])
    # Observed agreement, the first, takes so few values that ties with it make its p-values a little too large.
    assert max(stats.kstest(column, "uniform").statistic for column in found.T[1:]) < 0.05
    assert (found <= 0.05).mean(axis=0) == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize("block", [2, 100], ids=["a block a cell", "one block"])
def test_p_values_match_all_permutations_of_a_tiny_panel(monkeypatch, block):
    monkeypatch.setattr(chance, "BLOCK", block)
    poll = written("aab", "cc.", "ab.", categories=3)
    observed = coefficients(poll)
    codes = np.full((3, 3), -1)
    every = []
    for order in set(permutations(poll.code)):
        codes[poll.cell, poll.rater] = order
        every.append(coefficients(from_codes(codes, 3)))
    exact = (np.array(every) >= observed - 1e-9).mean(axis=0)
    assert p_values(poll, observed, 40_000, np.random.default_rng(0)) == pytest.approx(exact, abs=0.01)


def test_the_papers_experiment_matches_drawing_each_answer_in_turn():
    rng = np.random.default_rng(0)
    poll = simulated(rng, 15, 6, [0.7, 0.3], 0.3, missing=0.5)
    observed, shares = coefficients(poll), poll.counts.sum(axis=0) / len(poll.code)
    drawn = np.array([coefficients(simulated(rng, 15, 6, shares, 0.0, missing=0.6)) for _ in range(3_000)])
    expected = (drawn >= observed - 1e-9).sum(axis=0) / (~np.isnan(drawn)).sum(axis=0)
    assert p_values(poll, observed, 20_000, rng, Redraw(np.full(15, 6), 0.4)) == pytest.approx(expected, abs=0.03)


def test_a_chain_of_conditions_multiplies_and_a_shared_one_counts_once():
    panel = {"seen": written("aaab", "aaa."), "x": written("ab..", "bbb."), "y": written("aab.", "b..."), "z": None}
    conditions = {"x": {"seen": ["a"]}, "y": {"seen": ["a"]}, "z": {"x": ["b"], "y": ["a"]}}
    slots, asked = redraw_of("z", panel, conditions)
    assert slots.tolist() == [4, 3]
    assert asked == pytest.approx(6 / 7 * 4 / 5 * 2 / 4)


@pytest.mark.parametrize("raters", [2, 3, 5, 20])
def test_planning_foresees_the_spread_of_pi_in_other_panels(raters):
    rng = np.random.default_rng(0)
    design = [0.6, 0.3, 0.1], 0.7
    plan = planning_table(simulated(rng, 20_000, 5, *design, missing=0.2)).filter(raters=raters, cells=200)
    sums = [cell_terms(simulated(rng, 200, raters, *design).counts).sum(axis=0) for _ in range(1_000)]
    assert plan["half_width"].item() == pytest.approx(1.96 * fleiss_pi(Sums.of(np.array(sums))).std(), rel=0.08)


def test_two_raters_say_nothing_of_larger_panels():
    assert set(planning_table(simulated(np.random.default_rng(0), 100, 2, [0.5, 0.5], 0.7))["raters"]) == {2}
