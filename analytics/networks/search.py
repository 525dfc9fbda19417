"""The K2 score and two searches for the graph that maximises it.

A graph is one bit mask of parents per feature. Data are distinct rows with weights, so that a bootstrap resample is
only another set of weights. The kernels call each other, so they stay in one file.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analytics.networks.variables import Codes, Variables

MAX_TABLE_ENTRIES = 20_000
# Gains closer than this are equal, and the first in scheme order wins: rounding must not choose the graph.
TIE = 1e-8


class Sample(NamedTuple):
    """Distinct rows of states, stored by feature, with what scoring them needs."""

    columns: Codes
    weights: Codes
    sizes: Codes
    allowed: Codes
    log_factorial: NDArray[np.float64]

    @classmethod
    def of(cls, variables: Variables, rows: Codes) -> "Sample":
        distinct, weights = np.unique(rows, axis=0, return_counts=True)
        table = _log_factorials(len(rows) + variables.sizes.max())
        return cls(np.ascontiguousarray(distinct.T), weights, variables.sizes, variables.allowed_parents(), table)


def learn(sample: Sample, search: str) -> tuple[Codes, float]:
    """The graph that `greedy` or `exact` search finds, and its log K2 score."""
    graphs, scores = _learn(*sample._replace(weights=sample.weights[None]), search == "exact")
    return graphs[0], float(scores[0])


def arc_confidence(sample: Sample, search: str, resamples: int, seed: int) -> NDArray[np.float64]:
    """The share of bootstrap resamples of the cells whose graph has each arc, indexed by parent and then child."""
    cells = sample.weights.sum()
    weights = np.random.default_rng(seed).multinomial(cells, sample.weights / cells, size=resamples)
    graphs, _ = _learn(*sample._replace(weights=weights), search == "exact")
    return ((graphs[:, None, :] >> np.arange(len(sample.sizes))[:, None]) & 1).mean(axis=0)


@njit(cache=True)
def _log_factorials(largest: int) -> NDArray[np.float64]:
    return np.array([math.lgamma(n + 1.0) for n in range(largest + 1)])


@njit(cache=True)
def _learn(
    columns: Codes, weights: Codes, sizes: Codes, allowed: Codes, log_factorial: NDArray[np.float64], exact: bool
) -> tuple[Codes, NDArray[np.float64]]:
    graphs, scores = np.zeros((len(weights), len(sizes)), np.int64), np.zeros(len(weights))
    counts = np.zeros((2, max(MAX_TABLE_ENTRIES, sizes.max())), np.int64)
    for draw in range(len(weights)):
        sample = Sample(columns, weights[draw], sizes, allowed, log_factorial)
        if exact:
            _exact(sample, counts, graphs[draw])
        else:
            _thick_thinning(sample, counts, graphs[draw])
        for child in range(len(sizes)):
            scores[draw] += _score(sample, counts, child, graphs[draw, child])
    return graphs, scores


@njit(cache=True)
def _configurations(sample: Sample, parents: int) -> tuple[Codes, int]:
    """Each row's number among the parents' joint states, and how many of those there are, up to the limit."""
    index, total = np.zeros(len(sample.weights), np.int64), 1
    for feature, size in enumerate(sample.sizes):
        if parents >> feature & 1 and total <= MAX_TABLE_ENTRIES:
            for row in range(len(index)):
                index[row] += total * sample.columns[feature, row]
            total *= size
    return index, total


@njit(cache=True)
def _family_score(sample: Sample, counts: Codes, child: int, index: Codes, total: int) -> float:
    """Log K2 of one feature. A configuration that was never seen adds 0. `counts` is scratch space, left zeroed."""
    size, states = sample.sizes[child], sample.columns[child]
    if total > 1 and total * size > MAX_TABLE_ENTRIES:
        return -np.inf
    for row, weight in enumerate(sample.weights):
        counts[0, index[row]] += weight
        counts[1, index[row] * size + states[row]] += weight
    score = 0.0
    for row in range(len(index)):
        given, entry = index[row], index[row] * size + states[row]
        score += sample.log_factorial[size - 1] - sample.log_factorial[counts[0, given] + size - 1]
        score += sample.log_factorial[counts[1, entry]]
        counts[0, given] = counts[1, entry] = 0
    return score


@njit(cache=True)
def _score(sample: Sample, counts: Codes, child: int, parents: int) -> float:
    index, total = _configurations(sample, parents)
    return _family_score(sample, counts, child, index, total)


@njit(cache=True)
def _thick_thinning(sample: Sample, counts: Codes, graph: Codes) -> None:
    """Add the best arc while one gains, then remove the best arc while one gains."""
    n = len(graph)
    gains = np.empty((n, n))
    for adding in (True, False):
        for child in range(n):
            _update_gains(sample, counts, graph, child, adding, gains)
        while True:
            ancestors = _ancestors(graph)
            best, best_parent, best_child = 0.0, -1, -1
            for parent in range(n):
                for child in range(n):
                    if gains[parent, child] > best + TIE and not ancestors[parent] >> child & 1:
                        best, best_parent, best_child = gains[parent, child], parent, child
            if best_child < 0:
                break
            graph[best_child] ^= 1 << best_parent
            _update_gains(sample, counts, graph, best_child, adding, gains)


@njit(cache=True)
def _update_gains(
    sample: Sample, counts: Codes, graph: Codes, child: int, adding: bool, gains: NDArray[np.float64]
) -> None:
    now = _score(sample, counts, child, graph[child])
    movable = sample.allowed[child] & ~graph[child] if adding else graph[child]
    for parent in range(len(graph)):
        gains[parent, child] = 0.0
        if movable >> parent & 1:
            gains[parent, child] = _score(sample, counts, child, graph[child] ^ (1 << parent)) - now


@njit(cache=True)
def _ancestors(graph: Codes) -> Codes:
    ancestors = graph.copy()
    for via in range(len(graph)):
        for feature in range(len(graph)):
            if ancestors[feature] >> via & 1:
                ancestors[feature] |= ancestors[via]
    return ancestors


@njit(cache=True)
def _exact(sample: Sample, counts: Codes, graph: Codes) -> None:
    """Dynamic programming over subsets: the best graph on a set is a last feature added to the best on the rest."""
    n = len(graph)
    scores, parents = _best_parents(sample, counts)
    best, last = np.zeros(1 << n), np.zeros(1 << n, np.int64)
    for subset in range(1, 1 << n):
        best[subset] = -np.inf
        for feature in range(n - 1, -1, -1):
            rest = subset ^ (1 << feature)
            if rest < subset and best[rest] + scores[rest, feature] > best[subset] + TIE:
                best[subset], last[subset] = best[rest] + scores[rest, feature], feature
    subset = (1 << n) - 1
    while subset:
        feature = last[subset]
        subset ^= 1 << feature
        graph[feature] = parents[subset, feature]


@njit(cache=True)
def _best_parents(sample: Sample, counts: Codes) -> tuple[NDArray[np.float64], Codes]:
    """For each set of candidates and each feature outside it, the best parents among them and their score."""
    n = len(sample.sizes)
    scores, parents = np.full((1 << n, n), -np.inf), np.zeros((1 << n, n), np.int64)
    for subset in range(1 << n):
        index, total = _configurations(sample, subset)
        for child in range(n):
            if subset >> child & 1:
                continue
            for dropped in range(n - 1, -1, -1):
                fewer = subset ^ (1 << dropped)
                if fewer < subset and scores[fewer, child] > scores[subset, child] + TIE:
                    scores[subset, child], parents[subset, child] = scores[fewer, child], parents[fewer, child]
            if not subset & ~sample.allowed[child]:
                score = _family_score(sample, counts, child, index, total)
                if score > scores[subset, child] + TIE:
                    scores[subset, child], parents[subset, child] = score, subset
    return scores, parents
