import itertools
import math
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pytest

from analytics.networks.network import Network, parents_of
from analytics.networks.search import MAX_TABLE_ENTRIES, Sample, arc_confidence, learn
from analytics.networks.variables import Variables
from analytics.ratings import Feature


def plain(*sizes):
    return Variables.of([Feature(f"q{n}", tuple(map(str, range(size))), False, {}) for n, size in enumerate(sizes)])


def k2(rows, sizes, parents):
    """Cooper and Herskovits' formula, term by term."""
    score = 0.0
    for child, above in enumerate(parents):
        for count in Counter(tuple(row[list(above)]) for row in rows).values():
            score += math.lgamma(sizes[child]) - math.lgamma(count + sizes[child])
        score += sum(math.lgamma(n + 1) for n in Counter(tuple(row[[*above, child]]) for row in rows).values())
    return score


def all_graphs(n):
    for masks in itertools.product(*([m for m in range(1 << n) if not m >> child & 1] for child in range(n))):
        parents = parents_of(np.array(masks))
        try:
            TopologicalSorter(dict(enumerate(parents))).prepare()
        except CycleError:
            continue
        yield parents


def tangled(seed, sizes, cells=40):
    rng = np.random.default_rng(seed)
    rows = rng.integers(0, sizes, (cells, len(sizes)))
    for child in range(1, len(sizes)):
        follows = rng.random(cells) < 0.7
        rows[follows, child] = rows[follows][:, rng.integers(0, child, 2)].sum(axis=1) // 2 % sizes[child]
    return rows


def test_score_worked_out_on_paper():
    # q1 has counts 2, 2, 0: 2!·2!·2!/6! = 1/90. q0 copies it: (2!/3!)² = 1/9, and q1's unseen state adds nothing.
    # The other direction gives 1/30 · 1/36.
    graph, score = learn(Sample.of(plain(2, 3), np.array([[0, 0], [0, 0], [1, 1], [1, 1]])), "greedy")
    assert parents_of(graph) == [[1], []]
    assert score == pytest.approx(math.log(1 / 90 / 9))


@pytest.mark.parametrize("seed", range(4))
def test_exact_search_finds_the_best_of_all_graphs(seed):
    sizes = (2, 3, 2, 4)
    rows = tangled(seed, sizes, cells=25)
    sample = Sample.of(plain(*sizes), rows)
    graph, score = learn(sample, "exact")
    assert score == pytest.approx(k2(rows, sizes, parents_of(graph)))
    assert score == pytest.approx(max(k2(rows, sizes, parents) for parents in all_graphs(4)))
    assert learn(sample, "greedy")[1] <= score + 1e-9


@pytest.mark.parametrize("search", ["greedy", "exact"])
def test_equal_gains_go_to_the_first_arc_in_scheme_order(search):
    graph, _ = learn(Sample.of(plain(2, 2), np.array([[0, 0], [1, 1]] * 10)), search)
    assert parents_of(graph) == [[], [0]]


@pytest.mark.parametrize("search", ["greedy", "exact"])
def test_a_rater_who_always_answers_alike_has_no_arcs(search):
    graph, _ = learn(Sample.of(plain(2, 3, 1), np.zeros((30, 3), dtype=int)), search)
    assert not graph.any()


def test_tables_stay_within_the_limit_on_a_wide_scheme():
    variables = plain(*[12] * 20)
    rows = np.random.default_rng(0).integers(0, 12, (200, 20))
    network = Network.fit(parents_of(learn(Sample.of(variables, rows), "greedy")[0]), rows, variables.sizes)
    assert max(table.size for table in network.counts) <= MAX_TABLE_ENTRIES
    assert sorted(network.order) == list(range(20))


def test_bootstrap_trusts_a_real_edge_and_not_noise_whatever_the_row_order():
    rng = np.random.default_rng(1)
    rows = rng.integers(0, 2, (400, 3))
    rows[:, 1] = rows[:, 0]
    confidence = arc_confidence(Sample.of(plain(2, 2, 2), rows), "greedy", 100, seed=3)
    assert confidence[0, 1] == 1
    assert confidence[2].sum() + confidence[:, 2].sum() < 0.6
    again = arc_confidence(Sample.of(plain(2, 2, 2), rng.permutation(rows)), "greedy", 100, seed=3)
    assert np.array_equal(confidence, again)
